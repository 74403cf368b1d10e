"""Ovni's set-up: UFOs, humans, abilities and starting aliens."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from basics.typed import fold
from companion.engine.fouls import Foul
from companion.games.ovni.rules import calls
from companion.games.ovni.rules.actions import Abilities, LayOut, Nearer, Options, StartingAliens
from companion.games.ovni.rules.guided_order import with_ties_broken
from companion.games.ovni.rules.holdings import Holdings, impossible
from companion.games.ovni.rules.humans import AT_THE_START
from companion.games.ovni.rules.pieces import ABILITY_CARDS, CITIES, DUMMY, HUMANS
from companion.games.ovni.rules.position import Citizen, Origin, Position


def set_up(players: tuple[str, ...], options: Options) -> Position:
    if DUMMY in map(fold, players):
        raise BadInput(t("In Ovni, “dummy” is the imaginary player: choose another name."))
    colours = (*players, DUMMY) if len(players) == 2 else players
    return Position(players, options, dict.fromkeys(colours, Holdings()), queue=players[:1])


def check_lay_out(position: Position, move: LayOut) -> Foul | None:
    for place, entered, each in (
        (t("The cities"), move.cities, AT_THE_START["city"]),
        (t("The track"), move.track, AT_THE_START["track"]),
    ):
        given, due = Counter(entered or ()), Counter([*HUMANS] * each)
        if entered and given != due:
            what = t("The track takes one human of each colour, and the cities two.")
            fix = t(
                "{place}: too many {extra}; too few {missing}.",
                place=place,
                extra=tuple(HUMANS[kind] for kind in given - due),
                missing=tuple(HUMANS[kind] for kind in due - given),
            )
            return calls.foul("humans", calls.SET_UP, position.mover, what, fix=fix)
    return None


def first_pieces(position: Position) -> Iterator[tuple[str, str]]:
    """The colour and counter of each UFO and mapping token that starts on the board."""
    colours = [*position.held]
    for city in CITIES:
        colour = colours[(city - 1) % len(colours)]
        yield colour, f"ufos.{city}"
        if colour == DUMMY:
            yield from ((colour, f"ufos.{city}"), (colour, f"mapped.{city}"))


def lay_out(position: Position, move: LayOut) -> Position:
    for colour, counter in first_pieces(position):
        position = _with_piece(position, colour, counter)
    unknown: tuple[Citizen, ...] = ("unknown",)
    humans = dict(zip(CITIES, move.cities or unknown * len(CITIES), strict=True))
    origins: dict[int, Origin] = dict.fromkeys(CITIES, "city")
    track = move.track or unknown * len(HUMANS)
    return replace(position, humans=humans, origins=origins, track=track, queue=())


def check_abilities(position: Position, move: Abilities) -> Foul | None:
    who, deck = move.player, position.box.ability_cards
    if "force-field" in move.cards and DUMMY in position.held:
        what, fix = t("The force field is not used with two players."), t("Deal another card.")
        return calls.foul("force-field", calls.ABILITY, who, what, fix=fix, may_stand=True)
    dealt = Counter(card for cards in (*position.abilities.values(), move.cards) for card in cards)
    if len(deck) == ABILITY_CARDS and (dealt - Counter(deck)).keys() & move.cards:
        what = t("By the list in “Your box”, no such card is left.")
        return calls.foul(
            "no-such-card", calls.ABILITY, who, what, fix=calls.LOOK_AGAIN, may_stand=True
        )
    if move.planet in position.planets.values():
        return calls.foul("planet", calls.SET_UP, who, t("That planet is another player’s."))
    return None


def abilities(position: Position, move: Abilities) -> Position:
    planets = position.planets | ({move.player: move.planet} if move.planet else {})
    cards = position.abilities | {move.player: move.cards}
    position = replace(position, abilities=cards, planets=planets).next_in_queue()
    for _ in range(move.cards.count("starting-ufo")):
        position = _with_piece(position, move.player, "platform")
    return position


def check_aliens(position: Position, move: StartingAliens) -> Foul | None:
    who, kinds = move.player, Counter(move.kinds)
    if position.has(who, "three-aliens") and len(kinds) != 3:
        what = t("With that ability, {name} starts with three different aliens.", name=who)
        return calls.foul("starting-aliens", calls.ABILITY, who, what, may_stand=True)
    if not position.has(who, "three-aliens") and kinds.total() != 2:
        what = t("{name} starts with two aliens.", name=who)
        return calls.foul("starting-aliens", calls.SET_UP, who, what, may_stand=True)
    if any(held.aliens == kinds for held in position.own.values()):
        what = t("{name} chose the same aliens as another player.", name=who)
        return calls.foul("same-aliens", calls.SET_UP, who, what, may_stand=True)
    return None


def aliens(position: Position, move: StartingAliens) -> Position:
    return position.recruited(move.player, move.kinds).next_in_queue()


def check_nearer(position: Position, move: Nearer) -> Foul | None:
    if move.player != move.than and (move.than, move.player) not in position.planet_pairs:
        return None
    what = t("That does not agree with what is known of the planets.")
    return calls.foul("planet", calls.SET_UP, move.player, what, fix=calls.LOOK_AGAIN)


def nearer(position: Position, move: Nearer) -> Position:
    """Whoever is nearer still is then nearer than whoever is farther still."""
    known = position.planet_pairs
    inner = {move.player, *(a for a, b in known if b == move.player)}
    outer = {move.than, *(b for a, b in known if a == move.than)}
    position = replace(position, nearer=position.nearer | {(a, b) for a in inner for b in outer})
    return with_ties_broken(position) if position.lighter else replace(position, queue=())


def _with_piece(position: Position, colour: str, counter: str) -> Position:
    """Unless corrections before the set-up have left no such piece, or no room for it."""
    after = position.plus(colour, counter)
    return position if impossible(after.held) else after
