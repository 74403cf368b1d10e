"""Ovni's first phase: cards, command tokens, the pick after several wins, and the energy card."""

from collections import Counter

from msgspec.structs import replace

from basics.text import t
from companion.engine.fouls import Foul
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.actions import (
    LETTERS,
    Command,
    Deal,
    DummyAlien,
    Energy,
    Recruit,
    Show,
)
from companion.games.ovni.rules.pieces import (
    ALIEN_CARDS,
    ALIENS,
    AREA_PLACES,
    COMMANDS,
    DUMMY,
    Alien,
    called,
)
from companion.games.ovni.rules.position import Position, Token


def drawn(position: Position) -> int:
    """How many cards are out of the deck. Once all are, the discards are shuffled."""
    out, each_round = 0, len(position.area_letters)
    for index in range(len(position.dealt)):
        out = (index % each_round if out == ALIEN_CARDS else out) + 1
    return out


def cards_left(position: Position) -> Counter[tuple[Alien, ...]]:
    """The known cards that may come next."""
    out = len(position.round.cards) if drawn(position) == ALIEN_CARDS else drawn(position)
    deck = Counter(tuple(sorted(card)) for card in position.box.alien_cards)
    return deck - Counter(position.dealt[len(position.dealt) - out :])


def check_deal(position: Position, move: Deal) -> Foul | None:
    if move.area not in (None, area := LETTERS[len(position.round.cards)]):
        what = t("The next card is for area {area}.", area=area.upper())
        return calls.foul("area", calls.COMMANDS, position.mover, what, fix=calls.LOOK_AGAIN)
    if len(position.box.alien_cards) < ALIEN_CARDS or cards_left(position)[(*sorted(move.card),)]:
        return None
    what = t("By the list in “Your box”, no such card is left.")
    return calls.foul(
        "no-such-card", calls.COMMANDS, position.mover, what, fix=calls.LOOK_AGAIN, may_stand=True
    )


def deal(position: Position, move: Deal) -> Position:
    card = tuple(sorted(move.card))
    if position.missions_shown is not None:  # a correction has taken the end back
        held = {colour: replace(own, missions=()) for colour, own in position.held.items()}
        position = replace(position, held=held, missions_shown=None)
    position = replace(position, dealt=(*position.dealt, card))
    return position.in_round(cards=(*position.round.cards, card)).next_in_queue()


def commands_left(position: Position, colour: str, with_secrets: bool = False) -> list[int]:
    """The tokens that the colour may still hold, as far as the table can tell or its owner can."""
    tokens = (token for area in position.round.areas for token in area if token.colour == colour)
    played = {token.value for token in tokens if token.face_up or with_secrets}
    spent = {6} if six_is_spent(position, colour) else set()
    return [value for value in COMMANDS if value not in played | spent]


def six_is_spent(position: Position, colour: str) -> bool:
    return position.sixes.get(colour, 0) > position.abilities.get(colour, ()).count("second-six")


def check_command(position: Position, move: Command) -> Foul | None:
    who, colour, areas = move.player, position.queue[0], position.round.areas
    index = LETTERS.index(move.area)
    if move.dummy != (colour == DUMMY):
        what = t("The next token is one of {colour}.", colour=called(colour))
        return calls.foul("dummy", t("Rules for 2 Players"), who, what)
    if index >= len(areas):
        return calls.foul("area", calls.COMMANDS, who, t("Area D is used by four players only."))
    if len(areas[index]) == AREA_PLACES:
        what = t("Area {area} is full.", area=move.area.upper())
        return calls.foul("area-full", calls.COMMANDS, who, what)
    face_up = len(areas[index]) % 2 == 1
    if face_up != (move.value is not None) or (face_up and move.secret):
        what = t("The first and third tokens lie face down; the second and fourth, face up.")
        return calls.foul("face", calls.COMMANDS, who, what, fix=t("Turn it over."))
    if move.value and (foul := _not_held(position, colour, move.value)):
        return foul
    open_areas = (area for area in areas if len(area) < AREA_PLACES)
    if _third(areas[index], colour) and not all(_third(area, colour) for area in open_areas):
        what = t("That makes three tokens of {colour} in a row.", colour=called(colour))
        return calls.foul("three-in-a-row", calls.COMMANDS, who, what, may_stand=True)
    return None


