"""Fouls against one game's rulebook."""

from msgspec import Struct

from basics.text import Text, t
from companion.engine.fouls import Foul

TAKE_BACK = t("Take it back and choose again.")


class Rulebook(Struct, frozen=True):
    game: str

    def foul(
        self,
        rule: str,
        section: Text,
        who: str,
        what: Text,
        *,
        fix: Text = TAKE_BACK,
        may_stand: bool = False,
    ) -> Foul:
        return Foul(f"{self.game}.{rule}", section, (who,) if who else (), what, fix, may_stand)
