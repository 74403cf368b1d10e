"""Which pieces have moved during the action phase. A move shows twice: as a loss and as a gain."""

from collections.abc import Iterator
from typing import NamedTuple

from basics.typed import fold
from companion.engine import costs
from companion.engine.matcher import Slot, assign
from companion.games.ovni.camera.comparison import Comparison
from companion.games.ovni.camera.names import AREA_ZONES, CITY_ZONES, HUMAN_KINDS, family, zone_of
from companion.games.ovni.rules.humans import unaccounted
from companion.games.ovni.rules.pieces import DUMMY
from vision.sighting import Token

DEED = costs.one_in(3)  # the prior of a piece being moved by the player on turn
WITHIN = costs.FOUL + costs.MARGIN  # of the likeliest: an account beyond that changes no verdict
_PUT_AWAY = -0.5  # nats: a piece that has left every zone by the turn's end is worth a question
_MOST_TRIED = 200  # assignments


class Link(NamedTuple):
    """An expected piece, and what has become of it."""

    source: Slot
    slot: Slot
    token: Token | None
    """None for a piece that was put away outside the zones."""
    player: str | None
    """Who moved it, if anybody may have. A shot does not show who fired, and is the mover's."""
    cost: float
    """Against leaving both the source and the token unexplained."""

    @property
    def disputed(self) -> bool:
        """True if the token is surely read as another kind of piece."""
        token = self.token
        return token is not None and token.sure and not costs.fits(token.kind, self.slot.kind)


class Account(NamedTuple):
    """One way to explain all that has gone and come."""

    cost: float
    links: list[Link]

    @property
    def moves(self) -> list[Link]:
        return [link for link in self.links if link.source.zone != link.slot.zone]

    def moves_by(self, player: str | None) -> list[Link]:
        return [link for link in self.moves if link.player == player]


def accounts(table: Comparison, ended: bool) -> list[Account]:
    """The likeliest account, and then its rivals.

    A rival is found by solving again without one of the departures or arrivals of an account.
    """
    sources = [*table.matching.empty, *(slot for slot, _ in table.doubtful)]
    tokens = [*table.matching.extra, *(token for _, token in table.doubtful)]
    tokens = [token for token in tokens if zone_of(token) not in AREA_ZONES]
    options = [
        ((n, link.token or n), link)
        for n, source in enumerate(sources)
        for link in _links(table, source, tokens, ended)
    ]
    options.sort(key=lambda option: -option[1].cost)  # so that each pair keeps its cheapest link
    found: dict[frozenset[object], Account] = {}
    bans: list[frozenset[object]] = [frozenset()]
    for banned in bans:
        allowed = {pair: link for pair, link in options if banned.isdisjoint(_claims(pair, link))}
        chosen = assign({pair: link.cost for pair, link in allowed.items()})
        links = [allowed[pair] for pair in chosen.items()]
        account = Account(sum(link.cost for link in links), links)
        claims = frozenset(c for pair in chosen.items() for c in _claims(pair, allowed[pair]))
        if claims not in found and account.cost < next(iter(found.values()), account).cost + WITHIN:
            found[claims] = account
            bans += [banned | {claim} for claim in sorted(claims, key=str)][
                : _MOST_TRIED - len(bans)
            ]
    return sorted(found.values(), key=lambda account: (account.cost, len(account.moves)))


def _claims(pair: tuple[int, object], link: Link) -> tuple[object, ...]:
    """The link's arrival and, for a move, its source. Accounts with equal claims are the same."""
    arrival = link.slot[:2], link.token and (link.token.x, link.token.y)
    return (arrival,) if link.source.zone == link.slot.zone else (arrival, pair[0])


def _links(table: Comparison, source: Slot, tokens: list[Token], ended: bool) -> Iterator[Link]:
    mover, seen_before = table.position.mover, source.missed >= costs.MISSED
    missed = costs.LOST if ended and seen_before else source.missed
    for token in tokens:
        zone, saving = zone_of(token), missed + costs.phantom(token)
        if source.zone in (token.zone, token.beside) and (seen_before or not token.sure):
            cost = costs.misread(token, source.kind) + costs.ON_BORDER * (source.zone != zone)
            yield Link(source, source, token, None, cost - saving)
        for slot, player in _destinations(table, source, zone):
            # A piece that was never seen in its old place has moved only if it is read as itself.
            if seen_before or token.kind == slot.kind:
                prior = DEED if player == mover else DEED + costs.FOUL
                cost = prior + costs.misread(token, slot.kind)
                yield Link(source, slot, token, player, cost - saving)
    home = fold(_flier(table, source) or mover)
    for slot, player in _destinations(table, source, home) if ended and seen_before else ():
        if player == mover:
            yield Link(source, slot, None, player, _PUT_AWAY)


def _destinations(table: Comparison, source: Slot, zone: str) -> Iterator[tuple[Slot, str | None]]:
    """What a missing piece may have become in another zone, and who would have brought it."""
    position, mover, same = table.position, table.position.mover, Slot(zone, source.kind)
    resident = next((player for player in position.players if fold(player) == zone), None)
    if source.zone == zone or source.zone in AREA_ZONES:
        return
    if flier := _flier(table, source):
        if zone in CITY_ZONES and flier != DUMMY:
            yield same, flier
        elif zone == fold(flier):
            yield same, None if flier == mover else mover
    elif family(source) == "alien" and resident:
        yield same, resident
    elif family(source) == "human" and source.zone in CITY_ZONES:
        if resident and source.kind == "human":
            kinds = (k for k, human in HUMAN_KINDS.items() if unaccounted(position, human) > 0)
            yield from ((Slot(zone, kind), resident) for kind in kinds)
        elif resident:
            yield same, resident
        elif any(s.zone == zone and family(s) == "human" for s in table.matching.gone):
            yield same, mover  # swapped with the human that was abducted from there


def _flier(table: Comparison, slot: Slot) -> str | None:
    return next((colour for colour in table.planets if table.ufo(colour) == slot.kind), None)
