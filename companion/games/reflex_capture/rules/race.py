"""The capture game as the judge of captures sees it."""

from typing import Literal

from basics.text import Text
from companion.engine.actions import Action
from companion.engine.senses import Heat, Race
from companion.games.reflex_capture.rules.actions import Capture, Drop, EndRound, Roll, animal_name
from companion.games.reflex_capture.rules.position import Position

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
