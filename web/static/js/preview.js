// Keeps a camera's picture fresh, one request at a time. An old one could show what a ship now
// covers, so a picture that is not renewed is blanked.

const EVERY = 150; // ms
const STALE = 1200; // ms

export function keepFresh(image) {
  const url = new URL(image.src);
  const blank = () => (image.style.opacity = 0);
  let ageing;

  function ask() {
    if (document.hidden) return setTimeout(ask, EVERY);
    url.searchParams.set("at", Date.now());
    image.src = url;
  }

  function arrived() {
    clearTimeout(ageing);
    ageing = setTimeout(blank, STALE);
    image.style.opacity = image.naturalWidth && !document.hidden ? 1 : 0;
    setTimeout(ask, image.naturalWidth ? EVERY : STALE);
  }

  image.onload = image.onerror = arrived;
  document.addEventListener("visibilitychange", blank);
  if (image.complete) arrived();
}
