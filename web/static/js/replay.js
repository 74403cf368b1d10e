// Steps through a game: by the slider, its buttons, the list of moves, or by itself.

import "./history.js";
import { toast } from "./send.js";

const PACE = 1100; // ms a move

const [slider, run, step, cursor, said] = ["move", "run", "step", "cursor", "said"].map((id) => document.getElementById(id));
const list = document.querySelector(".moves");
let shown = slider?.value;
let fetching = false;
let timer = null;

function mark() {
  cursor?.setAttribute("transform", `translate(${slider.value * cursor.dataset.step})`);
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const line = list.children[slider.value - 1];
  line?.setAttribute("aria-current", "step");
  list.scrollTop = line ? line.offsetTop - list.clientHeight / 2 : 0;
}

/** One request at a time, and then whichever move is wanted by then. */
async function show() {
  mark();
  if (fetching) return;
  fetching = true;
  try {
    while (shown !== slider.value) {
      const move = slider.value;
      const response = await fetch(`${step.closest("main").dataset.step}?move=${move}`);
      step.innerHTML = (await response.json()).html;
      shown = move;
    }
    said.textContent = step.querySelector(".told").textContent;
    history.replaceState(null, "", `?move=${shown}`);
  } catch {
    toast();
    keepRunning(false);
  }
  fetching = false;
}

function goTo(move) {
  slider.value = move;
  if (slider.value === slider.max) keepRunning(false);
  show();
}

function keepRunning(running) {
  clearInterval(timer);
  timer = running ? setInterval(() => goTo(slider.valueAsNumber + 1), PACE) : null;
  run.textContent = running ? run.dataset.halt : run.dataset.run;
}

if (slider) {
  slider.addEventListener("input", () => {
    keepRunning(false);
    show();
  });
  run.addEventListener("click", () => {
    if (!timer && slider.value === slider.max) goTo(0);
    keepRunning(!timer);
  });
  document.addEventListener("click", ({ target }) => {
    const given = target.closest(".scrubber [data-by], .moves [data-move]")?.dataset;
    if (!given) return;
    keepRunning(false);
    goTo(given.move ?? slider.valueAsNumber + Number(given.by));
  });
  mark();
}
