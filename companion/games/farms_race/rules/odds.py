"""The chance that an attack takes its region, worked out over every way the dice can fall."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from math import comb
from operator import mul
from typing import NamedTuple

from companion.games.farms_race.rules.box import CombatFace
from companion.games.farms_race.rules.pieces import HUMAN_TOKENS
from companion.games.farms_race.rules.sums import Side, easy_limit, hits, survivors

# The two chances travel as one complex number, so that each sum carries both at once.
_WON, _LOST = 1 + 0j, 1j


class Odds(NamedTuple):
    """Both are kept, since a float cannot tell a near certainty from 1."""

    won: float
    lost: float

    @property
    def percent(self) -> int:
        """It is 0 or 100 only if the end is certain."""
        if not (self.won and self.lost):
            return 100 if self.won else 0
        return min(99, max(1, round(round(100 * self.won, 9))))


@lru_cache(maxsize=100)
def odds(
    attackers: Side,
    defenders: Side,
    armories: tuple[int, int],
    die: Sequence[CombatFace],
    easy: bool = False,
) -> Odds:
    """If nobody retreats, and each side keeps the most dice.

    A negative number of humans is a token that is still face down.
    """
    limit = easy_limit(attackers, defenders) if easy else None
    fight = _Fight(attackers, armories, die, limit)
    tokens = HUMAN_TOKENS if defenders.humans < 0 else {defenders.humans: 1}
    chances = sum(
        n * fight.chances(defenders._replace(humans=humans))[0] for humans, n in tokens.items()
    ) / sum(tokens.values())
    return Odds(chances.real, chances.imag)


class _Fight:
    """Damage is shared out in one fixed order, so the attackers' state is the damage they took."""

    def __init__(
        self,
        attackers: Side,
        armories: tuple[int, int],
        die: Sequence[CombatFace],
        limit: int | None,
    ) -> None:
        most = attackers.life if limit is None else limit
        self._dice = [_left(attackers, taken).dice for taken in range(most + 1)]
        self._armories, self._faces = armories, (die.count("gun"), die.count("farmer"))
        self.chances, self._after_volley = cache(self._chances), cache(self._chances_after_volley)

    def _chances(self, defenders: Side) -> list[complex]:
        """Against these defenders, for each amount of damage that the attackers have taken."""
        chances = [_WON if dice and not defenders.dice else _LOST for dice in self._dice]
        if not defenders.dice:
            return chances
        volley, last = self._volley(defenders), len(chances) - 1
        strikes = {dice: self._strikes(dice, defenders) for dice in {*self._dice}}
        for taken in reversed(range(len(chances))):
            if not self._dice[taken]:
                continue
            total, repeat = 0j, 0.0
            for left, likelihood in strikes[self._dice[taken]].items():
                if left != defenders:
                    total += likelihood * self._after_volley(left, volley)[taken]
                    continue
                for damage, likely in enumerate(volley):
                    if (then := min(last, taken + damage)) == taken:
                        repeat += likelihood * likely  # nothing changed, so they roll again
                    else:
                        total += likelihood * likely * chances[then]
            chances[taken] = total / (1 - repeat)
        return chances

    def _chances_after_volley(self, left: Side, volley: tuple[float, ...]) -> list[complex]:
        """As `chances`, with the defenders' shots of the last round still to land."""
        chances = self.chances(left)
        padded = chances + chances[-1:] * len(volley)
        return [sum(map(mul, volley, padded[taken:])) for taken in range(len(chances))]

    def _volley(self, defenders: Side) -> tuple[float, ...]:
        """The likelihood of each amount of damage that they deal in a round."""
        armed = hits(defenders, self._armories, 0, 0, 0)[0]
        guns = {n: likely for n, _, likely in _throws(defenders.dice, self._faces[0], 0)}
        return tuple(guns.get(n - armed, 0.0) for n in range(defenders.dice + armed + 1))

    def _strikes(self, dice: int, defenders: Side) -> dict[Side, float]:
        """What that many attacking dice may leave of the defenders."""
        left = defaultdict[Side, float](float)
        gun, farmer = self._faces
        for guns, farmers, likely in _throws(dice, gun, farmer if defenders.humans else 0):
            left[_struck(defenders, guns + self._armories[0], min(farmers, defenders.humans))] += (
                likely
            )
        return left


@lru_cache(maxsize=5000)
def _struck(defenders: Side, guns: int, farmers: int) -> Side:
    _, hit, damage = hits(defenders, (0, 0), guns, farmers, 0)
    return _left(hit, damage)


@lru_cache(maxsize=5000)
def _left(side: Side, damage: int) -> Side:
    return survivors(side, damage)[0]


@lru_cache(maxsize=200)
def _throws(dice: int, gun: int, farmer: int) -> list[tuple[int, int, float]]:
    """Guns, farmers, and the likelihood, for dice with so many faces of each."""
    return [*_each_throw(dice, gun, farmer)]


def _each_throw(dice: int, gun: int, farmer: int) -> Iterator[tuple[int, int, float]]:
    for guns in range(dice + 1):
        for farmers in range(dice - guns + 1):
            ways = comb(dice, guns) * comb(dice - guns, farmers) * gun**guns * farmer**farmers
            if ways := ways * (6 - gun - farmer) ** (dice - guns - farmers):
                yield guns, farmers, ways / 6**dice
