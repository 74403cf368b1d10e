// The camera's wizard. Each part wakes up only on the step that has its element.

import "./controls.js";
import { Editor, Outline, canvas } from "./outlines.js";
import { keepFresh } from "./preview.js";
import { post, request } from "./send.js";
import { tapPieces } from "./tapping.js";

const FIRST_CORNERS = [[0.1, 0.1], [0.9, 0.1], [0.9, 0.9], [0.1, 0.9]];
// In ms.
const CHECK_EVERY = 3000;
const LOOK_EVERY = 700;

const { game, following } = document.querySelector("main").dataset;
const each = (selector, start) => document.querySelectorAll(selector).forEach(start);
const goOn = (answer) => answer && location.assign(following);

/** Asks again and again while the page is in sight, and hands on each answer, refusals too. */
async function keepAsking(url, pause, use, wanted = () => true) {
  const answer = !document.hidden && wanted() && (await request(url, {}).then((r) => r.json(), () => null));
  if (answer?.reload) return location.reload();
  if (answer) use(answer);
  setTimeout(() => keepAsking(url, pause, use, wanted), pause);
}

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
  if (!marked) keepAsking("/camera/tags", CHECK_EVERY, () => {}, () => !editor.moved);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const asItWas = marked && !editor.moved && width.value === width.defaultValue;
    goOn(asItWas || (await post("/camera/corners", { corners: editor.chosen.points, centimetres: width.value })));
  });
});

each("#zones", (list) => {
  const buttons = [...list.children];
  const proposals = JSON.parse(list.dataset.proposals);
  const proposed = (turn, button) => proposals[turn % proposals.length][button.dataset.zone];
  const outlines = buttons.map((button, n) => new Outline(JSON.parse(button.dataset.polygon) ?? proposed(0, button), n + 1));
  const editor = new Editor(outlines, (chosen) =>
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", outlines[n] === chosen)),
  );
  let turn = 0;
  buttons.forEach((button, n) =>
    button.addEventListener("click", () => {
      editor.choose(outlines[n]);
      editor.whole.focus({ preventScroll: true });
    }),
  );
  document.getElementById("turn").addEventListener("click", () => {
    turn += 1;
    buttons.forEach((button, n) => outlines[n].set(proposed(turn, button)));
    editor.choose(editor.chosen);
  });
  document.getElementById("keep").addEventListener("click", async () => {
    const zones = Object.fromEntries(buttons.map((button, n) => [button.dataset.zone, outlines[n].points]));
    goOn(await post(`${game}/zones`, { zones }));
  });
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

each("#kinds", () => tapPieces(`${game}/teach/tapped`));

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
