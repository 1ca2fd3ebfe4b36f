// Small helpers for the page.

/** @param {string} id */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 */
export const element = (tag, text, className = "") =>
  Object.assign(document.createElement(tag), { textContent: text, className });

/**
 * Find the piece that stands for the same thing as one that was there before.
 * @param {Element} within
 * @param {string | undefined} key
 */
export function byKey(within, key) {
  const found = key && within.querySelector(`[data-key="${CSS.escape(key)}"]`);
  return found instanceof HTMLElement ? found : null;
}

export function focusedKey() {
  const focused = document.activeElement;
  return focused instanceof HTMLElement ? focused.dataset.key : undefined;
}
