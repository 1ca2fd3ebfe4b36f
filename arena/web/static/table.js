// The live table. The server draws the board; this sends what is tapped, and keeps the log.

import { Connection } from "./connection.js";
import { byKey, element, focusedKey, part } from "./page.js";

/**
 * @typedef {object} Frame
 * @property {string} html
 * @property {number | null} number The seat's next decision.
 * @property {boolean} has_open_seat
 * @property {boolean} is_deciding
 * @property {number} start The first event that `lines` tells.
 * @property {number} cursor The first that it does not.
 * @property {[at: number, kind: string, text: string, card: string | null][]} lines
 */

const STATES = {
  live: "",
  lost: "Reconnecting… Your game is saved.",
  resting: "This table is resting. Tap anywhere to go on.",
};
const DOUBLE_TAP = 500; // milliseconds
const table = part("table");
const sheet = /** @type {HTMLDialogElement} */ (part("sheet"));
const base = `/t/${table.dataset.code}`;
const title = document.title;
/** @type {Frame | null} */
let frame = null;
let isAwaitingAnswer = false;
/** @type {string | undefined} The piece that was last tapped. */
let tapped;
let toastTimer = 0;

const connection = new Connection(
  () => `${base}/socket?cursor=${frame?.cursor ?? 0}`,
  (message) => {
    if (message.pong) return;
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
  // A sheet's buttons were made for the decision that it was opened at.
  if (before?.number !== next.number && sheet.querySelector("[data-do=move]")) sheet.close();
  draw(next, before);
  tell(next, before?.cursor ?? Infinity);
  const join = document.getElementById("join");
  if (join) join.hidden = !next.has_open_seat;
  document.title = next.is_deciding ? `Your move - ${title}` : title;
  if (!before && next.has_open_seat && next.number === 0) part("invite").click();
  if (before?.has_open_seat && !next.has_open_seat && sheet.querySelector(".qr")) sheet.close();
}

/**
 * Replace the board, and keep the player's place on it.
 * @param {Frame} next
 * @param {Frame | null} before
 */
function draw(next, before) {
  const focused = document.activeElement;
  const hadFocus = focused === document.body || table.contains(focused);
  const key = focusedKey() ?? tapped;
  const scrolled = table.querySelector(".hand")?.scrollLeft ?? 0;
  const wasOver = table.querySelector("#result") !== null;
  const hadRoles = table.querySelector(".roles .card") !== null;
  table.innerHTML = next.html;
  if (hadRoles && !table.querySelector(".roles .card")) scrollTo(0, 0);
  table.dataset.number = String(next.number);
  if (before?.number === next.number) table.querySelector(".hand")?.scrollTo(scrolled, 0);
  const result = document.getElementById("result");
  const target = table.querySelector(".chip[data-default], .lab .chip.playable");
  if (result && !wasOver) {
    result.focus();
    scrollTo(0, 0);
  } else if (hadFocus && before && !sheet.open) {
    const best = /** @type {HTMLElement | null} */ (table.querySelector(".chip[data-default]"));
    (best ?? byKey(table, key) ?? part("prompt")).focus({ preventScroll: true });
  }
  if (before?.number !== next.number) target?.scrollIntoView({ block: "nearest" });
}

/**
 * Add a frame's lines to the log, read them out, and pass them to the game's own script.
 * @param {Frame} next
 * @param {number} firstNew The first event that is news.
 */
function tell(next, firstNew) {
  const log = part("log");
  while (Number(log.lastElementChild?.getAttribute("data-at") ?? -1) >= next.start) {
    log.lastElementChild?.remove(); // it was taken back
  }
  for (const [at, kind, text, card] of next.lines) {
    log.appendChild(element("li", text, kind)).dataset.at = String(at);
    const detail = { kind, text, card };
    if (at >= firstNew) document.dispatchEvent(new CustomEvent("news", { detail }));
  }
  const news = next.lines.filter((line) => line[0] >= firstNew).map((line) => line[2]);
  const asked = [...table.querySelectorAll("#prompt, .asked-of-you, .lesson")];
  const prompt = next.is_deciding ? asked.map((each) => each.textContent) : [];
  part("speech").replaceChildren(element("p", [...news, ...prompt].join(" ")));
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

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const button = event.target.closest("button");
  if (button && table.contains(button)) tapped = button.dataset.key;
  const isAtTable = button && (table.contains(button) || sheet.contains(button));
  if (isAtTable && event.detail) setTimeout(coverSpot, 0, event); // once any sheet is open
  if (!button?.dataset.do || isAwaitingAnswer) return;
  const { do: what, value = "" } = button.dataset;
  sheet.close();
  if (!connection.send({ do: what, value, number: frame?.number })) {
    toast("There is no connection just now. Try again in a moment.");
  } else if (what === "hint") {
    toast("Searching…");
  } else if (what === "move") {
    isAwaitingAnswer = true;
    table.setAttribute("aria-busy", "true");
    connection.expectAnswer();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault(); // a key held down plays once
});

part("rules").addEventListener("click", async () => {
  const response = await fetch(`${base}/rules`).catch(() => null);
  if (response?.ok) openSheet(await response.text());
  else toast("The rules could not be fetched. Try again in a moment.");
});

part("open-log").addEventListener("click", () => {
  const log = /** @type {HTMLDialogElement} */ (part("log-sheet"));
  log.showModal();
  log.scrollTop = log.scrollHeight;
});
