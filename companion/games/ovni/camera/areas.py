"""The recruitment areas: their cards, and commands as they are laid and turned over."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations_with_replacement

from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.engine import costs
from companion.engine.actions import Overrule
from companion.engine.matcher import Slot
from companion.engine.senses import Difference
from companion.games.ovni.camera import names
from companion.games.ovni.camera.comparison import Comparison, Step
from companion.games.ovni.camera.names import ALIEN_KINDS, family, zone_of
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules import moves, recruiting
from companion.games.ovni.rules.pieces import ALIENS, AREA_PLACES, AREAS, COMMANDS, DUMMY
from vision.sighting import Token

ON_A_CARD = 3  # aliens
_FACES = "back", "command"  # of the first and third tokens, and of the second and fourth

_MOST_AT_ONCE = 6  # new commands. More could have been laid in too many orders to tell

# In seconds.
_REMARK_GRACE = 1.0
_UNREAD_GRACE = 3.0
_UNDEALT_GRACE = 20.0  # a card that the camera does not find at all looks like no card


def deal(table: Comparison) -> Iterator[Step]:
    """A card is read by the three aliens that are printed on it, so a new one needs no teaching."""
    zone = names.area_zone(AREAS[len(table.position.round.cards)])
    pictures = [token for token in table.new_in(zone) if token.kind in ALIEN_KINDS]
    sure = Counter(ALIEN_KINDS[token.kind] for token in pictures if token.sure)
    if not pictures or sure.total() > ON_A_CARD:
        return  # no card, or two
    outlined = any(token.kind == names.CARD for token in table.new_in(zone))
    trios = combinations_with_replacement(sorted(ALIENS), ON_A_CARD)
    cards = [card for card in trios if moves.check(table.position, do.Deal(card)) is None]
    for card in [card for card in cards if sure <= Counter(card)] or cards:
        slots = [Slot(zone, f"alien {kind}") for kind in card]
        yield from table.weigh(do.Deal(card), slots, gaps=outlined)


def dealt(table: Comparison) -> bool:
    """True once a round's first card has come out."""
    new = table.new_in(names.area_zone(AREAS[0]))
    return sum(token.sure and token.kind in ALIEN_KINDS for token in new) >= 2


def command(table: Comparison) -> Iterator[Step]:
    position, arrivals = table.position, _arrivals(table)
    colour, alone = position.queue[0], len(arrivals) == 1
    if sum(token.sure for _, token in arrivals) > _MOST_AT_ONCE:
        return
    for area in dict.fromkeys(area for area, token in arrivals if not _early(table, token)):
        if not (alone and _wrong_face(table, *arrivals[0])):
            count = len(position.round.areas[area])
            faces: list[int | None] = [] if count % 2 else [None]
            faces += COMMANDS if count % 2 or count == AREA_PLACES else ()
            yield from _judged(table, (s for n in faces for s in _laid(table, area, colour, n)))
    for area, token in arrivals if alone and not _has_laid(table, colour) else ():
        # One misread alien can swap two neighbours in the order, so the next player gets a remark.
        if (player := _early(table, token)) and player not in position.queue[:2]:
            value = int(token.kind.split()[2]) if family(token) == "command" else None
            yield from _laid(table, area, player, value)


def show(table: Comparison) -> Iterator[Step]:
    position = table.position
    zone, colour = names.area_zone(AREAS[recruiting.next_hidden(position)[0]]), position.queue[0]
    back = Slot(zone, table.command(colour))
    if not table.clear(zone) or back not in (slot for slot, _ in table.doubtful):
        return
    # The token is no longer the plain back that lay there, so somebody has handled it.
    handled = 0.0 if any(slot.zone == zone for slot in table.matching.empty) else costs.MOVED
    faces = {do.Show(n): Slot(zone, table.command(colour, n)) for n in COMMANDS}
    steps = (step for move, face in faces.items() for step in table.weigh(move, [face], [back]))
    judged = _judged(table, (replace(step, cost=step.nats - handled) for step in steps))
    # If two tokens of one colour have been turned over, their order makes no difference.
    turned = {token.kind for _, token in table.matching.disputed if token.zone == zone}
    plain = (s for s in judged if s.evident and s.pieces and s.pieces[0].kind in turned)
    legal = [step for step in plain if moves.check(position, step.action) is None]
    yield from (step for step in judged if step not in legal[1:])


