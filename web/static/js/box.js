// The page for box data: typed names, and importing a file.

import "./controls.js";
import { keepLive } from "./live.js";
import { post } from "./send.js";

const main = document.querySelector("main");
let saved = Promise.resolve();

/** Edits go in order, and leaving the page waits for them: a name is sent only as its field is left. */
function edit(body) {
  saved = saved.then(() => post(main.dataset.box, body));
}

main.querySelector("header a").addEventListener("click", (event) => {
  event.preventDefault();
  saved.then(() => location.assign(event.target.href));
});

main.addEventListener("change", ({ target }) => {
  if (target.type === "file") return target.files[0] && post(`${main.dataset.box}/import`, target.files[0]);
  if (target.dataset.text) return edit({ ...JSON.parse(target.dataset.text), [target.name]: target.value });
  const group = target.closest("[data-texts]");
  const texts = [...group.querySelectorAll("input")].map((input) => [input.name, input.value]);
  return edit({ [group.dataset.texts]: Object.fromEntries(texts) });
});
keepLive(main);

// A picture is edited by picking a brush and tapping its cells. A paired brush takes a first cell.
let brush = null;
let first = null;

function showBrush() {
  for (const button of main.querySelectorAll("[data-brush]")) button.setAttribute("aria-pressed", button.dataset.brush === brush);
  for (const cell of main.querySelectorAll("[data-cell]")) cell.classList.toggle("chosen", cell.dataset.cell === first);
}

main.addEventListener("redrawn", showBrush);
main.addEventListener("click", ({ target }) => {
  const [button, cell] = [target.closest("[data-brush]"), target.closest("[data-cell]")?.dataset.cell];
  if (button) [brush, first] = [button.dataset.brush, null];
  if (cell && brush) {
    const paired = main.querySelector(`[data-brush="${brush}"][data-paired]`);
    if (paired && (!first || first === cell)) first = first ? null : cell;
    else edit({ ...JSON.parse(target.closest("[data-picture]").dataset.picture), brush, cell, first });
  }
  showBrush();
});
