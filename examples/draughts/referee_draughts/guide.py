"""The rules in a few words, for the look-up and for newcomers."""

from companion.plugin import Manual, Rule, t
from referee_draughts.rules import CAPTURING, MOVING, Position

_STEP = t("White starts. A man steps one square diagonally forwards.")
_JUMP = t(
    "Jump over an opposing piece to the empty square behind it. If you can jump, you must, "
    "and go on for as long as you can."
)
_CROWN = t(
    "A man that reaches the far row is crowned, which ends the move. A king also steps and "
    "jumps backwards."
)


class DraughtsManual(Manual[Position]):
    rules = (
        Rule(t("The goal"), t("Take all of your opponent’s pieces, or leave them no move.")),
        Rule(MOVING, _STEP, sections=(MOVING,)),
        Rule(CAPTURING, _JUMP, sections=(CAPTURING,)),
        Rule(t("Kings"), _CROWN),
    )

    def introduction(self, position: Position) -> tuple[Rule, ...]:
        return self.rules
