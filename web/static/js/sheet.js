// The final count's steppers. The referee keeps each count as it is entered.

import { post } from "./send.js";
import { isBusy, send } from "./sending.js";

const TRIES = 3;
const IN_FLIGHT = 1500; // ms for which a redraw from before a count was saved may still arrive

let saving = Promise.resolve(); // in order, so that a later count is never overtaken

const unsaved = new Map(); // by stepper: a redraw must not turn a count back under a quick thumb

const countOf = (stepper) => Number(stepper.querySelector("output").value);

export function step(button) {
  const stepper = button.closest(".stepper");
  const { key, most } = stepper.dataset;
  const count = Math.min(Math.max(countOf(stepper) + Number(button.dataset.step), 0), Number(most));
  stepper.querySelector("output").value = count;
  const player = stepper.closest("[data-player]").dataset.player;
  const url = `${stepper.closest("[data-sheet]").dataset.sheet}/count`;
  const entry = { count };
  unsaved.set(stepper, entry);
  saving = saving.then(async () => {
    const saved = await post(url, { player, key, count }, TRIES);
    setTimeout(() => saved && unsaved.get(stepper) === entry && unsaved.delete(stepper), IN_FLIGHT);
  });
}

export function showUnsaved() {
  unsaved.forEach(({ count }, stepper) => (stepper.querySelector("output").value = count));
}

export async function countUp(button) {
  await saving;
  if (isBusy()) return; // the second half of a double tap
  const sheet = button.closest("[data-sheet]");
  const counts = (player) => [...player.querySelectorAll(".stepper")].map((each) => [each.dataset.key, countOf(each)]);
  const players = [...sheet.querySelectorAll("[data-player]")].map((player) => [
    player.dataset.player,
    Object.fromEntries(counts(player)),
  ]);
  const answer = await send(button, `${sheet.dataset.sheet}/tap`, { do: "final", players: Object.fromEntries(players) });
  if (answer && sheet.dataset.then) location.assign(sheet.dataset.then);
}
