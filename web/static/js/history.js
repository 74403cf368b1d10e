// The history's buttons: those that ask first, and those that send a file.

import { post } from "./send.js";

function report(near, lines, game) {
  const box = near.closest("section").querySelector(".report");
  const said = lines.map((line) => Object.assign(document.createElement("p"), { textContent: line }));
  const link = { className: "button", href: `/history/${game}`, textContent: box.dataset.openGame };
  box.replaceChildren(...said, ...(game ? [Object.assign(document.createElement("a"), link)] : []));
  box.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-send]");
  if (!button || (button.dataset.ask && !confirm(button.dataset.ask))) return;
  const answer = await post(button.dataset.send);
  if (answer?.say) report(button, answer.say);
  else if (answer) location.replace(button.dataset.then);
});

document.addEventListener("change", async ({ target }) => {
  if (!target.dataset.upload || !target.files[0]) return;
  report(target, [target.dataset.wait]);
  const answer = await post(target.dataset.upload, target.files[0]);
  target.value = "";
  if (answer?.id && !answer.say.length) location.href = `/history/${answer.id}`;
  report(target, answer?.say ?? [], answer?.id);
});
