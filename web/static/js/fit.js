// Makes type smaller where it would not fit: a name in its card, and all of a TV, which cannot scroll.

const NAMES = ".seat h2 bdi, .lane bdi, .choices.words bdi";
const SMALLEST_NAME = 0.55; // of its size. A word that is longer still may break
/** Sizes to try in turn, of the alerts and of the whole TV. */
const TV_SIZES = [[1, 1], [0.85, 1], [0.85, 0.9], [0.75, 0.9], [0.75, 0.8], [0.7, 0.7], [0.6, 0.6]];

function fitNames() {
  const names = [...document.querySelectorAll(NAMES)];
  names.forEach((name) => (name.style.cssText = ""));
  const room = names.map((name) => [name.clientWidth / name.scrollWidth, parseFloat(getComputedStyle(name).fontSize)]);
  room.forEach(([share, size], index) => {
    if (share < 1) names[index].style.fontSize = `${size * Math.max(share * 0.97, SMALLEST_NAME)}px`;
    if (share < SMALLEST_NAME) names[index].style.overflowWrap = "break-word";
  });
}

function fitTv(game) {
  const { style } = document.documentElement;
  const scrolls = getComputedStyle(game).overflowY !== "hidden"; // a phone that is only watching
  for (const [alerts, whole] of TV_SIZES) {
    style.setProperty("--alerts-size", alerts);
    style.setProperty("--page-size", whole);
    fitNames();
    if (scrolls || game.scrollHeight <= game.clientHeight + 1) return;
  }
}

let due = false;

function fitSoon() {
  if (due) return;
  due = true;
  requestAnimationFrame(() => {
    due = false;
    const game = document.querySelector(".tv #game");
    if (game) fitTv(game);
    else fitNames();
  });
}

new MutationObserver(fitSoon).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-has"] });
document.addEventListener("redrawn", fitSoon, true);
window.addEventListener("resize", fitSoon);
window.addEventListener("load", fitSoon);
fitSoon();
