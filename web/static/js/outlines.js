// Outlines on a picture, in fractions of it, and places on it by pointer or by keyboard.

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
