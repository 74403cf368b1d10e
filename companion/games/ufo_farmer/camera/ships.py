"""Which covers and captures would explain where UFO Farmer's ships now are."""

from collections.abc import Iterator
from typing import TypeAlias

from basics.typed import fold
from companion.engine.places import near
from companion.engine.players import clockwise
from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera.look import FIELD, SHIP, SPECIES, Look, herd, listed
from companion.games.ufo_farmer.camera.memory import Memory, Spot
from companion.games.ufo_farmer.rules.actions import Capture, Cover, Reveal
from companion.games.ufo_farmer.rules.pieces import REVEALED, Animal
from vision.sighting import Token

Candidates: TypeAlias = Iterator[Candidate[Memory]]

MOSTLY = 0.75  # of the animals that captured ships would hide: one or two may have been missed


def moves(look: Look) -> Candidates:
    if look.phase == "cover" and _all_covered(look):
        yield _cover(look, look.who, None)
    elif look.phase == "cover":
        yield from _covers(look)
        yield from _captures(look)
    elif look.phase == "capture":
        yield from _captures(look)
        yield from _peeks(look)


def covering(look: Look) -> list[Token]:
    """The ships without a number that have an animal under them, the surest first."""
    over_one = [ship for ship in look.new if look.under(ship)]
    unplaced = look.out_of_sight - len(look.position.ships) - len(over_one)
    return over_one + [ship for ship in look.new if ship not in over_one][: max(0, unplaced)]


def pulled(look: Look) -> list[int]:
    """The ships that have gone from the field, less those that were just lifted off an animal."""
    spots = look.round.spots
    lifted = [n for n in look.gone if n in spots and near(spots[n].token, look.field)]
    back = len(look.position.ships) - (look.out_of_sight - look.short)
    return [number for number in look.gone if number not in lifted[: max(0, back)]]


def _all_covered(look: Look) -> bool:
    """Whether the ships in front of the players are full ones, from a phase that went unseen.

    Both phases leave the same number of ships there. Only the animals gone from the field tell.
    """
    position = look.position
    if not look.all_clear or not (position.ships or (look.blind and look.memory.short is not None)):
        return False
    counts = [len(look.waiting[p]) for p in clockwise(position.players, position.starter)]
    in_turn = counts == sorted(counts, reverse=True) and counts[0] - counts[-1] <= 1
    hauled = position.table.total() - look.short - len(look.field) - len(look.afloat)
    whole = sum(counts) + len(look.afloat) == position.fleet
    return whole and in_turn and 0 < MOSTLY * sum(counts) <= hauled <= sum(counts) + 1


def _covers(look: Look) -> Candidates:
    ships, players = covering(look), look.position.players
    if len(ships) <= len(look.gone):  # they may only have been moved about
        return
    lacking = [p for p in players if look.clear(fold(p)) and look.surplus(p) < 0]
    unseen = [p for p in players if not look.clear(fold(p))]
    # Whoever is on turn made the move, unless all the new ships are known to be others'.
    others_ships = -sum(look.surplus(p) for p in lacking)
    spare = len(ships) - len(look.gone) > others_ships and set(unseen) <= {look.who}
    if look.who in lacking or (spare and (unseen or not lacking)):
        yield _cover(look, look.who, ships[0])
    elif _proven(look, -1) and not look.gone and all(map(look.under, look.new)):
        yield from (_cover(look, player, ships[0]) for player in lacking)


def _cover(look: Look, player: str, ship: Token | None) -> Candidate[Memory]:
    number = look.position.free_ships[0]
    if ship is None and (ship := next(iter(covering(look)), None)) is None:
        nowhere = Spot(Token(0, "", None, float("inf"), 0, 1), certain=False)
        return Candidate(
            Cover(player, number), look.noted(spots=look.round.spots | {number: nowhere})
        )
    memory = look.noted(spots=look.round.spots | look.found | {number: Spot(ship)})
    return Candidate(Cover(player, number, _covered_by(look, ship)), memory, pieces=(ship,))


def _covered_by(look: Look, ship: Token) -> Animal | None:
    under = look.under(ship)
    if len(under) != 1 or not under[0].sure:
        return None
    animal = SPECIES[under[0].kind]
    return animal if look.position.uncovered(animal) > 0 else None


def _captures(look: Look) -> Candidates:
    gone, players = pulled(look), look.position.players
    if len(gone) <= (len(look.new) if look.phase == "capture" else 0) - _idle(look):
        return
    takers = [p for p in players if look.clear(fold(p)) and look.surplus(p) > 0]
    # A ship that is stacked, under a hand or unrecognised shows only by the moves that follow it.
    unseen = len(gone) - len(look.new) > sum(look.surplus(p) for p in takers)
    lifting = not look.found and any(herd(front) for front in look.fronts.values())
    by_elimination = look.clear(FIELD) and unseen and (takers or lifting or len(gone) > 2)
    if look.phase == "capture" and (look.who in takers or by_elimination):
        yield _capture(look, look.who, gone, alone=look.clear(FIELD) and takers == [look.who])
    elif _proven(look, +1) and not look.new and gone == look.gone:
        yield from (_capture(look, player, gone, alone=len(takers) == 1) for player in takers)


def _idle(look: Look) -> int:
    """How many of the new ships are doubtful, and may be no ships at all."""
    return sum(not ship.sure for ship in look.new)


def _capture(look: Look, player: str, gone: list[int], alone: bool) -> Candidate[Memory]:
    number, spots = gone[0], look.round.spots
    was_at = [spots[n].token for n in gone if n in spots and spots[n].token.kind]
    certain = (
        alone and len(gone) == 1 and not look.new and number in spots and spots[number].certain
    )
    if not certain:  # the others may have been this one
        spots = spots | {n: Spot(spots[n].token, False) for n in gone if n in spots}
    capture = Capture(player, number, unsure=not certain)
    return Candidate(capture, look.noted(spots=spots), pieces=(*was_at, *look.waiting[player]))


def _peeks(look: Look) -> Candidates:
    if look.found and not look.gone and look.all_clear:
        for player, front in look.fronts.items():
            if min(herd(front).total(), look.position.turns[player].captured) >= REVEALED:
                reveal = Reveal(player, listed(herd(front))[:REVEALED])
                yield Candidate(reveal, look.memory, pieces=tuple(front))


def _proven(look: Look, sign: int) -> bool:
    """Whether every ship is in plain sight, and all that moved went out (-1), or in (+1)."""
    position = look.position
    ships = [*look.afloat, *(ship for ships in look.waiting.values() for ship in ships)]
    between_players = any(
        ship.beside in [*map(fold, position.players)] and ship.beside != fold(player)
        for player, own in look.waiting.items()
        for ship in own
    )
    captured = sum(turn.captured for turn in position.turns.values())
    hauled = look.out_of_sight - look.short - len(look.afloat) - captured
    return (
        look.all_clear
        and len(ships) == position.fleet
        and all(ship.kind == SHIP for ship in look.new)
        and not between_players
        and all(look.surplus(player) * sign >= 0 for player in position.players)
        and (look.phase == "capture" or hauled <= len(look.gone))
    )
