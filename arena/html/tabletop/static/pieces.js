// Brings a board's pieces to life. A tap raises one, to show its card and its buttons, and the gold
// button plays it. With a mouse, a hover raises and a click plays. Keys do the same.

const sheet = /** @type {HTMLDialogElement} */ (document.getElementById("sheet"));
const sheetBody = /** @type {HTMLElement} */ (document.getElementById("sheet-body"));
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {HTMLElement | null} The piece that a tap, a click or a key has raised. A hover yields to it. */
let chosen = null;
let isTouch = false;

/**
 * @param {string} selector
 * @param {ParentNode | null} [within]
 * @returns {HTMLElement[]}
 */
const all = (selector, within = document) => [...(within?.querySelectorAll(selector) ?? [])].filter((each) => each instanceof HTMLElement);
/** @param {string} selector */
const onBoard = (selector) => all(`.board ${selector}`).filter((each) => each.offsetParent);

/** @param {Element | null | undefined} piece With none, the raised one is lowered. */
function raise(piece) {
  if (piece?.classList.contains("is-raised")) return;
  for (const each of all(".is-raised, .is-linked")) each.classList.remove("is-raised", "is-linked");
  const template = piece?.nextElementSibling;
  const content = template instanceof HTMLTemplateElement ? template.content.children : [];
  const [card, ...buttons] = [...content].map((each) => each.cloneNode(true));
  const staged = document.querySelector(".staging .staged");
  if (staged instanceof HTMLTemplateElement) {
    const button = /** @type {HTMLElement} */ (staged.content.children[0].cloneNode(true));
    button.dataset.value = piece?.getAttribute("data-staged") ?? "";
    buttons.splice(0, Infinity, ...(button.dataset.value ? [button] : []));
  }
  document.querySelector(".board .raised")?.replaceChildren(...(card ? [card] : []));
  document.querySelector(".board .raised-options")?.replaceChildren(...buttons);
  if (!(piece instanceof HTMLElement)) return;
  piece.classList.add("is-raised");
  for (const each of all(".board .piece")) {
    if (each !== piece && each.dataset.card === piece.dataset.card) each.classList.add("is-linked");
  }
}

/** @param {HTMLElement | null} piece */
function choose(piece) {
  chosen = piece;
  raise(piece);
}

/**
 * Ask for the piece that a move needs before it is made, or stop asking.
 * @param {boolean} isOn
 */
function setStaging(isOn) {
  const board = document.querySelector(".board");
  board?.classList.toggle("staging", isOn);
  board?.querySelector(".asking")?.remove();
  sheet.close();
  choose(null);
  if (!isOn) return mainAction()?.focus();
  const textContent = all(".staged", board)[0].dataset.question;
  const asking = { className: "news question asking", role: "status", textContent };
  board?.querySelector(".middle")?.append(Object.assign(document.createElement("p"), asking));
  goTo(onBoard("[data-staged]")[0]);
}

/** @param {Node} content */
function showInSheet(content) {
  sheetBody.replaceChildren(content.cloneNode(true));
  for (const each of all(".piece", sheetBody)) each.tabIndex = 0;
  if (!sheet.open) sheet.showModal();
  sheet.scrollTop = 0;
  all(".options .action", sheetBody)[0]?.focus();
}

/** @param {HTMLElement} opener */
function openSheet(opener) {
  const selector = opener.dataset.sheet;
  const near = selector && opener.parentElement?.querySelector(selector);
  const source = selector ? near || document.querySelector(selector) : opener.nextElementSibling;
  if (source) showInSheet(source instanceof HTMLTemplateElement ? source.content : source);
}

/**
 * @param {HTMLElement} piece
 * @param {MouseEvent} click
 */
function press(piece, click) {
  const wasRaised = piece.classList.contains("is-raised");
  const isKey = click.detail === 0;
  if (sheet.contains(piece)) {
    sheet.close();
    return choose(piece);
  }
  choose(piece);
  const buttons = all(".board .raised-options > button");
  if (isKey ? !wasRaised : isTouch) return;
  if (buttons.length === 1 && (isKey || buttons[0].dataset.do === "move")) buttons[0].click();
  else if (isKey) buttons[0]?.focus();
}

