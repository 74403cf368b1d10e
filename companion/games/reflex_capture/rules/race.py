"""The capture game as the judge of captures sees it."""

from typing import Literal

from basics.text import Text
from companion.engine.actions import Action, NextStep
from companion.engine.senses import DealUntil, Heat, Race
from companion.games.reflex_capture.rules.actions import (
    Capture,
    Deal,
    Drop,
    EndRound,
    Roll,
    SetRoll,
    animal_name,
)
from companion.games.reflex_capture.rules.position import Position

_STAGES: dict[str, Literal["idle", "ready", "open"]] = {"roll": "ready", "capture": "open"}


class CaptureRace(Race[Position]):
    guided_moves = (Capture, Drop)

    def heat(self, position: Position) -> Heat:
        options = position.options
        stage = _STAGES.get(position.phase, "idle")
        if position.guided:  # no roll is awaited, so each round is open from its start
            stage = "idle" if position.only_the_count_is_left else "open"
        return Heat(
            position.round + position.steps,
            stage,
            options.judge == "buzz-first",
            options.animals,
            position.racers,
            position.held,
            position.next_farmer,
            position.guided,
            options.pace if position.screen_deals else "table",
            recap=any((position.last.won, position.last.wrong, position.last.escaped)),
            head_starts=options.head_starts,
            children=options.children,
        )

    def roll(self, white: int, black: int) -> Action:
        return Roll(white, black)

    def rolled(self, action: Action) -> tuple[int, int] | None:
        match action:
            case Roll(white, black, unseen=False) | SetRoll(white, black):
                return white, black
        return None

    def capture(self, player: str, animal: str) -> Action:
        return Capture(player, animal)

    def drop(self, player: str, animal: str) -> Action:
        return Drop(player, animal)

    def end(self, position: Position) -> Action:
        if position.guided:
            return NextStep()
        return Deal("draw") if position.screen_deals else EndRound()

    def is_right(self, position: Position, animal: str) -> bool | None:
        if position.dice is None or position.unseen or position.guided:
            return None
        return any(c.animal == animal and c.activated_by(*position.dice) for c in position.circle)

    def deal(self, until: DealUntil) -> Action:
        return Deal(until)

    def label(self, animal: str) -> Text | str:
        return animal_name(animal)
