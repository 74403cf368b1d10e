// The new-game form.

import { tellTheTime } from "./calendar.js";
import { enter } from "./carry-on.js";
import { chosenPlayers, onChosen } from "./roster.js";
import { post, toast } from "./send.js";

const form = document.getElementById("new-game");
const [start, range] = ["start", "range"].map((id) => document.getElementById(id));
const timeTold = tellTheTime();
const game = () => form.querySelector('[name="game"]:checked');
let helpWasChosen = false;

function show() {
  for (const options of form.querySelectorAll("[data-options]")) {
    options.hidden = options.dataset.options !== game().value;
  }
  const { least, most, range: words } = game().dataset;
  const screenDeals = Boolean(form.querySelector('[data-options]:not([hidden]) [name="deck"][value="screen"]:checked'));
  const sensor = screenDeals ? "screen" : game().dataset.sensor;
  for (const depth of form.elements.depth) depth.disabled = screenDeals && depth.value !== "referee";
  const count = chosenPlayers().length;
  range.textContent = words;
  range.hidden = count >= Number(least) && count <= Number(most);
  if (!helpWasChosen || screenDeals) form.elements.depth.value = sensor === "none" ? "guide" : "referee";
  for (const note of form.querySelectorAll(".help small")) {
    const { with: needs = sensor, for: depth = form.elements.depth.value } = note.dataset;
    note.hidden = needs !== sensor || depth !== form.elements.depth.value;
  }
}

function chosenOptions() {
  const options = {};
  for (const input of form.querySelectorAll("[data-options]:not([hidden]) input")) {
    if ("json" in input.dataset) options[input.name] = JSON.parse(input.value);
    else if (input.type !== "radio") (options[input.name] ??= []).push(input.value);
    else if (input.checked) options[input.name] = input.value;
  }
  return options;
}

form.addEventListener("click", ({ target }) => (helpWasChosen ||= target.name === "depth"));
form.addEventListener("change", show);
onChosen(show);
window.addEventListener("pageshow", () => {
  start.disabled = false;
  show();
});
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (!range.hidden) {
    document.getElementById("who").scrollIntoView({ block: "nearest" });
    return toast(range.textContent);
  }
  start.disabled = true;
  await timeTold;
  const started = await post("/api/games", {
    game: game().value,
    players: chosenPlayers(),
    depth: form.elements.depth.value,
    options: chosenOptions(),
  });
  if (started) enter(started.id);
  else start.disabled = false;
});
show();
