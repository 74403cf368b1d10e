"""Puts right a prize that was only inferred, once the next round's count shows it to be wrong."""

from collections import Counter

from msgspec.structs import replace

from companion.engine.places import near
from companion.engine.senses import Candidate
from companion.games.ufo_farmer.camera.ledger import could_hold
from companion.games.ufo_farmer.camera.look import Look, herd, listed
from companion.games.ufo_farmer.camera.memory import Memory
from companion.games.ufo_farmer.rules.actions import SetBase
from companion.games.ufo_farmer.rules.pieces import ANY_PRIZE, PRIZES, Animal
from vision.sighting import Token


def mends(look: Look) -> list[Candidate[Memory]]:
    """None where an animal has been seen to leave the field since, which explains the count."""
    position, inferred = look.position, look.memory.inferred
    off = look.unaccounted
    if not (inferred and look.in_step) or look.seen.hidden:
        return []
    if not off:
        return _mistaken(look)
    if any(animal.sure for animal in (*look.left, *look.memory.vanished) if _bare(look, animal)):
        return []
    in_sight = _in_play(look)
    odd = position.table - in_sight if off > 0 else in_sight - position.table
    found = []
    for player, prize in inferred.items():
        for animal in (animal for animal in PRIZES if odd[animal] >= abs(off)):
            amended = Counter(prize)
            amended[animal] += off
            fair = amended[animal] >= 0 and listed(amended) in ANY_PRIZE
            if fair and could_hold(look, player, listed(amended)):
                found.append(SetBase(player, animal, position.bases[player].count(animal) + off))
    memory = replace(look.memory, inferred={}, short=look.memory.excused)
    # A doubtful thing may be no animal, and one that goes in mid-round may have been one after all.
    from_the_start = look.memory.carried or look.memory.counted != position.round
    sure = len(found) == 1 and bool(from_the_start) and look.plain_field
    return [Candidate(mend, memory, sure) for mend in found]


def belated(look: Look, player: str) -> list[Candidate[Memory]]:
    """The larger prizes that would explain what has since come into a base, to ask about."""
    inferred, base = Counter(look.memory.inferred[player]), look.position.bases[player]
    mended = [
        SetBase(player, animal, base.count(animal) + more.total())
        for prize in ANY_PRIZE
        for animal in PRIZES
        if inferred + look.excess(player) <= Counter(prize) and animal in prize
        if (more := Counter(prize) - inferred).total() <= look.unaccounted
    ]
    memory = replace(look.with_bases(player), inferred={})
    return [Candidate(mend, memory, False) for mend in mended]


def escaped(look: Look) -> Counter[Animal]:
    """The animals that are in play, though the record has them in a base."""
    return _in_play(look) - look.position.table


def _in_play(look: Look) -> Counter[Animal]:
    position = look.position
    return sum(map(position.known_under, (None, *position.players)), herd(look.field))


def _mistaken(look: Look) -> list[Candidate[Memory]]:
    """A prize of another species. Once it is struck off, the count says which one it was."""
    found, loose = [], escaped(look)
    for player, prize in look.memory.inferred.items():
        base = look.position.bases[player]
        for animal in (animal for animal in PRIZES if animal in prize):
            left = base.count(animal) - len(prize)
            if loose[animal] >= len(prize) and herd(look.bases[player])[animal] <= left:
                memory = replace(look.memory, inferred={player: ()}, counted=0)
                found.append(Candidate(SetBase(player, animal, left), memory, sure=False))
    return found


def _bare(look: Look, animal: Token) -> bool:
    return not near(animal, (spot.token for spot in look.round.spots.values()))