def command(position: Position, move: Command) -> Position:
    areas, index = list(position.round.areas), LETTERS.index(move.area)
    token = Token(position.queue[0], move.value is not None, move.value or move.secret)
    areas[index] += (token,)
    return position.in_round(areas=tuple(areas)).next_in_queue()


def next_hidden(position: Position) -> tuple[int, int]:
    """The area and place of the next token to be turned over."""
    areas = enumerate(position.round.areas)
    return next((a, n) for a, area in areas for n, token in enumerate(area) if not token.face_up)


def check_show(position: Position, move: Show) -> Foul | None:
    foul = _not_held(position, position.queue[0], move.value) if move.value else None
    return foul and replace(foul, fix=t("Take that token off: it counts for nothing."))


def show(position: Position, move: Show) -> Position:
    (index, place), areas = next_hidden(position), list(position.round.areas)
    area = areas[index]
    areas[index] = (*area[:place], Token(area[place].colour, True, move.value), *area[place + 1 :])
    return position.in_round(areas=tuple(areas)).next_in_queue()


def on_offer(position: Position, player: str) -> Counter[Alien]:
    won = zip(position.round.winners, position.round.cards, strict=True)
    return Counter(kind for winner, card in won if winner == player for kind in card)


def check_recruit(position: Position, move: Recruit) -> Foul | None:
    if not Counter(move.kinds) - on_offer(position, move.player):
        return None
    what = t("{name} may pick only from the aliens on the cards that they won.", name=move.player)
    return calls.foul("not-on-the-cards", calls.RESOLVING, move.player, what, may_stand=True)


def recruit(position: Position, move: Recruit) -> Position:
    return position.recruited(move.player, move.kinds).next_in_queue()


def check_energy(position: Position, move: Energy | DummyAlien) -> Foul | None:
    who, takes = move.player, isinstance(move, DummyAlien) or move.bonus == 1
    if position.phase == "energy" and isinstance(move, DummyAlien) != (position.queue[0] == DUMMY):
        what = t(
            "The energy card to use now is that of {colour}.", colour=called(position.queue[0])
        )
        return calls.foul("energy", calls.ENERGY, who, what)
    if bool(move.kind) != takes and (move.kind or any(position.stock.values())):
        what = t("The first bonus comes with one alien, and the second with none.")
        return calls.foul("energy", calls.ENERGY, who, what)
    if move.kind and not position.stock[move.kind] and any(position.stock.values()):
        what = t("The stock has no {kind} left.", kind=ALIENS[move.kind])
        return calls.foul("stock", calls.ENERGY, who, what)
    return None


def energy(position: Position, move: Energy) -> Position:
    now, who = position.round, move.player
    if move.bonus == 2:
        return position.in_round(third_group=now.third_group | {who}).next_in_queue()
    position = position.recruited(who, (move.kind,) if move.kind else ())
    return position.in_round(shielded=now.shielded | {who}).next_in_queue()


def dummy_alien(position: Position, move: DummyAlien) -> Position:
    """At set-up, or for its energy card, where it always takes the first bonus."""
    if position.phase == "energy":
        position = position.in_round(shielded=position.round.shielded | {DUMMY})
    return position.recruited(DUMMY, (move.kind,)).next_in_queue()


def _third(area: tuple[Token, ...], colour: str) -> bool:
    return [token.colour for token in area[-2:]] == [colour, colour]


def _not_held(position: Position, colour: str, value: int) -> Foul | None:
    if value in commands_left(position, colour):
        return None
    tokens = (token for area in position.round.areas for token in area if token.face_up)
    if Token(colour, True, value) in tokens:
        what = t("The {n} of {colour} is already on the board.", n=value, colour=called(colour))
        return calls.foul("token-twice", calls.COMMANDS, colour, what, may_stand=True)
    what = t("The 6 of {colour} was already spent.", colour=called(colour))
    return calls.foul("six-spent", calls.RESOLVING, colour, what, may_stand=True)
