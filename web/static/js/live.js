// Keeps a page's regions as the server renders them, through sleep and restarts.

const SILENCE = 7000; // ms without even a heartbeat
const RETRY = 1000;

const asSent = new WeakMap();

/** An element with an id is changed in place, so that a quick second tap still lands on it. */
function patch(node, fresh) {
  if (node.nodeName !== fresh.nodeName || !node.attributes) {
    if (!node.isEqualNode(fresh)) node.replaceWith(fresh);
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  const [had, wanted] = [[...node.childNodes], [...fresh.childNodes]];
  had.slice(wanted.length).forEach((child) => child.remove());
  wanted.forEach((child, index) => (had[index] ? patch(had[index], child) : node.append(child)));
}

/** A child that is sent unchanged is left alone, with any half-made picks and its focus. */
function reconcile(region, fresh, onNew) {
  const old = [...region.children];
  const wanted = [...fresh.children].map((child) => {
    const index = old.findIndex((kept) => asSent.get(kept) === child.outerHTML);
    if (index >= 0) return old.splice(index, 1)[0];
    const same = old.findIndex((kept) => child.id && kept.id === child.id);
    const kept = same >= 0 ? old.splice(same, 1)[0] : child;
    asSent.set(kept, child.outerHTML);
    if (kept === child) onNew(child);
    else patch(kept, child);
    return kept;
  });
  old.forEach((child) => child.remove());
  wanted.forEach((child, index) => {
    if (region.children[index] !== child) region.insertBefore(child, region.children[index] || null);
  });
}

export function keepLive(root, onNew = () => {}) {
  const offline = document.getElementById("offline");
  let source, timer;

  function connectIn(delay) {
    clearTimeout(timer);
    timer = setTimeout(connect, delay);
  }

  function alive() {
    offline.hidden = true;
    connectIn(SILENCE);
  }

  function update(event) {
    alive();
    const { rev, html, go } = JSON.parse(event.data);
    if (go) {
      source.close();
      location.replace(go);
      return;
    }
    const page = document.createElement("template");
    page.innerHTML = html;
    for (const fresh of page.content.querySelectorAll("[data-region]")) {
      reconcile(root.querySelector(`[data-region="${fresh.dataset.region}"]`), fresh, onNew);
    }
    if (rev !== undefined) root.dataset.rev = rev;
    root.dispatchEvent(new Event("redrawn"));
  }

  function connect() {
    if (source) source.close();
    clearTimeout(timer);
    if (document.hidden) return; // a browser has only six connections to one host
    source = new EventSource(root.dataset.live);
    source.onmessage = update;
    source.addEventListener("alive", alive);
    source.onerror = () => {
      offline.hidden = false;
      source.close();
      connectIn(RETRY);
    };
    connectIn(SILENCE);
  }

  for (const child of root.querySelectorAll("[data-region] > *")) asSent.set(child, child.outerHTML);
  document.addEventListener("visibilitychange", connect);
  window.addEventListener("online", connect);
  connect();
}
