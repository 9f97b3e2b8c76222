// Holds the latest view, has it drawn and told, and turns taps and keys into messages.

/** @import { Advice, Frame, View } from "./frames.js" */
import { setClock } from "./clock.js";
import { find, setText } from "./dom.js";
import { drawMoves } from "./hand.js";
import { pressKey } from "./keys.js";
import { Moves } from "./moves.js";
import { forgetNews, hideInterval, noteNews, tellNews } from "./news.js";
import { showLanding } from "./pond.js";
import { prefersStillness, replayLastTurn, reveal, skipReveal } from "./reveal.js";
import { closeSheet, drawTools, openSheet } from "./sheets.js";
import { Connection } from "./socket.js";
import { defaultSounds, soundsAreOn, toggleSounds } from "./sounds.js";
import { announce, answer, hideToast, overhear, toast } from "./speech.js";
import { haptic, joinTelegram, launch, launchedFor, openInTelegram } from "./telegram.js";
import { filled, speakLanguage, words } from "./words.js";

// A socket that is back within this long was not worth a word.
const BRIEFLY_OFFLINE = 1500;

/** @type {View | null} */
let view = null;
/** @type {Advice | null} */
let advice = null;
let isShut = false;
let offlineTimer = 0;

const connection = new Connection(launchedFor().table, receive, showOnline);
const moves = new Moves(connection);

/** @param {Frame} frame */
function receive(frame) {
  if (frame.kind === "view") void show(frame);
  if (frame.kind === "advice" && frame.isPlain) advice = frame;
  if (frame.kind === "advice" && isCurrent(frame)) toast(frame.text);
  if (frame.kind === "talk") overhear(frame.text);
  if (frame.kind === "note") {
    moves.settle(frame.move);
    toast(frame.text);
  }
  if (frame.kind === "moved" || frame.kind === "shut") {
    view = null;
    moves.abandon();
    forgetNews();
  }
  if (frame.kind === "shut") showNotice(frame.text, true);
}

/** @param {Advice} hint */
function isCurrent(hint) {
  return hint.game === view?.game && hint.prompt === view.prompt;
}

/** @param {number} [about] The card, or the row from 0, to have judged. */
function askForHint(about) {
  if (about === undefined && advice && isCurrent(advice)) toast(advice.text);
  else if (view?.mayHint) request({ kind: "hint", about }, view);
  else toast(words.noHint);
}

/** @param {View} next */
async function show(next) {
  const before = view;
  const isOpening = find("#table").hidden;
  view = next;
  speakLanguage(next.language);
  defaultSounds(next.isListener);
  [find("#table").hidden, find("#notice").hidden, isShut] = [false, true, false];
  drawMoves(next);
  drawTools(next);
  const stored = moves.follow(next);
  if (stored?.kind === "pick") answer(filled(words.picked, stored.card));
  const wished = next.draft.find(({ card }) => stored?.kind === "draft" && card === stored.card);
  if (wished) answer(wished.label);
  setClock(next, moves.confirmsIn);
  if (isOpening) find("#home").focus();
  const revealed = reveal(next, !before);
  noteNews(next, before);
  moves.confirmSoon();
  await revealed;
  if (view !== next && view && !isOpening) return;
  previewLanding();
  const opening = isOpening ? [next.subtitle, next.question ? "" : next.status] : [];
  if (view) tellNews(view, opening.filter(Boolean).join("\n"));
}

/** @param {boolean} isOnline */
function showOnline(isOnline) {
  const banner = find("#offline");
  if (isOnline) {
    if (!banner.hidden) announce(words.online);
    clearTimeout(offlineTimer);
    [banner.hidden, offlineTimer] = [true, 0];
    moves.resume();
  } else {
    offlineTimer ||= setTimeout(() => {
      banner.hidden = false;
      announce(words.offline);
    }, BRIEFLY_OFFLINE);
  }
}

/**
 * In place of the table.
 * @param {string} text
 * @param {boolean} isFinal
 */
