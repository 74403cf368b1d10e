// Counting from a photo: take it, mark the zones unless the corner tags do, and check the count.

import "./controls.js";
import { canvas, put } from "./outlines.js";
import { placeOneByOne } from "./placing.js";
import { post, request, toast } from "./send.js";
import { Zones } from "./zones.js";
import { zoomable } from "./zoom.js";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const url = (step) => `${main.dataset.game}/photo/${step}`;
const zones = new Zones(byId("zones"), () => (byId("count").disabled = !zones.complete));
const askForTheRest = placeOneByOne(zones);
let photo;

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
  photo = upright;
  zones.begin(proposed);
  show("mark");
  askForTheRest();
  if (!zones.unplaced.length) await count();
}

async function count() {
  const short = (_, part) => (typeof part === "number" ? Number(part.toFixed(4)) : part);
  const answer = await post(`${url("count")}?${new URLSearchParams({ zones: JSON.stringify(zones.layout, short) })}`, photo);
  if (!answer) return;
  main.dataset.rev = answer.rev;
  byId("counted").innerHTML = answer.html;
  byId("rings").replaceChildren(
    ...answer.rings.map(({ at, size, doubts }) => {
      const ring = Object.assign(document.createElement("i"), { className: "ring" });
      if (doubts.length) ring.dataset.doubt = doubts.join();
      ring.style.width = `${140 * size}%`;
      put(ring, at);
      return ring;
    }),
  );
  show("check");
}

async function takeChosen() {
  const input = byId("photo");
  if (!input?.files[0]) return;
  await waitingFor(() => take(input.files[0]));
  input.value = "";
}

zoomable(canvas);
byId("photo")?.addEventListener("change", takeChosen);
takeChosen(); // one may have been chosen before this script ran
byId("turn").addEventListener("click", () => zones.turnSeats());
byId("count").addEventListener("click", () => waitingFor(count));
byId("move").addEventListener("click", () => show("mark"));
