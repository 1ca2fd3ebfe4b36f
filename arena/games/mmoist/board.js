// Shows each paper falling down the journals, until one accepts it.

const A_REJECTION = 190; // milliseconds
const THE_VERDICT = 1300;

/** @type {{text: string, journal: string | null}[]} */
let waiting = [];
let round = 0;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 */
const element = (tag, text, className = "") =>
  Object.assign(document.createElement(tag), { textContent: text, className });

const fall = Object.assign(element("div", ""), { id: "fall" });
fall.setAttribute("aria-hidden", "true");
document.getElementById("table")?.after(fall);

document.addEventListener("news", (event) => {
  const { kind, text, card } = /** @type {CustomEvent} */ (event).detail;
  if (kind === "paper" && !document.hidden) dropPaper(text, card);
});

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button");
  if (button && event.detail < 2) clearPapers();
});

/**
 * @param {string} text What became of it, beginning with its author.
 * @param {string | null} journal The one that accepted it.
 */
function dropPaper(text, journal) {
  if (waiting.push({ text, journal }) === 1) dropAll(round);
}

function clearPapers() {
  round += 1;
  waiting = [];
  fall.replaceChildren();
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
    fall.replaceChildren(element("h2", submission), list, caption);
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
  if (own === round) fall.replaceChildren();
}

export {};
