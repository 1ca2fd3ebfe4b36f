// Steps through finished games. On the site, the address names the move in view: #12.

/** @typedef {{caption: string, news: string[], board: number[]}} Step */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{games: {title: string, steps: Step[]}[], lines: string[]}} */
const { games, lines } = JSON.parse(part("viewer-data").textContent ?? "");
const chooser = /** @type {HTMLSelectElement} */ (part("game"));
const slider = /** @type {HTMLInputElement} */ (part("step"));

/** @param {number} place */
function show(place) {
  const { steps } = games[chooser.selectedIndex];
  slider.max = String(steps.length - 1);
  slider.value = String(place);
  const step = steps[slider.valueAsNumber];
  part("caption").textContent = step.caption;
  part("position").innerHTML = step.board.map((line) => lines[line]).join("\n");
  part("news").replaceChildren(
    ...step.news.map((text) => Object.assign(document.createElement("li"), { textContent: text })),
  );
}

function remember() {
  if (games.length === 1) history.replaceState(null, "", `#${slider.valueAsNumber + 1}`);
}

/** @param {number} by */
function step(by) {
  show(slider.valueAsNumber + by);
  remember();
}

for (const game of games) chooser.add(new Option(game.title));
chooser.addEventListener("change", () => show(0));
slider.addEventListener("input", () => show(slider.valueAsNumber));
slider.addEventListener("change", remember);
part("back").addEventListener("click", () => step(-1));
part("on").addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  const isTaken = event.target === slider || event.target === chooser || event.altKey;
  if (!isTaken && event.key === "ArrowLeft") step(-1);
  if (!isTaken && event.key === "ArrowRight") step(1);
});
const showNamedMove = () => show((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
if (games.length === 1) addEventListener("hashchange", showNamedMove);
showNamedMove();

export {};
