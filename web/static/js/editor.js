// Moving outlines and their corners, by pointer or by keyboard.

import { canvas, middle, onArrows, place, put, within } from "./outlines.js";
import { UNIT, perspective, slid } from "./perspective.js";

function onDrag(element, move) {
  element.addEventListener("pointerdown", (start) => {
    let last = place(start);
    element.setPointerCapture(start.pointerId);
    element.onpointermove = (event) => {
      const now = place(event);
      move([now[0] - last[0], now[1] - last[1]]);
      last = now;
    };
    element.onlostpointercapture = () => (element.onpointermove = null);
  });
}

/** Gives the canvas's handles to one outline at a time. */
export class Editor {
  constructor(outlines, onChoice = () => {}, onMove = (outline, points) => outline.set(points)) {
    Object.assign(this, { outlines, onChoice, onMove, moved: false, table: perspective(UNIT) });
    this.corners = [...canvas.querySelectorAll("[data-corner]")];
    this.whole = canvas.querySelector(".whole");
    this.corners.forEach((handle, index) => {
      for (const listen of [onDrag, onArrows]) listen(handle, (by) => this.move(by, index));
    });
    if (this.whole) {
      onArrows(this.whole, (by) => this.move(by));
      for (const outline of outlines) {
        outline.shape.addEventListener("pointerdown", () => this.choose(outline));
        onDrag(outline.shape, (by) => this.move(by));
      }
    }
    this.choose(outlines[0]);
  }

  choose(chosen) {
    this.chosen = chosen;
    for (const outline of this.outlines) outline.shape.classList.toggle("chosen", outline === chosen);
    this.corners.forEach((handle, index) => {
      handle.hidden = !chosen.points[index];
      if (chosen.points[index]) put(handle, chosen.points[index]);
    });
    if (this.whole) put(this.whole, middle(chosen.points));
    this.onChoice(chosen);
  }

  /** One corner, or with none all of them, as far as the picture's edge. */
  move(by, corner) {
    const { points } = this.chosen;
    const moving = corner === undefined ? points : [points[corner]];
    const [dx, dy] = by.map((step, axis) => {
      const parts = moving.map((point) => within(point[axis]));
      return Math.min(Math.max(step, -Math.min(...parts)), 1 - Math.max(...parts));
    });
    const [x, y] = middle(moving);
    const moved = slid(this.table, moving, [x, y], [x + dx, y + dy]);
    this.moved = true;
    this.onMove(this.chosen, corner === undefined ? moved : points.map((point, n) => (n === corner ? moved[0] : point)));
    this.choose(this.chosen);
  }
}
