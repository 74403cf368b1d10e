// The players on the new-game page: tapping them into their seats, and adding a newcomer.

import { post } from "./send.js";

const DRAFT = "referee-chosen-players";
const roster = document.getElementById("roster");
const dialog = document.getElementById("new-player");
const newcomer = dialog.querySelector("form");

const buttons = () => [...roster.querySelectorAll("[data-player]")];
const buttonOf = (name) => buttons().find((button) => button.dataset.player.toLowerCase() === name.toLowerCase());

/** Taps outlast a reload or a visit to another page, until a game has been played. */
function firstChoice() {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT));
  return draft?.after === roster.dataset.chosen ? draft.names : JSON.parse(roster.dataset.chosen);
}

let chosen = firstChoice().map(buttonOf).filter(Boolean);

export const chosenPlayers = () => chosen.map((button) => button.dataset.player);
export const onChosen = (listener) => roster.addEventListener("chosen", listener);

function choose(inOrder) {
  chosen = inOrder;
  for (const button of buttons()) {
    const seat = chosen.indexOf(button);
    button.className = seat < 0 ? "" : `seat-${seat}`;
    button.dataset.place = seat + 1;
    button.setAttribute("aria-pressed", seat >= 0);
    if (seat >= 0) button.hidden = false;
  }
  sessionStorage.setItem(DRAFT, JSON.stringify({ after: roster.dataset.chosen, names: chosenPlayers() }));
  roster.dispatchEvent(new Event("chosen"));
}

function askForNewcomer() {
  const used = buttons().map((button) => button.dataset.picture);
  const pictures = [...newcomer.elements.picture];
  newcomer.reset();
  (pictures.find((picture) => !used.includes(picture.value)) ?? pictures[used.length % pictures.length]).checked = true;
  newcomer.elements.name.placeholder = JSON.parse(roster.dataset.colours).find((colour) => !buttonOf(colour)) ?? "";
  newcomer.elements.name.required = !newcomer.elements.name.placeholder;
  dialog.showModal();
}

function addButton(name, picture) {
  const button = document.getElementById("player-button").content.firstElementChild.cloneNode(true);
  Object.assign(button.dataset, { player: name, picture });
  button.querySelector("bdi").textContent = name;
  button.querySelector("use").setAttribute("href", picture === "alien" ? "#art-alien" : `#portrait-${picture}`);
  return roster.insertBefore(button, roster.querySelector(".plain"));
}

roster.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.id === "newcomer") askForNewcomer();
  else if (button?.id === "everyone") {
    buttons().forEach((each) => (each.hidden = false));
    button.remove();
  } else if (button) choose(chosen.includes(button) ? chosen.filter((each) => each !== button) : [...chosen, button]);
});

newcomer.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { name, picture } = newcomer.elements;
  const typed = name.value.trim();
  const player = await post("/api/players", { name: typed || name.placeholder, picture: picture.value });
  if (!player) return;
  if (typed) roster.querySelectorAll("[data-unnamed]").forEach((button) => button.remove()); // they only stood in
  const button = buttonOf(player.name) ?? addButton(player.name, player.picture);
  choose([...new Set([...chosen.filter((each) => each.isConnected), button])]);
  dialog.close();
});

document.getElementById("cancel").addEventListener("click", () => dialog.close());
choose(chosen);
