// The history's buttons: those that ask first, and those that send a file.

import "./carry-on.js";
import "./json-forms.js";
import { tellTheTime } from "./calendar.js";
import { post } from "./send.js";

function report(near, lines, game) {
  const box = near.closest("section").querySelector(".report");
  const said = lines.map((line) => Object.assign(document.createElement("p"), { textContent: line }));
  const link = { className: "button", href: `/history/${game}`, textContent: box.dataset.openGame };
  box.replaceChildren(...said, ...(game ? [Object.assign(document.createElement("a"), link)] : []));
  box.scrollIntoView({ block: "nearest" });
  return box;
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-send]");
  if (!button || (button.dataset.ask && !confirm(button.dataset.ask))) return;
  const answer = await post(button.dataset.send);
  if (answer?.say) report(button, answer.say);
  else if (answer) location.replace(button.dataset.then);
});

/** `prefer` names a thing that is to be the file's, in place of this machine's own. */
async function upload(input, file, prefer) {
  report(input, [input.dataset.wait]);
  const answer = await post(input.dataset.upload + (prefer ? `?prefer=${encodeURIComponent(prefer)}` : ""), file);
  if (answer?.id && !answer.say.length) location.href = `/history/${answer.id}${answer.known ? "?known" : ""}`;
  const box = report(input, answer?.say ?? [], answer?.id);
  for (const { name, label } of answer?.offers ?? []) {
    const onclick = () => confirm(box.dataset.replace) && upload(input, file, name);
    box.append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
  }
}

document.addEventListener("change", async ({ target }) => {
  if (!target.dataset.upload || !target.files[0]) return;
  await upload(target, target.files[0]);
  target.value = "";
});

tellTheTime();
