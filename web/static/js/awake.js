// Keeps the screen on. Over plain HTTP there is no wake lock, but a playing video has its effect.

/**
 * Chromium asks only for a large video. Safari and Firefox ask for sound, here a silent track. On
 * a phone that would stop its owner's music, unless it can be told to mix the two.
 */
function mayUnmute() {
  if (navigator.audioSession) navigator.audioSession.type = "ambient";
  return Boolean(navigator.audioSession) || !("chrome" in window || navigator.maxTouchPoints > 0 || /Mobile/.test(navigator.userAgent));
}

export function keepAwake(video) {
  let lock;

  function play(byGesture) {
    if (byGesture) video.muted = !mayUnmute();
    video.play().catch(() => {}); // tried again at the next tap
  }

  async function hold(event) {
    if (document.hidden) return video.pause();
    if (!navigator.wakeLock) return play(event && event.type === "click");
    if (!lock || lock.released) lock = await navigator.wakeLock.request().catch(() => play(false));
    return null;
  }

  // Safari lets the screen sleep under a video that has `loop`.
  video.addEventListener("timeupdate", () => video.currentTime > video.duration / 2 && (video.currentTime = 0));
  for (const type of ["click", "visibilitychange"]) document.addEventListener(type, hold);
  hold();
}
