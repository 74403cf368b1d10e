// Lets style sheets ask what an element holds, as `:has()` would, which a 2021 television lacks.
// `data-has` lists the tags, ids and classes inside it, and child-1, child-2… for its children.

const ASKED = "html, #game, [data-region], .table, .seats, .sums tbody, .tools, .dock, .tray, .slots, .slots button";

function gather(element, words) {
  for (const child of element.children) {
    if (child.matches("dialog, .sprites")) continue; // neither takes any room on the page
    words.add(child.localName).add(child.id || child.localName);
    child.classList.forEach((name) => words.add(name));
    gather(child, words);
  }
  return words;
}

function describe() {
  for (const element of document.querySelectorAll(ASKED)) {
    const places = Array.from(element.children, (_, index) => `child-${index + 1}`);
    const words = [...gather(element, new Set(places))].join(" ");
    if (element.dataset.has !== words) element.dataset.has = words;
  }
  changes.takeRecords();
}

const changes = new MutationObserver(describe);
changes.observe(document.body, { subtree: true, childList: true, attributeFilter: ["class"] });
document.addEventListener("redrawn", describe, true); // ahead of those who need the new layout
describe();
