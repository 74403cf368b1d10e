// A whistle for a foul and a chime for a question, since players watch the table.

const TUNES = { foul: [2100, 1900, 2100, 1900, 2100], question: [660, 660, 880, 880] };
const NOTE = 0.08; // seconds

let audio;

// A browser allows sound only after a tap or a key.
for (const gesture of ["click", "keydown"]) {
  document.addEventListener(gesture, () => (audio ??= new AudioContext()).resume());
}

export function play(name) {
  if (!audio || !TUNES[name]) return;
  const tone = new OscillatorNode(audio, { type: "triangle" });
  TUNES[name].forEach((pitch, n) => tone.frequency.setValueAtTime(pitch, audio.currentTime + n * NOTE));
  tone.connect(new GainNode(audio, { gain: 0.2 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + TUNES[name].length * NOTE);
}
