// Requests to the referee. A change carries an id, so that a retry is applied once.

const TRIES = 4;
const TIMEOUT = 8000; // ms, for what can be tried again. Opening a camera or teaching takes far longer

export function newId() {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

let toastTimer;

export function toast(text) {
  const element = document.getElementById("toast");
  element.textContent = text || element.dataset.unreachable;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 4000 + 40 * element.textContent.length);
}

/** A signal for `fetch`. Old TVs have no `AbortSignal.timeout`. */
export function givingUpAfter(milliseconds) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return controller.signal;
}

export function request(url, body, signal) {
  const sent = body instanceof Blob ? body : JSON.stringify(body);
  return fetch(url, { method: "POST", headers: { "X-Referee-Page": "1" }, body: sent, signal });
}

/** Resolves to the answer, or to null once the user has been told why not. */
export async function post(url, body = {}, tries = body.id ? TRIES : 1) {
  try {
    const response = await request(url, body, body.id || tries > 1 ? givingUpAfter(TIMEOUT) : null);
    const answer = (await response.json()) || {};
    if (answer.reload) location.reload();
    if (answer.error) toast(answer.error); // a foul shows itself, on every screen
    return response.ok ? answer : null;
  } catch {
    if (tries <= 1) {
      toast();
      return null;
    }
    await new Promise((resolve) => setTimeout(resolve, 700));
    return post(url, body, tries - 1);
  }
}
