// The capture game's part of the new-game page.

import { chosenPlayers, onChosen } from "/static/js/roster.js";

const options = document.querySelector('[data-options="reflex-capture"]');
const radio = (name, value) => options.querySelector(`[name="${name}"][value="${value}"]`);

/** Only a screen that deals has a pace. */
function showPace() {
  const screenDeals = radio("deck", "screen").checked;
  radio("pace", "tap").closest("fieldset").hidden = !screenDeals;
  if (!screenDeals) radio("pace", "tap").checked = true;
}

const [children, list, row] = ["children", "head-starts", "head-start"].map((id) => document.getElementById(id));
const headStarts = new Map(Object.entries(JSON.parse(list.dataset.before)));
const withChildren = () => children.getAttribute("aria-pressed") === "true";

/** Marks each player's choice, and writes the options that the form sends. */
function showHeadStarts() {
  for (const button of list.querySelectorAll("button")) {
    const chosen = headStarts.get(button.parentElement.dataset.name) || 0;
    button.setAttribute("aria-pressed", Number(button.dataset.seconds) === chosen);
  }
  list.hidden = !withChildren();
  const given = [...headStarts].filter(([name, seconds]) => withChildren() && seconds && chosenPlayers().includes(name));
  options.querySelector('[name="children"]').value = withChildren();
  options.querySelector('[name="head_starts"]').value = JSON.stringify(Object.fromEntries(given));
}

function listPlayers() {
  list.querySelectorAll("div").forEach((old) => old.remove());
  for (const name of chosenPlayers()) {
    const player = list.appendChild(row.content.firstElementChild.cloneNode(true));
    player.dataset.name = player.querySelector("bdi").textContent = name;
    player.setAttribute("aria-label", name);
  }
  showHeadStarts();
}

children.addEventListener("click", () => {
  children.setAttribute("aria-pressed", !withChildren());
  showHeadStarts();
});
list.addEventListener("click", ({ target }) => {
  if (target.dataset.seconds) headStarts.set(target.parentElement.dataset.name, Number(target.dataset.seconds));
  showHeadStarts();
});
onChosen(listPlayers);
listPlayers();
options.addEventListener("change", showPace);
window.addEventListener("pageshow", showPace);
showPace();
