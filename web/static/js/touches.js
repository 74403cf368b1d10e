// Sends touches and key presses with the moment at which they happened.

import { measureClock } from "./clock.js";
import { onButtons, seatKeys } from "./keys.js";
import { post } from "./send.js";

const HOLD = 1500; // ms

export function timeTouches(game) {
  const stamped = measureClock(`/games/${game.dataset.id}/time`);
  const race = () => game.querySelector("[data-round]")?.dataset;

  function touch(what, milliseconds) {
    if (!race()) return;
    const body = { ...what, ...stamped(milliseconds), round: Number(race().round) };
    post(`/games/${game.dataset.id}/touch`, body, 3); // the same stamp twice counts once
  }

  function pick(event) {
    const button = event.target.closest(".grab button:enabled");
    if (!button) return;
    const player = button.parentElement.dataset.player;
    touch({ kind: "pick", player, animal: button.dataset.animal }, event.timeStamp);
    button.animate([{ background: "var(--sun)", scale: 0.92 }, {}], 500);
    navigator.vibrate?.(30);
  }

  game.addEventListener("pointerdown", pick);
  game.addEventListener("click", (event) => event.detail === 0 && pick(event)); // by keyboard

  if (!("keys" in game.dataset)) return;
  const holds = new Map();
  onButtons((code, isDown, milliseconds) => {
    clearTimeout(holds.get(code));
    const player = race() && JSON.parse(race().players)[seatKeys().indexOf(code)];
    if (!player || !isDown) return false;
    touch({ kind: "buzz", player }, milliseconds);
    holds.set(code, setTimeout(() => touch({ kind: "hold", player }, performance.now()), HOLD));
    return true;
  });
}
