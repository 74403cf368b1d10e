// Buttons that post, forms that send themselves on their last pick, and the final count's steppers.

import { newId, post, toast } from "./send.js";

const DOUBLE_TAP = 350; // ms: the screen may change between the two halves of a double tap

let busy = false;

export async function send(element, url, body) {
  const rev = element.dataset.guarded === "loosely" ? null : Number(document.querySelector("main").dataset.rev);
  const guarded = "guarded" in element.dataset || "countUp" in element.dataset;
  document.body.classList.toggle("busy", (busy = true));
  if (element.dataset.slow) toast(element.dataset.slow);
  const [answer] = await Promise.all([
    post(url, guarded ? { ...body, rev, id: newId() } : body),
    new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP)),
  ]);
  document.body.classList.toggle("busy", (busy = false));
  if (guarded) element.closest("dialog")?.close();
  return answer;
}

function picked(field) {
  if (!field.dataset.count) {
    const button = field.querySelector('[aria-pressed="true"]');
    return button ? JSON.parse(button.dataset.value) : undefined;
  }
  const picks = [...field.querySelectorAll(".slots button")].map((slot) => slot.dataset.pick);
  if (!picks.every(Boolean)) return undefined;
  const values = picks.map((pick) => JSON.parse(pick));
  if (!field.dataset.each) return values;
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + Number(field.dataset.each);
  return counts;
}

function fill(slot, button) {
  slot.replaceChildren(...(button ? [button.firstElementChild.cloneNode(true)] : []));
  slot.dataset.pick = button?.dataset.value ?? "";
  slot.disabled = !button;
  slot.title = button?.getAttribute("aria-label") ?? "";
}

function pick(button) {
  const field = button.closest("fieldset");
  if (field.dataset.count) {
    const slot = field.querySelector(".slots button:disabled");
    if (slot) fill(slot, button);
    return;
  }
  for (const other of field.querySelectorAll("[data-value]")) {
    other.setAttribute("aria-pressed", other === button);
  }
}

async function sendIfComplete(picker) {
  const body = JSON.parse(picker.dataset.body);
  for (const field of picker.querySelectorAll("[data-name]")) {
    const value = picked(field);
    if (value === undefined) return;
    const [key, inner] = field.dataset.name.split(".");
    if (inner) (body[key] ??= {})[inner] = value;
    else body[key] = value;
  }
  const sending = send(picker, picker.dataset.picker, body);
  picker.querySelectorAll(".slots button").forEach((slot) => fill(slot));
  picker.querySelectorAll("[aria-pressed]").forEach((b) => b.setAttribute("aria-pressed", false));
  const answer = await sending;
  if (answer?.say) picker.querySelector("output").value = answer.say;
}

function step(button) {
  const stepper = button.closest(".stepper");
  const count = stepper.querySelector("output");
  const wanted = Number(count.value) + Number(button.dataset.step);
  count.value = Math.min(Math.max(wanted, 0), Number(stepper.dataset.most));
}

async function countUp(button) {
  const sheet = button.closest("[data-sheet]");
  const counts = (player) =>
    [...player.querySelectorAll(".stepper")].map((s) => [s.dataset.key, Number(s.querySelector("output").value)]);
  const players = [...sheet.querySelectorAll("[data-player]")].map((player) => [
    player.dataset.player,
    Object.fromEntries(counts(player)),
  ]);
  const answer = await send(button, sheet.dataset.sheet, { do: "final", players: Object.fromEntries(players) });
  if (answer && sheet.dataset.then) location.assign(sheet.dataset.then);
}

document.addEventListener("keydown", (event) => {
  if (!event.target.matches('[role="button"]') || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const given = button?.dataset;
  if (given?.quick) post(given.quick, { ...JSON.parse(given.body), id: newId() }, 1); // every tap counts
  if (!button || busy || (given.confirm && !confirm(given.confirm))) return;
  if (given.post) send(button, given.post, JSON.parse(given.body ?? "{}"));
  else if (given.open) document.getElementById(given.open).showModal();
  else if (given.step) step(button);
  else if ("countUp" in given) countUp(button);
  else if (given.pick) fill(button);
  else if (given.value) {
    pick(button);
    sendIfComplete(button.closest("[data-picker]"));
  }
});
