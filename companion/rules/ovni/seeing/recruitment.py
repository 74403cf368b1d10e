"""What would explain the table during set-up and recruitment."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations_with_replacement, product

from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.rules.actions import Action
from companion.rules.ovni import acting, moves, recruiting
from companion.rules.ovni import actions as do
from companion.rules.ovni.pieces import ALIENS, AREA_PLACES, AREAS, DUMMY, Alien, Human
from companion.rules.ovni.position import Phase
from companion.rules.ovni.seeing import names
from companion.rules.ovni.seeing.look import Look, Step
from companion.rules.ovni.seeing.names import ALIEN_KINDS, CITY_ZONES, HUMAN_KINDS, family
from companion.rules.senses import Difference
from companion.rules.stocktaking import zone_of
from vision.sighting import Token

_COMMANDS = ("back", "command")
_FACE_GRACE = 1.0  # seconds


def steps(look: Look) -> list[Step]:
    """A human is noted before all else, so that notes never multiply the explanations."""
    phase = look.position.phase
    return [*_noted(look)][:1] or [*_READERS.get(phase, lambda look: ())(look)]


def wrong_way_up(look: Look) -> Iterator[Difference]:
    """A remark and no foul, since it rests on one reading of one small face."""
    position = look.position
    for index, token in _arrivals(look) if position.phase == "command" else ():
        laid = len(position.round.areas[index])
        wrong = laid < AREA_PLACES and family(token) != _COMMANDS[laid % 2]
        if wrong and token.sure and look.colour(token) == position.queue[0]:
            up = t("The new token in area {area} belongs face up.", area=AREAS[index])
            down = t("The new token in area {area} belongs face down.", area=AREAS[index])
            yield Difference(up if laid % 2 else down, (token,), _FACE_GRACE)


def _humans(look: Look) -> dict[int, Human]:
    """Of the cities that plainly show one human and no other."""
    seen = [token for token in look.tokens if token.zone in CITY_ZONES and family(token) == "human"]
    each = Counter(token.zone for token in seen)
    return {
        CITY_ZONES[token.zone]: HUMAN_KINDS[token.kind]
        for token in seen
        if token.zone and token.sure and each[token.zone] == 1 and look.clear(token.zone)
    }


def _noted(look: Look) -> Iterator[Step]:
    position = look.position
    if position.phase in ("abilities", "deal", "command") and "unknown" in position.humans.values():
        for city, kind in _humans(look).items():
            if position.humans.get(city) == "unknown" and acting.unaccounted(position, kind) > 0:
                yield look.step(do.SetHuman(city, kind))


def _lay_out(look: Look) -> Iterator[Step]:
    lacking = [kind for zone, kind in look.stock.missing if zone in CITY_ZONES and kind != "human"]
    if lacking or not look.clear(*CITY_ZONES):
        return
    humans = _humans(look)
    action = do.LayOut(tuple(humans[city] for city in sorted(humans)))
    step = look.step(do.LayOut() if moves.check(look.position, action) else action)
    yield replace(step, memory=replace(step.memory, ledger=look.stock.settled()))


def _deal(look: Look) -> Iterator[Step]:
    """A card is read by the three aliens that are printed on it."""
    zone = names.area_zone(AREAS[len(look.position.round.cards)])
    there = [
        token for token in look.tokens if token.zone == zone and family(token) not in _COMMANDS
    ]
    there.sort(key=lambda token: (not _alien(token), token.kind not in ALIEN_KINDS))
    pictures = there[:3]
    if len(pictures) < 3 or not look.clear(zone) or not any(map(_alien, pictures)):
        return
    if not set(pictures) & {*look.come(zone)} or any(map(_alien, there[3:])):
        return  # the last round's card, or two cards
    for kinds in product(*(_guesses(token) for token in pictures)):
        readings = [(tok, (zone, f"alien {k}")) for tok, k in zip(pictures, kinds, strict=True)]
        step = look.step(do.Deal(tuple(sorted(kinds))), readings, all(map(_alien, pictures)))
        yield replace(step, sure=False) if moves.check(look.position, step.action) else step


def _alien(token: Token) -> bool:
    return token.sure and token.kind in ALIEN_KINDS


def _guesses(token: Token) -> list[Alien]:
    read = ALIEN_KINDS.get(token.kind)
    return [read] if read and token.sure else sorted(ALIENS, key=lambda kind: kind != read)


def _arrivals(look: Look) -> Iterator[tuple[int, Token]]:
    """What has been laid in each area, as against turned over, tidied or moved across."""
    areas = [*map(names.area_zone, look.position.area_letters)]
    gone = [slot for slot in look.stock.gone if slot[0] in areas]
    for index, zone in enumerate(areas):
        for token in look.come(zone) if look.clear(zone) else ():
            moved = any(kind == token.kind or place == zone for place, kind in gone)
            if not moved and look.stock.over.get(token) is None:
                yield index, token


def _command(look: Look) -> Iterator[Step]:
    position, arrivals = look.position, [*_arrivals(look)]
    colour, areas = position.queue[0], position.round.areas
    read = [(n, token) for n, token in arrivals if token.sure and family(token) in _COMMANDS]
    own = [
        _laid(look, n, tok, colour, _value(tok)) for n, tok in read if look.colour(tok) == colour
    ]
    fouls = [moves.check(position, step.action) for step in own]
    misread = ("ovni.face", "ovni.token-twice")
    yield from (s for s, f in zip(own, fouls, strict=True) if not (f and f.rule in misread))
    if own:
        return
    for index, token in arrivals:
        other = look.colour(token) if (index, token) in read else None
        if other and other != DUMMY and look.played(other) and not look.played(colour):
            yield _laid(look, index, token, other, _value(token))
        elif other and look.played(other) and len(arrivals) > 1:
            continue  # the next player has been quick
        elif len(areas[index]) % 2 == 0:
            backed = look.played(colour) and look.clear(fold(colour)) and not token.sure
            sure = len(arrivals) == 1 and (backed or token.kind == look.command(colour, None))
            yield _laid(look, index, token, colour, None, sure)
        else:
            values = _values(look, colour, token)
            yield from (_laid(look, index, token, colour, value, False) for value in values)


def _laid(
    look: Look, index: int, token: Token, colour: str, value: int | None, sure: bool = True
) -> Step:
    who, letter = look.position.mover if colour == DUMMY else colour, do.LETTERS[index]
    reading = token, (names.area_zone(letter), look.command(colour, value))
    step = look.step(do.Command(who, letter, value, dummy=colour == DUMMY), [reading], sure)
    memory = step.memory
    hands = {**memory.hands, colour: memory.hands[colour] - 1}
    return replace(step, memory=replace(memory, hands=hands, placed=(memory.placed or 0) + 1))


def _value(token: Token) -> int | None:
    return int(token.kind.split()[2]) if family(token) == "command" else None


def _values(look: Look, colour: str, token: Token) -> list[int]:
    """By public facts alone, since they are put to the table as a question."""
    return sorted(recruiting.commands_left(look.position, colour), key=lambda v: v != _value(token))


def _show(look: Look) -> Iterator[Step]:
    position, stock = look.position, look.stock
    zone, colour = names.area_zone(AREAS[recruiting.next_hidden(position)[0]]), position.queue[0]
    back = zone, look.command(colour, None)
    if not look.clear(zone):
        return

    def shown(token: Token, value: int | None, sure: bool) -> Step:
        return look.step(do.Show(value), [(token, (zone, look.command(colour, value)))], sure)

    turned = [token for token, slot in stock.over.items() if slot == back]
    for token in look.come(zone) if stock.missing[back] else ():
        if token.sure and _value(token) and look.colour(token) == colour:
            foul = moves.check(position, do.Show(_value(token)))
            if foul is None or foul.rule == "ovni.six-spent":
                yield shown(token, _value(token), True)
                return
        if stock.gone[back] and not (token.sure and look.colour(token) not in (None, colour)):
            turned.append(token)
    for token in turned[:1]:
        yield from (shown(token, value, False) for value in _values(look, colour, token))


def _taken(
    look: Look, colour: str, choices: Iterable[Action], guess: bool = True
) -> Iterator[Step]:
    """Those of the legal choices whose aliens have come to that colour's board."""
    position, home = look.position, fold(colour)
    plain = [token for token in look.come(home) if _alien(token) and look.plain(token)]
    vague = [token for token in look.come(home) if not token.sure and guess]
    if not look.clear(home) or not (plain or vague):
        return
    before, seen = (
        Counter(position.held[colour].aliens),
        Counter(ALIEN_KINDS[token.kind] for token in plain),
    )
    gains = {
        action: Counter(moves.RULES[type(action)].apply(position, action).held[colour].aliens)
        - before
        for action in choices
        if moves.check(position, action) is None
    }
    for action, gain in gains.items():
        unseen, unfinished = gain - seen, any(gain < other for other in gains.values())
        if not gain or unseen.total() > len(vague) or (unseen and seen - gain):
            continue
        guesses = zip(vague, unseen.elements(), strict=False)
        sure = not unseen and not unfinished and (gain == seen or colour == DUMMY)
        step = look.step(action, [(token, (home, f"alien {k}")) for token, k in guesses], sure)
        yield step if len(vague) == 1 else replace(step, pieces=())  # else which is which is open


