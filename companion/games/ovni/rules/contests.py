"""Ovni's tricky steps as pure sums, for the guide and the referee alike."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Literal, TypeAlias

from companion.games.ovni.rules.holdings import Holdings
from companion.games.ovni.rules.pieces import Ability, Alien

Stage: TypeAlias = Literal["recruitment", "actions"]
Pairs: TypeAlias = Collection[tuple[str, str]]

_RANKING: tuple[Alien, ...] = ("pilot", "abductor", "builder", "military")
EXTRA_MOVES = 2
FIELD_CREW = 2


def turn_order(stage: Stage, held: Mapping[str, Holdings], nearer: Pairs = ()) -> tuple[str, ...]:
    """Recruitment goes by military first, and the farthest planet; actions are its mirror."""

    def rank(player: str) -> tuple[list[int], int]:
        counts = [-held[player].group(kind) for kind in _RANKING]
        level = [p for p in held if held[p].aliens == held[player].aliens]
        farther = sum((player, other) in nearer for other in level)
        return (counts, -farther) if stage == "actions" else (counts[::-1], farther)

    return tuple(sorted(held, key=rank))


def undecided(held: Mapping[str, Holdings], nearer: Pairs = ()) -> tuple[str, str] | None:
    """Two players who are level in all four groups, and whose planets are yet to be compared."""
    for a, b in combinations(held, 2):
        if held[a].aliens == held[b].aliens and (a, b) not in nearer and (b, a) not in nearer:
            return a, b
    return None


def area_winner(tokens: Sequence[tuple[str, int | None]]) -> str | None:
    """Equal commands all cancel. Of equal sums, the one who placed there first wins."""
    copies = Counter(value for _, value in tokens)
    sums = dict.fromkeys((colour for colour, _ in tokens), 0)
    for colour, value in tokens:
        sums[colour] += value if value and copies[value] == 1 else 0
    return max(sums, key=lambda colour: sums[colour]) if any(sums.values()) else None


def strength(
    group: Alien, held: Holdings, abilities: Sequence[Ability] = (), in_field: bool = False
) -> int:
    """How many moves, abductions, launches or attacks the group allows."""
    count = held.group(group)
    if group == "pilot":
        return count and count + EXTRA_MOVES * abilities.count("extra-moves")
    if group == "abductor":
        return count // 2
    if group == "builder":
        return held.platform
    return max(0, count - FIELD_CREW * in_field) // 3
