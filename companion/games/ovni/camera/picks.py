"""Aliens that players choose for themselves or the dummy, and the energy card."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

from msgspec.structs import replace

from basics.typed import fold
from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.matcher import Slot
from companion.games.ovni.camera import names
from companion.games.ovni.camera.comparison import Comparison, Step
from companion.games.ovni.camera.names import ALIEN_KINDS
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules import moves, recruiting
from companion.games.ovni.rules.pieces import ALIENS, DUMMY

STARTING_ALIENS = 2
_DAMPED = 0.01  # a factor that keeps costs in their order, but brings them all within the margin


def starting_aliens(table: Comparison) -> Iterator[Step]:
    """Sure readings are taken at their word, since a wrong set is only pointed out, not called."""
    who = table.position.mover
    count = STARTING_ALIENS + table.position.has(who, "three-aliens")
    sets = combinations_with_replacement(sorted(ALIENS), count)
    sure = Counter(t.kind for t in table.new_in(fold(who)) if t.sure and t.kind in ALIEN_KINDS)
    fitting = (kinds for kinds in sets if sure <= Counter(f"alien {kind}" for kind in kinds))
    return _picked(table, who, (do.StartingAliens(who, kinds) for kinds in fitting))


def dummy_alien(table: Comparison) -> Iterator[Step]:
    return _picked(table, DUMMY, (do.DummyAlien(table.position.mover, kind) for kind in ALIENS))


def recruit(table: Comparison) -> Iterator[Step]:
    position, who = table.position, table.position.mover
    offer = recruiting.on_offer(position, who)
    most = min(3, (offer & Counter(position.stock)).total())
    if not most:  # the stock has none of them, so there is nothing to see and nothing to choose
        yield table.step(do.Recruit(who, tuple(sorted(offer.elements())[:3])), costs.EVIDENT)
        return
    trios = combinations_with_replacement(sorted(ALIENS), 3)
    for step in _picked(table, who, (do.Recruit(who, trio) for trio in trios)):
        # A pick that the stock cuts short looks like one half made, so it is asked about.
        short = len(_gain(table, who, step.action)) < most
        yield replace(step, cost=max(step.nats, step.nats * _DAMPED)) if short else step


def energy(table: Comparison) -> Iterator[Step]:
    who = table.position.mover
    if table.position.queue[0] == DUMMY:
        yield from dummy_alien(table)
    elif table.clear(fold(who)):
        yield from table.weigh(do.Energy(who, 2), [Slot(names.bonus_zone(who), names.ENERGY)])
        card = Slot(fold(who), names.ENERGY, costs.COVERED)
        yield from _picked(table, who, (do.Energy(who, 1, kind) for kind in ALIENS), card)


def _picked(table: Comparison, colour: str, picks: Iterable[Action], *also: Slot) -> Iterator[Step]:
    """One pick for each set of aliens that may have come: a legal one, where there is one."""
    home = fold(colour)
    if not table.clear(home):
        return
    if not (table.new_in(home) or any(slot.zone == home for slot, _ in table.doubtful)):
        return
    by_gain: dict[tuple[str, ...], Action] = {}
    for pick in picks:
        gain = _gain(table, colour, pick)
        if moves.check(table.position, pick) is None:
            by_gain[gain] = pick
        elif len(gain) == len(getattr(pick, "kinds", ())):
            by_gain.setdefault(gain, pick)
    for gain, pick in by_gain.items():
        if gain:
            yield from table.weigh(pick, [*(Slot(home, kind) for kind in gain), *also])


def _gain(table: Comparison, colour: str, pick: Action) -> tuple[str, ...]:
    after = moves.RULES[type(pick)].apply(table.position, pick)
    gain = Counter(after.held[colour].aliens) - Counter(table.position.held[colour].aliens)
    return tuple(sorted(f"alien {kind}" for kind in gain.elements()))
