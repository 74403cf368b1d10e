"""The capture game as the judge of captures sees it."""

from typing import Literal

from basics.text import Text
from companion.rules.actions import Action
from companion.rules.reflex_capture.actions import Capture, Drop, EndRound, Roll, animal_name
from companion.rules.reflex_capture.position import Position
from companion.rules.senses import Heat, Race

_STAGES: dict[str, Literal["ready", "open"]] = {"roll": "ready", "capture": "open"}


class CaptureRace(Race[Position]):
    def heat(self, position: Position) -> Heat:
        return Heat(
            position.round,
            _STAGES.get(position.phase, "idle"),
            position.options.judge == "buzz-first",
            position.options.animals,
            position.racers,
            position.held,
            position.next_farmer,
        )

    def roll(self, white: int, black: int) -> Action:
        return Roll(white, black)

    def capture(self, player: str, animal: str) -> Action:
        return Capture(player, animal)

    def drop(self, player: str, animal: str) -> Action:
        return Drop(player, animal)

    def end(self) -> Action:
        return EndRound()

    def label(self, animal: str) -> Text | str:
        return animal_name(animal)
