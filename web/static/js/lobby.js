// The lobby, on the TV or on a phone.

import "./controls.js";
import { keepAwake } from "./awake.js";
import { keepLive } from "./live.js";

keepLive(document.getElementById("lobby"));
keepAwake(document.getElementById("awake"));
