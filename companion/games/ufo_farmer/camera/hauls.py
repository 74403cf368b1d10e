"""Weighs what each player of UFO Farmer may have revealed and kept in this round.

A pile hides most of a base, so a prize shows best by what does not come back to the field. All
players return their animals to that one field, so their hauls are weighed together.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations_with_replacement, permutations, product
from typing import NamedTuple

from msgspec.structs import replace

from basics.typed import fold
from companion.engine.costs import ANY_KIND, COVERED, FOUL, MARGIN, MISSED, PILED, one_in
from companion.engine.matcher import Matching, Slot, match
from companion.engine.places import changes, near
from companion.games.ufo_farmer.camera.picture import (
    FIELD,
    Picture,
    base_zone,
    herd,
    listed,
    not_among,
)
from companion.games.ufo_farmer.rules.pieces import ANIMALS, REVEALED, Animal, Animals, prizes
from vision.sighting import Guess, Token

MISREAD = one_in(5000)  # an animal that is in the record was misread as that very species
NOT_COVERED = one_in(500)  # an animal was misread before it was covered
UNSEEN = one_in(20)  # a player revealed and put away their animals between two pictures
NOT_NEW = 0.25  # the probability that a token on a pile or a border is nothing new in that zone
RIVAL_HAULS = 6  # how many are weighed for each player but the awaited one

THREES = tuple(combinations_with_replacement(sorted(ANIMALS), REVEALED))


class Haul(NamedTuple):
    """One thing that a player may have done with the animals under their ships."""

    cost: float
    three: Animals = ()
    prize: Animals | None = None
    """`None` while the animals are still under the ships, or in front of the player."""


class Account(NamedTuple):
    """One haul for each player, and how well they explain the table together."""

    cost: float
    hauls: dict[str, Haul]
    lacking: bool
    """True if an animal that should be back on the field is not there."""


def shown(picture: Picture, player: str) -> tuple[Token, ...]:
    """The first three animals that the player laid out, or all four if they came together."""
    earlier, now = picture.round.shown.get(player, ()), picture.fronts[player]
    if herd(now) and len(now) < REVEALED:  # the rest may lie on a border
        new = (*picture.returned, *picture.arrivals(player))
        now = [*now, *(token for token in new if fold(player) in (token.zone, token.beside))]
    plainer = herd(earlier).total() < min(REVEALED, herd(now).total())
    better = plainer or not not_among(now, earlier)  # the same animals, after a further look
    return tuple(now) if better and len(now) >= max(REVEALED, len(earlier) - plainer) else earlier


def readings(picture: Picture, player: str) -> dict[Animals, float]:
    """The cost of each three that the player may have revealed."""
    recorded = picture.position.turns[player].revealed
    tokens = shown(picture, player)
    if recorded and listed(herd(tokens)) != recorded:  # it was tapped in, or asked about
        tokens = ()
    return _readings(tokens, recorded, listed(_known(picture, player)), picture.position.ships_each)


def accounts(picture: Picture) -> list[Account]:
    """The likeliest first. Any that is left out is more than the margin behind the first."""
    players, found = picture.position.playing, list[Account]()
    options = [sorted(_hauls(picture, p), key=lambda haul: haul.cost) for p in players]
    options = [
        own if p == picture.who else own[:RIVAL_HAULS]
        for p, own in zip(players, options, strict=True)
    ]
    priced = [(sum(haul.cost for haul in hauls), hauls) for hauls in product(*options)]
    field, best = _Field(picture), float("inf")
    for cost, hauls in sorted(priced, key=lambda pair: pair[0]):
        if cost > best + MARGIN:  # the field can only add to it
            break
        found.append(field.account(cost, dict(zip(players, hauls, strict=True))))
        best = min(best, found[-1].cost)
    return sorted(found, key=lambda account: account.cost)


def anything_put_away(picture: Picture) -> bool:
    """True if more has come to the field or to a base than the recorded prizes account for."""
    position = picture.position
    kept = {p: position.turns[p].kept for p in position.playing}
    back = sum(position.ships_each - len(prize) for prize in kept.values() if prize is not None)
    arrived = any(picture.arrivals(player) for player, prize in kept.items() if prize is None)
    return arrived or len(picture.returned) > back * (not picture.round.in_baseline)


@lru_cache(maxsize=64)
def _readings(
    tokens: tuple[Token, ...], recorded: Animals, known: Animals, ships: int
) -> dict[Animals, float]:
    def cost(three: Animals) -> float:
        read = MISREAD * (Counter(recorded) - Counter(three)).total()
        read = _matched(tuple(Slot(FIELD, a) for a in three), tokens).cost if tokens else read
        too_many = (Counter(three) | Counter(known)).total() - ships
        return read + MISREAD * max(0, too_many)

    return {three: cost(three) for three in THREES}


@lru_cache(maxsize=1024)
def _matched(slots: tuple[Slot, ...], tokens: tuple[Token, ...]) -> Matching:
    """The caller has chosen the tokens of one zone, so all are put in the slots' zone."""
    return match(slots, (replace(token, zone=FIELD, beside=None) for token in tokens))


