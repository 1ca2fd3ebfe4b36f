// Moves a link's secret from the address, where no server sees it, into the form.

import { part } from "./page.js";

function takeSecret() {
  const field = part("typed").querySelector("input");
  if (!field || location.hash.length < 2) return;
  field.value = location.hash.slice(1);
  part("typed").hidden = true;
  history.replaceState(null, "", location.pathname);
}

takeSecret();
addEventListener("hashchange", takeSecret);
