"""One game being played, at any depth: a position, and the actions that all games share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from companion.engine.actions import (
    SHARED,
    Action,
    AsEarlier,
    Depth,
    FinalCount,
    NextStep,
    Overrule,
    SetDepth,
)
from companion.engine.box_changes import EditBox, changed
from companion.engine.forms import Form, Prompt, Stretch
from companion.engine.fouls import Foul
from companion.engine.game import Chance, EarlierRules, Game
from companion.engine.results import Result, after_tie_break
from companion.engine.senses import Heat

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
    box: Any = None
    """The header's box data, as its edits have left it."""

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
    def heat(self) -> Heat | None:
        """Where the race stands, for as long as races are judged: at Guide depth too."""
        if self.game.race is None or self.depth == "score" or self.over:
            return None
        return self.game.race.heat(self.position)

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
        if self._has_next_step:
            return (Form(t("Next"), {"do": "next"}, seats=self.players, open_ended=True),)
        return ()

    @property
    def stretch(self) -> Stretch | None:
        return self.game.guide.stretch(self.position, self.step) if self._has_next_step else None

    @property
    def counting_forms(self) -> tuple[Form, ...]:
        return () if self.refereed or self.over else self.game.counting_forms(self.position)

    @property
    def earlier(self) -> EarlierRules[Any]:
        return self.game.earlier or EarlierRules()

    @property
    def _has_next_step(self) -> bool:
        guided = self.depth == "guide" and not self.over
        return guided and not self.game.guide.ended(self.position, self.step)

    def _stepped(self, steps: int) -> Match:
        if not steps or self.game.guide.ended(self.position, self.step):
            return self
        return self.at_step(self.depth, self.step + 1)._stepped(steps - 1)

    def at_step(self, depth: Depth, step: int) -> Match:
        position = self.game.guide.reached(self.position, depth, step)
        return replace(self, position=position, depth=depth, step=step)

    def check(self, action: Action) -> Foul | None:
        if isinstance(action, EditBox):
            try:
                changed(self.box, action.changes)
            except BadInput as error:
                return _misplaced("box", error.text, t("Enter it under “Your box”."))
            return None
        if isinstance(action, AsEarlier):
            in_place = not self.over or isinstance(played(action), self.game.corrections)
            allowed = in_place and self.earlier.allowed(self.position, played(action))
            return None if allowed else self.check(action.action)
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
            case _ if self.depth == "referee" or self._is_a_guided_verdict(action):
                return self.game.check(self.position, action)
        return _misplaced(
            "depth",
            t("That has no place in {depth} mode.", depth=DEPTHS[self.depth]),
            t("A game can only change to less help. Undo takes that back."),
        )

    def dealt(self, action: Action, chance: Chance) -> Action:
        if isinstance(action, Overrule):
            return Overrule(self.dealt(action.action, chance))
        return self.game.dealt(self.position, action, chance)

    def as_journalled(self, action: Action, chance: Chance) -> list[Action]:
        """The action with what the app deals filled in, after any action that it implies."""
        if self.refereed and (dealt := self.game.dealt_out(self.position, action, chance)):
            return [*dealt]
        action = self.dealt(action, chance)
        first = self.game.implied(self.position, action) if self.refereed else None
        return [first, action] if first else [action]

    def apply(self, action: Action) -> Match:
        match action:
            case Overrule():
                return self.apply(action.action)
            case AsEarlier():
                return self._as_earlier(played(action)) or self.apply(action.action)
            case SetDepth():
                return self.at_step(action.depth, self.game.guide.step_at(self.position))
            case NextStep():
                return self._stepped(action.steps)
            case EditBox() if self.game.box:
                edited = replace(self, box=changed(self.box, action.changes))
                return edited if self.over else edited.apply(self.game.box.adopt(edited.box))
            case FinalCount(None):
                final = self.game.count_up(self.position)
                return replace(self, final=after_tie_break(final, action.tie_break))
            case FinalCount():
                final = self.game.score({"players": action.players}, self.position)
                return replace(self, final=after_tie_break(final, action.tie_break))
        return replace(self, position=self.game.apply(self.position, action))

    def as_it_was_played(self, action: Action) -> Action:
        """An action that the first release stored, marked if today's rules make another of it."""
        then = self._as_earlier(played(action))
        if then is not None and then != self.apply(action):
            return AsEarlier(action)
        if self.earlier.allowed(self.position, played(action)) and self.check(action):
            return AsEarlier(action)
        return action

    def consequences(self, action: Action, after: Match) -> tuple[Text, ...]:
        if isinstance(action := played(action), (*SHARED, EditBox)):
            return ()
        return self.game.consequences(self.position, action, after.position)

    def hands_used(self, action: Action) -> tuple[str, ...]:
        if isinstance(action := played(action), (*SHARED, EditBox)) or self.depth != "referee":
            return ()
        return self.game.hands_used(self.position, action)

    def doubt(self, action: Action) -> Text | None:
        """What to ask before this final count is stored."""
        if not isinstance(action, FinalCount) or self.over:
            return None
        counted = None if action.players is None else {"players": action.players}
        return self.game.doubt(self.position, counted)

    def tell(self, action: Action) -> Text:
        match action:
            case AsEarlier():
                return self.tell(action.action)
            case Overrule():
                return t("{move} (the host let it stand)", move=self.tell(action.action))
            case SetDepth():
                return t("The table changed to {depth} mode", depth=DEPTHS[action.depth])
            case NextStep():
                return t("On to the next phase")
            case FinalCount():
                return t("The final count")
            case EditBox():
                return t("The list of what is in your box changed")
        return self.game.tell(action)

    def without_secrets(self, actions: Sequence[Action]) -> list[Action]:
        """The actions that led here, as anyone may read them.

        Secrets come out when a game is played to its end. A final count or a correction ends it
        on the host's word alone, and an undo would carry on with everything known.
        """
        by_decree = self.final or (
            actions and isinstance(played(actions[-1]), self.game.corrections)
        )
        return list(actions) if self.over and not by_decree else self.still_secret(actions)

    def still_secret(self, actions: Sequence[Action]) -> list[Action]:
        """As `without_secrets`, but keeping the secrets even if the game is over."""
        public = self.game.without_secrets(self.position, [played(action) for action in actions])
        return [_wrapped_as(action, shown) for action, shown in zip(actions, public, strict=True)]

    def hides_something(self, actions: Sequence[Action]) -> bool:
        public = self.game.view(self.position, None)
        seats_see_more = any(self.game.view(self.position, seat) != public for seat in self.players)
        return seats_see_more or self.still_secret(actions) != [*actions]

    def _is_a_guided_verdict(self, action: Action) -> bool:
        race = self.game.race
        return bool(race and self.heat and isinstance(action, race.guided_moves))

    def _as_earlier(self, action: Action) -> Match | None:
        if isinstance(action, SetDepth):
            step = self.earlier.step_at(self.position)
            step = self.game.guide.step_at(self.position) if step is None else step
            return self.at_step_as_earlier(action.depth, step)
        if isinstance(action, NextStep):
            return self.at_step_as_earlier(self.depth, self.step + 1)
        if isinstance(action, (*SHARED, EditBox)):
            return None
        position = self.earlier.apply(self.position, action)
        return None if position is None else replace(self, position=position)

    def at_step_as_earlier(self, depth: Depth, step: int) -> Match:
        match, position = (
            self.at_step(depth, step),
            self.earlier.reached(self.position, depth, step),
        )
        return match if position is None else replace(match, position=position)


def played(action: Action) -> Action:
    """What happened on the table, whether or not the host or earlier rules had to allow it."""
    return played(action.action) if isinstance(action, Overrule | AsEarlier) else action


def _wrapped_as(action: Action, shown: Action) -> Action:
    if isinstance(action, Overrule | AsEarlier):
        return type(action)(_wrapped_as(action.action, shown))
    return shown


def _misplaced(rule: str, what: Text, fix: Text) -> Foul:
    return Foul(f"referee.{rule}", t("Table Referee"), (), what, fix)
