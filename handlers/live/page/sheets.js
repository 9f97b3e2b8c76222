// The tools under the hand, and the sheets that they open.

/** @import { View } from "./frames.js" */
import { cardFace } from "./cards.js";
import { decorative, element, find, reconcile, setText } from "./dom.js";
import { drawButtons } from "./hand.js";
import { drawStandings } from "./seats.js";
import { soundsAreOn } from "./sounds.js";
import { announcements } from "./speech.js";
import { words } from "./words.js";

const SECOND_FOCUS = 300;
const SVG = "http://www.w3.org/2000/svg";
const sheet = /** @type {HTMLDialogElement} */ (find("#sheet"));

/** @param {View} view */
export function drawTools(view) {
  const isInGame = view.stage === "play" || view.stage === "draft";
  const offered = {
    scores: isInGame && view.seats.length > 0,
    last: view.turns.length > 0,
    unseen: Boolean(view.facts.unseen),
    hint: view.mayHint,
    say: view.phrases.length > 0 || view.mayTalk,
    more: true,
  };
  const names = Object.entries(offered).flatMap(([name, isOffered]) => (isOffered ? [name] : []));
  reconcile(find("#tools"), names, String, toolButton, (button, name) =>
    setText(find("span", button), words[`${nameIn(view, name)}Tool`] ?? words[name]),
  );
}

/**
 * It shows the view as it is now.
 * @param {string} name
 * @param {View} view
 */
export function openSheet(name, view) {
  setText(find("#sheet-title"), words[nameIn(view, name)]);
  find("#sheet-body").replaceChildren(...contentOf(name, view));
  find("#talk").hidden = !(name === "say" && view.mayTalk);
  find("#sheet-body").hidden = name === "say" && !view.phrases.length;
  if (!sheet.open) sheet.showModal();
  find("#sheet-title").focus();
  // Orca misses the first move, since what had the focus has just become inert.
  setTimeout(() => {
    const first = find("#sheet-body :is(p, button), #talk:not([hidden]) input");
    if (!first || document.activeElement !== find("#sheet-title")) return;
    if (first.matches("p")) first.tabIndex = -1;
    first.focus({ preventScroll: true });
  }, SECOND_FOCUS);
}

export function closeSheet() {
  if (sheet.open) sheet.close();
}

/**
 * After a draft every card has been seen, and the same tool tells who holds what.
 * @param {View} view
 * @param {string} name
 */
function nameIn(view, name) {
  return name === "unseen" && !view.unseen ? "holdings" : name;
}

/**
 * @param {string} name
 * @param {View} view
 * @returns {HTMLElement[]}
 */
function contentOf(name, view) {
  const list = element(
    name === "scores" ? "ol" : "div",
    name === "scores" ? "standings" : "choices",
  );
  switch (name) {
    case "scores":
      drawStandings(
        list,
        [...view.seats].sort((a, b) => (a.ducks ?? 0) - (b.ducks ?? 0)).map(withoutTurn),
      );
      return [
        decorative(list),
        ...linesOf(view.facts.scores, "unseen"),
        ...linesOf(view.details.join("\n")).map(decorative),
      ];
    case "unseen":
      if (!view.unseen?.length) return linesOf(view.facts.unseen);
      return [
        element("div", "spread", ...view.unseen.map(cardFace)),
        element("p", "unseen", view.facts.unseen),
      ];
    case "say":
      drawButtons(list, view.phrases);
      return [list];
    case "more":
      drawButtons(list, view.extras);
      list.append(
        ...[view.mayHint && "judge", view.facts.rules && "rules", "history", "keys", "sounds"]
          .flatMap((tool) => tool || [])
          .map(plainTool),
      );
      return [list];
    case "judge":
      drawButtons(list, movesToJudge(view));
      return [list];
    case "history":
      return linesOf([...announcements].reverse().join("\n") || words.nothing);
    case "keys":
      return linesOf(words.keyList);
    default:
      return linesOf(view.facts[/** @type {"rules" | "last"} */ (name)]);
  }
}

/** @param {View} view */
function movesToJudge({ rowChoices, hand }) {
  const rows = rowChoices.map(({ row, label }) => ({ label, argument: `${row}` }));
  const cards = hand.map(({ card, label }) => ({ label, argument: `${card}` }));
  return (rows.length ? rows : cards).map((move) => ({
    ...move,
    command: "judge",
    isPrimary: false,
  }));
}

/**
 * A sheet is not redrawn, so it leaves out who has picked.
 * @param {View["seats"][0]} seat
 */
function withoutTurn(seat) {
  return ["away", "out", "left"].includes(seat.state) ? seat : { ...seat, note: "" };
}

/**
 * @param {string} text
 * @param {string} className
 */
function linesOf(text, className = "") {
  return text.split("\n").map((line) => element("p", className, line));
}

/** @param {string} name */
function plainTool(name) {
  const sounds = soundsAreOn() ? words.soundsOn : words.soundsOff;
  const button = element("button", "button", name === "sounds" ? sounds : words[name]);
  button.dataset.tool = name;
  return button;
}

/** @param {string} name */
function toolButton(name) {
  const icon = document.createElementNS(SVG, "svg");
  icon.setAttribute("aria-hidden", "true");
  icon.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#i-${name}`);
  const button = element("button", "", icon, element("span"));
  button.dataset.tool = name;
  return button;
}

find("#close").onclick = closeSheet;
// Back at the button that opened it, Orca would stay in browse mode, and keep the keys for itself.
sheet.addEventListener("close", () => find("#home").focus());
sheet.addEventListener("click", ({ target }) => target === sheet && closeSheet());
