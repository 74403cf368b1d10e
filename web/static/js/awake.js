// Keeps the screen on. Over plain HTTP there is no wake lock, but a playing video has its effect.

export function keepAwake(video) {
  let lock;

  function play(byGesture) {
    // Chromium asks for a large video. Safari and Firefox ask for sound, here a silent track.
    if (byGesture) video.muted = "chrome" in window;
    video.play().catch(() => {}); // tried again at the next tap
  }

  async function hold(event) {
    if (document.hidden) return video.pause();
    if (!navigator.wakeLock) return play(event?.type === "click");
    if (lock?.released ?? true) lock = await navigator.wakeLock.request().catch(() => play(false));
    return null;
  }

  // Safari lets the screen sleep under a video that has `loop`.
  video.addEventListener("timeupdate", () => video.currentTime > video.duration / 2 && (video.currentTime = 0));
  for (const type of ["click", "visibilitychange"]) document.addEventListener(type, hold);
  hold();
}
