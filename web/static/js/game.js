// A game's page.

import "./controls.js";
import { announce } from "./announcer.js";
import { keepAwake } from "./awake.js";
import { playOnBoard } from "./board.js";
import { tellTheTime } from "./calendar.js";
import { measureClock } from "./clock.js";
import { countUp } from "./count-up.js";
import { tellWhenDiceAreShown } from "./dice-shown.js";
import { keepFocus } from "./focus.js";
import { isRacing, keepBuzzers } from "./grab.js";
import { keepLive } from "./live.js";
import { keepFresh } from "./preview.js";
import { searchable } from "./rules.js";
import { timeTouches } from "./touches.js";

const game = document.getElementById("game");
let counting;

keepLive(game, (element) => {
  if (element.matches(".final")) counting = countUp(element);
  if (element.matches("[data-follow]")) location.replace(element.href);
  if (element.matches("[data-urgent]")) requestAnimationFrame(() => isRacing() || element.scrollIntoView({ block: "nearest" }));
});
if (document.getElementById("invite")) tellTheTime(); // only the host has one, and never on a TV
playOnBoard(game);
keepFocus(game);
keepBuzzers(game);
searchable(document.getElementById("rules"));
document.querySelectorAll("[data-preview]").forEach(keepFresh);
if ("timed" in game.dataset || "opensRace" in game.dataset) {
  const stamped = measureClock(`/games/${game.dataset.id}/time`);
  if ("timed" in game.dataset) timeTouches(game, stamped);
  if ("opensRace" in game.dataset) tellWhenDiceAreShown(game, stamped);
}
keepAwake(document.getElementById("awake"));
announce(game, () => counting); // the winner is not given away while the sums are counted up
