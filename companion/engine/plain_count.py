"""Reads a photo for a game whose final count is of what lies before each player."""

from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from math import dist
from typing import Protocol

from basics.text import t
from basics.typed import fold
from companion.engine.photo_counts import Counted, Doubt, PhotoCount
from vision.sighting import Sighting, Token

PILED = 0.75  # piece widths between two centres


class _Seated(Protocol):
    @property
    def players(self) -> tuple[str, ...]: ...


class PlainCount(PhotoCount[_Seated]):
    def __init__(self, zone: str, keys: dict[str, str]) -> None:
        """`zone` has `{}` for the player. `keys` gives the tally for each pattern of kinds."""
        self._zone, self._keys = zone, keys

    def needs(self, zone: str) -> bool:
        return zone == self._zone.format(zone.partition("/")[0]) and zone.startswith("seat ")

    def read(self, position: _Seated, seen: Sighting) -> Counted:
        tallies: dict[str, dict[str, int]] = {}
        doubts: list[Doubt] = []
        credited: dict[Token, tuple[str, str]] = {}
        for player in position.players:
            zone = self._zone.format(fold(player))
            keys = {token: self._key(token) for token in seen.tokens if token.zone == zone}
            credited |= {token: (player, key) for token, key in keys.items() if key}
            counts = Counter(keys.values())
            tallies[player] = {key: counts[key] for key in self._keys.values()}
            doubts += self._doubts(player, zone, seen)
        return Counted((), tuple(doubts), tallies, credited)

    def _key(self, token: Token) -> str | None:
        return next(
            (key for kind, key in self._keys.items() if fnmatchcase(token.kind, kind)), None
        )

    def _doubts(self, player: str, zone: str, seen: Sighting) -> Iterator[Doubt]:
        own = [token for token in seen.tokens if zone in (token.zone, token.beside)]
        for token in own:
            key = self._key(token)
            tally = (player, key) if key else None
            over = (o for o in own if o is not token and _between(o, token) < PILED * token.size)
            if not token.sure:
                what = t("{name}: I am not sure what this is.", name=player)
            elif key and token.zone != zone:
                what = t("{name}: this lies just outside, and is not counted.", name=player)
            elif key and any(over):
                what = t("{name}: this may be a pile.", name=player)
            else:
                continue
            yield Doubt(what, (token,), tally)


def _between(a: Token, b: Token) -> float:
    return dist((a.x, a.y), (b.x, b.y))
