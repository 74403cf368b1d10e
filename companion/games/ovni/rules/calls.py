"""The sections of Ovni's rulebook, and fouls against them."""

from basics.text import t
from companion.engine.calling import Rulebook

SET_UP = t("Set-up")
COMMANDS = t("Placing the Command Tokens")
RESOLVING = t("Resolving the Command Tokens")
BUILDING = t("Building a UFO")
ENERGY = t("Using the Energy Card")
ACTIONS = t("Phase 2: Actions")
PILOTS = t("Activating the Pilots")
ABDUCTORS = t("Activating the Abductors")
BUILDERS = t("Activating the Builders")
MILITARY = t("Activating the Military")
ROUND_END = t("End of the Round")
ABILITY = t("Ability Cards")
MISSION = t("Mission Cards")

LOOK_AGAIN = t("Look again at the table.")

foul = Rulebook("ovni").foul
