"""Ovni's set-up: UFOs, humans, abilities and starting aliens."""

from collections import Counter

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from basics.typed import fold
from companion.rules.fouls import Foul
from companion.rules.ovni import calls
from companion.rules.ovni.actions import Abilities, LayOut, Nearer, Options, StartingAliens
from companion.rules.ovni.holdings import Holdings
from companion.rules.ovni.pieces import ABILITY_CARDS, CITIES, DUMMY, HUMANS
from companion.rules.ovni.position import Citizen, Position


def set_up(players: tuple[str, ...], options: Options) -> Position:
    if DUMMY in map(fold, players):
        raise BadInput(t("In Ovni, “dummy” is the imaginary player: choose another name."))
    colours = (*players, DUMMY) if len(players) == 2 else players
    return Position(players, options, dict.fromkeys(colours, Holdings()), queue=players[:1])


def check_lay_out(position: Position, move: LayOut) -> Foul | None:
    cities_right = move.cities is None or Counter(move.cities) == dict.fromkeys(HUMANS, 2)
    if cities_right and (move.track is None or set(move.track) == set(HUMANS)):
        return None
    what = t("The track takes one human of each colour, and the cities two.")
    return calls.foul("humans", calls.SET_UP, position.mover, what, fix=calls.LOOK_AGAIN)


def lay_out(position: Position, move: LayOut) -> Position:
    colours = [*position.held]
    for city in CITIES:
        colour = colours[(city - 1) % len(colours)]
        position = position.plus(colour, f"ufos.{city}")
        if colour == DUMMY:
            position = position.plus(colour, f"ufos.{city}").plus(colour, f"mapped.{city}")
    unknown: tuple[Citizen, ...] = ("unknown",)
    humans = dict(zip(CITIES, move.cities or unknown * len(CITIES), strict=True))
    return replace(position, humans=humans, track=move.track or unknown * len(HUMANS), queue=())


def check_abilities(position: Position, move: Abilities) -> Foul | None:
    who, deck = move.player, position.box.ability_cards
    if "force-field" in move.cards and DUMMY in position.held:
        what, fix = t("The force field is not used with two players."), t("Deal another card.")
        return calls.foul("force-field", calls.ABILITY, who, what, fix=fix, may_stand=True)
    dealt = Counter(card for cards in (*position.abilities.values(), move.cards) for card in cards)
    if len(deck) == ABILITY_CARDS and (dealt - Counter(deck)).keys() & move.cards:
        what = t("The box data has no such card left.")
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
    return position.plus(move.player, "platform", move.cards.count("starting-ufo"))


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


def nearer(position: Position, move: Nearer) -> Position:
    """Whoever is nearer still is then nearer than whoever is farther still."""
    known = position.planet_pairs
    inner = {move.player, *(a for a, b in known if b == move.player)}
    outer = {move.than, *(b for a, b in known if a == move.than)}
    pairs = position.nearer | {(a, b) for a in inner for b in outer}
    return replace(position, nearer=pairs, queue=())
