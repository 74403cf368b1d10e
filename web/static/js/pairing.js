// A TV that shows its code. It moves on once the code has been typed in, or has expired.

import { keepAwake } from "./awake.js";
import { givingUpAfter } from "./send.js";

const EVERY = 1000; // ms
const TIMEOUT = 8000;

const shown = document.querySelector("[data-scene]").dataset.scene;
const offline = document.getElementById("offline");
const began = Date.now();

async function check() {
  try {
    const answer = await (await fetch("/tv/scene", { signal: givingUpAfter(TIMEOUT) })).json();
    offline.hidden = true;
    if (answer.scene && answer.scene !== shown) return location.replace("/tv");
    // A TV that keeps no cookies is never known, and must not flicker from code to code.
    if (answer.scene === null && Date.now() - began > TIMEOUT) return location.replace("/tv");
  } catch {
    offline.hidden = false;
  }
  return setTimeout(check, EVERY);
}

setTimeout(check, EVERY);
keepAwake(document.getElementById("awake"));
