// A phone as a buzzer: keeps its animals in view, and lets its owner hear and feel what they did.

import { audio, chime } from "./sound.js";

const BUZZES = { touch: 30, won: [40, 60, 40] }; // ms

/** A race that was won sounds and feels the same whether it was right or wrong. */
export function signal(kind) {
  if (navigator.vibrate) navigator.vibrate(BUZZES[kind]);
  if (document.getElementById("speaker").dataset.state !== "off") audio.resume().then(() => chime(kind));
}

/** Whether the animals fill the screen now, so that nothing may scroll them away. */
export function isRacing() {
  const grab = document.getElementById("grab");
  return Boolean(grab) && grab.getBoundingClientRect().bottom >= innerHeight - 1;
}

export function keepBuzzers(game) {
  const moment = () => (document.getElementById("grab") || { dataset: {} }).dataset.moment;
  const won = () => [...game.querySelectorAll("#grab .mine")].map((button) => button.dataset.animal);
  let before = { moment: moment(), won: won() };

  if (before.moment) history.scrollRestoration = "manual"; // a reload comes back to the animals
  game.addEventListener("redrawn", () => {
    if (moment() !== before.moment) scrollTo(0, 0);
    if (won().some((animal) => !before.won.includes(animal))) signal("won");
    before = { moment: moment(), won: won() };
  });
  game.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-to-table]")) return;
    const wanted = game.querySelector(".question, .foul") || game.querySelector(".controls section[data-picker]");
    (wanted || game).scrollIntoView({ block: wanted ? "center" : "start" });
  });
}
