// What every page needs: forms that ask first and take effect once, and no page outliving its reader.

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
const session = document.body.dataset.session;
/** Every form sends this, so a part of the page that is drawn again sends the same. */
let key = newKey();

addEventListener("pageshow", (event) => {
  key = newKey(); // Back shows a page as it was, and its forms must work afresh
  if (!session) return;
  if (history.state?.session && history.state.session !== session) {
    history.replaceState(null, "");
    // Back has filled this page's forms with what someone else typed.
    location.replace(location.pathname + location.search);
  } else if (event.persisted) {
    document.body.hidden = true;
    location.reload();
  } else {
    history.replaceState({ session }, "");
  }
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  const field = event.target instanceof HTMLFormElement && event.target.elements.namedItem("once");
  if (field instanceof HTMLInputElement) field.value = key;
});

export {};
