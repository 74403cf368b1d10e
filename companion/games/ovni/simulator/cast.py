"""Ovni's simulated players, and its pieces as an owner lays them out."""

import random
from collections.abc import Sequence

from companion.games.ovni.rules.pieces import ALIENS
from companion.games.ovni.simulator import art
from companion.games.ovni.simulator.script import FOULS, OvniScript
from companion.simulator.cast import Cast
from companion.simulator.scene import Thing
from companion.simulator.script import Script


class OvniCast(Cast):
    def pieces(
        self, script: Script, kind: str, angles: Sequence[int], chance: random.Random
    ) -> list[Thing]:
        """Each alien card shows another three of the aliens."""
        faces = [kind] * len(angles)
        if kind == art.CARD:
            faces = [" ".join((kind, *([*ALIENS] * 3)[n : n + 3])) for n in range(len(angles))]
        return [art.piece(face, (0, 0), angle) for face, angle in zip(faces, angles, strict=True)]

    def has_face(self, kind: str, face: str) -> bool:
        return kind.startswith(face.replace("back", "command"))

    def printed_on(self, piece: Thing) -> Sequence[Thing]:
        return [*art.pictures_on(piece)] if piece.name == art.CARD else ()


CAST = OvniCast(OvniScript, FOULS)
