// Playroom's keys: one key says one fact, arrows walk the hand, and Enter plays.

/** @import { View } from "./frames.js" */
import { timeLeft } from "./clock.js";
import { findAll, precedes } from "./dom.js";
import { soundsAreOn, toggleSounds } from "./sounds.js";
import { answer, readBack, toast } from "./speech.js";
import { filled, words } from "./words.js";

// After N, digits are a card's number until they stop for this long.
const NUMBER_PAUSE = 2500;

/**
 * The digits typed since N, or null while digits read rows.
 * @type {string | null}
 */
let typed = null;
// What was last typed, if no card has that number. Enter must not then play the card in focus.
let missing = "";
let typedTimer = 0;

/**
 * Returns whether the key was the table's.
 * @param {KeyboardEvent} event
 * @param {View} view
 * @param {(about?: number) => void} askForHint
 */
export function pressKey(event, view, askForHint) {
  // A screen reader's own keys all have a modifier, or are on the number pad with Num Lock off.
  if (event.ctrlKey || event.altKey || event.metaKey) return false;
  const key = keyOf(event);
  if (typed !== null && /^\d$/.test(key)) return typeDigit(key);
  if (key === "Shift") return false;
  const wanted = missing;
  [typed, missing] = [null, ""];
  if (key === "Enter" && wanted) {
    toast(filled(words.noSuchCard, wanted));
    return true;
  }
  const [choice, row] = [focusedChoice(view), view.rows[Number(focused().dataset.take) - 1]];
  const way = words.direction === "rtl" ? -1 : 1;
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowRight: () => walk(way),
    ArrowLeft: () => walk(-way),
    ArrowDown: () => walk(1),
    ArrowUp: () => walk(-1),
    Home: () => walkable()[0]?.focus(),
    End: () => walkable().pop()?.focus(),
    PageUp: () => readBack(-1),
    PageDown: () => readBack(1),
    ...Object.fromEntries(
      [0, 1, 2, 3].map((index) => [
        index + 1,
        () => toast(view.rows[index]?.label ?? view.facts.rows),
      ]),
    ),
    V: () => toast(view.facts.rows),
    T: () => toast(view.facts.who),
    S: () => toast(view.facts.scores),
    H: () => toast(view.facts.hand),
    L: () => toast(view.facts.last),
    U: () => toast(view.facts.unseen),
    D: () => toast(timeLeft()),
    C: () => toast(row?.label ?? choice?.label ?? words.chooseFirst),
    W: () => toast(choice ? (choice.landing?.text ?? view.facts.rows) : words.chooseFirst),
    K: () => toast(words.keyList),
    I: () => askForHint(),
    J: () => {
      const card = view.rowChoices.length ? undefined : choice?.card;
      const about = row ? Number(focused().dataset.take) - 1 : card;
      if (about === undefined) toast(words.chooseFirst);
      else askForHint(about);
    },
    N: () => {
      awaitDigit("", 2 * NUMBER_PAUSE);
      toast(words.whichCard);
    },
    M: () => {
      toggleSounds();
      toast(soundsAreOn() ? words.soundsOn : words.soundsOff);
    },
  };
  if (key === "Enter" && focused().id === "home") toast(words.chooseFirst);
  if (!event.repeat || key.startsWith("Arrow")) actions[key]?.();
  return key in actions;
}

/**
 * A key of another script counts as the Latin one in its place.
 * @param {KeyboardEvent} event
 */
function keyOf({ key, code }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toUpperCase();
  const isCharacter = [...key].length <= 2 || key === "Dead";
  return (isCharacter && code.match(/^(?:Key|Digit|Numpad)(.)$/)?.[1]) || key;
}

function focused() {
  return /** @type {HTMLElement} */ (document.activeElement);
}

/** @param {View} view */
function focusedChoice(view) {
  const card = focused().closest(".retired") ? 0 : Number(focused().dataset.choice);
  return [...view.hand, ...view.draft].find((choice) => choice.card === card);
}

/**
 * The rows if one must be chosen, or else the cards that can be played, the buttons, or the hand.
 */
function walkable() {
  const kinds = [
    "[data-take]",
    "[data-play]",
    "#buttons > :not(.retired)",
    "#hand > :not(.retired) > button",
  ];
  return kinds.map(findAll).find((nodes) => nodes.length) ?? [];
}

/**
 * From a card that has been played, it goes on to that card's neighbour.
 * @param {number} way
 */
function walk(way) {
  const nodes = walkable();
  const from = focused();
  const isAmong = nodes.some((node) => node.closest("ul, ol, div") === from.closest("ul, ol, div"));
  const isSameKind = isAmong && !(from.closest("#rows") && !from.dataset.take);
  const onward =
    way > 0
      ? nodes.find((node) => precedes(from, node))
      : nodes.filter((node) => precedes(node, from)).pop();
  const next = isSameKind ? (onward ?? nodes.at(way > 0 ? -1 : 0)) : nodes.at(way > 0 ? 0 : -1);
  if (!next) toast(words.noMove);
  else if (next === from) answer(next.getAttribute("aria-label") ?? next.textContent ?? "");
  else next.focus();
}

/**
 * The focus follows each digit, so Enter can come at once.
 * @param {string} digit
 */
function typeDigit(digit) {
  const number = `${typed}${digit}`;
  const cards = findAll("[data-play]");
  const longer = cards.filter((card) => card.dataset.play?.startsWith(number));
  awaitDigit(number, NUMBER_PAUSE);
  const exact = cards.find((card) => card.dataset.play === number);
  if (exact === focused()) answer(exact.getAttribute("aria-label") ?? "");
  exact?.focus();
  missing = exact ? "" : number;
  if (!longer.length) toast(filled(words.noSuchCard, number));
  return true;
}

/**
 * @param {string} digits
 * @param {number} patience
 */
function awaitDigit(digits, patience) {
  typed = digits;
  clearTimeout(typedTimer);
  typedTimer = setTimeout(() => (typed = null), patience);
}
