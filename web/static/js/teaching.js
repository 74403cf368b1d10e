// The step that teaches the pieces: sending a picture, and learning with its progress in sight.

import "./camera.js"; // first, since it takes the query out of the address
import { send } from "./controls.js";
import { nameGroups } from "./naming.js";
import { post, request } from "./send.js";

const ASK_EVERY = 700; // ms

const learning = document.getElementById("learning");
const { teach, query, onward, views } = learning.dataset;
let sent = false;

/** Shows how far learning has come, and takes a picture away once it could show a secret. */
async function watch() {
  if (learning.open || (views && !document.hidden)) {
    const answer = await request(`${teach}/progress`, {}).then((response) => response.json()).catch(() => ({}));
    if (answer.done) learning.querySelector("progress").value = answer.done;
    const ended = learning.open && !sent && answer.done === null;
    if (ended || (!learning.open && answer.views && answer.views !== views)) return location.reload();
  }
  setTimeout(watch, ASK_EVERY);
}

async function learn({ learn: url, body = "{}", sure }) {
  if (learning.open || (sure && !confirm(sure))) return;
  sent = true;
  learning.showModal();
  const answer = await post(url, JSON.parse(body));
  if (!answer) sent = false; // a phone that slept has lost the answer, but the learning goes on
  else if (!answer.reload) location.assign(onward);
}

history.replaceState(null, "", query);
if ("before" in learning.dataset) {
  const looked = () => delete learning.dataset.before;
  request(`${teach}/before`, {}).then(looked, looked);
}
if ("underWay" in learning.dataset) learning.showModal();
if (document.getElementById("groups")) nameGroups(teach, query);
watch();

learning.addEventListener("cancel", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-learn]");
  if (button) learn(button.dataset);
});
document.addEventListener("change", async ({ target: input }) => {
  if (!input.dataset.upload || !input.files[0]) return;
  await send(input, input.dataset.upload, input.files[0]);
  input.value = "";
});
