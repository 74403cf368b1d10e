"""The capture game's simulated players, and its pieces as an owner lays them out."""

import random
from collections.abc import Sequence

from companion.games.reflex_capture.simulator.script import FOULS, CaptureScript
from companion.simulator.cast import Cast
from companion.simulator.scene import TOKEN, Thing
from companion.simulator.script import Script

ANIMAL_WIDTH = 60  # pixels


class CaptureCast(Cast):
    def pieces(
        self, script: Script, kind: str, angles: Sequence[int], chance: random.Random
    ) -> list[Thing]:
        """Cards are laid nearly upright or upside down."""
        if not kind.endswith(" card"):
            return [Thing(kind, (0, 0), angle, ANIMAL_WIDTH / TOKEN) for angle in angles]
        deck = [thing.kind for thing in script.scene.things if thing.name == kind]
        faces = zip(chance.sample(deck, len(angles)), angles, strict=True)
        return [Thing(face, (0, 0), angle % 20 - 10 + angle % 2 * 180) for face, angle in faces]


CAST = CaptureCast(CaptureScript, FOULS)
