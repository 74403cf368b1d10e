// Takes frames from a playing video, and tells which of them are worth sending.

const [LONG_SIDE, SHORT_SIDE] = [1920, 1080]; // pixels, at most
const QUALITY = 0.85;
const CELLS = 192; // along the longer side of the thumbnails that are compared
const CHANGE = 20; // of 255, in any one colour
const STIRRED = 2; // cells
// In ms.
const COMING_TO_REST = 600; // frames go on for this long after a change, until they are sharp
const REFRESH = 10000; // even a still picture is sent this often, for changes too faint to notice
const STALLED = 3000;

export class Stalled extends Error {}

export class Frames {
  constructor(video) {
    this.video = video;
    this.whole = document.createElement("canvas");
    this.small = document.createElement("canvas");
    this.forget();
  }

  /** The referee may not have the last picture, so the next is sent whatever it shows. */
  forget() {
    this.sent = null;
    this.sentAt = this.changedAt = -Infinity;
  }

  /** The camera's next frame: when it was taken, and a JPEG unless the picture is as it was. */
  async next() {
    const taken = await nextFrame(this.video);
    const { videoWidth: width, videoHeight: height } = this.video;
    const [long, short] = [Math.max(width, height), Math.min(width, height)];
    const context = draw(this.video, this.small, CELLS / long);
    const cells = context.getImageData(0, 0, this.small.width, this.small.height);
    if (!this.sent || differ(cells, this.sent)) this.changedAt = taken;
    if (taken - this.changedAt > COMING_TO_REST && taken - this.sentAt < REFRESH) return { taken };
    draw(this.video, this.whole, Math.min(1, LONG_SIDE / long, SHORT_SIDE / short), false);
    [this.sent, this.sentAt] = [cells, taken];
    return { taken, jpeg: await new Promise((resolve) => this.whole.toBlob(resolve, "image/jpeg", QUALITY)) };
  }
}

/** Resolves to the frame's time. A camera that has been taken away leaves its last frame showing. */
function nextFrame(video) {
  return new Promise((resolve, reject) => {
    const [shown, [track]] = [video.currentTime, video.srcObject.getVideoTracks()];
    const timer = setTimeout(() => (stop(), reject(new Stalled())), STALLED);
    const isLive = () => video.videoWidth && !track.muted && track.readyState === "live";
    const done = (taken) => (stop(), resolve(taken));
    let stop;
    if (video.requestVideoFrameCallback) {
      const asked = video.requestVideoFrameCallback((now, { captureTime }) => {
        // Some browsers give the camera's own time, on another clock.
        if (isLive()) done(now - captureTime >= 0 && now - captureTime < 500 ? captureTime : now);
      });
      stop = () => (clearTimeout(timer), video.cancelVideoFrameCallback(asked));
    } else {
      const looking = setInterval(() => isLive() && video.currentTime !== shown && done(performance.now()), 20);
      stop = () => (clearTimeout(timer), clearInterval(looking));
    }
  });
}

function draw(video, canvas, scale, willReadFrequently = true) {
  const [width, height] = [video.videoWidth, video.videoHeight].map((side) => Math.max(1, Math.round(side * scale)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d", { alpha: false, willReadFrequently });
  context.imageSmoothingQuality = "medium"; // averages the sensor's noise away
  context.drawImage(video, 0, 0, width, height);
  return context;
}

function differ(now, before) {
  if (now.width !== before.width || now.height !== before.height) return true;
  const [a, b] = [now.data, before.data];
  let stirred = 0;
  for (let n = 0; n < a.length && stirred < STIRRED; n += 4) {
    if (Math.max(Math.abs(a[n] - b[n]), Math.abs(a[n + 1] - b[n + 1]), Math.abs(a[n + 2] - b[n + 2])) > CHANGE) stirred++;
  }
  return stirred >= STIRRED;
}
