// Keeps a part of the page fresh, until it holds `data-done`, or a link marked `data-go` to follow.

import { byKey, focusedKey, pause } from "./page.js";

const EVERY = 1500; // milliseconds, unless `data-every` says otherwise
const FORM_KEY = /name="once" value="[^"]*"/g; // which is new each time

/** A button that is drawn again between its press and its release gets no click. */
let isPressed = false;
addEventListener("pointerdown", (event) => (isPressed = event.button === 0));
for (const name of ["pointerup", "pointercancel", "blur"]) {
  addEventListener(name, () => (isPressed = false));
}

/** @param {HTMLElement} place */
async function poll(place) {
  let shown = "";
  const every = Number(place.dataset.every ?? EVERY);
  if (place.dataset.every) await pause(every); // it came with the page
  while (!place.querySelector("[data-done]")) {
    const response = await fetch(place.dataset.poll ?? "").catch(() => null);
    if (response?.status === 401) return location.reload(); // the session has ended
    const html = response && response.status !== 204 ? await response.text().catch(() => "") : "";
    const content = html.replaceAll(FORM_KEY, "");
    if (content && content !== shown && !isPressed) {
      const key = focusedKey();
      const refusal = new DOMParser().parseFromString(html, "text/html").querySelector("main p");
      shown = content;
      place.innerHTML = refusal?.outerHTML ?? html;
      byKey(place, key)?.focus({ preventScroll: true });
    }
    const link = place.querySelector("[data-go]");
    if (link instanceof HTMLAnchorElement) return location.assign(link.href);
    await pause(every);
    while (place.dataset.every && document.hidden) await pause(EVERY);
  }
}

for (const place of document.querySelectorAll("[data-poll]")) {
  if (place instanceof HTMLElement) poll(place);
}
