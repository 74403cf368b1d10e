// A game's zones on the canvas, each chosen by its button in a list.
// A zone is "unknown", "proposed" by the referee, or "placed" by a person.

import { Editor } from "./editor.js";
import { Outline } from "./outlines.js";
import { isConvex, perspective } from "./perspective.js";

const SAME = 0.002; // of the picture
const TO_BEGIN_WITH = [[0.45, 0.42], [0.55, 0.42], [0.55, 0.58], [0.45, 0.58]];

const layoutOf = (zones) => Object.fromEntries(zones.map(({ name, outline }) => [name, outline.points]));

export class Zones {
  constructor(list, onChange) {
    this.onChange = onChange;
    this.all = [...list.children].map((button, n) => {
      const name = button.dataset.zone;
      const [, seat, part] = name.match(/^(seat \d+)(.*)/) ?? [];
      return { name, seat, part, button, outline: new Outline(TO_BEGIN_WITH, n + 1), state: "unknown" };
    });
    const showChoice = (chosen) => this.all.forEach(({ button, outline }) => button.setAttribute("aria-pressed", outline === chosen));
    this.editor = new Editor(this.all.map(({ outline }) => outline), showChoice, (_, points) => this.move(this.chosen, points));
    for (const { button, outline } of this.all) button.addEventListener("click", () => this.editor.choose(outline));
  }

  /** Starts afresh from the server's `Draft`. */
  begin({ placed, proposals, parts, corners }) {
    Object.assign(this, { proposals, parts, table: perspective(corners) });
    this.editor.table = this.table;
    for (const zone of this.all) {
      const [own, proposed] = [placed[zone.name], proposals[0]?.[zone.name]];
      this.set(zone, own ?? proposed ?? TO_BEGIN_WITH, own ? "placed" : proposed ? "proposed" : "unknown");
    }
  }

  get chosen() {
    return this.all.find(({ outline }) => outline === this.editor.chosen);
  }

  get unplaced() {
    return this.all.filter(({ state }) => state !== "placed");
  }

  get complete() {
    return this.all.every(({ state }) => state !== "unknown");
  }

  /** Each zone's points, by its name. */
  get layout() {
    return layoutOf(this.all);
  }

  get placedLayout() {
    return layoutOf(this.all.filter(({ state }) => state === "placed"));
  }

  /** Each seat's zones. On a printed board, the first holds the others. */
  get seats() {
    const names = new Set(this.all.map(({ seat }) => seat).filter(Boolean));
    return [...names].map((name) => this.all.filter(({ seat }) => seat === name));
  }

  /** The zones of the seat that this one comes first in, if it does. */
  seatLedBy(zone) {
    return this.seats.find(([first]) => first === zone);
  }

  set(zone, points, state = "placed") {
    zone.outline.set(points);
    zone.state = state;
    for (const element of [zone.button, zone.outline.shape, zone.outline.label]) {
      for (const each of ["unknown", "proposed", "placed"]) element.classList.toggle(each, each === state);
    }
    this.editor.choose(this.editor.chosen);
    this.onChange();
  }

  /** A box for a seat's first zone places all of the seat, once its parts are known. Returns those placed. */
  place(zone, box) {
    const seat = this.seatLedBy(zone);
    const parts = seat && (this.parts ?? [seat, ...this.seats].map(partsOf).find(Boolean));
    if (!parts) this.set(zone, box);
    else for (const own of seat) this.set(own, parts[own.part].map(perspective(box).inPicture));
    return parts ? seat : [zone];
  }

  /** What is printed on a board goes with it. */
  move(zone, points) {
    const seat = !this.parts && this.seatLedBy(zone);
    if (seat && partsOf(seat) && isConvex(points)) this.place(zone, points);
    else this.set(zone, points);
  }

  /** Proposed seats go on to the table's next side. Others stay, and the players move on by one. */
  turnSeats() {
    const { seats, proposals } = this;
    const lieAs = (layout) => seats.flat().every(({ name, outline }) => isSame(outline.points, layout[name]));
    const now = proposals.length > 1 ? proposals.findIndex(lieAs) : -1;
    const before = seats.map((seat) => seat.map(({ outline, state }) => [outline.points, state]));
    seats.forEach((seat, n) =>
      seat.forEach((zone, part) => {
        if (now < 0) this.set(zone, ...before[(n + 1) % seats.length][part]);
        else this.set(zone, proposals[(now + 1) % proposals.length][zone.name], "proposed");
      }),
    );
    this.editor.moved = true;
  }
}

/** Where a board's zones lie on it, if they have all been placed. */
function partsOf(seat) {
  const board = seat[0].outline.points;
  if (seat.some(({ state }) => state === "unknown") || !isConvex(board)) return null;
  return Object.fromEntries(seat.map(({ part, outline }) => [part, outline.points.map(perspective(board).flat)]));
}

function isSame(points, others) {
  return points.length === others.length && points.every(([x, y], n) => Math.hypot(x - others[n][0], y - others[n][1]) < SAME);
}
