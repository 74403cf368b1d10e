"""Fouls in the action phase: those that no likely account of the table can do without."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.engine.senses import Lapse
from companion.games.ovni.camera import forgotten
from companion.games.ovni.camera.names import CITY_ZONES, MARKER
from companion.games.ovni.camera.odds import Link
from companion.games.ovni.camera.stock import Slot, fits, zone_of
from companion.games.ovni.camera.turn import Turn
from companion.games.ovni.rules import moves
from companion.games.ovni.rules.actions import EndTurn
from vision.sighting import Token

# Seconds for which a foul must have been seen.
MID_TURN = 1.5
AT_THE_END = 0.5

_OF_THE_WHOLE_TURN = "ovni.too-weak", "ovni.too-many-groups"


def lapse(turn: Turn) -> Lapse | None:
    look = turn.look
    if look.seen.hidden:
        return None
    found = [*_overstepped(turn), *_out_of_turn(turn)]
    if look.told and not turn.overtaken and _only_the_end_is_left(turn):
        found += (Lapse(foul, AT_THE_END, at) for foul, at in forgotten.reminders(look))
    waved = {what for when, what in look.memory.excused if when in (None, look.turn)}
    return next((each for each in found if each.foul.what not in waved), None)


def _only_the_end_is_left(turn: Turn) -> bool:
    return [(type(step.action), step.sure) for step in turn.steps] == [(EndTurn, True)]


def _overstepped(turn: Turn) -> Iterator[Lapse]:
    """No one deed is before the table, so it is the table as a whole that the host may accept."""
    look, account = turn.look, turn.likeliest
    best, own = turn.plan(account), turn.moves_by(look.position.mover)
    if not best.fouls or turn.overtaken or turn.moves_by(None):
        return  # a later player may have undone what made the deeds legal
    if not all(each.fouls and each.exhaustive for each in map(turn.plan, turn.accounts)):
        return
    if any(_bears_on(turn, own, slot) for slot in _unexplained(turn)) or not _two_sided(turn, own):
        return
    number, foul = min(best.fouls.items())
    shown = own if foul.rule in _OF_THE_WHOLE_TURN else turn.traces(account, best.deeds[number])
    foul = replace(foul, fix=t("Put the pieces back, and choose again."), may_stand=False)
    if look.memory.early.isdisjoint(_pieces(shown)):
        yield Lapse(foul, AT_THE_END if look.told else MID_TURN, _pieces(shown))


def _out_of_turn(turn: Turn) -> Iterator[Lapse]:
    """Only once a tap has ended their turn, or the mover has said that theirs goes on."""
    position, memory = turn.look.position, turn.look.memory
    for player in () if turn.look.told or turn.next_round else position.players:
        done = (position.round.number, player) in memory.checked and player not in position.queue
        early = memory.unfinished == turn.look.turn and player in position.queue[1:]
        early &= not turn.look.aliens_in_doubt
        foul = moves.check(position, EndTurn(player)) if done or early else None
        pieces = _pieces(turn.moves_by(player)) if foul else ()
        if foul and turn.surely_moved(player) and memory.early.isdisjoint(pieces):
            yield Lapse(foul, MID_TURN, pieces)


def _two_sided(turn: Turn, links: list[Link]) -> bool:
    """Whether each piece was seen both in its old place and in its new one."""
    sources = Counter(link.source for link in links)
    doubted = (link.source[0] for link in links if link.token and not link.token.sure)
    may_have_stayed = any(not token.sure for zone in doubted for token in turn.look.lying(zone))
    return sources <= turn.look.stock.gone and all(map(_arrived, links)) and not may_have_stayed


def _arrived(link: Link) -> bool:
    """Nobody is accused on the guess that a piece is not what it surely looks like."""
    token = link.token
    return bool(
        token and (not token.sure or token.kind == MARKER or fits(token.kind, link.slot[1]))
    )


def _unexplained(turn: Turn) -> Iterator[Slot]:
    """The pieces that the likeliest account leaves missing, or plainly one too many."""
    look, links = turn.look, turn.likeliest.links
    used = {link.token for link in links if not look.disputes(link)}
    yield from look.missing - Counter(link.source for link in links)
    loose = (token for token in (*look.stock.come, *look.stock.stale) if token not in used)
    yield from ((zone_of(token), token.kind) for token in loose if token.sure)


def _bears_on(turn: Turn, own: list[Link], slot: Slot) -> bool:
    """Whether the deeds might be legal, were the record or the camera wrong about this piece."""
    (zone, kind), look, who = slot, turn.look, turn.look.position.mover
    touched = {place for link in own for place, _ in (link.source, link.slot)}
    if kind.startswith("alien"):
        unrecorded = not look.missing[slot] and zone not in CITY_ZONES
        return (unrecorded and zone in (fold(who), *touched)) or bool(look.stock.gone[slot])
    in_a_hand = kind == look.ufo(who) and bool(look.stock.gone[slot])
    return kind.startswith("ufo") and (in_a_hand or (zone in CITY_ZONES and zone in touched))


def _pieces(links: Iterable[Link]) -> tuple[Token, ...]:
    return tuple(link.token for link in links if link.token)
