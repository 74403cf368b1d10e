"""Which covers and captures would explain where UFO Farmer's ships now are."""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec.structs import replace

from basics.typed import fold
from companion.engine.costs import EVIDENT
from companion.engine.matcher import Slot
from companion.engine.places import near
from companion.engine.players import clockwise
from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera.memory import Memory, Round, Spot
from companion.games.ufo_farmer.camera.picture import FIELD, SHIP, Picture, herd, listed, not_among
from companion.games.ufo_farmer.rules.actions import Capture, Cover, Reveal
from companion.games.ufo_farmer.rules.pieces import REVEALED, Animal
from vision.sighting import Token

Candidates: TypeAlias = Iterator[Candidate[Memory]]

MOSTLY = 0.75  # of the animals that captured ships would hide: one or two may have been missed


def moves(picture: Picture) -> Candidates:
    if picture.phase == "cover" and _captures_began_unseen(picture):
        yield _cover(picture, picture.who, EVIDENT)
        return
    if picture.phase == "cover" and len(covering(picture)) > len(picture.gone):
        for player in _suspects(picture, -1):
            cost = picture.ships.cost_of([Slot(fold(player), SHIP)], [Slot(FIELD, SHIP)])
            yield _cover(picture, player, cost)
    yield from _captures(picture)
    yield from _early_reveals(picture)


def covering(picture: Picture) -> list[Token]:
    """The ships without a number that have an animal under them, the surest first."""
    seen_to = [ship for ship in picture.new if picture.under(ship)]
    by_the_count = max(0, picture.short - len(seen_to))
    return seen_to + not_among(picture.new, seen_to)[:by_the_count]


def tracked(picture: Picture) -> Round:
    """The round, with the spots of ships that were nudged or moved about on the field."""
    before, new, gone = picture.round, picture.new, picture.gone
    spots = before.spots | picture.found
    if not new or len(new) != len(gone):
        return replace(before, spots=spots)
    old_places = (spot.token for spot in before.spots.values())
    slid = len(new) == 1 and not (picture.under(*new) or near(new[0], old_places))
    for number, ship in zip(gone, new, strict=True):
        was = spots.get(number, Spot(ship, certain=False))
        spots[number] = Spot(ship, _species(picture, ship) or was.covers, slid and was.certain)
    return replace(before, spots=spots, muddled=before.muddled or not slid)


def _suspects(picture: Picture, direction: int) -> list[str]:
    """Who may have sent a ship out (-1) or taken one in (+1).

    A stacked or hidden ship can make a fair move look like another player's. So anyone but the
    player on turn is suspected only while every ship is in plain sight.
    """
    players = picture.position.playing
    in_sight = len(picture.afloat) + sum(map(len, picture.waiting.values()))
    plain = picture.all_clear and in_sight == picture.position.fleet
    plain &= all(picture.surplus(player) * direction >= 0 for player in players)
    return [p for p in players if p == picture.who or (plain and picture.surplus(p))]


def _captures_began_unseen(picture: Picture) -> bool:
    """True if the ships in front of the players are full ones, though the record has them empty.

    Both phases leave the same number of ships there. Only the animals gone from the field tell.
    """
    position = picture.position
    if not picture.all_clear or (position.round == 1 and not position.ships):
        return False
    counts = [len(picture.waiting[p]) for p in clockwise(position.playing, position.starter)]
    in_turn = counts == sorted(counts, reverse=True) and counts[0] - counts[-1] <= 1
    in_front = sum(herd(front).total() for front in picture.fronts.values())
    hauled = picture.short + in_front + len(position.ships) - len(picture.afloat)
    whole = sum(counts) + len(picture.afloat) == position.fleet
    return whole and in_turn and 0 < MOSTLY * sum(counts) <= hauled <= sum(counts) + 1


def _cover(picture: Picture, player: str, cost: float) -> Candidate[Memory]:
    number = picture.position.free_ships[0]
    if not covering(picture):  # the ship has been captured since
        return Candidate(Cover(player, number), picture.memory, cost=cost)
    ship = covering(picture)[0]
    animal = _species(picture, ship)
    spots = picture.round.spots | picture.found | {number: Spot(ship, animal)}
    field = not_among(picture.memory.field, picture.under(ship))
    memory = replace(picture.with_round(spots=spots), field=tuple(field))
    possible = animal if animal and picture.position.uncovered(animal) > 0 else None
    return Candidate(Cover(player, number, possible), memory, cost=cost, pieces=(ship,))


def _species(picture: Picture, ship: Token) -> Animal | None:
    under = picture.under(ship)
    return next(iter(herd(under)), None) if len(under) == 1 else None


def _captures(picture: Picture) -> Candidates:
    pulled, spots = _pulled(picture), picture.round.spots
    taken = len(pulled) - sum(ship.sure for ship in picture.new if picture.phase == "capture")
    if taken <= 0:
        return
    arrived = {p: n for p in picture.waiting if (n := picture.surplus(p)) > 0}
    # A ship that is stacked or under a hand shows only by the moves that follow it.
    lifting = not picture.found and any(map(herd, picture.fronts.values()))
    unseen = taken > sum(arrived.values()) and (arrived or lifting or taken > 2)
    by_elimination = unseen and picture.phase == "capture" and picture.clear(FIELD)
    was_at = [spots[number].token for number in pulled if number in spots]
    certain = picture.clear(FIELD) and not picture.new and len(pulled) == len(was_at) == 1
    certain = certain and spots[pulled[0]].certain and len(arrived) == 1
    mixed_up = {n: replace(spots[n], certain=False) for n in pulled if n in spots and not certain}
    memory = picture.with_round(spots=spots | mixed_up)
    for player in [picture.who] if by_elimination else _suspects(picture, +1):
        if by_elimination:
            cost = EVIDENT
        elif arrived and (picture.phase == "capture" or picture.all_clear):
            cost = picture.ships.cost_of([Slot(FIELD, SHIP)], [Slot(fold(player), SHIP)])
        else:
            continue  # the ship is still in the air
        capture = Capture(player, pulled[0], unsure=not certain)
        yield Candidate(capture, memory, cost=cost, pieces=(*was_at, *picture.waiting[player]))


def _pulled(picture: Picture) -> list[int]:
    """The ships that have gone from the field, less those that were just lifted off an animal."""
    spots = picture.round.spots
    lifted = [n for n in picture.gone if n in spots and near(spots[n].token, picture.field)]
    reappeared = max(0, -picture.short)
    return [number for number in picture.gone if number not in lifted[:reappeared]]


def _early_reveals(picture: Picture) -> Candidates:
    if picture.phase == "capture" and picture.found and not picture.gone and picture.all_clear:
        for player, front in picture.fronts.items():
            if min(herd(front).total(), picture.position.turns[player].captured) >= REVEALED:
                reveal = Reveal(player, listed(herd(front))[:REVEALED])
                yield Candidate(reveal, picture.memory, cost=EVIDENT, pieces=tuple(front))
