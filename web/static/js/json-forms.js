// Sends a form to its `data-json` address, then goes to `data-then`, or shows this page again.

import { post } from "./send.js";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.json) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const answer = await post(form.dataset.json, Object.fromEntries(new FormData(form)));
  if (!answer) form.ariaBusy = "false";
  else if (form.dataset.then) location.replace(form.dataset.then);
  else location.reload();
});
