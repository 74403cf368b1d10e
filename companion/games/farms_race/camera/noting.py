"""What is kept of a picture, once it has been explained as far as it can be."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.games.farms_race.camera import kinds, mending
from companion.games.farms_race.camera.look import Look, Step
from companion.games.farms_race.camera.memory import Memory
from vision.sighting import Token


def noted(look: Look, open_steps: Sequence[Step]) -> Memory:
    memory, patches = look.memory, look.patches
    assert memory.grid is not None, "only a clear look is noted"
    placed = [(place, token) for place, patch in patches.items() for token in patch.tokens]
    spare = {look.raw[token] for patch in patches.values() for token in patch.spare}
    # A piece that is no longer needed as another is what the camera says again.
    known = {raw: real for raw, real in memory.known.items() if raw not in spare or not raw.sure}
    ageing = {token: known.get(token, token) for token in look.seen.tokens}
    ageing |= {look.raw[t]: _aged(look, place, t) for place, t in placed if not t.sure}
    for token in {token for step in open_steps for token in step.pieces if not token.sure}:
        ageing.pop(look.raw.get(token, token), None)
    guessed = {look.raw[t]: kind for patch in patches.values() for t, kind in patch.guessed.items()}
    left = (memory.grid.places(token) for token in look.gone if token.kind.endswith(kinds.SIDES))
    return replace(
        memory,
        in_step=memory.in_step or (len(look.amiss) <= 1 and not look.amiss_in(kinds.HERDS)),
        began_in_step=memory.began_in_step or (look.position == memory.start and not look.amiss),
        known=known | {look.raw[t]: t for t in look.odd if look.raw[t] in guessed},
        ageing=ageing,
        homes={
            look.raw[token]: place
            for place, token in placed
            if token not in patches[place].spare or token not in look.borders
        },
        counted={t: kind for t, kind in memory.counted.items() if t not in look.gone} | guessed,
        loose=frozenset(spare),
        astride=memory.astride.union(*(places for places in left if len(places) > 1)),
        oddities={place: look.oddity(place) for place in look.amiss},
    )


def declined(look: Look, steps: Sequence[Step]) -> Memory:
    memory = look.memory
    for step in steps:
        if place := mending.place_of(step.action):
            return mending.excused(look, place)
        pieces = {look.raw.get(token, token) for token in step.pieces}
        counted = {token: kind for token, kind in memory.counted.items() if token not in pieces}
        memory = replace(step.memory, old=memory.old | pieces, counted=counted)
    return memory


def _aged(look: Look, place: str, token: Token) -> Token | None:
    """A doubtful token becomes what it stands for, though which side a herd shows stays open."""
    if kind := look.patches[place].guessed.get(token):
        return replace(token, kind=kind, sure=not kind.endswith(kinds.SIDES))
    built = place in look.position.regions and look.position.regions[place].building
    return look.raw[token] if look.amiss or built else None  # it may be a herd that was owed
