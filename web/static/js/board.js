// Moves made on a game's board: only the spots that lead on to a legal move can be tapped.

import { send } from "./controls.js";

export function playOnBoard(game) {
  let taps = [];
  let offer = null;

  const ways = () => JSON.parse((offer && offer.dataset.spots) || "[]").map((spots, index) => ({ spots, index }));
  const open = () => ways().filter(({ spots }) => taps.every((tap, n) => spots[n] === tap));

  function light() {
    const now = game.querySelector("[data-moves]");
    if (now !== offer) [offer, taps] = [now, []];
    const next = new Set(open().map(({ spots }) => spots[taps.length]));
    for (const spot of game.querySelectorAll("[data-spot]")) {
      const [lit, chosen] = [next.has(spot.dataset.spot), taps.includes(spot.dataset.spot)];
      spot.classList.toggle("lit", lit);
      spot.classList.toggle("chosen", chosen);
      spot.setAttribute("tabindex", lit || chosen ? 0 : -1);
      spot.setAttribute("aria-disabled", !lit && !chosen);
      spot.setAttribute("aria-pressed", chosen);
    }
  }

  function tap(event) {
    const spot = event.target.closest("[data-spot].lit, [data-spot].chosen");
    if (!spot) return;
    taps = spot.matches(".lit") ? [...taps, spot.dataset.spot] : [];
    const whole = open().find(({ spots }) => spots.length === taps.length);
    if (whole) {
      taps = [];
      send(offer, offer.dataset.postTo, JSON.parse(offer.dataset.moves)[whole.index]);
    }
    light();
  }

  game.addEventListener("click", tap);
  game.addEventListener("redrawn", light);
  light();
}
