// Zooming a picture, by buttons, a pinch or Ctrl and the wheel. The picture really grows, inside a
// frame that scrolls, so whatever is placed on it in fractions stays true.

const MOST = 8; // times
const STEP = 1.8; // times, for a button

/** The canvas may carry the buttons' names, as `data-zoom-in` and `data-zoom-out`. */
export function zoomable(canvas) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const [whole, frame] = [make("div", { className: "zoom" }), make("div", { className: "zoom-frame", tabIndex: 0 })];
  let times = 1;

  /** The point of the screen that is given stays where it is. */
  function zoom(by, x, y) {
    const [view, before] = [frame.getBoundingClientRect(), canvas.getBoundingClientRect()];
    if (x === undefined) [x, y] = [view.left + view.width / 2, view.top + view.height / 2];
    const width = before.width / times;
    if (times === 1) frame.style.height = `${Math.max(view.height, 0.5 * innerHeight)}px`;
    times = Math.min(Math.max(times * by, 1), MOST);
    if (times < 1.02) times = 1;
    canvas.style.width = times > 1 ? `${width * times}px` : "";
    if (times === 1) frame.style.height = "";
    const after = canvas.getBoundingClientRect();
    frame.scrollBy(
      after.left + ((x - before.left) / before.width) * after.width - x,
      after.top + ((y - before.top) / before.height) * after.height - y,
    );
  }

  const buttons = make("div", { className: "zoom-buttons" });
  for (const [textContent, by, name] of [["−", 1 / STEP, "zoomOut"], ["+", STEP, "zoomIn"]]) {
    const button = make("button", { type: "button", textContent, onclick: () => zoom(by) });
    button.setAttribute("aria-label", canvas.dataset[name] || textContent);
    buttons.append(button);
  }
  canvas.replaceWith(whole);
  frame.append(canvas);
  whole.append(frame, buttons);

  frame.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // a trackpad's pinch comes with Ctrl too
    event.preventDefault();
    zoom(Math.exp(-event.deltaY / 200), event.clientX, event.clientY);
  });
  let spread = null;
  frame.addEventListener("touchstart", () => (spread = null), { passive: true });
  frame.addEventListener("touchmove", (event) => {
    if (event.touches.length !== 2) return;
    event.preventDefault();
    const [a, b] = event.touches;
    const now = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (spread) zoom(now / spread, (a.clientX + b.clientX) / 2, (a.clientY + b.clientY) / 2);
    spread = now;
  });
}
