// Keeps the camera's picture fresh, one request at a time.

const EVERY = 150; // ms

export function keepFresh(image) {
  const url = image.getAttribute("src");
  const next = () => setTimeout(() => (document.hidden ? next() : (image.src = `${url}?${Date.now()}`)), EVERY);
  image.onload = image.onerror = next;
  if (image.complete) next();
}
