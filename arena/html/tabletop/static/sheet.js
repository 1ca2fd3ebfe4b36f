// A tap on a piece with `data-sheet` shows the template that follows it: its text, and its options.

const sheet = /** @type {HTMLDialogElement} */ (document.getElementById("sheet"));
const body = /** @type {HTMLElement} */ (document.getElementById("sheet-body"));

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  if (event.target === sheet) sheet.close(); // its backdrop
  const template = event.target.closest("[data-sheet]")?.nextElementSibling;
  if (template instanceof HTMLTemplateElement) {
    body.replaceChildren(template.content.cloneNode(true));
    sheet.showModal();
  }
});

export {};
