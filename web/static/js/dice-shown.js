// Where the screen deals, the race opens when a screen draws the dice. This tells the referee when.

import { request } from "./send.js";

/** `stamped` is what `measureClock` returned. */
export function tellWhenDiceAreShown(game, stamped) {
  const rolled = () => game.querySelector("[data-rolled-in]");
  const round = () => rolled() && rolled().dataset.rolledIn;
  let known = round();

  game.addEventListener("redrawn", () => {
    if (round() === known) return;
    known = round();
    requestAnimationFrame(() => {
      const box = rolled() && rolled().getBoundingClientRect();
      if (!box || !box.height || box.bottom < 0 || box.top > innerHeight) return; // nobody sees them here
      const body = { ...stamped(performance.now()), round: Number(round()) };
      request(`/games/${game.dataset.id}/dice-shown`, body).catch(() => {}); // the roll's own time then serves
    });
  });
}
