// The capture game's part of the new-game page.

const options = document.querySelector('[data-options="reflex-capture"]');
const radio = (name, value) => options.querySelector(`[name="${name}"][value="${value}"]`);

/** Only a screen that deals has a pace. */
function showPace() {
  const screenDeals = radio("deck", "screen").checked;
  radio("pace", "tap").closest("fieldset").hidden = !screenDeals;
  if (!screenDeals) radio("pace", "tap").checked = true;
}

options.addEventListener("change", showPace);
window.addEventListener("pageshow", showPace);
showPace();
