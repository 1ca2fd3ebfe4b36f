// A tap on a move asks for the page again, with the answer.

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const button = event.target.closest("[data-do=move]");
  if (button instanceof HTMLElement) location.search = `?move=${button.dataset.value}`;
});

export {};
