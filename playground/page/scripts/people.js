// The list of people: whom you act as, and who plays automatically.

import { find, fromTemplate, paintAvatar } from "./dom.js";
import { labels } from "./labels.js";

const list = find("#cast");

/**
 * Those whose switch the server has yet to confirm. In a crowd, other changes would flip it back.
 * @type {Set<number>}
 */
const switching = new Set();

/** Rows are kept and redrawn in place, so that focus stays where it is. */
export function drawPeople(people, actor) {
  while (list.children.length > people.length) list.lastElementChild.remove();
  people.forEach((person, index) => {
    if (!list.children[index]) list.append(fromTemplate("person-template"));
    const row = list.children[index];
    const acting = person.id === actor.id;
    const doing = person.blocked ? labels.blocked : person.playing && labels.playsAlone;
    const status = [acting && labels.you, doing].filter(Boolean);
    row.dataset.person = person.id;
    paintAvatar(find(".avatar", row), person.id, person.first_name);
    find(".who", row).ariaPressed = String(acting);
    find("bdi", row).textContent = person.first_name;
    find("small", row).textContent = status.join(" · ") || labels.waits;
    if (!switching.has(person.id)) find("input", row).checked = person.playing;
    find("input", row).ariaLabel = labels.autoFor(person.first_name);
  });
  tabTo(document.activeElement.closest("#cast li") ?? list.children[people.indexOf(actor)]);
}

/**
 * Offer to add people while there is room, and otherwise say that there is none.
 * @param {number} count
 * @param {number} most
 */
export function drawVacancies(count, most) {
  const [form, fill, full] = ["#add", "#fill", "#full"].map((selector) => find(selector));
  const heldFocus = document.activeElement.matches("#add *, #fill");
  fill.textContent = labels.fill(most);
  if (full.textContent !== labels.full(most)) full.textContent = labels.full(most);
  form.hidden = fill.hidden = count >= most;
  full.hidden = count < most;
  if (heldFocus && !full.hidden) full.focus();
}

/**
 * Tab stops at one row only, since forty would put eighty stops before the chats.
 * @param {Element} row
 */
function tabTo(row) {
  for (const control of list.querySelectorAll("button, input")) {
    control.tabIndex = row.contains(control) ? 0 : -1;
  }
}

/**
 * Move to the same control in another row.
 * @param {KeyboardEvent} event
 */
function moveByKey(event) {
  const row = event.target.closest("li");
  const next = {
    ArrowUp: row.previousElementSibling,
    ArrowDown: row.nextElementSibling,
    Home: list.firstElementChild,
    End: list.lastElementChild,
  }[event.key];
  if (!next) return;
  event.preventDefault();
  find(event.target.localName, next).focus();
}

export function listenToPeople({ actAs, setPlaying, add, fill }) {
  const idOf = (node) => Number(node.closest("li").dataset.person);
  list.addEventListener("click", ({ target }) => target.closest(".who") && actAs(idOf(target)));
  list.addEventListener("change", async ({ target }) => {
    const id = idOf(target);
    switching.add(id);
    await setPlaying(id, target.checked);
    switching.delete(id);
  });
  list.addEventListener("focusin", ({ target }) => tabTo(target.closest("li")));
  list.addEventListener("keydown", moveByKey);
  find("#fill").onclick = () => fill(find("#add select").value);
  find("#add").addEventListener("submit", async (event) => {
    event.preventDefault();
    const { name, language } = event.target.elements;
    if (await add(name.value, language.value)) name.value = "";
  });
}