addEventListener("pointerdown", (event) => (isTouch = event.pointerType !== "mouse"), true);

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  if (event.target === sheet) return sheet.close(); // its backdrop
  const button = event.target.closest("button, a");
  const card = event.target.closest(".raised .card");
  if (button instanceof HTMLElement) {
    if (button.matches(".piece")) press(button, event);
    else if (button.matches("[data-sheet]")) openSheet(button);
    else if (button.dataset.do === "stage") setStaging(Boolean(button.dataset.value));
  } else if (card) {
    showInSheet(card);
  } else if (event.target.closest(".board") && !event.target.closest(".actions, form")) {
    choose(null);
  }
});

document.addEventListener("pointermove", (event) => {
  if (event.pointerType !== "mouse" || !(event.target instanceof Element)) return;
  const piece = event.target.closest(".board .piece");
  if (piece) raise(piece);
  else if (chosen) raise(chosen);
});

// Keys

/** @param {Element | null} row */
const placesIn = (row) => all("button, a", row).filter((each) => each.offsetParent);

/** @param {HTMLElement | undefined} place */
function goTo(place) {
  place?.focus({ preventScroll: true });
  if (place?.matches(".piece")) choose(place);
}

/** The gold button. */
const mainAction = () => onBoard(".actions :is(.usual, .alone)")[0] ?? onBoard(".actions .action")[0];

/** @param {string} key */
function followArrow(key) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const by = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
  if (sheet.open) {
    const places = placesIn(sheet);
    return places.at((places.indexOf(focused) + by) % places.length)?.focus();
  }
  const rows = onBoard("[data-row]").filter((each) => placesIn(each).length);
  const row = rows.find((each) => each.contains(focused));
  if (!row) return goTo(onBoard(".hand .piece")[0] ?? mainAction());
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const places = placesIn(row);
    return goTo(places.at((places.indexOf(focused) + by) % places.length));
  }
  const next = rows.at((rows.indexOf(row) + by) % rows.length) ?? row;
  goTo(next.matches(".actions") ? mainAction() : (all(".playable", next)[0] ?? placesIn(next)[0]));
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const pressesAButton = (key === "Enter" || key === " ") && target instanceof HTMLButtonElement;
  if (event.repeat && pressesAButton) event.preventDefault(); // a key held down plays once
  if (event.altKey || event.ctrlKey || event.metaKey || !(target instanceof Element)) return;
  const isViewing = document.querySelector(".viewer") && !target.closest(".board");
  if (isViewing || target.closest("input, select, textarea, .board form, .parts, dialog:not(#sheet)")) return;
  if (key.startsWith("Arrow")) {
    if (sheet.open && !sheet.querySelector(".options, .piece")) return; // they scroll its text
    event.preventDefault();
    followArrow(key);
  } else if (/^\d$/.test(key)) {
    const choices = onBoard(".choices .piece, .picking .playable");
    const inHand = choices.length ? choices : onBoard(".hand:not(.far) .piece");
    const places = sheet.open ? all(".options .action", sheet) : inHand;
    const place = places[(Number(key) + 9) % 10];
    if (sheet.open) place?.focus();
    else goTo(place);
  } else if (key === "Escape" && !sheet.open) {
    setStaging(false);
  }
});

// A new board

/** @type {string[]} What each square of a described board held, when it was last drawn. */
let held = [];
/** @type {number[]} The squares that changed most recently. */
let changed = [];

/** Where a game does not say what the last move was, mark what is new. */
function markChanges() {
  const squares = all(".board .square");
  const now = squares.map((each) => each.innerHTML);
  const differing = now.length === held.length ? [...now.keys()].filter((at) => now[at] !== held[at]) : [];
  if (differing.length) changed = differing.filter((at) => now[at]);
  held = now;
  if (all(".board .is-last").length || changed.length > squares.length / 3) return;
  for (const at of changed) squares[at]?.classList.add("is-new");
}

/** Raise the piece that it suggests. Tab stops once in each row of pieces, and arrows do the rest. */
function settle() {
  if (document.querySelector(".board.plain")) return markChanges(); // it has no pieces to raise
  for (const row of all(".board [data-row]")) {
    const pieces = all(".piece", row);
    const stop = pieces.find((each) => each.matches("[data-first]")) ?? pieces[0];
    for (const each of pieces) each.tabIndex = each === stop ? 0 : -1;
  }
  const needsOne = !onBoard(".actions .action").length; // as when a card must be discarded
  const first = onBoard("[data-first]")[0] ?? (needsOne ? onBoard(".playable")[0] : null);
  // With no motion, what has just happened must be read first.
  const hasNews = stillness.matches && onBoard(".recap li").length && all("[data-has-news]").length;
  chosen = null;
  if (needsOne || !hasNews) raise(first);
}

document.addEventListener("board-drawn", settle);
settle();

export {};
