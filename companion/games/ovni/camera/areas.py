"""The recruitment areas: their cards, and commands as they are laid and turned over."""

from collections.abc import Iterator
from itertools import combinations_with_replacement

from msgspec.structs import replace

from basics.text import t
from basics.typed import fold
from companion.engine.actions import Overrule
from companion.engine.places import near
from companion.engine.senses import Difference
from companion.games.ovni.camera import names
from companion.games.ovni.camera.choosing import Fit, fit, likeliest, step
from companion.games.ovni.camera.look import Look, Step
from companion.games.ovni.camera.names import ALIEN_KINDS, family
from companion.games.ovni.camera.stock import Slot, zone_of
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules import moves, recruiting
from companion.games.ovni.rules.pieces import ALIENS, AREA_PLACES, AREAS, COMMANDS, DUMMY
from vision.sighting import Token

_FACES = "back", "command"  # of the first and third tokens, and of the second and fourth
_UNCALLED = "ovni.face", "ovni.token-twice"  # they rest on one reading of one small face
_BY_PLACE = "ovni.area-full", "ovni.three-in-a-row"

# In seconds.
_FACE_GRACE = 1.0
_UNREAD_GRACE = 3.0
_UNDEALT_GRACE = 20.0  # a card that the camera does not find at all looks like no card


def deal(look: Look) -> list[Step]:
    """A card is read by the three aliens that are printed on it, so a new one needs no teaching."""
    position = look.position
    zone = names.area_zone(AREAS[len(position.round.cards)])
    there, new = look.lying(zone), look.new(zone)
    cards = [token for token in there if look.is_card(token)]
    pictures = [tok for tok in (near(cards[0], there) if cards else there) if tok not in cards]
    read = [token for token in pictures if token.kind in ALIEN_KINDS]
    fresh = sum(1 + token.sure for token in new if token in (*read, *cards))
    if fresh < 2 or not read or sum(token.sure for token in read) > 3 or not look.clear(zone):
        return []  # no card, the last round's, or two
    fits = []
    for kinds in combinations_with_replacement(sorted(ALIENS), 3):
        wanted = [f"alien {kind}" for kind in kinds]
        short = cards and len(pictures) == 2  # the third was not found
        parts = [wanted[:n] + wanted[n + 1 :] for n in range(3)] if short else [wanted]
        each = (fit(look, do.Deal(kinds), part, pictures) for part in parts)
        fits.append(min(each, key=lambda fit: fit.cost))
    steps = likeliest(look, fits)
    legal = [found for found in steps if moves.check(position, found.action) is None]
    return legal if len(legal) == len(steps) else [replace(each, sure=False) for each in legal]


def unread_card(look: Look) -> Iterator[Difference]:
    """While a card is awaited. The follower says this only if no deal explains the table."""
    position = look.position
    if position.phase != "deal":
        return
    area = AREAS[len(position.round.cards)]
    zone = names.area_zone(area)
    if not look.clear(zone) or deal(look):
        return
    if new := look.new(zone):
        what = t("I cannot read the alien card in area {area}. Tap it in.", area=area)
        yield Difference(what, tuple(new), _UNREAD_GRACE, undoes=False)
    else:
        what = t("I see no new alien card in area {area}. If it is there, tap it in.", area=area)
        yield Difference(what, (), _UNDEALT_GRACE, undoes=False)


def dealt(look: Look) -> bool:
    """Whether a round's first card has come out."""
    new = look.new(names.area_zone(AREAS[0]))
    return sum(token.sure and token.kind in ALIEN_KINDS for token in new) >= 2


def command(look: Look) -> list[Step]:
    position, arrivals = look.position, _arrivals(look)
    colour, sure, doubtful, fouls = position.queue[0], [], [], []
    played_on = sum(map(len, arrivals.values())) > 1
    misread = {"ovni.token-twice", *(["ovni.face"] if played_on else [])}
    for index, tokens in arrivals.items():
        fits = [_laid(look, index, colour, value, tokens) for value in (None, *COMMANDS)]
        judged = [(each, moves.check(position, each.action)) for each in fits]
        shown = ((each, foul) for each, foul in judged if each.plain or _face_down(look, each))
        rules = {foul.rule: each for each, foul in shown if foul}
        if not played_on and _short(look, colour):  # it is that token, whichever face it shows
            rules |= {
                f.rule: each for each, f in judged if f and f.rule in _BY_PLACE and each.cost < 0
            }
        steps = likeliest(look, (each for each, foul in judged if not foul))
        if steps and steps[0].sure:
            sure += steps
        elif rules.keys() - misread:
            fouls += [step(look, each) for rule, each in rules.items() if rule not in _UNCALLED]
        else:
            doubtful += [found for found in steps if not _early(look, found, tokens)]
    return sure or doubtful or fouls or [*_out_of_turn(look, arrivals)]


def show(look: Look) -> list[Step]:
    position, stock = look.position, look.stock
    zone, colour = names.area_zone(AREAS[recruiting.next_hidden(position)[0]]), position.queue[0]
    back = zone, look.command(colour, None)
    if not look.clear(zone):
        return []
    if not look.missing[back]:
        return _overlooked(look, back)
    tokens = [
        token
        for token in stock.come
        if zone_of(token) == zone and stock.over.get(token, back)[1].startswith("back")
    ]
    placed = [token for token in tokens if stock.over.get(token) == back]
    tokens = placed if len(placed) == look.missing[back] else tokens
    fits = (fit(look, do.Show(n), [look.command(colour, n)], tokens) for n in COMMANDS)
    judged = [(each, moves.check(position, each.action)) for each in fits if each.readings]
    for each, foul in sorted(judged, key=lambda pair: pair[1] is not None):
        if each.plain and (foul is None or foul.rule == "ovni.six-spent"):
            return [step(look, each)]  # of two of one colour, either may be taken first
    legal = likeliest(look, (each for each, foul in judged if not foul))
    # Where a number shows twice, it may be the first that was misread.
    twice = [step(look, each, False) for each, foul in judged if each.plain and foul]
    return legal + [replace(found, action=Overrule(found.action)) for found in twice]


