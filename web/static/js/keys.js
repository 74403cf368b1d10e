// Keys and gamepad buttons as buzzers. USB game-show buzzers show up as one or the other.

const USUAL = ["KeyQ", "KeyP", "KeyZ", "KeyM", "KeyT", "KeyB", "Digit1", "Digit0"];
const POLL = 4; // ms
const STORED = "referee-keys-1";

export function seatKeys() {
  return JSON.parse(localStorage.getItem(STORED)) || [...USUAL];
}

/** Whoever had that key gets the one that is set free. */
export function giveKey(seat, code) {
  const keys = seatKeys();
  if (keys.includes(code)) keys[keys.indexOf(code)] = keys[seat];
  keys[seat] = code;
  localStorage.setItem(STORED, JSON.stringify(keys));
}

/** Calls `listener(code, isDown, milliseconds)`. If it returns true, the key does nothing else. */
export function onButtons(listener) {
  for (const type of ["keydown", "keyup"]) {
    document.addEventListener(type, (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.target.matches("input")) return;
      if (listener(event.code, type === "keydown", event.timeStamp)) event.preventDefault();
    });
  }
  const down = new Map();
  const poll = () => {
    const now = performance.now(); // one stamp for one look, so that no pad wins by its place
    for (const pad of navigator.getGamepads().filter(Boolean)) {
      pad.buttons.forEach(({ pressed }, index) => {
        const code = `Pad${pad.index + 1}.${index + 1}`;
        if (pressed !== Boolean(down.get(code))) listener(code, pressed, now);
        down.set(code, pressed);
      });
    }
  };
  window.addEventListener("gamepadconnected", () => setInterval(poll, POLL), { once: true });
}
