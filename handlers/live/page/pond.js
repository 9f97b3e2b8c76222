// The middle of the table: the four rows, a draft's cards, or who is in a lobby or a result.

/** @import { Landing, Row, View } from "./frames.js" */
/** @import { Moment } from "./reveal.js" */
import { cardFace, duckCount } from "./cards.js";
import {
  decorative,
  element,
  find,
  findAll,
  reconcile,
  setAttribute,
  setLabel,
  setText,
} from "./dom.js";
import { drawChoices } from "./hand.js";
import { drawStandings } from "./seats.js";
import { words } from "./words.js";

const PLACES = 5;

/**
 * @param {View} view
 * @param {Moment} moment
 */
export function drawPond(view, moment) {
  const stage = moment.isMoving ? "play" : view.stage;
  document.body.dataset.stage = stage;
  document.body.classList.toggle("moving", moment.isMoving);
  // The words of this variant say "left" and "right", so its rows are never mirrored.
  if (view.stage === "play") setAttribute(find("#rows"), "dir", view.growsLeft && "ltr");
  setText(
    find("#pond-title"),
    { play: words.rows, draft: words.draft, lobby: words.players, over: words.scores }[stage],
  );
  const keepsFocus = find("#rows").contains(document.activeElement);
  const rows =
    stage === "play" ? moment.rows : keepsFocus ? findAll("#rows > li").map(() => null) : [];
  reconcile(
    find("#rows"),
    rows,
    (_, index) => index,
    emptyLane,
    (lane, row, index) => {
      if (row) drawLane(lane, row, index, moment.fresh, find("#rows").dir === "ltr");
      drawRowChoice(lane, view, index);
    },
  );
  // A card that is taken leaves a gap, or the next would slide under a finger.
  const gaps = view.drafted.map(({ card }) => ({ card, label: "", landing: null, wish: null }));
  const spread = [...view.draft, ...gaps].sort((a, b) => a.card - b.card);
  drawChoices(find("#draft"), spread, view.stage === "draft" && view.mayPick, null);
  const isAshore = stage === "lobby" || stage === "over";
  drawStandings(find("#roll"), isAshore ? view.seats : []);
  reconcile(find("#details"), isAshore ? view.details : [], String, (line) =>
    element("li", "", line),
  );
}

/**
 * @param {number} card
 * @param {Landing | null | undefined} landing
 */
export function showLanding(card, landing) {
  for (const old of findAll("#rows .ghost")) old.remove();
  const lane = findAll("#rows > li")[landing?.row ?? -1];
  if (!landing || !lane || document.body.matches(".moving")) return;
  const places = [...lane.querySelectorAll(".place")];
  const held = places.filter((place) => place.firstChild);
  const beside = landing.isLeft
    ? held[0].previousElementSibling
    : held[held.length - 1].nextElementSibling;
  const free = beside?.matches(".place") ? beside : places.find((place) => !place.firstChild);
  (landing.isCostly ? find(".sixth", lane) : free)?.append(element("b", "ghost", String(card)));
}

function emptyLane() {
  const places = Array.from({ length: PLACES }, () => element("span", "place"));
  const shown = [element("b", "number"), ...places, element("span", "sixth"), duckCount(0)];
  return element(
    "li",
    "",
    element("span", "unseen"),
    ...shown.map(decorative),
    element("span", "choose"),
  );
}

/**
 * @param {HTMLElement} lane
 * @param {Row} row
 * @param {number} index
 * @param {Set<number>} fresh
 * @param {boolean} isCentred
 */
function drawLane(lane, row, index, fresh, isCentred) {
  const first = isCentred ? Math.floor((PLACES - row.cards.length) / 2) : 0;
  lane.classList.toggle("full", row.isFull);
  if (row.label) setText(find(".unseen", lane), row.label);
  setText(find(".number", lane), String(index + 1));
  setText(find(".count b", lane), String(row.ducks));
  lane.querySelectorAll(".place").forEach((place, position) => {
    const card = row.cards[position - first];
    reconcile(/** @type {HTMLElement} */ (place), card ? [card] : [], String, cardFace, (face) => {
      face.classList.toggle("fresh", fresh.has(card));
    });
  });
}

/**
 * The button covers its whole row.
 * @param {HTMLElement} lane
 * @param {View} view
 * @param {number} index
 */
function drawRowChoice(lane, view, index) {
  const choices = view.rowChoices.filter((choice) => choice.row === index);
  reconcile(
    find(".choose", lane),
    choices,
    () => `${view.prompt}`,
    () => element("button"),
    (button, choice) => {
      button.dataset.take = String(index + 1);
      setLabel(button, choice.label);
      reconcile(button, choice.ducks === null ? [] : [choice.ducks], String, (ducks) =>
        duckCount(ducks, "+"),
      );
    },
  );
}
