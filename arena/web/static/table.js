// The live table. The server draws the board; this sends what is tapped, and keeps the log.

import { Connection } from "./connection.js";
import { Motion } from "./motion.js";
import { byKey, element, focusedKey, part } from "./page.js";
import "./spots.js";
import { Talk } from "./talk.js";

/**
 * @typedef {object} Frame
 * @property {string} html
 * @property {number | null} number The seat's next decision.
 * @property {boolean} has_open_seat
 * @property {boolean} is_deciding
 * @property {boolean} is_over
 * @property {number} start The first event that `lines` tells.
 * @property {number} cursor The first that it does not.
 * @property {[at: number, kind: string, text: string][]} lines
 * @property {import("./motion.js").Beat[]} beats What to play out of those lines.
 * @property {import("./talk.js").Said | null} talk
 * @property {string} departure Why a language model has left the table, if one has.
 */

const STATES = {
  live: "",
  lost: "Reconnecting… Your game is saved.",
  resting: "This table is resting. Tap anywhere to go on.",
};
const NO_CONNECTION = "There is no connection just now. Try again in a moment.";
const LOGGED_BESIDE = 30; // lines, on a desktop
const KEPT_ALOUD = 20; // lines of talk
const DOUBLE_TAP = 500; // milliseconds
const table = part("table");
const sheet = /** @type {HTMLDialogElement} */ (part("sheet"));
const base = `/t/${table.dataset.code}`;
const title = document.title;
/** @type {Frame | null} */
let frame = null;
let isAwaitingAnswer = false;
let hasJustEnded = false;
/** @type {string | undefined | null} What had the focus on the last board. Null, if nothing there did. */
let focusKey;
let toastTimer = 0;
const motion = new Motion(table, handOver);
const talk = document.getElementById("talk") && new Talk(say);

const connection = new Connection(
  () => `${base}/socket?cursor=${frame?.cursor ?? 0}`,
  (message) => {
    if (message.pong) return;
    if ("said" in message) return talk?.confirm(message.said);
    isAwaitingAnswer = false;
    table.removeAttribute("aria-busy");
    if (message.error) toast(message.error);
    else if (message.hint) showHint(message.hint, message.number);
    else show(message);
  },
  (state) => {
    if (part("connection").textContent !== STATES[state]) {
      part("connection").textContent = STATES[state];
    }
    if (state !== "live") isAwaitingAnswer = false;
  },
);

/** @param {string} text */
function toast(text) {
  clearTimeout(toastTimer);
  part("toast").textContent = text;
  toastTimer = setTimeout(() => part("toast").replaceChildren(), 6000);
}

/** @param {string} html */
function openSheet(html) {
  part("sheet-body").innerHTML = html;
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
}

/**
 * @param {string} html
 * @param {number} number
 */
function showHint(html, number) {
  part("toast").replaceChildren();
  if (number === frame?.number) openSheet(html);
}

/** @param {Frame} next */
function show(next) {
  const before = frame;
  frame = next;
  // A line that is said leaves the board as it is, with any card that is raised.
  const isSameBoard = before?.html === next.html && before.number === next.number && before.cursor === next.cursor;
  if (!isSameBoard) drawBoard(before, next);
  if (next.talk) talk?.show(next.talk);
  const news = addToLog(next).filter(([at]) => before && at >= before.cursor);
  readOut(news, !isSameBoard && (next.is_deciding || Boolean(table.querySelector(".thinking"))));
  if (next.departure !== (before?.departure ?? "")) part("why-gone").textContent = next.departure;
  if (!isSameBoard) motion.add(next.beats);
  const join = document.getElementById("join");
  if (join) join.hidden = !next.has_open_seat;
  document.title = next.is_deciding ? `Your move - ${title}` : title;
  if (!before && next.has_open_seat && next.number === 0) part("invite").click();
  if (before?.has_open_seat && !next.has_open_seat && sheet.querySelector(".qr")) sheet.close();
}

/**
 * @param {Frame | null} before
 * @param {Frame} next
 */
function drawBoard(before, next) {
  const isSameDecision = before?.number === next.number;
  // A sheet's buttons were made for the decision that it was opened at.
  if (!isSameDecision && sheet.querySelector("[data-do=move]")) sheet.close();
  hasJustEnded = next.is_over && (hasJustEnded || before?.is_over === false);
  const focused = document.activeElement;
  focusKey = focused === document.body || table.contains(focused) ? undefined : null;
  if (isSameDecision && focusKey !== null) focusKey = focusedKey();
  motion.leaveBoard();
  if (talk) talk.drawBoard(table, next.html);
  else table.innerHTML = next.html;
  table.dataset.number = String(next.number);
  if (next.beats.length) table.firstElementChild?.setAttribute("data-has-news", "");
}

/** Give the board to the player, once all that has happened has been played out. */
function handOver() {
  if (hasJustEnded) return location.replace(`${base}/result`);
  document.dispatchEvent(new Event("board-drawn"));
  const isWaiting = !frame?.is_deciding && !frame?.is_over && !focusKey; // so that Enter hands no seat over
  const isTalking = talk?.panel.contains(document.activeElement);
  if (focusKey !== null && !sheet.open && !isWaiting && !isTalking) focusBoard();
}

function focusBoard() {
  const suggested = [".is-raised", "[data-first]", ".actions .main", ".playable", ".actions .action"];
  const places = suggested.flatMap((each) => [...table.querySelectorAll(each)]);
  const place = byKey(table, focusKey ?? undefined) ?? places.find((each) => each.getClientRects().length);
  if (place instanceof HTMLElement) place.focus({ preventScroll: true });
}

