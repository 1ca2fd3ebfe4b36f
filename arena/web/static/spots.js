// Moves on a described board. A tap on a square that has one move makes it. Any other tap narrows
// the moves down, until one is left. The page sends a button's `data-do` and `data-value`.

/** @type {Record<string, number[]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {HTMLElement[]} */
let picked = [];
/** @type {string | undefined} Where the last move was made, so that the keys go on from there. */
let lastKey;

/** @param {string} selector */
const onBoard = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`.board.plain ${selector}`)]);
/** @param {HTMLElement} spot */
const movesOf = (spot) => spot.dataset.moves?.split(" ") ?? [];
/** @param {HTMLElement[]} spots */
const commonTo = (spots) => (spots.length ? movesOf(spots[0]).filter((move) => spots.every((each) => movesOf(each).includes(move))) : []);
/** @param {HTMLElement} spot Two cards of one row are never both part of a move. */
const rowOf = (spot) => spot.closest(".cards") ?? spot;

/** @param {string[]} moves */
function buttonsFor(moves) {
  const [template] = /** @type {HTMLTemplateElement[]} */ (onBoard("template.placed"));
  const all = /** @type {HTMLElement[]} */ ([...template.content.children]);
  return all.filter((each) => moves.includes(each.dataset.value?.split(" ")[0] ?? ""));
}

/**
 * Return the spots that would narrow these down further.
 * @param {HTMLElement[]} spots
 */
function nextAfter(spots) {
  const moves = commonTo(spots);
  const rows = spots.map(rowOf);
  return onBoard(".spot").filter((each) => !rows.includes(rowOf(each)) && movesOf(each).some((move) => moves.includes(move)));
}

/**
 * Shorten some buttons by the words that they all begin with, and return those.
 * @param {HTMLElement[]} buttons
 */
function takeSharedWords(buttons) {
  const labels = buttons.map((each) => (each.dataset.key ?? "").split(" "));
  if (labels.length < 3) return "";
  const shared = labels[0].findIndex((word, at) => labels.some((each) => each[at] !== word || each.length === at + 1));
  buttons.forEach((each, at) => {
    each.ariaLabel = each.textContent;
    each.firstChild?.replaceWith(labels[at].slice(shared).join(" "));
  });
  return labels[0].slice(0, shared).join(" ");
}

/** @param {HTMLElement[]} spots */
function pick(spots) {
  picked = spots;
  const next = nextAfter(spots);
  for (const each of onBoard(".spot")) {
    each.classList.toggle("is-picked", spots.includes(each));
    each.classList.toggle("playable", !spots.length || next.includes(each));
    each.removeAttribute("data-first");
    each.ariaPressed = spots.includes(each) ? "true" : null;
  }
  setTabStops();
  const [bar] = onBoard(".picked");
  if (!spots.length) return bar?.replaceChildren();
  const buttons = buttonsFor(commonTo(spots)).map((each) => /** @type {HTMLElement} */ (each.cloneNode(true)));
  if (buttons.length === 1) buttons[0].classList.add("usual");
  const asks = next.length > 0 && buttons.length > 1;
  const textContent = !asks ? takeSharedWords(buttons) : next[0].matches(".card") ? "Now tap a card." : "Now tap where.";
  const asking = Object.assign(document.createElement("p"), { textContent });
  const cancel = Object.assign(document.createElement("button"), { type: "button", className: "action put-back", textContent: "Cancel" });
  bar.replaceChildren(...(textContent ? [asking] : []), ...(asks ? [] : buttons), cancel);
}

/**
 * @param {HTMLElement} spot
 * @param {MouseEvent} click
 */
function press(spot, click) {
  delete spot.dataset.do;
  if (picked.includes(spot)) return pick([]);
  const spots = nextAfter(picked).includes(spot) ? [...picked, spot] : [spot];
  const buttons = buttonsFor(commonTo(spots));
  const isKey = click.detail === 0;
  const isSure = isKey || (click instanceof PointerEvent && click.pointerType === "mouse");
  const isWhole = spots.length > 1 || "direct" in spot.dataset || (isSure && !nextAfter(spots).length);
  if (buttons.length === 1 && isWhole) {
    lastKey = spot.dataset.key;
    Object.assign(spot.dataset, { do: "move", value: buttons[0].dataset.value });
    return pick([]);
  }
  pick(spots);
  if (isKey) (nextAfter(spots)[0] ?? onBoard(".picked button")[0]).focus();
}

document.addEventListener(
  "click",
  (event) => {
    if (!(event.target instanceof Element) || !event.target.closest(".board.plain")) return;
    const spot = event.target.closest(".spot");
    if (spot instanceof HTMLElement) press(spot, event);
    else if (event.target.closest(".put-back") || !event.target.closest(".actions")) putBack();
  },
  true, // before the page looks for a move to send
);

function putBack() {
  const [first] = picked;
  pick([]);
  first?.focus({ preventScroll: true });
}

// Keys

/** Tab stops once in each part, and arrows do the rest. */
function setTabStops() {
  for (const part of onBoard(".part")) {
    const spots = /** @type {HTMLElement[]} */ ([...part.querySelectorAll(".spot")]);
    const stop = spots.find((each) => each.matches(".playable")) ?? spots[0];
    for (const each of spots) each.tabIndex = each === stop ? 0 : -1;
  }
}

/** @param {Element} element */
function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** @param {number[]} way */
function step([across, down]) {
  const places = onBoard(":is(.playable, .is-picked, .actions button)").filter((each) => each.offsetParent);
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  if (!places.includes(focused)) return places[0]?.focus();
  const [x, y] = middleOf(focused);
  const ahead = places.flatMap((place) => {
    const [toX, toY] = middleOf(place);
    const along = (toX - x) * across + (toY - y) * down;
    const aside = Math.abs((toX - x) * down + (toY - y) * across);
    return along > 8 ? [{ place, distance: along + 3 * aside }] : [];
  });
  ahead.sort((one, other) => one.distance - other.distance)[0]?.place.focus();
}

document.addEventListener(
  "keydown",
  (event) => {
    const { key, target } = event;
    document.documentElement.classList.add("has-keys"); // until then, no square shows the focus
    if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
    if (!onBoard(".actions").length || target.closest("dialog, input, pre, .parts:focus")) return;
    if (key in STEPS) step(STEPS[key]);
    else if (key === "Escape") putBack();
    else if (/^[1-9]$/.test(key)) numbered()[Number(key) - 1]?.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

/** What the number keys go to. */
const numbered = () => [".columns > *", ".card.spot", ".offered button"].map(onBoard).find((each) => each.length) ?? [];

// A new board

function settle() {
  picked = [];
  setTabStops();
  onBoard(".spot").find((each) => each.dataset.key === lastKey)?.setAttribute("data-first", "");
}

document.addEventListener("board-drawn", settle);
settle();

export {};
