"""The tricky steps of Farms Race as pure sums, for the guide and the referee alike."""

from typing import NamedTuple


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


def easy_limit(attackers: Side, defenders: Side) -> int | None:
    """The most damage that Easy Mode lets the attackers take, in a combat that begins so."""
    return 1 if defenders.humans and attackers.dice >= 3 else None
