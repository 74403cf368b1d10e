// Chimes and a voice, both made on this device or by the referee. Nothing needs the internet.

const TUNES = {
  foul: [2100, 1900, 2100, 1900, 2100],
  question: [660, 660, 880, 880],
  prompt: [784],
  turn: [659, 988],
  touch: [392],
  won: [587, 587, 880],
  win: [523, 659, 784, 1047, 1047, 1047],
};
const GENTLE_FOUL = [523, 440, 523];
const LONGEST = 20_000; // ms: some voices never say that they have finished

const synthesis = window.speechSynthesis;
const language = document.documentElement.lang.toLowerCase();

export const audio = new AudioContext();

// A browser allows sound only after a tap or a key, and Safari only speech that began in one.
for (const gesture of ["click", "keydown"]) {
  document.addEventListener(gesture, () => audio.resume());
  document.addEventListener(gesture, () => localVoice() && synthesis.speak(utterance("")), { once: true });
}

/** Resolves when it has died away. */
export function chime(kind, gentle) {
  const tune = gentle && kind === "foul" ? GENTLE_FOUL : TUNES[kind];
  if (!tune || audio.state !== "running") return null;
  const [start, note] = [audio.currentTime, gentle ? 0.16 : 0.08];
  const [tone, volume] = [new OscillatorNode(audio, { type: gentle ? "sine" : "triangle" }), new GainNode(audio)];
  tune.forEach((pitch, n) => tone.frequency.setValueAtTime(pitch, start + n * note));
  volume.gain.setValueAtTime(gentle ? 0.1 : 0.2, start).setTargetAtTime(0, start + tune.length * note, 0.04);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(start + tune.length * note + 0.2);
  return new Promise((resolve) => setTimeout(resolve, 1000 * tune.length * note));
}

/** Any other voice would send the players' names to its maker. */
export function localVoice() {
  const tag = (voice) => voice.lang.toLowerCase().replace("_", "-");
  const fit = (voice) => 2 * (tag(voice) === language) + voice.default;
  const voices = (synthesis ? synthesis.getVoices() : []).filter((voice) => voice.localService && tag(voice).split("-")[0] === language.split("-")[0]);
  return voices.sort((a, b) => fit(b) - fit(a))[0];
}

function utterance(words) {
  const voice = localVoice();
  return Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang });
}

async function recording(url, signal) {
  const buffer = await audio.decodeAudioData(await (await fetch(url, { signal })).arrayBuffer());
  if (signal.aborted) return;
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
  signal.onabort = () => source.stop();
  await new Promise((resolve) => (source.onended = resolve));
}

/** Resolves when it has been said, or cut short by `signal`. The referee's own voice is at `url`. */
export function say(words, gentle, url, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, LONGEST);
    signal.addEventListener("abort", resolve);
    if (!localVoice()) return recording(`${url}?${new URLSearchParams({ say: words })}`, signal).then(resolve, resolve);
    signal.onabort = () => synthesis.cancel();
    return synthesis.speak(Object.assign(utterance(words), { rate: gentle ? 0.85 : 1, onend: resolve, onerror: resolve }));
  });
}
