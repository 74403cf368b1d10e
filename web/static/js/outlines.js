// Outlines on a picture, in fractions of it, and moving them by pointer or by keyboard.

const STEP = 0.005; // of the picture, for an arrow key; five times that with Shift
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const canvas = document.getElementById("canvas");
export const within = (part) => Math.min(Math.max(part, 0), 1);
export const middle = (points) => [0, 1].map((axis) => points.reduce((sum, p) => sum + p[axis], 0) / points.length);

export function put(element, [x, y]) {
  Object.assign(element.style, { left: `${100 * within(x)}%`, top: `${100 * within(y)}%` });
}

export function place(event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

export function onArrows(element, move) {
  element.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    move(ARROWS[event.key].map((sign) => sign * STEP * (event.shiftKey ? 5 : 1)));
  });
}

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

export class Outline {
  constructor(points, number) {
    this.shape = document.createElementNS("http://www.w3.org/2000/svg", "polygon");
    canvas.querySelector("svg").append(this.shape);
    if (number) {
      this.label = Object.assign(document.createElement("b"), { className: "number", textContent: number });
      canvas.append(this.label);
    }
    this.set(points);
  }

  set(points) {
    this.points = points;
    this.shape.setAttribute("points", points.join(" "));
    const topLeft = points.reduce((a, b) => (a[0] + a[1] <= b[0] + b[1] ? a : b));
    if (this.label) put(this.label, middle([topLeft, middle(points), middle(points)]));
  }
}

/** Gives the canvas's handles to one outline at a time. */
export class Editor {
  constructor(outlines, onChoice = () => {}) {
    Object.assign(this, { outlines, onChoice, moved: false });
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
    const moves = (_, index) => corner === undefined || index === corner;
    const [dx, dy] = by.map((step, axis) => {
      const parts = this.chosen.points.filter(moves).map((point) => within(point[axis]));
      return Math.min(Math.max(step, -Math.min(...parts)), 1 - Math.max(...parts));
    });
    this.chosen.set(this.chosen.points.map(([x, y], index) => (moves(0, index) ? [x + dx, y + dy] : [x, y])));
    this.moved = true;
    this.choose(this.chosen);
  }
}
