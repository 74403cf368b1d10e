// The page for buzzers and pads: the board's live state, and each player's key.

import "./controls.js";
import { giveKey, onButtons, seatKeys } from "./keys.js";
import { keepLive } from "./live.js";

const section = document.getElementById("keys");
const buttons = [...section.querySelectorAll("[data-seat]")];
let waiting = null;

function show() {
  const keys = seatKeys();
  buttons.forEach((button, seat) => {
    const name = keys[seat].replace(/^(Key|Digit)/, "").replace(/^Pad/, `${section.dataset.gamepad} `);
    button.textContent = seat === waiting ? section.dataset.waiting : name;
  });
}

buttons.forEach((button, seat) =>
  button.addEventListener("click", () => {
    waiting = seat;
    button.blur();
    show();
  }),
);
onButtons((code, isDown) => {
  const learning = isDown && waiting !== null;
  if (learning) {
    giveKey(waiting, code);
    waiting = null;
    show();
  }
  buttons[seatKeys().indexOf(code)]?.parentElement.classList.toggle("lit", isDown);
  return learning;
});
show();
keepLive(document.querySelector("main"));
