// What the page says: news waits its turn, an answer interrupts, and earlier news can be read back.

import { element, find, setText } from "./dom.js";
import { words } from "./words.js";

const MOST_KEPT = 60;
// Once spoken, a line leaves the page, or a swipe would come upon it again.
const SPOKEN_WITHIN = 8000;

/**
 * Oldest first.
 * @type {string[]}
 */
export const announcements = [];
let readBackAt = 0;
let linesSpoken = 0;
let toastTimer = 0;

/** @param {string} text */
export function announce(text) {
  if (!text) return;
  announcements.push(text);
  announcements.splice(0, announcements.length - MOST_KEPT);
  readBackAt = announcements.length;
  speakIn("#news", text);
}

/** @param {string} text */
export function answer(text) {
  speakIn("#answers", text || words.nothing);
}

/**
 * An answer that is shown as well.
 * @param {string} text
 */
export function toast(text) {
  answer(text);
  showToast(text);
}

/**
 * A friend's words interrupt nothing, and can be read back.
 * @param {string} text
 */
export function overhear(text) {
  announce(text);
  showToast(text);
}

/** @param {string} text */
function showToast(text) {
  const shown = find("#toast");
  setText(shown, text || words.nothing);
  shown.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, 3000 + 60 * text.length);
}

export function hideToast() {
  find("#toast").hidden = true;
}

/** @param {number} way -1 for the one before, and 1 for the one after. */
export function readBack(way) {
  readBackAt = Math.max(0, Math.min(announcements.length - 1, readBackAt + way));
  toast(announcements[readBackAt] ?? "");
}

/**
 * Each line is a new element, so that the same words are spoken again.
 * @param {string} region
 * @param {string} text
 */
function speakIn(region, text) {
  // Orca drops a line that is the same as the last, so every other one ends in a space.
  const line = element("p", "", linesSpoken++ % 2 ? `${text}\u00a0` : text);
  // An open sheet makes all outside it inert, and so silent.
  find(find("#sheet").matches("[open]") ? "#sheet-news" : region).append(line);
  setTimeout(() => line.remove(), SPOKEN_WITHIN);
}
