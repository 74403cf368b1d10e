// Teaching from a photo: a tap boxes the piece under it, and a tap on a box removes it.

import { canvas, onArrows, place, put, within } from "./outlines.js";
import { post } from "./send.js";

export function tapPieces(url) {
  const kinds = [...document.querySelectorAll("[data-kind]")];
  const [size, done] = ["size", "tapped"].map((id) => document.getElementById(id));
  const aim = canvas.querySelector(".aim");
  let [kind, aimed, pieces] = [kinds.find((button) => button.matches(".next")) ?? kinds[0], [0.5, 0.5], []];

  function showKinds() {
    for (const button of kinds) {
      const own = pieces.filter((piece) => piece.kind === button.dataset.kind);
      const count = own.length + Number(button.dataset.shown);
      button.querySelector("b").textContent = count ? `× ${count}` : button.dataset.known;
      button.setAttribute("aria-pressed", button === kind);
      for (const { element } of own) element.classList.toggle("chosen", button === kind);
    }
  }

  function draw(piece) {
    const [left, top, width, height] = piece.box.map((part) => `${100 * part}%`);
    Object.assign(piece.element.style, { left, top, width, height });
  }

  async function tap([x, y]) {
    const tapped = pieces.find(({ box: [left, top, w, h] }) => Math.hypot((x - left) / w - 0.5, (y - top) / h - 0.5) < 0.4);
    if (tapped) {
      tapped.element.remove();
      pieces = pieces.filter((piece) => piece !== tapped);
    } else {
      const button = kind;
      const like = pieces.findLast((piece) => piece.kind === button.dataset.kind) ?? pieces.at(-1);
      const answer = await post("/camera/teach/box", { x, y, size: like && Math.min(like.box[2], 0.5) });
      if (!answer) return;
      const element = Object.assign(document.createElement("span"), { className: "box" });
      for (const icon of button.querySelectorAll("svg")) element.append(icon.cloneNode(true));
      canvas.append(element);
      pieces.push({ kind: button.dataset.kind, box: answer.box, element });
      draw(pieces.at(-1));
    }
    for (const piece of pieces) piece.found = piece.box;
    size.value = 0;
    size.disabled = done.disabled = !pieces.length;
    showKinds();
  }

  size.addEventListener("input", () => {
    const piece = pieces.at(-1);
    const [[x, y, w, h], times] = [piece.found, Math.exp(size.value)];
    piece.box = [x + (w * (1 - times)) / 2, y + (h * (1 - times)) / 2, w * times, h * times];
    draw(piece);
  });
  for (const button of kinds) {
    button.addEventListener("click", () => {
      kind = button;
      showKinds();
    });
  }
  showKinds();
  put(aim, aimed);
  onArrows(aim, (by) => put(aim, (aimed = aimed.map((part, axis) => within(part + by[axis])))));
  canvas.addEventListener("click", (event) => tap(event.target === aim ? aimed : place(event).map(within)));
  done.addEventListener("click", () => post(url, { pieces: pieces.map(({ kind, box }) => ({ kind, box })) }));
}

const each = (selector, start) => document.querySelectorAll(selector).forEach(start);
each("#tapped", () => tapPieces(`${document.querySelector("main").dataset.game}/teach/tapped`));
each("[data-upload]", (input) =>
  input.addEventListener("change", async () => {
    if (input.files[0]) await post(input.dataset.upload, input.files[0]);
    input.value = "";
  }),
);

each("[data-learn]", (button) =>
  button.addEventListener("click", async () => {
    const { learn, body = "{}", sure } = button.dataset;
    if (sure && !confirm(sure)) return;
    const waiting = document.getElementById("learning");
    waiting.showModal();
    await post(learn, JSON.parse(body));
    waiting.close();
  }),
);
