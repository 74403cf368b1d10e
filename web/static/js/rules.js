// The rules look-up: the referee ranks the rules for what is typed, and a foul opens its own.

import { toast } from "./send.js";

export function searchable(dialog) {
  if (!dialog) return;
  const [input, noAnswer] = ["input", ".no-answer"].map((name) => dialog.querySelector(name));
  const rules = [...dialog.querySelectorAll("section")];

  /** These first and in this order. The others are hidden. */
  function show(ids) {
    rules.forEach((rule, id) => (rule.hidden = !ids.includes(id)));
    dialog.append(...ids.map((id) => rules[id]));
    noAnswer.hidden = ids.length > 0;
    dialog.scrollTop = 0;
  }

  input.addEventListener("input", async () => {
    const typed = input.value;
    try {
      const { entries } = await (await fetch(`${dialog.dataset.search}?q=${encodeURIComponent(typed)}`)).json();
      if (typed === input.value) show(entries.map(({ id }) => id));
    } catch {
      toast();
    }
  });
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault(); // it would close the dialog
    input.blur(); // a phone's keyboard covers the answer
  });
  document.addEventListener("click", ({ target }) => {
    const opener = target.closest(`[data-open="${dialog.id}"]`);
    if (!opener) return;
    const all = rules.map((_, id) => id);
    const first = Number(opener.dataset.rule || 0);
    input.value = "";
    show([first, ...all.filter((id) => id !== first)]);
  });
}
