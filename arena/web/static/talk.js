// Table talk: the box in which a line is typed, and the bubble that holds the latest lines. Both
// outlive every board, so that no frame takes away what is typed, the focus or a phone's keyboard.

import { element, part } from "./page.js";

/**
 * @typedef {object} Said
 * @property {[seat: number, sentence: string][]} latest The last few lines.
 * @property {number} fresh How many of all the lines, from the last back, are still news.
 * @property {number} more How many of those, besides the last, are the others'.
 * @property {number} own How many lines this seat has said.
 * @property {boolean} may_speak
 */

const isTouch = matchMedia("(hover: none)");

export class Talk {
  panel = part("talk");
  box = /** @type {HTMLInputElement} */ (part("line"));
  #own = 0;
  /** @type {{text: string, number: number} | null} What was sent, until the table has taken it. */
  #sent = null;

  /** @param {(line: string, number: number) => void} send */
  constructor(send) {
    part("say").addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.box.value;
      if (!text.trim()) return this.box.focus();
      // Sent again, it bears the same number, and so the table takes it once.
      if (this.#sent?.text !== text) this.#sent = { text, number: this.#own };
      send(text, this.#sent.number);
    });
  }

  /** @param {string} text A line that the table has taken. */
  confirm(text) {
    if (this.#sent?.text !== text) return;
    this.#sent = null;
    if (this.box.value.startsWith(text)) this.box.value = this.box.value.slice(text.length);
    if (isTouch.matches && !this.box.value) this.box.blur(); // its keyboard hides the hand
  }

  /**
   * Draw a board around the panel, which would lose the focus if it were moved.
   * @param {HTMLElement} table
   * @param {string} html
   */
  drawBoard(table, html) {
    const board = this.panel.closest(".board");
    const made = document.createElement("div");
    made.innerHTML = html;
    const next = /** @type {Element} */ (made.firstElementChild);
    const parts = [...next.children];
    const place = parts.findIndex((each) => each.matches(".middle")) + 1 || parts.length;
    if (board) {
      for (const each of [...board.childNodes]) if (each !== this.panel) each.remove();
      for (const name of board.getAttributeNames()) board.removeAttribute(name);
      for (const { name, value } of next.attributes) board.setAttribute(name, value);
    } else {
      next.replaceChildren(this.panel);
      table.replaceChildren(next);
      this.panel.hidden = false;
    }
    this.panel.before(...parts.slice(0, place));
    this.panel.after(...parts.slice(place));
  }

  /** @param {Said} said */
  show(said) {
    const bubbles = said.latest.map(([seat, sentence], place) => {
      const bubble = element("li", "", place >= said.latest.length - said.fresh ? "fresh" : "");
      bubble.append(this.#face(seat), element("span", sentence));
      return bubble;
    });
    part("heard").replaceChildren(...bubbles);
    part("unseen").textContent = said.more ? `+${said.more}` : "";
    for (const each of part("say").querySelectorAll("input, .action")) {
      each.toggleAttribute("disabled", !said.may_speak);
    }
    this.#own = said.own;
  }

  /** @param {number} seat */
  #face(seat) {
    const place = this.panel.parentElement?.querySelector(`[data-seat="${seat}"]`);
    const face = place?.querySelector(".portrait")?.cloneNode(true);
    if (!place || !(face instanceof Element)) return "";
    face.classList.add(...place.classList); // for its colours
    return face;
  }
}