def remarks(table: Comparison) -> Iterator[Difference]:
    """On a card that is awaited, and a token that is early or the wrong way up. None is a foul."""
    position = table.position
    if position.phase == "deal" and table.clear(*names.AREA_ZONES):
        letter = AREAS[len(position.round.cards)]
        if new := table.new_in(names.area_zone(letter)):
            what = t("I cannot read the alien card in area {area}. Tap it in.", area=letter)
        else:
            what = t(
                "I see no new alien card in area {area}. If it is there, tap it in.", area=letter
            )
        yield Difference(what, tuple(new), _UNREAD_GRACE if new else _UNDEALT_GRACE, undoes=False)
    for area, token in _arrivals(table) if position.phase == "command" else ():
        if _early(table, token) in position.queue[1:2]:
            what = t("By my count of the aliens, {name} places first.", name=position.mover)
            yield Difference(what, (token,), _REMARK_GRACE, undoes=False)
        elif _wrong_face(table, area, token):
            up = t("The new token in area {area} belongs face up.", area=AREAS[area])
            down = t("The new token in area {area} belongs face down.", area=AREAS[area])
            what = up if family(token) == "back" else down
            yield Difference(what, (token,), _REMARK_GRACE, undoes=False)


def _judged(table: Comparison, steps: Iterable[Step]) -> list[Step]:
    """A colour's second token of one number is asked about, since either may be misread."""
    ranked = sorted(steps, key=lambda step: step.nats)
    fouls = (moves.check(table.position, step.action) for step in ranked)
    twice = [foul is not None and foul.rule == "ovni.token-twice" for foul in fouls]
    others = [step for step, again in zip(ranked, twice, strict=True) if not again]
    if any(twice[:1]) and ranked[0].evident and all(t.sure for t in ranked[0].pieces):
        as_read = replace(ranked[0], action=Overrule(ranked[0].action))
        return [replace(step, cost=costs.DOUBTFUL) for step in (*others, as_read)]
    return others


def _arrivals(table: Comparison) -> list[tuple[int, Token]]:
    """New tokens with their area's index. Empty while an earlier one is hidden or taken up."""
    zones = [*map(names.area_zone, table.position.area_letters)]
    if not table.clear(*zones) or any(s.zone in zones and family(s) in _FACES for s in table.taken):
        return []
    new = (token for token in table.matching.extra if token.kind != names.CARD)
    return [(zones.index(zone_of(token)), token) for token in new if zone_of(token) in zones]


def _laid(table: Comparison, area: int, colour: str, value: int | None) -> Iterator[Step]:
    who = table.position.mover if colour == DUMMY else colour
    action = do.Command(who, do.LETTERS[area], value, dummy=colour == DUMMY)
    slot = Slot(names.area_zone(AREAS[area]), table.command(colour, value))
    for step in table.weigh(action, [slot]):  # a command missing from the board bears it out
        yield replace(step, cost=step.nats - costs.MISSED * _has_laid(table, colour))


def _wrong_face(table: Comparison, area: int, token: Token) -> bool:
    laid = len(table.position.round.areas[area])
    own = token.sure and table.colour(token) == table.position.queue[0]
    return own and laid < AREA_PLACES and family(token) == _FACES[1 - laid % 2]


def _early(table: Comparison, token: Token) -> str | None:
    """The command's owner, if it is not their turn and their board is a command short."""
    colour = table.colour(token) if token.sure and family(token) in _FACES else None
    waiting = colour not in (DUMMY, table.position.queue[0])
    return colour if colour and waiting and _has_laid(table, colour) else None


def _has_laid(table: Comparison, colour: str) -> bool:
    """True if the colour's board shows commands, and one fewer than the record leaves it."""
    position = table.position
    laid = sum(token.colour == colour for area in position.round.areas for token in area)
    held = len(recruiting.commands_left(position.in_round(areas=()), colour)) - laid
    return 0 < len(table.matching.filling(fold(colour), table.command(colour))) == held - 1
