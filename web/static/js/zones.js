// Zones on the canvas, each chosen by its button in a list.

import { Editor, Outline } from "./outlines.js";

export class Zones {
  constructor(list) {
    this.buttons = [...list.children];
    this.outlines = this.buttons.map((_, n) => new Outline([[0, 0]], n + 1));
    this.editor = new Editor(this.outlines, (chosen) =>
      this.buttons.forEach((button, n) => button.setAttribute("aria-pressed", this.outlines[n] === chosen)),
    );
    this.buttons.forEach((button, n) =>
      button.addEventListener("click", () => {
        this.editor.choose(this.outlines[n]);
        this.editor.whole.focus({ preventScroll: true });
      }),
    );
  }

  /** Each zone's points, by its name. */
  get layout() {
    return Object.fromEntries(this.buttons.map((button, n) => [button.dataset.zone, this.outlines[n].points]));
  }

  set layout(layout) {
    this.buttons.forEach((button, n) => this.outlines[n].set(layout[button.dataset.zone]));
    this.editor.choose(this.editor.chosen);
  }
}