def early(look: Look) -> str | None:
    """A player whose command is down before that of the player on turn."""
    position = look.position
    if position.phase != "command" or _short(look, position.queue[0]):
        return None
    owners = (_owner(look, token) for tokens in _arrivals(look).values() for token in tokens)
    return next((p for p in owners if p and _may_be_on_turn(look, p)), None)


def borne_out(look: Look, declined: list[Step]) -> list[Token]:
    """Doubtful commands that are none of the declined ones, and have left their owner's board."""
    pieces = [piece for step in declined for piece in step.pieces]
    return [
        token
        for token in look.stock.come
        if look.position.phase == "command" and not token.sure and family(token) in _FACES
        if (read := {piece.kind for piece in near(token, pieces)}) and token.kind not in read
        if (colour := look.colour(token)) and _short(look, colour)
    ]


def remarks(look: Look) -> Iterator[Difference]:
    """On a token that is early or the wrong way up. They are no fouls."""
    position = look.position
    for index, tokens in _arrivals(look).items() if position.phase == "command" else ():
        laid = len(position.round.areas[index])
        for token in tokens if laid < AREA_PLACES else ():
            if (owner := _owner(look, token)) and _may_be_on_turn(look, owner):
                what = t("By my count of the aliens, {name} places first.", name=position.mover)
                yield Difference(what, (token,), _FACE_GRACE, undoes=False)
            own = token.sure and look.colour(token) == position.queue[0]
            if own and family(token) == _FACES[1 - laid % 2]:
                up = t("The new token in area {area} belongs face up.", area=AREAS[index])
                down = t("The new token in area {area} belongs face down.", area=AREAS[index])
                yield Difference(up if laid % 2 else down, (token,), _FACE_GRACE, undoes=False)


def _overlooked(look: Look, back: Slot) -> list[Step]:
    """A doubtful token that still seems face down, when all the others have been turned over."""
    position, pins = look.position, look.stock.ledger.pins
    turned = sum(n for (_, kind), n in look.stock.gone.items() if kind.startswith("back"))
    doubtful = [token for token, slot in pins.items() if slot == back and not token.sure]
    if not (doubtful and 0 < turned == len(position.queue) - 1):
        return []
    colour, (zone, _) = position.queue[0], back
    return [
        look.step(do.Show(value), [(doubtful[0], (zone, look.command(colour, value)))], False)
        for value in recruiting.commands_left(position, colour)
    ]


def _arrivals(look: Look) -> dict[int, list[Token]]:
    """What has been laid in each area, unless an earlier token is hidden or has been taken up."""
    zones = [*map(names.area_zone, look.position.area_letters)]
    absent = look.stock.gone.copy()
    absent.subtract(link.slot for link in look.at_rest.links)
    lifted = any(zone in zones and kind.startswith(_FACES) for zone, kind in +absent)
    if lifted or not look.clear(*zones):
        return {}
    return {index: tokens for index, zone in enumerate(zones) if (tokens := look.new(zone))}


def _laid(look: Look, index: int, colour: str, value: int | None, tokens: list[Token]) -> Fit:
    who = look.position.mover if colour == DUMMY else colour
    action = do.Command(who, do.LETTERS[index], value, dummy=colour == DUMMY)
    return fit(look, action, [look.command(colour, value)], tokens)


def _face_down(look: Look, laid: Fit) -> bool:
    """Whether a doubtful piece is read as just the token that has left its owner's board."""
    backs = all(token.kind == kind and family(token) == "back" for token, kind in laid.readings)
    return bool(laid.readings) and backs and _short(look, look.position.queue[0])


def _early(look: Look, found: Step, tokens: list[Token]) -> bool:
    """Whether the piece that it reads is plainly another player's."""
    places = {(piece.x, piece.y) for piece in found.pieces}
    return any((token.x, token.y) in places and _owner(look, token) for token in tokens)


def _out_of_turn(look: Look, arrivals: dict[int, list[Token]]) -> Iterator[Step]:
    colour = look.position.queue[0]
    if any(look.colour(token) == colour for tokens in arrivals.values() for token in tokens):
        return
    for index, tokens in arrivals.items():
        for token in tokens:
            owner = _owner(look, token)
            if owner and not (_short(look, colour) or _may_be_on_turn(look, owner)):
                value = int(token.kind.split()[2]) if family(token) == "command" else None
                yield step(look, _laid(look, index, owner, value, [token]))


def _may_be_on_turn(look: Look, player: str) -> bool:
    """One misread alien can swap two neighbours in the order."""
    return player in look.position.queue[1:2]


def _owner(look: Look, token: Token) -> str | None:
    """A player who is not on turn, if this is their command and one has left their board."""
    colour = look.colour(token) if token.sure and family(token) in _FACES else None
    other = colour not in (DUMMY, look.position.queue[0])
    return colour if colour and other and _short(look, colour) else None


def _short(look: Look, colour: str) -> bool:
    """Whether a colour's board shows some commands, but fewer than the record leaves it."""
    position, stock, home = look.position, look.stock, fold(colour)
    laid = sum(token.colour == colour for area in position.round.areas for token in area)
    held = len(recruiting.commands_left(position.in_round(areas=()), colour)) - laid
    loose = [token for token in (*stock.come, *stock.stale) if zone_of(token) == home]
    commands = sum(family(tok) in _FACES or not (tok.sure or look.idle(tok)) for tok in loose)
    return 0 < commands < held
