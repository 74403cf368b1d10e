// The camera's page: choosing a source and a set of pieces, and dragging out zones.

import "./controls.js";
import { keepFresh } from "./preview.js";
import { post } from "./send.js";

const SMALLEST = 0.02; // of the picture: anything less was a tap, not a drag

const game = `/games/${document.querySelector("main").dataset.id}`;
const canvas = document.getElementById("canvas");
const buttons = [...document.querySelectorAll("[data-zone]")];
const boxes = new Map();
let chosen;

function draw(button, polygon) {
  const box = boxes.get(button);
  box.hidden = !polygon;
  if (!polygon) return;
  const [xs, ys] = [0, 1].map((axis) => polygon.map((corner) => corner[axis]));
  const inset = [Math.min(...ys), 1 - Math.max(...xs), 1 - Math.max(...ys), Math.min(...xs)];
  box.style.inset = inset.map((part) => `${100 * part}%`).join(" ");
}

function choose(button) {
  chosen = button;
  for (const other of buttons) {
    const polygon = JSON.parse(other.dataset.polygon);
    other.setAttribute("aria-pressed", other === chosen);
    other.classList.toggle("done", Boolean(polygon));
    boxes.get(other).classList.toggle("chosen", other === chosen);
    draw(other, polygon);
  }
}

const undrawn = () => buttons.find((button) => button.dataset.polygon === "null");

function place(event) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const parts = [(event.clientX - left) / width, (event.clientY - top) / height];
  return parts.map((part) => Math.min(Math.max(part, 0), 1));
}

function drag(start) {
  const [x, y] = place(start);
  const polygon = ([u, v]) => [[x, y], [u, y], [u, v], [x, v]];
  canvas.setPointerCapture(start.pointerId);
  canvas.onpointermove = (event) => draw(chosen, polygon(place(event)));
  canvas.onpointerup = async (event) => {
    canvas.onpointermove = canvas.onpointerup = null;
    const [button, [u, v]] = [chosen, place(event)];
    const large = Math.min(Math.abs(u - x), Math.abs(v - y)) > SMALLEST;
    if (large && (await post(`${game}/zones`, { zones: { [button.dataset.zone]: polygon([u, v]) } }))) {
      button.dataset.polygon = JSON.stringify(polygon([u, v]));
    }
    choose(undrawn() ?? button);
  };
}

if (canvas) {
  keepFresh(canvas.querySelector("img"));
  buttons.forEach((button, index) => {
    boxes.set(button, Object.assign(document.createElement("b"), { textContent: index + 1 }));
    canvas.append(boxes.get(button));
    button.addEventListener("click", () => choose(button));
  });
  canvas.addEventListener("pointerdown", drag);
  choose(undrawn() ?? buttons[0]);
}

document.getElementById("stream").addEventListener("submit", (event) => {
  event.preventDefault();
  post("/camera/source", { source: event.target.elements.source.value });
});
document.getElementById("pieces")?.addEventListener("change", ({ target }) => {
  if (target.files[0]) post(`${game}/pieces`, target.files[0]);
});
