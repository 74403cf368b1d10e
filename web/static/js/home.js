// The new-game form.

import { tellTheTime } from "./calendar.js";
import { post } from "./send.js";

const form = document.getElementById("new-game");
const seats = [...form.querySelectorAll('[name="player"]')];
const [fewer, more] = ["fewer", "more"].map((id) => document.getElementById(id));
const timeTold = tellTheTime();
const seated = () => seats.filter((seat) => !seat.parentElement.hidden);

function show(count) {
  const game = form.querySelector('[name="game"]:checked');
  const most = Number(game.dataset.most);
  seats.forEach((seat, index) => (seat.parentElement.hidden = index >= Math.min(count, most)));
  [fewer.disabled, more.disabled] = [count <= 2, count >= most];
  for (const options of form.querySelectorAll("[data-options]")) {
    options.hidden = options.dataset.options !== game.value;
  }
}

function chosenOptions() {
  const options = {};
  for (const input of form.querySelectorAll("[data-options]:not([hidden]) input")) {
    if (input.type !== "radio") (options[input.name] ??= []).push(input.value);
    else if (input.checked) options[input.name] = input.value;
  }
  return options;
}

form.addEventListener("change", () => show(seated().length));
fewer.addEventListener("click", () => show(seated().length - 1));
more.addEventListener("click", () => show(seated().length + 1));
window.addEventListener("pageshow", () => (form.inert = false));
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  form.inert = true;
  await timeTold;
  const started = await post("/api/games", {
    game: form.elements.game.value,
    players: seated().map((seat) => seat.value.trim() || seat.placeholder),
    depth: form.elements.depth.value,
    options: chosenOptions(),
  });
  if (started) location.href = `/games/${started.id}`;
  else form.inert = false;
});
show(seated().length);
