"""Asks about an alien that may be misread, since it would skew the record and the turn order."""

from collections.abc import Iterator
from itertools import permutations

from msgspec.structs import replace

from basics.typed import fold
from companion.games.ovni.camera.choosing import MOST_ANSWERS
from companion.games.ovni.camera.look import Look, Memory, Step
from companion.games.ovni.camera.names import ALIEN_KINDS
from companion.games.ovni.camera.stock import Slot
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import Recount
from companion.games.ovni.rules.pieces import ALIENS
from vision.sighting import Token


def of_a_board(look: Look) -> list[Step]:
    """A board has another alien than the record: one that was just handed out, or put back."""
    return [
        look.step(recount, [(token, (zone, token.kind))], sure=False)
        for token, (zone, _), recount in _disputes(look)
    ][:1]


def of_the_order(look: Look, early: str) -> list[Step]:
    """The misreadings without which that player would be on turn."""
    position, steps = look.position, []
    if look.memory.order_stands == look.stage or look.aliens_in_doubt:
        return []
    for colour in (early, position.mover):
        for was, kind in permutations(ALIENS, 2):
            recount, home = Recount(colour, was, kind), fold(colour)
            if not moves.check(position, recount) and moves.apply(position, recount).mover == early:
                misread = [token for token in look.lying(home) if token.kind == f"alien {was}"][:1]
                step = look.step(recount, [(t, (home, f"alien {kind}")) for t in misread], False)
                steps.append(replace(step, pieces=()))
    return steps[:MOST_ANSWERS]


def declined(look: Look) -> Memory:
    """The record is right, so it is the camera that is wrong about the piece."""
    for token, slot, _ in _disputes(look):
        return replace(look.kept, ledger=look.kept.ledger.pinned([(token, slot)]))
    return replace(look.kept, order_stands=look.stage)


def _disputes(look: Look) -> Iterator[tuple[Token, Slot, Recount]]:
    boards = {fold(colour): colour for colour in look.position.held}
    for link in look.at_rest.links if not look.seen.hidden else ():
        (zone, kind), token = link.slot, link.token
        alone = look.stock.gone.keys() <= {link.slot}
        if token and zone in boards and kind in ALIEN_KINDS and alone and look.disputes(link):
            recount = Recount(boards[zone], ALIEN_KINDS[kind], ALIEN_KINDS[token.kind])
            if moves.check(look.position, recount) is None:
                yield token, link.slot, recount
