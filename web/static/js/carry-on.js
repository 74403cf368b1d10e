// Opens a game as the one that is on, so that the TV and the evening's phones come along.

import { post } from "./send.js";

export function enter(game) {
  location.href = `/games/${game}/enter`;
}

document.addEventListener("click", async (event) => {
  const game = event.target.closest("[data-carry-on]")?.dataset.carryOn;
  if (!game || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (await post(`/api/games/${game}/show`)) enter(game);
});