def _known(picture: Picture, player: str) -> Counter[Animal]:
    return Counter() if picture.round.muddled else picture.position.known_under(player)


def _hauls(picture: Picture, player: str) -> Iterator[Haul]:
    """Each with the cost of its prior, its reveal and the player's base."""
    turn = picture.position.turns[player]
    if turn.kept is not None:
        yield Haul(0, turn.revealed, turn.kept)
        return
    seen = turn.revealed or shown(picture, player)
    if not (seen and picture.cleared(player)):
        out_of_turn = player == picture.who and picture.cleared(player)
        yield Haul(FOUL if out_of_turn else 0)
    if not picture.cleared(player):
        return
    threes, arrivals = readings(picture, player), _arrivals(picture, player)
    least = min(threes.values())
    hauls: dict[tuple[Animals, Animals], Haul] = {}
    for three, read in sorted(threes.items(), key=lambda item: item[1]):
        cost = read - least + (0 if seen else UNSEEN)
        named = three if seen or (player == picture.who and picture.revealing) else ()
        unfair = seen and cost < MARGIN
        any_prize = [kept for n in range(REVEALED + 1) for kept in permutations(three, n)]
        for prize in () if cost > MISREAD + MARGIN else any_prize if unfair else prizes(three):
            # The first of the prize is on top, and the rest may be piled under it.
            slots = tuple(Slot(FIELD, a, PILED if n else MISSED) for n, a in enumerate(prize))
            total = cost + _matched(slots, arrivals).cost + FOUL * (prize not in prizes(three))
            hauls.setdefault((named, prize), Haul(total, named, tuple(sorted(prize))))
    yield from hauls.values()


def _arrivals(picture: Picture, player: str) -> tuple[Token, ...]:
    """What may be new in the player's base."""
    earlier = picture.memory.bases.get(player, ())
    beside = [token for token in picture.returned if token.beside == base_zone(player)]

    def plain(token: Token) -> bool:
        on_its_like = any(was.sure and was.kind == token.kind for was in near(token, earlier))
        return not (token in beside or _off_base(token) or on_its_like)

    return tuple(t if plain(t) else _perhaps(t) for t in (*picture.arrivals(player), *beside))


def _off_base(token: Token) -> bool:
    return token.zone is None or token.beside == FIELD


def _perhaps(token: Token) -> Token:
    """The token, with odds that allow for its being nothing new in the zone."""
    odds = Guess(token.kind, 0.998 - NOT_NEW), Guess(None, NOT_NEW)
    return replace(token, odds=odds) if token.sure else token


class _Field:
    """Compares the animals that have come back to the field with those that should have."""

    def __init__(self, picture: Picture) -> None:
        self._picture, position = picture, picture.position
        left, back = changes(picture.baseline, picture.on_field)
        moved = [token for token in left if token.sure and not near(token, picture.field)]
        self._optional = [Slot(FIELD, ANY_KIND, COVERED)] * len(not_among(left, moved))
        spots = picture.round.spots.values()
        self._out = herd(moved) + Counter(spot.covers for spot in spots if spot.covers)
        """The animals that left the field, as far as their species was read."""
        at_least = position.fleet if picture.revealing else len(position.ships)
        self._count = max(at_least, len(spots) + len(moved))
        # A ship of the next round may cover an animal that came back and was never seen.
        unread = [
            Token(0, "", FIELD, s.x, s.y, s.size, False)
            for s in picture.new
            if not picture.under(s)
        ]
        beside = [t for p in position.playing for t in picture.arrivals(p) if _off_base(t)]
        back = [_perhaps(token) if "/" in (token.beside or "") else token for token in back]
        self._tokens = (*back, *map(_perhaps, beside), *unread)

    def account(self, cost: float, hauls: dict[str, Haul]) -> Account:
        picture, each = self._picture, self._picture.position.ships_each
        slots, optional = list[Slot](), [*self._optional]
        named, away = Counter[Animal](), 0
        for player, haul in hauls.items():
            if haul.prize is None or player in picture.round.in_baseline:
                away += each
                put_away = herd(shown(picture, player)) - herd(picture.fronts[player])
                if haul.prize is None and put_away:  # the player is half way through
                    kinds = (*put_away.elements(), *[ANY_KIND] * (each - REVEALED))
                    optional += [Slot(FIELD, kind, COVERED) for kind in kinds]
                continue
            own = Counter(haul.three) | Counter(haul.prize)
            if (own | _known(picture, player)).total() <= each:
                own |= _known(picture, player)
            named += own
            slots += [Slot(FIELD, animal) for animal in listed(own - Counter(haul.prize))]
        # The rest are fourth animals, and those of players whose reveal went unseen.
        rest, count = listed(self._out - named), self._count - named.total() - away
        kinds = rest if len(rest) <= count else ()
        slots += [Slot(FIELD, kind) for kind in (*kinds, *[ANY_KIND] * (count - len(kinds)))]
        strangers = (named - self._out).total() - (self._count - self._out.total())
        matching = _matched((*sorted(slots), *optional), self._tokens)
        cost += matching.cost + NOT_COVERED * max(0, strangers)
        return Account(cost, hauls, any(slot.missed for slot in matching.empty))