function showNotice(text, isFinal, mayRetry = isFinal) {
  closeSheet();
  clearTimeout(offlineTimer);
  [find("#table").hidden, find("#notice").hidden, find("#offline").hidden] = [true, false, true];
  [find("#retry").hidden, isShut, offlineTimer] = [!mayRetry, isFinal, 0];
  setText(find("#notice-text"), text);
  if (isFinal) find("#notice-text").focus();
}

/** Of the card under the pointer or in focus, or else of the pick. */
function previewLanding() {
  const pointed =
    (matchMedia("(hover: hover)").matches && find("#hand [data-play]:hover")) ||
    find("#hand [data-play]:focus-visible");
  const card = Number(pointed?.dataset.play ?? view?.pick);
  showLanding(card, view?.hand.find((choice) => choice.card === card)?.landing);
}

/**
 * @param {HTMLElement} button
 * @param {View} shown
 */
function press(button, shown) {
  const { play, take, command, argument, tool } = button.dataset;
  if (button.closest(".retired, .gap")) toast(shown.question ? words.chooseFirst : shown.status);
  else if (play || take) {
    haptic("light");
    const kind = shown.stage === "draft" ? "draft" : "pick";
    moves.make(take ? { kind: "take", row: Number(take) - 1 } : { kind, card: Number(play) });
    if (!connection.isOnline) toast(words.kept);
  } else if (button.dataset.choice) toast(shown.status);
  else if (command === "share") openInTelegram(argument ?? "");
  else if (command === "judge") {
    closeSheet();
    askForHint(Number(argument));
  } else if (command) {
    closeSheet();
    request({ kind: "press", command, argument }, shown);
  } else if (tool) useTool(tool, button, shown);
}

/**
 * @param {string} tool
 * @param {HTMLElement} button
 * @param {View} shown
 */
function useTool(tool, button, shown) {
  if (tool === "hint") askForHint();
  else if (tool === "last" && !prefersStillness())
    void replayLastTurn().then(() => answer(shown.facts.last));
  else if (tool === "sounds") {
    toggleSounds();
    setText(button, soundsAreOn() ? words.soundsOn : words.soundsOff);
  } else openSheet(tool, shown);
}

/**
 * Unlike a move, it is not kept for later.
 * @param {object} message
 * @param {View} shown
 */
function request(message, { game, prompt }) {
  if (connection.isOnline) connection.send({ ...message, game, prompt }, true);
  else toast(words.offline);
}

/** @param {boolean} isShown */
function setShown(isShown) {
  if (isShown && !isShut) connection.open();
  if (isShown) return;
  moves.abandon();
  connection.close();
}

/** Whatever the person does, they want the table as it is now. */
function clearTheWay() {
  if (view) skipReveal();
  hideInterval();
  hideToast();
}

document.addEventListener("click", ({ target }) => {
  clearTheWay();
  const button = target instanceof Element && target.closest("button");
  if (button && view) press(button, view);
});
find("#table").addEventListener("keydown", (event) => {
  clearTheWay();
  if (view && pressKey(event, view, askForHint)) event.preventDefault();
});
for (const event of ["pointerover", "pointerout", "focusin", "focusout"])
  find("#hand").addEventListener(event, previewLanding);
find("#talk").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (find("#talk input"));
  if (!view || !field.value.trim()) return;
  request({ kind: "press", command: "say", text: field.value }, view);
  if (!connection.isOnline) return;
  field.value = "";
  closeSheet();
});
find("#retry").onclick = () => {
  showNotice(words.connecting, false);
  connection.open();
};
document.addEventListener("visibilitychange", () => setShown(!document.hidden));
addEventListener("pagehide", () => setShown(false));

speakLanguage(launchedFor().language);
joinTelegram(setShown);
// From iOS 15.4 and Chrome 92. An older page must not connect, or the chat would fall silent.
if (!("at" in [] && "HTMLDialogElement" in window)) showNotice(words.tooOld, true, false);
else showNotice(launch ? words.connecting : words.outside, !launch, false);
setShown(!document.hidden);
