// The camera's wizard. Each part wakes up only on the step that has its element.

import "./controls.js";
import { Editor, Outline, canvas } from "./outlines.js";
import { placeOneByOne } from "./placing.js";
import { keepFresh } from "./preview.js";
import { post, request } from "./send.js";
import { Zones } from "./zones.js";

const FIRST_CORNERS = [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]];
// In ms.
const CHECK_EVERY = 3000;
const LOOK_EVERY = 700;

const { game, step, following } = document.querySelector("main").dataset;
const each = (selector, start) => document.querySelectorAll(selector).forEach(start);
const goOn = (answer) => answer && location.assign(following);

/** Asks again and again while the page is in sight, and hands on each answer, refusals too. */
async function keepAsking(url, pause, use, wanted = () => true) {
  const answer = !document.hidden && wanted() && (await request(url, {}).then((r) => r.json(), () => null));
  if (answer?.reload) return location.reload();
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

each("#stream", (form) =>
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    post("/camera/source", { source: form.elements.source.value, role: form.dataset.role });
  }),
);

each("#corners", (form) => {
  const marked = JSON.parse(form.dataset.corners);
  const editor = new Editor([new Outline(marked ?? FIRST_CORNERS)]);
  const width = form.elements.centimetres;
  const say = ({ error }) => (document.getElementById("tags").textContent = error);
  if (!marked) keepAsking("/camera/tags", CHECK_EVERY, say, () => !editor.moved);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const asItWas = marked && !editor.moved && width.value === width.defaultValue;
    goOn(asItWas || (await post("/camera/corners", { corners: editor.chosen.points, centimetres: width.value })));
  });
});

each("#zones", (list) => {
  const zones = new Zones(list);
  const proposals = JSON.parse(list.dataset.proposals);
  const drawn = zones.buttons.map(({ dataset }) => [dataset.zone, JSON.parse(dataset.polygon) ?? proposals[0][dataset.zone]]);
  let turn = 0;
  zones.layout = Object.fromEntries(drawn);
  placeOneByOne(zones);
  document.getElementById("turn").addEventListener("click", () => {
    const seated = Object.entries(proposals[++turn % proposals.length]);
    const fitted = zones.editor.moved ? seated.filter(([name]) => name.startsWith("seat ")) : seated;
    zones.layout = { ...zones.layout, ...Object.fromEntries(fitted) };
  });
  document.getElementById("keep").addEventListener("click", async () => goOn(await post(`${game}/zones`, { zones: zones.layout })));
});

each("[data-outlines]", ({ dataset }) => JSON.parse(dataset.outlines).forEach((points) => points && new Outline(points)));

each("#checks", (checks) => {
  const line = (className, textContent) => Object.assign(document.createElement("p"), { className, textContent });
  let said;
  keepAsking(`${game}/camera/check`, CHECK_EVERY, ({ error, problems = [{ text: error, spots: [] }] }) => {
    each(".glare", (shape) => shape.remove());
    for (const [x, y, w, h] of problems.flatMap((problem) => problem.spots)) {
      new Outline([[x, y], [x + w, y], [x + w, y + h], [x, y + h]]).shape.classList.add("glare");
    }
    const lines = problems.map(({ text }) => line("alert question", `⚠ ${text}`));
    // A screen reader would repeat the same words every few seconds.
    if (said === (said = problems.map(({ text }) => text).join())) return;
    checks.replaceChildren(...(lines.length ? lines : [line("alert notice", `✓ ${checks.dataset.fine}`)]));
  });
});

each("#views", (progress) =>
  keepAsking("/camera/lens/look", LOOK_EVERY, ({ views = progress.value, advice, error }) => {
    progress.value = views;
    document.getElementById("advice").textContent = error ?? advice;
  }),
);
