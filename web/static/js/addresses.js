// Switches the address in the links and codes, and shows the new code where the old one was.

import { post } from "./send.js";

const REOPEN = "referee-address-switched";
const choices = document.getElementById("addresses");
const dialog = choices.closest("dialog");

if (sessionStorage.getItem(REOPEN) && dialog && !dialog.open) dialog.showModal();
sessionStorage.removeItem(REOPEN);

choices.addEventListener("click", async (event) => {
  const address = event.target.closest("[data-address]")?.dataset.address;
  if (!address || !(await post("/address", { address }))) return;
  sessionStorage.setItem(REOPEN, "yes");
  location.reload();
});
