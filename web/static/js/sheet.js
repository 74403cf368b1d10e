// The final count's steppers. The referee keeps each count as it is entered.

import { post } from "./send.js";
import { send } from "./sending.js";

const TRIES = 3;

let saving = Promise.resolve(); // in order, so that a later count is never overtaken

const countOf = (stepper) => Number(stepper.querySelector("output").value);

export function step(button) {
  const stepper = button.closest(".stepper");
  const { key, most } = stepper.dataset;
  const count = Math.min(Math.max(countOf(stepper) + Number(button.dataset.step), 0), Number(most));
  stepper.querySelector("output").value = count;
  const player = stepper.closest("[data-player]").dataset.player;
  const url = `${stepper.closest("[data-sheet]").dataset.sheet}/count`;
  saving = saving.then(() => post(url, { player, key, count }, TRIES));
}

export async function countUp(button) {
  const sheet = button.closest("[data-sheet]");
  const counts = (player) => [...player.querySelectorAll(".stepper")].map((each) => [each.dataset.key, countOf(each)]);
  const players = [...sheet.querySelectorAll("[data-player]")].map((player) => [
    player.dataset.player,
    Object.fromEntries(counts(player)),
  ]);
  const answer = await send(button, `${sheet.dataset.sheet}/tap`, { do: "final", players: Object.fromEntries(players) });
  if (answer && sheet.dataset.then) location.assign(sheet.dataset.then);
}
