// Goes through the zones in turn. A dragged box places each one, or a tap on its middle,
// which gives it the size of the last one of its sort.

import { canvas, middle, place, within } from "./outlines.js";

const TAP = 0.012; // of the picture: a shorter drag is a tap

const box = ([ax, ay], [bx, by]) => {
  const [left, right, top, bottom] = [Math.min(ax, bx), Math.max(ax, bx), Math.min(ay, by), Math.max(ay, by)];
  return [[left, top], [right, top], [right, bottom], [left, bottom]];
};

function centred(points, [x, y]) {
  const [mx, my] = middle(points);
  return points.map(([px, py]) => [within(px - mx + x), within(py - my + y)]);
}

/** "city 3" is of a sort with "city 12", and "seat 1/base" with "seat 2/base". */
const sortOf = (button) => button.dataset.zone.replace(/ (\d+|\w)\b/g, "");

export function placeOneByOne({ buttons, outlines, editor }) {
  const [toggle, prompt] = ["place", "placing"].map((id) => document.getElementById(id));
  const sheet = Object.assign(document.createElement("div"), { className: "sheet-over", hidden: true });
  const shapes = new Map();
  const now = () => outlines.indexOf(editor.chosen);
  canvas.append(sheet);

  /** With no zone, it ends. Those still to come are hidden, so that the table can be seen. */
  function ask(n) {
    const placing = n < outlines.length;
    sheet.hidden = prompt.hidden = !placing;
    toggle.setAttribute("aria-pressed", placing);
    outlines.forEach(({ shape, label }, other) => {
      for (const part of [shape, label]) part.classList.toggle("to-come", placing && other >= n);
    });
    if (!placing) return;
    editor.choose(outlines[n]);
    buttons[n].parentElement.scrollTop = buttons[n].offsetTop - buttons[n].offsetHeight;
    prompt.querySelector("b").textContent = `${n + 1}/${outlines.length} · ${buttons[n].querySelector("bdi").textContent}`;
  }

  sheet.addEventListener("pointerdown", (down) => {
    const [from, outline, sort] = [place(down).map(within), editor.chosen, sortOf(buttons[now()])];
    const like = shapes.get(sort) ?? outline.points;
    const follow = (event) => {
      const to = place(event).map(within);
      const dragged = to.every((part, axis) => Math.abs(part - from[axis]) > TAP);
      outline.set(dragged ? box(from, to) : centred(like, from));
      outline.shape.classList.remove("to-come");
      return dragged;
    };
    sheet.setPointerCapture(down.pointerId);
    sheet.onpointermove = follow;
    sheet.onlostpointercapture = () => (sheet.onpointermove = sheet.onpointerup = null);
    sheet.onpointerup = (up) => {
      if (follow(up)) shapes.set(sort, outline.points);
      editor.moved = true;
      editor.choose(outline);
      ask(now() + 1);
    };
  });
  toggle.addEventListener("click", () => {
    ask(sheet.hidden ? now() : Infinity);
    prompt.scrollIntoView({ block: "nearest" });
  });
  buttons.forEach((button, n) => button.addEventListener("click", () => sheet.hidden || ask(n)));
}
