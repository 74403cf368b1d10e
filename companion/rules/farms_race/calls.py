"""The sections of the Farms Race rulebook, and fouls against them."""

from basics.text import Text, t
from companion.rules.fouls import Foul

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
SCENARIOS = t("Rules for 2 Players")

_TAKE_BACK = t("Take it back and choose again.")


def foul(
    rule: str, section: Text, who: str, what: Text, may_stand: bool = False, fix: Text = _TAKE_BACK
) -> Foul:
    return Foul(f"farms-race.{rule}", section, (who,) if who else (), what, fix, may_stand)


def cannot_pay(who: str, section: Text) -> Foul:
    what = t("{name} cannot have those resources.", name=who)
    return foul(
        "resources", section, who, what, fix=t("Take it back, or have the host correct the hand.")
    )


def not_now(who: str, section: Text = TURN) -> Foul:
    return foul("not-now", section, who, t("{name} cannot do that now.", name=who))
