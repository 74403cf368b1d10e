// The rules look-up: only the entries that hold every typed word stay.

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

export function searchable(dialog) {
  if (!dialog) return;
  dialog.addEventListener("input", ({ target }) => {
    const words = plain(target.value).split(/\s+/);
    for (const entry of dialog.querySelectorAll("section")) {
      entry.hidden = !words.every((word) => plain(entry.textContent).includes(word));
    }
  });
}
