// Steps through finished games. On the site, the address names the move in view: #12.

/** @typedef {{caption: string, board: number[], pause: number}} Step */

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {{games: {title: string, steps: Step[], ending: string, remarks: Record<string, string[]>, printed: Record<string, string>}[], lines: string[]}} */
const { games, lines } = JSON.parse(part("viewer-data").textContent ?? "");
const chooser = /** @type {HTMLSelectElement} */ (part("game"));
const slider = /** @type {HTMLInputElement} */ (part("step"));
let timer = 0;

/** @param {number} place */
function show(place) {
  const { steps, ending, remarks, printed } = games[chooser.selectedIndex];
  slider.max = String(steps.length - 1);
  slider.value = String(place);
  const step = steps[slider.valueAsNumber];
  part("caption").textContent = step.caption;
  part("ending").textContent = slider.value === slider.max ? ending : "";
  part("ending").hidden = !part("ending").textContent;
  document.getElementById("remarks")?.replaceChildren(...(remarks[slider.value] ?? []).map(paragraph));
  document.getElementById("remarks")?.scrollTo(0, 0);
  document.getElementById("printed")?.replaceChildren(printed[slider.value] ?? "");
  const widths = runners().map((each) => getComputedStyle(each).width);
  part("position").innerHTML = step.board.map((line) => lines[line]).join("\n");
  document.dispatchEvent(new Event("board-drawn"));
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  runners().forEach((each, at) => widths[at] && each.animate({ width: widths[at], offset: 0 }, 400));
  part("position").querySelector(".resting > .card")?.animate({ scale: 0.6, opacity: 0, offset: 0 }, 180);
}

/** @param {string} words */
const paragraph = (words) => Object.assign(document.createElement("p"), { textContent: words });

const runners = () => [...part("position").querySelectorAll(".runner")];

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearTimeout(timer);
  timer = 0;
  part("play").textContent = isPlaying ? "Pause" : "Play";
  if (!isPlaying) return;
  const { pause } = games[chooser.selectedIndex].steps[slider.valueAsNumber];
  timer = setTimeout(() => {
    step(1);
    setPlaying(slider.value !== slider.max);
  }, pause);
}

function remember() {
  if (games.length === 1) history.replaceState(null, "", `#${slider.valueAsNumber + 1}`);
}

/** @param {number} by */
function step(by) {
  setPlaying(false);
  show(slider.valueAsNumber + by);
  remember();
}

for (const game of games) chooser.add(new Option(game.title));
chooser.addEventListener("change", () => show(0));
slider.addEventListener("input", () => show(slider.valueAsNumber));
slider.addEventListener("change", remember);
for (const each of [chooser, slider]) each.addEventListener("input", () => setPlaying(false));
part("play").addEventListener("click", () => {
  if (!timer && slider.value === slider.max) show(0);
  setPlaying(!timer);
});
part("back").addEventListener("click", () => step(-1));
part("on").addEventListener("click", () => step(1));
document.addEventListener("keydown", (event) => {
  const isTaken = event.target === slider || event.target === chooser || event.altKey || event.defaultPrevented;
  if (!isTaken && event.key === "ArrowLeft") step(-1);
  if (!isTaken && event.key === "ArrowRight") step(1);
});
const showNamedMove = () => show((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
if (games.length === 1) addEventListener("hashchange", showNamedMove);
showNamedMove();

export {};
