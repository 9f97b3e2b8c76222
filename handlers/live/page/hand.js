// The viewer's side of the table: what they are asked, their hand, and their buttons.

/** @import { Button, Choice, View } from "./frames.js" */
import { cardFace } from "./cards.js";
import { decorative, element, find, reconcile, setAttribute, setLabel, setText } from "./dom.js";

/** @param {View} view */
export function drawMoves(view) {
  setText(find("#title"), view.title);
  setText(find("#subtitle"), view.subtitle);
  setText(find("#status"), view.status);
  setText(find("#lead"), view.lead);
  document.body.classList.toggle("practice", view.game === 0);
  document.body.classList.toggle("asked", Boolean(view.question));
  find("#hand-title").hidden = !view.hand.length;
  drawChoices(find("#hand"), view.hand, view.stage === "play" && view.mayPick, view.pick);
  drawButtons(find("#buttons"), view.buttons);
}

/**
 * @param {HTMLElement} list
 * @param {Choice[]} choices
 * @param {boolean} mayPick
 * @param {number | null} pick
 */
export function drawChoices(list, choices, mayPick, pick) {
  list.dataset.count = String(choices.length);
  reconcile(
    list,
    choices,
    (choice) => choice.card,
    cardButton,
    (item, { card, label, landing, wish }) => {
      const button = find("button", item);
      const sign = find(".sign", item);
      setAttribute(button, "data-play", mayPick && Boolean(label) && card);
      item.classList.toggle("gap", !label);
      if (label) setLabel(button, label);
      button.classList.toggle("picked", card === pick);
      setText(sign, wish ? String(wish) : signOf(landing));
      sign.classList.toggle("costly", Boolean(landing?.isCostly));
    },
  );
}

/**
 * @param {HTMLElement} list
 * @param {Button[]} buttons
 */
export function drawButtons(list, buttons) {
  reconcile(
    list,
    buttons,
    (each) => each.label,
    (each) => element("button", "button", each.label),
    (node, each) => {
      node.classList.toggle("primary", each.isPrimary);
      Object.assign(node.dataset, { command: each.command, argument: each.argument });
    },
  );
}

/**
 * The row that a card would land in, with a warning if it would take it.
 * @param {Choice["landing"]} landing
 */
function signOf(landing) {
  if (!landing) return "";
  if (landing.row === null) return landing.isCostly ? "!" : "?";
  return `${landing.row + 1}${landing.isCostly ? "!" : ""}`;
}

/** @param {Choice} choice */
function cardButton({ card }) {
  const button = element("button", "", cardFace(card), decorative(element("span", "sign")));
  button.dataset.choice = String(card);
  return element("li", "", button);
}
