// A game's page.

import "./controls.js";
import { playOnBoard } from "./board.js";
import { countUp } from "./count-up.js";
import { searchable } from "./glossary.js";
import { keepLive } from "./live.js";
import { keepFresh } from "./preview.js";
import { play } from "./sound.js";
import { timeTouches } from "./touches.js";

const game = document.getElementById("game");

keepLive(game, (element) => {
  if (element.matches(".final")) countUp(element);
  if (!element.dataset.sound) return;
  play(element.dataset.sound);
  requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
});
playOnBoard(game);
searchable(document.getElementById("glossary"));
document.querySelectorAll("[data-preview]").forEach(keepFresh);
if ("timed" in game.dataset) timeTouches(game);
