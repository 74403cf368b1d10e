// Sends touches and key presses with the moment at which they happened.

import { signal } from "./grab.js";
import { onButtons, seatKeys } from "./keys.js";
import { post } from "./send.js";

const HOLD = 1500; // ms
const RESTING = 300; // ms after which a finger that has not moved is no swipe
const SWIPE = 16; // CSS pixels
const QUEUED = 150; // ms for which a busy page may keep an event waiting
const TRIES = 8; // enough to outlast a restart of the referee

/** A stamp from longer ago than an event can wait is a clock that has drifted, as after sleep. */
function plausible(milliseconds) {
  const now = performance.now();
  return milliseconds <= now && milliseconds >= now - QUEUED ? milliseconds : now;
}

/** `stamped` is what `measureClock` returned. */
export function timeTouches(game, stamped) {
  const race = () => (game.querySelector("[data-round]") || {}).dataset;

  /** Stamps the touch now, and returns the function that sends it. */
  function stamp(what, milliseconds) {
    if (!race()) return () => {};
    const when = stamped(plausible(milliseconds));
    const body = { ...what, ...when, trips: [...when.trips], round: Number(race().round) };
    return () => post(`/games/${game.dataset.id}/touch`, body, TRIES); // the same stamp twice counts once
  }

  function press(event) {
    const button = event.target.closest("button[data-touch]:enabled");
    if (!button) return null;
    const { touch: kind, player, animal } = button.dataset;
    const send = stamp({ kind, player, animal }, event.timeStamp);
    return () => {
      send();
      button.animate([{ background: "var(--sun)", scale: 0.92 }, {}], 500);
      signal("touch");
    };
  }

  // A touch is stamped as the finger lands, and sent once it has shown itself to be no swipe.
  const fingers = new Map();

  function lift(pointerId, counts) {
    const finger = fingers.get(pointerId);
    if (!finger) return;
    fingers.delete(pointerId);
    clearTimeout(finger.timer);
    if (counts) finger.send();
  }

  function swiped(event) {
    const finger = fingers.get(event.pointerId);
    return finger && Math.hypot(event.clientX - finger.x, event.clientY - finger.y) > SWIPE;
  }

  game.addEventListener("pointerdown", (event) => {
    const send = event.button === 0 && press(event);
    if (!send) return;
    const timer = setTimeout(() => lift(event.pointerId, true), RESTING);
    fingers.set(event.pointerId, { send, timer, x: event.clientX, y: event.clientY });
  });
  document.addEventListener("pointermove", (event) => swiped(event) && lift(event.pointerId, false));
  document.addEventListener("pointercancel", (event) => lift(event.pointerId, false));
  document.addEventListener("pointerup", (event) => lift(event.pointerId, !swiped(event)));
  game.addEventListener("click", (event) => {
    const send = event.detail === 0 && press(event); // by keyboard
    if (send) send();
  });

  if (!("keys" in game.dataset)) return;
  const holds = new Map();
  onButtons((code, isDown, milliseconds) => {
    clearTimeout(holds.get(code));
    const player = race() && JSON.parse(race().players)[seatKeys().indexOf(code)];
    if (!player || !isDown) return false;
    stamp({ kind: "buzz", player }, milliseconds)();
    holds.set(code, setTimeout(() => stamp({ kind: "hold", player }, performance.now())(), HOLD));
    return true;
  });
}