def _picked(
    look: Look, count: int, move: Callable[[str, tuple[Alien, ...]], Action]
) -> Iterator[Step]:
    who = look.position.mover
    picks = (move(who, kinds) for kinds in combinations_with_replacement(ALIENS, count))
    found = [*_taken(look, who, picks)]
    plain = [token for token in look.come(fold(who)) if _alien(token) and look.plain(token)]
    if not found and len(plain) == count and look.clear(fold(who)):
        action = move(who, tuple(sorted(ALIEN_KINDS[token.kind] for token in plain)))
        found = [look.step(action, [(token, (zone_of(token), token.kind)) for token in plain])]
    yield from found


def _starting_aliens(look: Look) -> Iterator[Step]:
    position = look.position
    return _picked(look, 2 + position.has(position.mover, "three-aliens"), do.StartingAliens)


def _dummy_alien(look: Look) -> Iterator[Step]:
    return _taken(look, DUMMY, (do.DummyAlien(look.position.mover, kind) for kind in ALIENS))


def _energy(look: Look) -> Iterator[Step]:
    who = look.position.mover
    if look.position.queue[0] == DUMMY:
        yield from _dummy_alien(look)
        return
    box = {(token.x, token.y) for token in look.seen.tokens if token.zone == names.bonus_zone(who)}
    new = look.come(fold(who)) if look.clear(fold(who)) else []
    cards = [token for token in new if (token.x, token.y) in box]
    if cards:
        yield look.step(do.Energy(who, 2), sure=any(card.kind == names.ENERGY for card in cards))
    else:
        turned = any(token.kind == names.ENERGY for token in new)
        yield from _taken(look, who, (do.Energy(who, 1, kind) for kind in ALIENS), turned)


_READERS: dict[Phase, Callable[[Look], Iterable[Step]]] = {
    "lay-out": _lay_out,
    "aliens": _starting_aliens,
    "dummy-start": _dummy_alien,
    "deal": _deal,
    "command": _command,
    "show": _show,
    "recruit": lambda look: _picked(look, 3, do.Recruit),
    "energy": _energy,
}
