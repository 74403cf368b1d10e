// Mending the groups: choose some pieces, by their group, one by one or in the picture, and name them.

import { canvas, onArrows, place, put, within } from "./outlines.js";
import { post } from "./send.js";
import { zoomable } from "./zoom.js";

const DOUBLE_TAP = 350; // ms: the second half of one must not name the next group
const MOST_SHOWN = 3; // thumbnails in the picker

const all = (selector) => [...document.querySelectorAll(selector)];

export function nameGroups(teach, query) {
  const picker = document.getElementById("picker");
  let [chosen, wholeGroup, busy] = [[], false, false];

  function choose(pieces, isGroup = false) {
    [chosen, wholeGroup] = [pieces, isGroup];
    const buttons = all("[data-piece]").filter((button) => chosen.includes(Number(button.dataset.piece)));
    for (const button of all("[data-piece]")) button.setAttribute("aria-pressed", buttons.includes(button));
    for (const box of all("[data-box]")) box.classList.toggle("chosen", chosen.includes(Number(box.dataset.box)));
    for (const button of all("[data-times]")) button.hidden = chosen.length !== 1;
    const pictures = buttons.slice(0, MOST_SHOWN).map((button) => button.firstElementChild.cloneNode(true));
    document.getElementById("chosen").replaceChildren(...pictures);
    picker.hidden = !chosen.length;
  }

  /** While kinds are missing, the first group with no name is asked about. */
  function ask() {
    const next = document.querySelector("[data-naming] .nameless .name");
    choose(next ? JSON.parse(next.dataset.pieces) : [], true);
  }

  async function renew() {
    const response = await fetch(`${location.pathname}${query}&picture=${canvas?.dataset.shot ?? -1}`);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of all("[data-swap]")) part.replaceWith(page.getElementById(part.id));
  }

  async function change(url, body) {
    if (busy) return;
    document.body.classList.toggle("busy", (busy = true));
    const pause = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP));
    const answer = await post(url, body);
    if (answer) {
      await renew().catch(() => location.reload());
      if (answer.pieces) choose(answer.pieces);
      else ask();
    }
    await pause;
    document.body.classList.toggle("busy", (busy = false));
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button");
    const { pieces, piece, kind, times } = button?.dataset ?? {};
    if (pieces) choose(JSON.parse(pieces), true);
    else if (piece) {
      const others = wholeGroup ? [] : chosen.filter((each) => each !== Number(piece));
      choose(wholeGroup || others.length === chosen.length ? [...others, Number(piece)] : others);
    } else if (kind) change(`${teach}/name`, { pieces: chosen, kind });
    else if (times) change(`${teach}/size`, { piece: chosen[0], times: Number(times) });
    else if (button?.id === "unchoose") choose([]);
  });
  ask();

  if (!canvas) return;
  const aim = canvas.querySelector(".aim");
  let aimed = [0.5, 0.5];
  zoomable(canvas);
  put(aim, aimed);
  onArrows(aim, (by) => put(aim, (aimed = aimed.map((part, axis) => within(part + by[axis])))));
  canvas.addEventListener("click", (event) => {
    const [x, y] = event.target === aim ? aimed : place(event).map(within);
    change(canvas.dataset.tap, { x, y });
  });
}
