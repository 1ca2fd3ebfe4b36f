// Shows each paper falling down the journals, until one accepts it.

import { element, part, pause } from "./page.js";

const A_REJECTION = 190; // milliseconds
const THE_VERDICT = 1300;

/** @type {{text: string, journal: string | null}[]} */
let waiting = [];
let round = 0;

/**
 * @param {string} text What became of it, beginning with its author.
 * @param {string | null} journal The one that accepted it.
 */
export function dropPaper(text, journal) {
  if (waiting.push({ text, journal }) === 1) dropAll(round);
}

export function clearPapers() {
  round += 1;
  waiting = [];
  part("fall").replaceChildren();
}

/** @param {number} own The round that it belongs to. */
async function dropAll(own) {
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  while (own === round && waiting.length) {
    const { text, journal } = waiting[0];
    const rows = [...document.querySelectorAll("#table .journals li")].map((row) => {
      const name = row.getAttribute("data-journal") ?? "";
      return { name, row: element("li", "") };
    });
    const impacts = document.querySelectorAll("#table .journals b");
    rows.forEach(({ name, row }, place) => row.append(impacts[place].cloneNode(true), ` ${name}`));
    const [list, paper] = [element("ol", ""), element("span", "", "paper")];
    const [submission, ...verdict] = text.split(": ");
    const caption = element("p", "");
    paper.innerHTML = '<svg class="icon"><use href="#icon-paper"/></svg>';
    list.append(...rows.map(({ row }) => row), paper);
    part("fall").replaceChildren(element("h2", submission), list, caption);
    for (const { name, row } of rows) {
      paper.style.translate = `0 ${row.offsetTop}px`;
      if (!isStill) await pause(A_REJECTION);
      row.className = name === journal ? "accepted" : "rejected";
      if (name === journal) break;
    }
    caption.textContent = verdict.join(": ");
    await pause(THE_VERDICT);
    if (own === round) waiting.shift();
  }
  if (own === round) part("fall").replaceChildren();
}
