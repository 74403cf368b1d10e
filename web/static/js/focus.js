// When a move takes away the control that had the keyboard's focus, the next one gets it.

const NEXT = [".alerts button:enabled, .alerts a", "[data-spot].lit", ".controls button:enabled, .controls summary, .controls a"];

export function keepFocus(game) {
  let byKeyboard = false;

  function restore() {
    const now = document.activeElement;
    const lost = now === document.body || now.matches(':disabled, [aria-disabled="true"]');
    if (!byKeyboard || !lost || document.querySelector("dialog[open]")) return;
    for (const control of NEXT.flatMap((selector) => [...game.querySelectorAll(selector)])) {
      control.focus(); // one that is folded away refuses it
      if (document.activeElement === control) return;
    }
  }

  // A screen reader's click has no pointer either.
  document.addEventListener("click", (event) => (byKeyboard = event.detail === 0), true);
  for (const type of ["redrawn", "click"]) game.addEventListener(type, restore);
}
