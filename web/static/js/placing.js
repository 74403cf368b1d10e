// Goes through the zones in turn. A dragged box places each one, or a tap on its middle,
// which gives it the shape of the last one of its sort.

import { Outline, canvas, middle, place, within } from "./outlines.js";
import { slid } from "./perspective.js";

const TAP = 6; // pixels of the screen: a shorter drag is a tap
const DOUBLE_TAP = 500; // ms

/** Square on the table, and clockwise from where the drag began, which says which way a board faces. */
function box(table, from, to) {
  const [[ax, ay], [bx, by]] = [from, to].map(table.flat);
  const [across, down] = [[bx, ay], [ax, by]];
  const [second, fourth] = (bx - ax) * (by - ay) > 0 ? [across, down] : [down, across];
  return [[ax, ay], second, [bx, by], fourth].map(table.inPicture);
}

/** "city 3" is of a sort with "city 12", and "seat 1/base" with "seat 2/base". */
const sortOf = (zone) => zone.name.replace(/ (\d+|\w)\b/g, "");

/** Returns the function that asks for whatever is not placed yet. */
export function placeOneByOne(zones, onPlaced = () => {}) {
  const [toggle, prompt] = ["place", "placing"].map((id) => document.getElementById(id));
  const sheet = Object.assign(document.createElement("div"), { className: "sheet-over", hidden: true });
  const band = new Outline([[0, 0]]);
  const shapes = new Map();
  let [toCome, lastUp] = [[], null];
  canvas.append(sheet);
  band.shape.classList.add("chosen");

  /** Asks for the first of these. With none, it ends. */
  function ask(wanted) {
    const [zone] = (toCome = wanted);
    const isSeat = zones.seatLedBy(zone)?.length > 1;
    const way = !zone ? "idle" : isSeat ? "seat" : shapes.has(sortOf(zone)) ? "tap" : "drag";
    sheet.hidden = !zone;
    toggle.setAttribute("aria-pressed", Boolean(zone));
    prompt.dataset.way = way;
    for (const line of prompt.querySelectorAll("small")) line.hidden = line.dataset.way !== way;
    prompt.querySelector("b").textContent = zone ? `${zones.all.indexOf(zone) + 1}/${zones.all.length} · ${zone.button.querySelector("bdi").textContent}` : "";
    if (!zone) return;
    zones.editor.choose(zone.outline);
    zone.button.parentElement.scrollTop = zone.button.offsetTop - zone.button.offsetHeight;
  }

  function endDrag() {
    sheet.onpointermove = sheet.onpointerup = null;
    band.set([[0, 0]]);
  }

  sheet.addEventListener("pointerdown", (down) => {
    if (!down.isPrimary) return endDrag(); // two fingers zoom
    const [zone, from] = [toCome[0], place(down).map(within)];
    const like = shapes.get(sortOf(zone));
    const apart = (event) => [event.clientX - down.clientX, event.clientY - down.clientY].map(Math.abs);
    const isRepeat = lastUp && down.timeStamp - lastUp.timeStamp < DOUBLE_TAP && Math.max(...apart(lastUp)) < 2 * TAP;
    const drawn = (event) => {
      if (Math.min(...apart(event)) > TAP) return box(zones.table, from, place(event).map(within));
      const isTap = Math.max(...apart(event)) <= TAP && like && !isRepeat;
      return isTap ? slid(zones.table, like, middle(like), from) : null;
    };
    sheet.setPointerCapture(down.pointerId);
    sheet.onpointermove = (event) => band.set(drawn(event) ?? [from]);
    sheet.onlostpointercapture = endDrag;
    sheet.onpointerup = (up) => {
      const points = drawn((lastUp = up));
      if (!points) return;
      shapes.set(sortOf(zone), points);
      zones.editor.moved = true;
      const placed = zones.place(zone, points);
      ask(toCome.filter((other) => !placed.includes(other)));
      onPlaced();
    };
  });
  toggle.addEventListener("click", () => {
    const rest = zones.unplaced.length ? zones.unplaced : zones.all.slice(zones.all.indexOf(zones.chosen));
    ask(sheet.hidden ? rest : []);
    prompt.scrollIntoView({ block: "nearest" });
  });
  for (const zone of zones.all) {
    zone.button.addEventListener("click", ({ detail }) => {
      const byPointer = detail > 0;
      if (byPointer && (!sheet.hidden || zone.state === "unknown")) {
        return ask([zone, ...zones.unplaced.filter((other) => other !== zone)]);
      }
      ask([]); // a keyboard cannot drag a box, so it gets the handles
      zones.editor.whole.focus({ preventScroll: true });
    });
  }
  return () => ask(zones.unplaced);
}
