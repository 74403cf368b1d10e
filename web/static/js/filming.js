// The page of a phone that is the camera. Whatever interrupts it, it carries on by itself.

import { measureClock } from "./clock.js";
import { Frames, Stalled } from "./frames.js";

// Unless told not to resize, a browser crops a camera's picture to the shape that was asked for.
const CAMERA = { facingMode: "environment", width: 1920, height: 1080, frameRate: 30, resizeMode: "none" };
// In ms.
const BETWEEN_FRAMES = 60;
const BETWEEN_WORDS = 250; // that nothing has changed
const RETRY = 1000;
const TIMEOUT = 5000;

const page = document.querySelector("main");
const video = page.querySelector("video");
const url = `${page.dataset.here}/frames`;
const stamped = measureClock(`${page.dataset.here}/time`);
const frames = new Frames(video);
const browser = ownName();
let wakeLock;

class Refused extends Error {}
class Offline extends Error {}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const once = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** By this the referee knows the one phone that its link serves. */
function ownName() {
  const fresh = crypto.getRandomValues(new Uint32Array(4)).join("-");
  try {
    return (localStorage.phone ||= fresh);
  } catch {
    return fresh; // storage is switched off
  }
}

function show(state, words) {
  if (words) page.querySelector(`[data-when="${state}"]`).textContent = words;
  if (page.dataset.state === state) return;
  page.dataset.state = state;
  for (const part of page.querySelectorAll("[data-when]")) part.hidden = part.dataset.when !== state;
}

async function ask(options = {}) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT);
  const headers = { "X-Phone": browser, ...options.headers };
  let response, answer;
  try {
    response = await fetch(url, { ...options, headers, signal: giveUp.signal });
    answer = await response.json();
  } catch {
    throw new Offline();
  } finally {
    clearTimeout(timer);
  }
  if (response.status === 404 || response.status === 409) throw new Refused(answer.error);
  if (!response.ok) throw new Offline();
  return answer;
}

/** Of all the round trips, the quickest each way are what fix the clocks' offset. */
function timed(taken) {
  const { at, run, trips } = stamped(taken);
  const quickest = (cost) => trips.reduce((best, trip) => (cost(trip) < cost(best) ? trip : best));
  const best = trips.length ? [quickest(([sent, heard]) => heard - sent), quickest(([, heard, back]) => back - heard)] : [];
  return { at, run, trips: best, angle: window.orientation ?? screen.orientation?.angle ?? 0 };
}

async function openCamera() {
  await ask(); // before the camera's light goes on
  video.srcObject = await navigator.mediaDevices.getUserMedia({ video: CAMERA, audio: false });
}

function closeCamera() {
  video.srcObject?.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}

async function film() {
  if (!video.srcObject) await openCamera();
  video.play().catch(() => {}); // if it does not play, it stalls
  if (wakeLock?.released ?? true) wakeLock = await navigator.wakeLock?.request().catch(() => null);
  frames.forget();
  for (let spoke = -Infinity; !document.hidden; ) {
    const { taken, jpeg } = await frames.next();
    if (jpeg || taken - spoke >= BETWEEN_WORDS) {
      spoke = taken;
      const answer = await ask({ method: "POST", body: jpeg, headers: { "X-Frame": JSON.stringify(timed(taken)) } });
      if (answer.needs_picture) frames.forget();
      else show("filming");
    }
    await pause(taken + BETWEEN_FRAMES - performance.now());
  }
}

async function recover(error) {
  if (error instanceof Offline) {
    show("offline");
  } else if (!(error instanceof Stalled && document.hidden)) {
    closeCamera();
    if (error instanceof Refused) show("refused", error.message);
    else show(error.name === "NotAllowedError" ? "forbidden" : "no-camera");
    if (error instanceof Refused) wakeLock?.release();
    if (page.dataset.state === "forbidden") await once(page.querySelector("button"), "click");
  }
  await pause(RETRY);
}

async function keepFilming() {
  for (;;) {
    if (document.hidden) await once(document, "visibilitychange");
    else await film().catch(recover);
  }
}

if (navigator.mediaDevices?.getUserMedia) keepFilming();
else show("unable");
