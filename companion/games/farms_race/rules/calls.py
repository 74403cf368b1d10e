"""The sections of the Farms Race rulebook, and fouls against them."""

from basics.text import Text, t
from companion.engine.calling import Rulebook
from companion.engine.fouls import Foul

SET_UP = t("Starting the Game")
TURN = t("Taking a Turn")
ACTIONS = t("Phase 2: Actions")
BUILDING = t("Building")
COMBAT = t("Combat")
NUKES = t("Nukes")
SPIES = t("Spies")
MUTATIONS = t("Mutations")
RESOURCES = t("Phase 3: Resources")
TRADING = t("Trading")
VARIANTS = t("Variants")
SCENARIOS = t("Rules for 2 Players")


foul = Rulebook("farms-race").foul


def cannot_pay(who: str, section: Text) -> Foul:
    what = t("{name} cannot have those resources.", name=who)
    return foul(
        "resources", section, who, what, fix=t("Take it back, or have the host correct the hand.")
    )


def correct_first(who: str, what: Text, fix: Text) -> Foul:
    """A correction that would leave a table that no game could reach."""
    return foul("correct-first", TURN, who, what, fix=fix)


def not_now(who: str, section: Text = TURN) -> Foul:
    return foul("not-now", section, who, t("{name} cannot do that now.", name=who))
