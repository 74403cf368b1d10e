"""How unlikely each way of accounting for the pieces that have gone and come is.

Costs are natural logs of odds, so that they add up: 5 more is about 150 times less likely.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from companion.games.ovni.camera.names import MARKER
from companion.games.ovni.camera.stock import Slot, fits
from vision.sighting import Token

# How far ahead of every other account one must be.
BEYOND_DOUBT = 5.0
BEYOND_EXCUSE = 8.0  # for a foul

# Of a doubtful reading, and of a sure one.
_MISREAD = 3.7, 9.0
_READ_OTHERWISE = 0.5, 6.0  # where the piece has not moved
_FROM_NOWHERE = 6.2, 10.0
_IDLE = 1.5  # of a piece that comes and goes with no move, such as a command at home

# Of an expected piece that is nowhere to be seen.
IN_A_HAND = 6.0
LOST = 9.0  # once the turn has been ended
NOT_YET_LAID = 3.0

_WIDTH = 120  # accounts that are kept while pieces remain to be placed


class Link(NamedTuple):
    """A missing piece, and what has become of it. It has moved if its slot is another."""

    cost: float
    """Against leaving both the token and the missing piece unexplained."""
    source: Slot
    slot: Slot
    token: Token | None


class Account(NamedTuple):
    cost: float = 0.0
    links: tuple[Link, ...] = ()

    @property
    def moves(self) -> list[Link]:
        return [link for link in self.links if link.source != link.slot]


def misreading(token: Token, kind: str, unmoved: bool = False) -> float:
    if fits(token.kind, kind):
        return 0.0
    hidden = token.kind == MARKER and kind.startswith("alien")
    return (_READ_OTHERWISE if unmoved or hidden else _MISREAD)[token.sure and not hidden]


def from_nowhere(token: Token, idle: bool) -> float:
    return _IDLE if idle else _FROM_NOWHERE[token.sure]


def accounts(
    choices: Iterable[Sequence[Link]], supply: Counter[Slot], within: float = 0.0
) -> list[Account]:
    """At most one link from each choice: the likeliest account first, and those within reach."""
    found = [Account()]
    for links in sorted(filter(None, choices), key=lambda links: min(k.cost for k in links)):
        longer = [
            Account(account.cost + link.cost, (*account.links, link))
            for account in found
            for link in links
            if sum(link.source == other.source for other in account.links) < supply[link.source]
        ]
        distinct: dict[object, Account] = {}
        for account in sorted((*found, *longer), key=lambda account: account.cost):
            sources = sorted(link.source for link in account.links)
            slots = sorted(link.slot for link in account.links)
            distinct.setdefault((*sources, *slots), account)
        found = [*distinct.values()][:_WIDTH]
    return [account for account in found if account.cost <= found[0].cost + within]
