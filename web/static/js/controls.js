// Hands each tap on a page's button to the control that it belongs to.

import { pick, restoreDrafts, sendPicks, takeBack } from "./pickers.js";
import { newId, post } from "./send.js";
import { isBusy, send } from "./sending.js";
import { countUp, showUnsaved, step } from "./sheet.js";

export { send };

/** One that is opened from another takes its place. */
function openDialog(button, id) {
  const from = button.closest("dialog");
  if (from) from.close();
  document.getElementById(id).showModal();
}

document.addEventListener("keydown", (event) => {
  if (!event.target.matches('[role="button"]') || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (!button) return;
  const given = button.dataset;
  if (given.quick) post(given.quick, { ...JSON.parse(given.body), id: newId() }, 1); // every tap counts
  if (isBusy()) return;
  if (given.post) send(button, given.post, JSON.parse(given.body || "{}"));
  else if (given.open) openDialog(button, given.open);
  else if (given.step) step(button);
  else if ("countUp" in given) countUp(button);
  else if ("sendPicks" in given) sendPicks(button.closest("[data-picker]"));
  else if (given.pick) takeBack(button);
  else if (given.value) pick(button);
});

document.addEventListener("redrawn", restoreDrafts, true);
document.addEventListener("redrawn", showUnsaved, true);
restoreDrafts();
