// The page for box data: typed names, and importing a file.

import "./controls.js";
import { keepLive } from "./live.js";
import { post } from "./send.js";

const main = document.querySelector("main");

main.addEventListener("change", ({ target }) => {
  if (target.type === "file") return target.files[0] && post(`${main.dataset.box}/import`, target.files[0]);
  const group = target.closest("[data-texts]");
  const texts = [...group.querySelectorAll("input")].map((input) => [input.name, input.value]);
  return post(main.dataset.box, { [group.dataset.texts]: Object.fromEntries(texts) });
});
keepLive(main);
