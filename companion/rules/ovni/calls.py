"""The sections of Ovni's rulebook, and fouls against them."""

from basics.text import Text, t
from companion.rules.fouls import Foul

SET_UP = t("Set-up")
COMMANDS = t("Placing the Command Tokens")
RESOLVING = t("Resolving the Command Tokens")
ENERGY = t("Using the Energy Card")
ACTIONS = t("Phase 2: Actions")
PILOTS = t("Activating the Pilots")
ABDUCTORS = t("Activating the Abductors")
BUILDERS = t("Activating the Builders")
MILITARY = t("Activating the Military")
ABILITY = t("Ability Cards")
MISSION = t("Mission Cards")

TAKE_BACK = t("Take it back and choose again.")
LOOK_AGAIN = t("Look again at the table.")


def foul(
    rule: str, section: Text, who: str, what: Text, fix: Text = TAKE_BACK, may_stand: bool = False
) -> Foul:
    return Foul(f"ovni.{rule}", section, (who,), what, fix, may_stand)
