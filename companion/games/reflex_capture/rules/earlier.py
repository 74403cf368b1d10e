"""What the first release made of a capture game, where today's rules differ."""

from companion.engine.actions import Action
from companion.engine.game import EarlierRules
from companion.games.reflex_capture.rules.actions import SetCards
from companion.games.reflex_capture.rules.position import (
    Position,
    corrects_the_main_game,
    recounted,
)


class EarlierCapture(EarlierRules[Position]):
    def apply(self, position: Position, action: Action) -> Position | None:
        """Once a tie-break was called for, every count of cards was taken to be the tie-break's."""
        if isinstance(action, SetCards) and corrects_the_main_game(position, action.player):
            return recounted(position, action.player, action.cards)
        return None
