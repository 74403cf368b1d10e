"""UFO Farmer as the first release played it, where that differs. Only its games are folded so."""

from msgspec.structs import replace

from companion.engine.actions import Action
from companion.engine.game import EarlierRules
from companion.games.ufo_farmer.rules.actions import SetBase
from companion.games.ufo_farmer.rules.position import Position, apply


class EarlierUfoFarmer(EarlierRules[Position]):
    def apply(self, position: Position, action: Action) -> Position | None:
        """A corrected base never called off a round that had begun."""
        if not isinstance(action, SetBase):
            return None
        return replace(apply(position, action), called_off=False)

    def allowed(self, position: Position, action: Action) -> bool:
        """A base could be given the animals that another player had just revealed."""
        if not isinstance(action, SetBase):
            return False
        own = position.bases[action.player].count(action.animal)
        return action.count <= position.table[action.animal] + own
