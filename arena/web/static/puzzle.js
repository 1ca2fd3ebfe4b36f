// A tap on a move sends it as the answer.

import "./spots.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("answer"));
const field = /** @type {HTMLInputElement} */ (form.elements.namedItem("move"));

addEventListener("pageshow", () => (field.value = ""));

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const button = event.target.closest("[data-do=move]");
  // A second tap, while the first is on its way, must not use up a try.
  if (!(button instanceof HTMLElement) || field.value) return;
  field.value = button.dataset.value ?? "";
  form.requestSubmit();
});

export {};
