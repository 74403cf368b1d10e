// A Pi has no battery for its clock, so the host's browser says what time it is.

import { request } from "./send.js";

export function tellTheTime() {
  return request("/api/clock", { now: Date.now() / 1000 }).catch(() => {}); // the next page tries again
}
