// The wizard's first step. It notices a phone that comes or goes, and tries a stream's address.

import { post } from "./send.js";

const EVERY = 700; // ms

const { role, state } = document.getElementById("choosing").dataset;
const form = document.getElementById("stream-address");

async function watchForPhone() {
  const asked = !document.hidden && fetch(`/api/camera?role=${role}`).then((response) => response.json());
  const answer = await Promise.resolve(asked).catch(() => null);
  const isTyping = form.elements.source.value !== "";
  // A phone that has just come is "away" until its first picture has been looked at.
  const changed = answer?.phone && (answer.phone === "filming") !== (state === "filming");
  if (changed && !isTyping) location.reload();
  else setTimeout(watchForPhone, EVERY);
}

function showWaiting(isWaiting) {
  document.getElementById("trying").hidden = !isWaiting;
  form.querySelector("button").disabled = isWaiting;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  showWaiting(true);
  showWaiting(Boolean(await post("/camera/source", { source: form.elements.source.value, role })));
});

watchForPhone();
