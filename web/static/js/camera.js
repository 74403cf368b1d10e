// The camera's wizard. Each part wakes up only on the step that has its element.

import "./controls.js";
import { Editor } from "./editor.js";
import { Outline, canvas } from "./outlines.js";
import { placeOneByOne } from "./placing.js";
import { keepFresh } from "./preview.js";
import { post, request } from "./send.js";
import { Zones } from "./zones.js";
import { zoomable } from "./zoom.js";

const FIRST_CORNERS = [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]];
// In ms.
const CHECK_EVERY = 3000;
const LOOK_EVERY = 700;

const { game, step, following } = document.querySelector("main").dataset;
const each = (selector, start) => document.querySelectorAll(selector).forEach(start);
const goOn = (answer) => answer && location.assign(following);
let editor;

/** Asks again and again while the page is in sight, and hands on each answer, refusals too. */
async function keepAsking(url, pause, use, wanted = () => true) {
  const answer = !document.hidden && wanted() && (await request(url, {}).then((r) => r.json(), () => null));
  if (answer?.reload && wanted()) return location.reload();
  if (answer) use(answer);
  setTimeout(() => keepAsking(url, pause, use, wanted), pause);
}

history.replaceState(null, "", step); // so that reloading stays on this step

each("[data-preview]", keepFresh);

each("#canvas img", (image) => {
  const fit = () => image.naturalWidth && canvas.style.setProperty("--shape", image.naturalWidth / image.naturalHeight);
  image.addEventListener("load", fit);
  fit();
});

each("#corners", (form) => {
  const marked = JSON.parse(form.dataset.corners);
  editor = new Editor([new Outline(marked ?? FIRST_CORNERS)]);
  const width = form.elements.centimetres;
  zoomable(canvas);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const asItWas = marked && !editor.moved && width.value === width.defaultValue;
    goOn(asItWas || (await post("/camera/corners", { corners: editor.chosen.points, centimetres: width.value })));
  });
});

each("#zones", (list) => {
  const [keep, draft] = [document.getElementById("keep"), JSON.parse(list.dataset.draft)];
  const zones = new Zones(list, () => {
    keep.disabled = !zones.complete;
    keep.textContent = keep.dataset[zones.complete && zones.unplaced.length ? "proposed" : "placed"];
  });
  let saving = Promise.resolve(); // in order, so that a later layout is never overtaken
  const save = (layout) => (saving = saving.then(() => post(`${game}/zones`, { zones: layout })));
  editor = zones.editor;
  zones.begin(draft);
  // Each zone of a first set-up is saved as it is placed, so that a reload loses nothing.
  const isFirst = zones.unplaced.length > 0;
  placeOneByOne(zones, () => isFirst && save(zones.placedLayout))();
  zoomable(canvas);
  document.getElementById("turn").addEventListener("click", () => zones.turnSeats());
  keep.addEventListener("click", async () => goOn(await save(zones.layout)));
});

each("[data-find-tags]", () => {
  const say = ({ error = "" }) => each("#tags", (line) => (line.textContent = error));
  keepAsking("/camera/tags", CHECK_EVERY, say, () => !editor?.moved);
});

each("#take-sensors", (button) =>
  button.addEventListener("click", async () => (await post(`/api${game}/sensors`)) && location.reload()),
);

each("[data-outlines]", ({ dataset }) => JSON.parse(dataset.outlines).forEach((points) => points && new Outline(points)));

each("#checks", (checks) => {
  const line = (className, textContent) => Object.assign(document.createElement("p"), { className, textContent });
  let said;
  keepAsking(`${game}/camera/check`, CHECK_EVERY, ({ error, advice, problems = [{ text: error, spots: [] }] }) => {
    each(".glare", (shape) => shape.remove());
    for (const [x, y, w, h] of problems.flatMap((problem) => problem.spots)) {
      new Outline([[x, y], [x + w, y], [x + w, y + h], [x, y + h]]).shape.classList.add("glare");
    }
    const lines = problems.map(({ text }) => line("alert question", `⚠ ${text}`));
    // A screen reader would repeat the same words every few seconds.
    if (said === (said = [advice, ...problems.map(({ text }) => text)].join())) return;
    const { fine } = checks.dataset;
    if (fine && !lines.length) lines.push(line("alert notice", `✓ ${fine}`));
    if (fine && advice) lines.push(line("hint", advice));
    checks.replaceChildren(...lines);
  });
});

each("#views", (progress) =>
  keepAsking("/camera/lens/look", LOOK_EVERY, ({ views = progress.value, advice, error }) => {
    progress.value = views;
    document.getElementById("advice").textContent = error ?? advice;
  }),
);
