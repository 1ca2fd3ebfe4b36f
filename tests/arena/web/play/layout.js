// Given a frame's board, draws it and returns what is wrong with its layout, also with its wordiest pieces raised.
// With no board given, it looks at the one that is there.
([html, font]) => {
  const table = document.getElementById("table");
  for (const name of ["--sans", "--serif", "--narrow"]) {
    if (font) document.body.style.setProperty(name, font);
    else document.body.style.removeProperty(name);
  }
  const talk = document.getElementById("talk");
  if (html) table.innerHTML = html;
  if (html && talk) table.querySelector(".middle").after(talk);
  document.dispatchEvent(new Event("board-drawn"));
  const faults = new Set();
  const shown = (selector) =>
    [...table.querySelectorAll(selector)].filter((each) => each.checkVisibility({ visibilityProperty: true }));
  const fault = (what, element) => faults.add(`${what}: ${element.className} ${element.textContent.slice(0, 40)}`);
  const box = (element) => element.getBoundingClientRect();
  const isOnScreen = (element) => {
    const { left, right, top, bottom } = box(element);
    return left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1;
  };
  const isOnTop = (element, within = element) => {
    const { x, y, width, height } = box(element);
    return within.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const overlap = (one, other) => {
    const [a, b] = [box(one), box(other)];
    return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 3 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 3;
  };
  const spills = (element) => element.scrollHeight > element.clientHeight + 2;

  function checkText(within) {
    const texts = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const holder = texts.currentNode.parentElement;
      const isSmall = parseFloat(getComputedStyle(holder).fontSize) < 11;
      if (isSmall && texts.currentNode.data.trim() && holder.checkVisibility()) fault("small text", holder);
    }
  }

  function checkTargets(selector) {
    for (const each of shown(selector)) {
      if (getComputedStyle(each).pointerEvents === "none") continue;
      if (each.offsetWidth < 44 || each.offsetHeight < 44) fault(`target of ${each.offsetWidth}x${each.offsetHeight}`, each);
      if (!isOnTop(each) && !each.matches(".field *")) fault("target out of reach", each);
    }
  }

  const page = document.documentElement;
  if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.add("the page scrolls");
  const scores = shown("[data-score], .insights h2, .deck b");
  if (scores.length !== 2) faults.add("a score is missing");
  for (const each of [...scores, ...shown(".lesson, .question")]) {
    if (!isOnScreen(each) || !isOnTop(each)) fault("out of view", each);
  }
  for (const each of table.querySelectorAll(".hand .title")) {
    if (!isOnScreen(each) || !isOnTop(each, each.closest(".piece"))) fault("card out of view", each);
  }
  const parts = shown(".rail, .lab, .seats, .middle, #talk, .chain, .choices, .hand, .actions");
  for (const one of parts) {
    for (const other of parts) if (one !== other && overlap(one, other)) fault(`overlaps ${other.className}`, one);
  }
  checkText(table);
  checkTargets("button, a, input");
  if (!shown(".actions .action").length) faults.add("no main action");

  dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch" }));
  const words = (piece) => piece.nextElementSibling.content.textContent.length;
  const wordiest = (selector) => shown(selector).sort((a, b) => words(b) - words(a)).slice(0, 1);
  for (const piece of new Set([".piece", ".playable", ".hand .piece"].flatMap(wordiest))) {
    piece.dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }));
    const [card] = shown(".raised .card");
    const last = card.querySelector(".note") ?? card.querySelector(".text");
    if (!isOnScreen(card) || box(last).bottom > box(card).bottom + 2) fault("raised card is cut", card);
    for (const each of [...scores, ...shown(".staff, .purse, .hand .prices, .actions, #say")]) {
      if (overlap(card, each)) fault(`raised card covers ${each.className}`, card);
    }
    for (const each of shown(".actions .action")) {
      if (spills(each) || !isOnScreen(each)) fault("button is cut", each);
    }
    checkTargets(".actions button");
    checkText(card);
  }
  return [...faults];
}
