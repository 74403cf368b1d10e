// Round trips to the referee, from which it works out this browser's clock.

const KEPT = 80; // trips: few enough that the clocks cannot drift far apart over them
const EVERY = 700; // ms, once that many have been made

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export function measureClock(url) {
  let trips = [];
  let clock = newId();
  let run = "";

  // A sleeping phone's clock stands still.
  document.addEventListener("visibilitychange", () => ([trips, clock] = [[], newId()]));

  async function trip() {
    const own = trips;
    const sent = performance.now() / 1000;
    const response = await fetch(url, { signal: AbortSignal.timeout ? AbortSignal.timeout(3000) : null });
    const received = performance.now() / 1000;
    const answer = await response.json();
    if (own !== trips) return;
    if (answer.run !== run) [trips, run] = [[], answer.run];
    trips.push([sent, answer.now, received]);
    if (trips.length > KEPT) trips.shift();
  }

  (async () => {
    for (;;) {
      const made = !document.hidden && (await trip().then(() => true, () => false));
      await new Promise((resolve) => setTimeout(resolve, made && trips.length < KEPT ? 10 : EVERY));
    }
  })();

  return (milliseconds) => ({ at: milliseconds / 1000, clock, run, trips });
}
