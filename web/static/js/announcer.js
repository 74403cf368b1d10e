// Chimes and says a game's new lines. Screens bid for the floor, so that only one of them speaks.

import { givingUpAfter, newId, request } from "./send.js";
import { audio, chime, localVoice, say } from "./sound.js";

const STORED = "referee-sound-1";
const RENEW = 3000; // ms
const URGENT = ["foul", "question", "turn"]; // these chime on every screen

export function announce(game, ready) {
  const [url, dialog, speaker] = [`/games/${game.dataset.id}`, ...["sound", "speaker"].map((id) => document.getElementById(id))];
  const isTv = document.body.matches(".tv") && innerWidth >= 860;
  const leads = "hasKey" in dialog.dataset || (isTv && "bids" in dialog.dataset);
  const [heard, hints] = [new WeakSet(), new Set()];
  let mode = localStorage.getItem(STORED) || (leads ? "voice" : "chimes");
  let [floor, current, queue] = [false, null, Promise.resolve()];

  const lines = () => [...game.querySelectorAll("[data-words]")];
  const gentle = () => Boolean(game.querySelector("[data-gentle]"));
  const hasVoice = () => Boolean(localVoice()) || "serverVoice" in dialog.dataset;
  const willing = () => mode === "voice" && hasVoice() && audio.state === "running" && !document.hidden;

  async function bid(now = false) {
    const rank = willing() ? (sessionStorage.askedToSpeak ? 3 : 1 + isTv) : 0;
    if (!("bids" in dialog.dataset) || !(rank || floor)) return (floor = rank > 0);
    sessionStorage.screen = sessionStorage.screen || newId();
    const body = { screen: sessionStorage.screen, rank, now };
    const answer = await request(`${url}/floor`, body, givingUpAfter(RENEW)).then((r) => r.json()).catch(() => ({}));
    return (floor = rank > 0 && Boolean(answer.yours));
  }

  async function tell(news, now) {
    await ready();
    const speaks = await bid(now);
    const kind = news.map((line) => line.isConnected && line.dataset.kind).filter((k) => k && k !== "hint").pop();
    if (mode !== "mute" && (URGENT.includes(kind) || speaks || (leads && !willing()))) await chime(kind, gentle());
    for (const line of news) {
      const { kind, words } = line.dataset;
      if (!floor || !line.isConnected || hints.has(words)) continue;
      if (kind === "hint") hints.add(words); // once is enough
      current = { line, stop: new AbortController() };
      await say(words, gentle(), `${url}/voice.wav`, current.stop.signal);
    }
  }

  function enqueue(news, now = false) {
    news.forEach((line) => heard.add(line));
    if (news.length) queue = queue.then(() => tell(news, now)).catch(console.error);
  }

  function show() {
    speaker.dataset.state = mode === "mute" ? "off" : audio.state === "running" ? "on" : "locked";
    for (const button of dialog.querySelectorAll("[data-mode]")) button.setAttribute("aria-pressed", button.dataset.mode === mode);
    document.getElementById("voiceless").hidden = hasVoice();
    const toggle = document.getElementById("gentle");
    if (!toggle) return;
    toggle.setAttribute("aria-pressed", gentle());
    toggle.setAttribute("data-body", JSON.stringify({ gentle: !gentle() }));
  }

  function catchUp() {
    show();
    if (audio.state !== "running") return;
    const news = lines().filter((line) => !heard.has(line));
    const outdated = current && !current.line.isConnected && current.line.dataset.kind !== "call";
    if (outdated) current.stop.abort();
    enqueue(news);
  }

  dialog.addEventListener("click", ({ target }) => {
    if (!target.dataset.mode) return;
    localStorage.setItem(STORED, (mode = target.dataset.mode));
    sessionStorage.askedToSpeak = mode === "voice" ? "yes" : "";
    floor = floor && mode === "voice";
    if (current) current.stop.abort();
    show();
    if (mode === "voice") enqueue(lines(), true);
  });
  speaker.addEventListener("click", show); // a browser's voices arrive late
  game.addEventListener("redrawn", catchUp);
  audio.addEventListener("statechange", catchUp);
  document.addEventListener("visibilitychange", () => bid());
  setInterval(bid, RENEW);
  catchUp();
}
