// One change at a time goes from a control to the referee, guarded against double taps.

import { newId, post, toast } from "./send.js";

const DOUBLE_TAP = 350; // ms: the screen may change between the two halves of a double tap

export const isBusy = () => document.body.classList.contains("busy");

/** Resolves to the answer, or to null if it was refused, or called off at its question. */
export async function send(element, url, body) {
  const given = element.dataset;
  if (given.confirm && !confirm(given.confirm)) return null;
  const rev = given.guarded === "loosely" ? null : Number(document.querySelector("main").dataset.rev);
  const guarded = "guarded" in given || "countUp" in given;
  const dialog = element.closest("dialog"); // now, since the change may take the element off the page
  document.body.classList.add("busy");
  if (given.slow) toast(given.slow);
  const [answer] = await Promise.all([
    post(url, guarded ? { ...body, rev, id: newId() } : body),
    new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP)),
  ]);
  document.body.classList.remove("busy");
  const fromMenu = dialog && dialog.id === "menu";
  if (fromMenu || (dialog && guarded)) dialog.close();
  if (fromMenu) scrollTo(0, 0); // what came of the tap is told at the top
  return answer;
}
