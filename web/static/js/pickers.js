// Forms that send themselves on their last pick. Picks outlast a redraw, a reload and a refusal.

import { send } from "./sending.js";

const FEW = 2; // picks. So few are quicker made again than mended

const fieldsOf = (picker) => [...picker.querySelectorAll("[data-name]")];
const slotsOf = (field) => [...field.querySelectorAll(".slots button")];
const choicesOf = (field) => [...field.querySelectorAll("[data-value]")];

/** What is picked, as the JSON of each value: "" for a pick that is still to be made. */
function picksOf(field) {
  if (field.dataset.count) return slotsOf(field).map((slot) => slot.dataset.pick || "");
  const button = field.querySelector('[aria-pressed="true"]');
  return [button ? button.dataset.value : ""];
}

function fill(slot, button) {
  slot.textContent = "";
  if (button) slot.append(button.firstElementChild.cloneNode(true));
  slot.dataset.pick = button ? button.dataset.value : "";
  slot.disabled = !button;
  slot.title = button ? button.getAttribute("aria-label") : "";
}

/** A pick that is no longer on offer is left out. */
function show(field, picks) {
  const buttons = picks.map((pick) => choicesOf(field).find((button) => button.dataset.value === pick));
  if (field.dataset.count) slotsOf(field).forEach((slot, index) => fill(slot, buttons[index]));
  else choicesOf(field).forEach((button) => button.setAttribute("aria-pressed", button === buttons[0]));
}

function valueOf(field) {
  const values = picksOf(field).map((pick) => JSON.parse(pick));
  if (!field.dataset.count) return values[0];
  if (!field.dataset.each) return values;
  const counts = {};
  for (const value of values) counts[value] = (counts[value] || 0) + Number(field.dataset.each);
  return counts;
}

function bodyOf(picker) {
  const body = JSON.parse(picker.dataset.body);
  for (const field of fieldsOf(picker)) {
    const [key, inner] = field.dataset.name.split(".");
    if (inner && !body[key]) body[key] = {};
    if (inner) body[key][inner] = valueOf(field);
    else body[key] = valueOf(field);
  }
  return body;
}

const isComplete = (picker) => fieldsOf(picker).flatMap(picksOf).every(Boolean);

/** It names the one time that a form is for, so that no pick is carried over to the next. */
function draftName(picker) {
  const { picker: url, body, lastSent } = picker.dataset;
  return JSON.stringify([url, body, lastSent, fieldsOf(picker).map((field) => field.dataset.name)]);
}

function keepDraft(picker) {
  if (picker.dataset.lastSent) sessionStorage.setItem(draftName(picker), JSON.stringify(fieldsOf(picker).map(picksOf)));
}

function clear(picker) {
  sessionStorage.removeItem(draftName(picker));
  fieldsOf(picker).forEach((field) => show(field, []));
  holdBack(picker, false);
}

/** A full form waits for its Send button, or the first pick that is mended would send it. */
function holdBack(picker, held) {
  const button = picker.querySelector("[data-send-picks]");
  if (button) button.hidden = !held;
}

export async function sendPicks(picker) {
  if (!isComplete(picker)) return;
  const [name, picks] = [draftName(picker), fieldsOf(picker).map(picksOf)];
  const sending = send(picker, picker.dataset.picker, bodyOf(picker));
  clear(picker);
  const answer = await sending;
  if (answer && answer.say) picker.querySelector("output").value = answer.say;
  if (answer || picks.flat().length <= FEW) return;
  sessionStorage.setItem(name, JSON.stringify(picks));
  restoreDrafts();
}

export function pick(button) {
  const [field, picker] = [button.closest("fieldset"), button.closest("[data-picker]")];
  const free = slotsOf(field).find((slot) => slot.disabled);
  if (free) fill(free, button);
  if (!field.dataset.count) show(field, [button.dataset.value]);
  keepDraft(picker);
  if (!picker.querySelector("[data-send-picks]:not([hidden])")) sendPicks(picker);
}

export function takeBack(slot) {
  fill(slot);
  keepDraft(slot.closest("[data-picker]"));
}

export function restoreDrafts() {
  for (const picker of document.querySelectorAll("[data-picker][data-last-sent]")) {
    const draft = JSON.parse(sessionStorage.getItem(draftName(picker)));
    if (!draft) continue;
    fieldsOf(picker).forEach((field, index) => show(field, draft[index]));
    if (isComplete(picker)) holdBack(picker, true);
  }
}
