"""Farms Race's simulated players, and its pieces as an owner lays them out."""

import random
from collections.abc import Sequence

from companion.games.farms_race.simulator import table
from companion.games.farms_race.simulator.script import FOULS, FarmsScript
from companion.simulator.cast import Cast
from companion.simulator.scene import Thing
from companion.simulator.script import Script


class FarmsCast(Cast):
    def pieces(
        self, script: Script, kind: str, angles: Sequence[int], chance: random.Random
    ) -> list[Thing]:
        return [table.piece(kind, (0, 0), angle) for angle in angles]

    def has_face(self, kind: str, face: str) -> bool:
        """Only the resource dice are turned, and not the combat dice."""
        return kind.endswith(" die") and kind.split()[0] not in ("gun", "farmer", "blank")


CAST = FarmsCast(FarmsScript, FOULS)
