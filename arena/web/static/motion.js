// Plays out what the others did, on a board that already shows how it all ended. Scores are wound
// back, and cards that have yet to land are hidden. All of it comes from the lines of the log.

import { element } from "./page.js";

/** @typedef {[seat: number, kind: string, text: string, card: string | null, gain: number, shown: string]} Beat */

// milliseconds
const A_TURN = 3000;
const LONGEST_SHOW = 7000;
const SLOWEST_CARD = 1200;
const QUICKEST_CARD = 500; // so that it can still be seen, however long the turn
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Return how long a beat lasts, where a card's is 1.
 * @param {Beat} beat
 */
const shareOf = ([, kind, , , gain, shown]) => (shown && gain ? 1.5 : shown || kind === "says" ? 1 : 0.45);

export class Motion {
  /** @type {Beat[]} The first is being played. */
  #beats = [];
  /** @type {Animation | null} */
  #animation = null;
  /** @type {(() => void)[]} What puts the board back as the server drew it. */
  #undo = [];
  #cardTime = SLOWEST_CARD;
  #table;
  #onEnd;

  /**
   * @param {HTMLElement} table
   * @param {() => void} onEnd
   */
  constructor(table, onEnd) {
    this.#table = table;
    this.#onEnd = onEnd;
  }

  get isPlaying() {
    return this.#beats.length > 0;
  }

  /**
   * Call this once a board is drawn. Whatever was still to be played goes on, on the new one.
   * @param {Beat[]} beats
   */
  add(beats) {
    const canPlay = !stillness.matches && !document.hidden && this.#find(".spotlight");
    this.#beats = canPlay ? [...this.#beats, ...beats] : [];
    if (!this.isPlaying) return this.#onEnd();
    const turns = this.#beats.filter((beat, at, all) => beat[0] !== all[at - 1]?.[0]).length;
    const shares = this.#beats.reduce((sum, beat) => sum + shareOf(beat), 0);
    const isDuel = this.#find("[data-score]");
    const time = Math.min(A_TURN * (isDuel ? 1 : turns), LONGEST_SHOW);
    this.#cardTime = Math.max(Math.min(time / shares, SLOWEST_CARD), QUICKEST_CARD);
    this.#windBack();
    this.#play();
  }

  skip() {
    this.leaveBoard();
    this.#beats = [];
    this.#onEnd();
  }

  /** @param {string} selector */
  #find(selector) {
    return /** @type {HTMLElement | null} */ (this.#table.querySelector(selector));
  }

  /** Call this before a board is replaced. */
  leaveBoard() {
    this.#animation?.cancel();
    this.#find(".held-up")?.remove();
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }

  #windBack() {
    const board = this.#find(".board");
    const news = this.#find(".news");
    const drawn = news?.cloneNode(true);
    board?.classList.add("playing");
    this.#undo.push(() => board?.classList.remove("playing"));
    this.#undo.push(() => drawn && news?.replaceWith(drawn));
    for (const beat of this.#beats) {
      this.#addToScore(beat[0], -beat[4]);
      const place = this.#landing(beat);
      if (place && beat[1] === "hire" && !place.matches(".stacked")) {
        place.style.visibility = "hidden";
        this.#undo.push(() => place.style.removeProperty("visibility"));
      }
    }
    // The runners start from where they were, and do not slide back to it.
    for (const each of this.#table.querySelectorAll(".runner")) {
      for (const slide of each.getAnimations()) slide.finish();
    }
    this.#undo.push(() => this.#beats.forEach((beat) => this.#addToScore(beat[0], beat[4])));
  }

  /**
   * @param {number} seat
   * @param {number} gain
   */
  #addToScore(seat, gain) {
    const figure = this.#find(`[data-seat="${seat}"] [data-score]`);
    if (!gain || !figure) return;
    const score = Number(figure.textContent) + gain;
    const runner = this.#find(figure.closest(".me") ? ".runner.me" : ".runner.them");
    const goal = Number(runner?.parentElement?.dataset.goal);
    figure.textContent = String(score);
    runner?.setAttribute("data-at", String(Math.min(Math.floor((30 * score) / goal), 30)));
  }

  /**
   * Find where a beat's card lies now, if it is in view.
   * @param {Beat} beat
   */
  #landing([seat, kind, , card]) {
    const named = `.piece[data-card="${CSS.escape(card ?? "")}"]`;
    const places = this.#table.querySelectorAll(`[data-seat="${seat}"] ${named}, .chain ${named}`);
    const shown = [...places].filter((each) => each instanceof HTMLElement && each.offsetParent);
    return kind === "react" ? undefined : /** @type {HTMLElement | undefined} */ (shown.at(-1));
  }

  #play() {
    const beat = this.#beats[0];
    const [seat, kind, text, , , shown] = beat;
    const holder = element("div", "", "held-up");
    const face = this.#find(`[data-seat="${seat}"] .portrait`);
    const news = this.#find(".news");
    const landing = this.#landing(beat);
    holder.innerHTML = shown;
    holder.setAttribute("aria-hidden", "true");
    this.#find(".spotlight")?.append(holder);
    news?.replaceChildren(face?.cloneNode(true) ?? "", element("span", text));
    news?.classList.remove("question");
    news?.classList.toggle("says", kind === "says");
    const from = kind === "react" ? { transform: "rotateY(180deg) scale(.5)" } : at(face, holder);
    const to = landing ? at(landing, holder) : { transform: "scale(.9)" };
    const rest = { transform: "none", opacity: 1 };
    const frames = [{ ...from, opacity: 0.3 }, { ...rest, offset: 0.2 }, { ...rest, offset: 0.82 }, { ...to, opacity: landing ? 1 : 0 }];
    const duration = this.#cardTime * shareOf(beat);
    const settle = () => {
      this.#addToScore(seat, beat[4]);
      beat[4] = 0;
    };
    if (!shown) settle(); // there is nothing to wait for
    this.#animation = holder.animate(frames.map((each) => ({ ...each, easing: "ease-out" })), duration);
    this.#animation.onfinish = () => {
      holder.remove();
      landing?.style.removeProperty("visibility");
      settle();
      this.#beats.shift();
      if (this.isPlaying) this.#play();
      else this.skip();
    };
  }
}

/**
 * Return the keyframe that shrinks a held-up card onto a place.
 * @param {Element | null} place
 * @param {Element} card
 */
function at(place, card) {
  const to = (place ?? card).getBoundingClientRect();
  const from = card.getBoundingClientRect();
  const x = to.x + to.width / 2 - from.x - from.width / 2;
  const y = to.y + to.height / 2 - from.y - from.height / 2;
  return { transform: `translate(${x}px, ${y}px) scale(.25)` };
}