/**
 * Add a frame's lines to the log. Return those that it did not hold before.
 * @param {Frame} next
 */
function addToLog(next) {
  const log = part("log");
  const held = new Set();
  let last;
  // They were taken back, or were said since the last event and come again.
  while ((last = log.lastElementChild) && Number(last.getAttribute("data-at")) >= next.start) {
    held.add(`${last.getAttribute("data-at")} ${last.textContent}`);
    last.remove();
  }
  for (const [at, kind, text] of next.lines) {
    Object.assign(log.appendChild(element("li", text)).dataset, { at: String(at), kind });
  }
  const latest = [...log.children].slice(-LOGGED_BESIDE).map((each) => each.cloneNode(true));
  table.querySelector("[data-log]")?.replaceChildren(...latest);
  return next.lines.filter(([at, , text]) => !held.has(`${at} ${text}`));
}

/**
 * Talk is added to a region of its own, so that the next frame's news does not cut it short.
 * @param {Frame["lines"]} news
 * @param {boolean} isAsked Whether a decision has just been put to the player, or to a language model.
 */
function readOut(news, isAsked) {
  const said = news.filter(([, kind]) => kind === "talk").map(([, , text]) => element("p", text));
  const aloud = document.getElementById("talk-aloud");
  aloud?.append(...said);
  while (aloud && aloud.children.length > KEPT_ALOUD) aloud.firstElementChild?.remove();
  const happened = news.filter(([, kind]) => kind !== "talk" && kind !== "gone").map(([, , text]) => text);
  const asked = isAsked ? [...table.querySelectorAll(".prompt, .question, .lesson, .thinking")] : [];
  const words = [...happened, ...asked.map((each) => each.textContent)];
  if (words.length) part("speech").replaceChildren(element("p", words.join(" ")));
}

/**
 * Catch the second half of a double tap, which would land on whatever has taken the first's place.
 * @param {MouseEvent} tap
 */
function coverSpot(tap) {
  const cover = element("div", "", "tap-cover");
  (sheet.open ? sheet : document.body).append(cover); // all outside an open sheet is inert
  cover.style.left = `${tap.clientX}px`;
  cover.style.top = `${tap.clientY}px`;
  cover.onclick = (event) => event.stopPropagation();
  cover.onmousedown = (event) => event.preventDefault(); // so that the focus stays
  setTimeout(() => cover.remove(), DOUBLE_TAP);
}

/**
 * @param {string} what
 * @param {string} [value]
 */
function send(what, value = "") {
  if (isAwaitingAnswer) return;
  sheet.close();
  if (!connection.send({ do: what, value, number: frame?.number })) {
    toast(NO_CONNECTION);
  } else if (what === "hint") {
    toast("Searching…");
  } else if (what === "stop") {
    toast(value ? "The game will stop at your next payroll." : "Wages and papers are seen to for you.");
  } else if (what === "move") {
    isAwaitingAnswer = true;
    table.setAttribute("aria-busy", "true");
    connection.expectAnswer();
  }
}

/**
 * @param {string} value
 * @param {number} number
 */
function say(value, number) {
  if (connection.send({ do: "say", value, number })) connection.expectAnswer();
  else toast(NO_CONNECTION);
}

async function showRules() {
  const response = await fetch(`${base}/rules`).catch(() => null);
  if (response?.ok) openSheet(await response.text());
  else toast("The rules could not be fetched. Try again in a moment.");
}

/** @param {boolean} isOnlyTalk */
function showLog(isOnlyTalk) {
  const log = /** @type {HTMLDialogElement} */ (part("log-sheet"));
  sheet.close();
  log.classList.toggle("only-talk", isOnlyTalk);
  log.showModal();
  log.scrollTop = log.scrollHeight;
}

/**
 * A tap or a key skips to the end of what is being played out, and does nothing else.
 * @param {Event} event
 */
function skipMotion(event) {
  const target = event.target instanceof Element ? event.target : null;
  const isShortcut = event instanceof KeyboardEvent && (event.ctrlKey || event.metaKey || event.altKey);
  const isToTalk = talk && event instanceof KeyboardEvent && event.key === "t";
  if (!motion.isPlaying || isShortcut || isToTalk || target?.closest("dialog, .tap-cover, #talk, #departure")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  motion.skip();
  if (event instanceof MouseEvent && event.detail) coverSpot(event);
}

addEventListener("click", skipMotion, true);
addEventListener("keydown", skipMotion, true);

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  // A tap that only raises a piece leaves it where it was.
  const changesTheSpot = !button.matches(".piece, .spot:not([data-do])") || isAwaitingAnswer;
  if (event.detail && changesTheSpot && !button.form) setTimeout(coverSpot, 0, event); // once any sheet is open
  if (button.dataset.do === "stage") return;
  if (button.dataset.do) send(button.dataset.do, button.dataset.value);
  else if (button.dataset.show === "rules") showRules();
  else if (button.dataset.show) showLog(button.dataset.show === "talk");
});

part("noted").addEventListener("click", () => {
  part("why-gone").replaceChildren(); // the log still has it
  focusBoard();
});
document.getElementById("heard")?.addEventListener("click", () => showLog(true));
talk?.panel.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing) return;
  event.stopPropagation(); // or it would lower the raised card too
  talk.box.blur();
  if (frame?.is_deciding) focusBoard();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "m") byKey(table, "menu")?.click();
  if (event.key === "t" && talk && !document.querySelector("dialog[open]")) {
    event.preventDefault();
    talk.box.focus();
  }
});

const group = document.getElementById("group");
if (group) {
  const response = await fetch(group.dataset.from ?? "").catch(() => null);
  if (response?.ok) group.textContent = await response.text();
}
