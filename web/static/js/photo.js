// Counting from a photo: take it, mark the zones unless the corner tags do, and check the count.

import "./controls.js";
import { canvas, put } from "./outlines.js";
import { placeOneByOne } from "./placing.js";
import { post, request, toast } from "./send.js";
import { Zones } from "./zones.js";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const url = (step) => `${main.dataset.game}/photo/${step}`;
let photo, layouts, turn, zones;

function show(stage) {
  main.dataset.now = stage;
  for (const part of main.querySelectorAll("[data-stage]")) part.hidden = !part.dataset.stage.includes(stage);
  byId("photo").parentElement.classList.toggle("go", stage === "take");
}

async function waitingFor(work) {
  byId("learning").showModal();
  await work().catch(() => toast());
  byId("learning").close();
  if (main.dataset.now === "check") byId("counted").querySelector("h2").focus();
}

function lay() {
  if (!zones) placeOneByOne((zones = new Zones(byId("zones"))));
  zones.layout = layouts[turn % layouts.length];
}

async function take(file) {
  const response = await request(url("upright"), file);
  if (!response.ok) return toast((await response.json()).error);
  const upright = await response.blob();
  const proposed = await post(url("zones"), upright);
  if (!proposed) return;
  const picture = await createImageBitmap(upright);
  const sheet = Object.assign(canvas.querySelector("canvas"), { width: picture.width, height: picture.height });
  sheet.getContext("2d").drawImage(picture, 0, 0);
  canvas.style.setProperty("--shape", picture.width / picture.height);
  [photo, layouts, turn] = [upright, proposed.layouts, 0];
  lay();
  show("mark");
  if (proposed.certain) await count();
}

async function count() {
  const short = (_, part) => (typeof part === "number" ? Number(part.toFixed(4)) : part);
  const answer = await post(`${url("count")}?${new URLSearchParams({ zones: JSON.stringify(zones.layout, short) })}`, photo);
  if (!answer) return;
  main.dataset.rev = answer.rev;
  byId("counted").innerHTML = answer.html;
  byId("rings").replaceChildren(
    ...answer.rings.map(({ at, size, doubt }) => {
      const ring = Object.assign(document.createElement("i"), { className: "ring" });
      if (doubt) ring.dataset.doubt = doubt;
      ring.style.width = `${140 * size}%`;
      put(ring, at);
      return ring;
    }),
  );
  show("check");
}

byId("photo")?.addEventListener("change", async ({ target }) => {
  if (target.files[0]) await waitingFor(() => take(target.files[0]));
  target.value = "";
});
byId("turn").addEventListener("click", () => lay((turn += 1)));
byId("count").addEventListener("click", () => waitingFor(count));
byId("move").addEventListener("click", () => show("mark"));
