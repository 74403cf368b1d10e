"""One game being played, at any depth: a position, and the actions that all games share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text, t
from companion.rules.actions import Action, Depth, FinalCount, NextStep, Overrule, SetDepth
from companion.rules.forms import Form, Prompt
from companion.rules.fouls import Foul
from companion.rules.game import Chance, Game
from companion.rules.results import Result

DEPTHS: dict[Depth, Text] = {"score": t("Score"), "guide": t("Guide"), "referee": t("Referee")}


class Match(Struct, frozen=True, dict=True):
    game: Game[Any]
    players: tuple[str, ...]
    position: Any
    depth: Depth
    step: int = 0
    """How far a guided table has come."""
    final: Result | None = None
    """The result of a final count, which outranks the position."""

    @cached_property
    def result(self) -> Result:
        return self.final or self.game.result(self.position)

    @property
    def over(self) -> bool:
        return self.result.over

    @property
    def refereed(self) -> bool:
        """Whether moves are being followed now."""
        return self.depth == "referee" and not self.over

    @property
    def prompt(self) -> Prompt:
        if winners := self.result.winners:
            if len(winners) == 1:
                return Prompt(t("Game over"), winners, t("{name} wins!", name=winners[0]))
            return Prompt(t("Game over"), winners, t("{names} share the win!", names=winners))
        if self.over:
            return Prompt(t("Game over"), (), t("Nobody wins."))
        if self.depth == "score":
            return Prompt(t("Final count"), self.players, t("Everyone: count what you have won."))
        if self.depth == "guide":
            return self.game.guide.prompt(self.position, self.step)
        return self.game.prompt(self.position)

    def forms(self, seat: str | None = None) -> tuple[Form, ...]:
        if self.refereed:
            return self.game.forms(self.position, seat)
        if self.depth == "guide" and not self.over:
            return (Form(t("Next"), {"do": "next"}, seats=self.players),)
        return ()

    @property
    def counting_forms(self) -> tuple[Form, ...]:
        return () if self.refereed or self.over else self.game.counting_forms(self.position)

    def check(self, action: Action) -> Foul | None:
        corrections = self.game.corrections if self.depth == "referee" else self.game.counts
        if isinstance(action, corrections) and not self.final:
            return self.game.check(self.position, action)
        if self.over:
            return _misplaced("over", t("The game is over."), t("Undo to go back into it."))
        match action:
            case Overrule():
                foul = self.check(action.action)
                return None if foul is None or foul.may_stand else foul
            case FinalCount():
                return None
            case SetDepth() if [*DEPTHS].index(action.depth) < [*DEPTHS].index(self.depth):
                return None
            case NextStep() if self.depth == "guide":
                return None
            case SetDepth() | NextStep():
                pass
            case _ if self.depth == "referee":
                return self.game.check(self.position, action)
        return _misplaced(
            "depth",
            t("That has no place at the {depth} depth.", depth=DEPTHS[self.depth]),
            t("A table can only drop to a lighter depth; undo takes it back."),
        )

    def dealt(self, action: Action, chance: Chance) -> Action:
        if isinstance(action, Overrule):
            return Overrule(self.dealt(action.action, chance))
        return self.game.dealt(self.position, action, chance)

    def apply(self, action: Action) -> Match:
        match action:
            case Overrule():
                return self.apply(action.action)
            case SetDepth():
                step = self.game.guide.step_at(self.position)
                return replace(self, depth=action.depth, step=step)
            case NextStep():
                return replace(self, step=self.step + 1)
            case FinalCount(None):
                return replace(self, final=self.game.count_up(self.position))
            case FinalCount():
                final = self.game.score({"players": action.players}, self.position)
                return replace(self, final=final)
        return replace(self, position=self.game.apply(self.position, action))

    def tell(self, action: Action) -> Text:
        match action:
            case Overrule():
                return t("{move} (the host let it stand)", move=self.tell(action.action))
            case SetDepth():
                return t("The table dropped to {depth}", depth=DEPTHS[action.depth])
            case NextStep():
                return t("On to the next phase")
            case FinalCount():
                return t("The final count")
        return self.game.tell(action)

    def without_secrets(self, actions: Sequence[Action]) -> list[Action]:
        """The actions that led here, as anyone may read them."""
        if self.over:
            return list(actions)
        public = self.game.without_secrets(self.position, [played(action) for action in actions])
        return [
            Overrule(shown) if isinstance(action, Overrule) else shown
            for action, shown in zip(actions, public, strict=True)
        ]


def played(action: Action) -> Action:
    """What happened on the table, whether or not the host had to allow it."""
    return action.action if isinstance(action, Overrule) else action


def _misplaced(rule: str, what: Text, fix: Text) -> Foul:
    return Foul(f"referee.{rule}", t("Table Referee"), (), what, fix)
