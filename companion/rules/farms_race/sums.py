"""The tricky steps of Farms Race as pure sums, for the guide and the referee alike."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import comb
from typing import NamedTuple

from companion.rules.farms_race.box import CombatFace
from companion.rules.farms_race.pieces import HUMAN_TOKENS


class Side(NamedTuple):
    healthy: int = 0
    injured: int = 0
    humans: int = 0

    @property
    def dice(self) -> int:
        return sum(self)

    @property
    def life(self) -> int:
        return self.dice + self.healthy


def survivors(side: Side, damage: int) -> list[Side]:
    """Every way to share the damage out, those that keep the most dice first."""
    life = max(0, side.life - damage)
    ways = (
        Side(healthy, life - 2 * healthy - humans, humans)
        for healthy in range(side.healthy + 1)
        for humans in range(side.humans + 1)
    )
    possible = (
        way for way in ways if 0 <= way.injured <= side.healthy + side.injured - way.healthy
    )
    return sorted(possible, key=lambda way: (-way.dice, way.humans))


def hits(
    defenders: Side, armories: tuple[int, int], guns: int, farmers: int, against: int
) -> tuple[int, Side, int]:
    """One roll: the attacker's damage, the defenders after the farmers, and their further damage.

    Farmers hit only humans. Armories arm herds, so humans who fight alone get no help from them.
    """
    armed = armories[1] if defenders.healthy or defenders.injured else 0
    return (
        against + armed,
        defenders._replace(humans=max(0, defenders.humans - farmers)),
        guns + armories[0],
    )


def odds(
    attackers: Side,
    defenders: Side,
    armories: tuple[int, int],
    die: Sequence[CombatFace],
    easy: bool = False,
) -> Fraction:
    """The exact chance of taking the region, if nobody retreats and each keeps the most dice.

    A negative number of humans is a token that is still face down.
    """
    if defenders.humans < 0:
        each = (
            n * odds(attackers, defenders._replace(humans=humans), armories, die, easy)
            for humans, n in HUMAN_TOKENS.items()
        )
        return sum(each, Fraction()) / sum(HUMAN_TOKENS.values())
    most = 1 if easy and defenders.humans and attackers.dice >= 3 else attackers.life
    return _chance(attackers, defenders, armories, (die.count("gun"), die.count("farmer")), most)


@lru_cache(maxsize=20_000)
def _chance(
    attackers: Side, defenders: Side, armories: tuple[int, int], faces: tuple[int, int], most: int
) -> Fraction:
    if not attackers.dice or not defenders.dice:
        return Fraction(bool(attackers.dice))
    left: Counter[Side] = Counter()
    for guns, farmers, ways in _throws(attackers.dice, faces[0], faces[1] * bool(defenders.humans)):
        _, hit, damage = hits(defenders, armories, guns, farmers, 0)
        left[survivors(hit, damage)[0]] += ways
    total, won = 0, Fraction()
    for against, _, ways in _throws(defenders.dice, faces[0], 0):
        damage = min(most, hits(defenders, armories, 0, 0, against)[0])
        after = survivors(attackers, damage)[0]
        for theirs, n in left.items():
            if (after, theirs) != (attackers, defenders):  # a roll that changes nothing is repeated
                total += ways * n
                won += ways * n * _chance(after, theirs, armories, faces, most - damage)
    return won / total


def _throws(dice: int, gun: int, farmer: int) -> Iterator[tuple[int, int, int]]:
    """Guns, farmers, and in how many ways the dice show them."""
    for guns in range(dice + 1):
        for farmers in range(dice - guns + 1):
            ways = comb(dice, guns) * comb(dice - guns, farmers) * gun**guns * farmer**farmers
            if ways := ways * (6 - gun - farmer) ** (dice - guns - farmers):
                yield guns, farmers, ways
