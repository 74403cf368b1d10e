"""Aliens that players choose for themselves or the dummy, and the energy card."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations_with_replacement

from msgspec.structs import replace

from basics.typed import fold
from companion.engine.actions import Action
from companion.games.ovni.camera import names
from companion.games.ovni.camera.choosing import Fit, fit, judged, likeliest, step
from companion.games.ovni.camera.look import Look, Step
from companion.games.ovni.camera.names import ALIEN_KINDS, CITY_ZONES
from companion.games.ovni.rules import actions as do
from companion.games.ovni.rules import moves, recruiting
from companion.games.ovni.rules.pieces import ALIENS, DUMMY, Alien
from vision.sighting import Token


def starting_aliens(look: Look) -> list[Step]:
    position = look.position
    return _picked(look, 2 + position.has(position.mover, "three-aliens"), do.StartingAliens)


def recruit(look: Look) -> list[Step]:
    """With none of the offered kinds in stock, there is nothing to see and nothing to choose."""
    position = look.position
    offer = sorted(recruiting.on_offer(position, position.mover).elements())
    if not any(position.stock[kind] for kind in offer):
        return [look.step(do.Recruit(position.mover, tuple(offer[:3])))]
    return _picked(look, 3, do.Recruit)


def dummy_alien(look: Look) -> list[Step]:
    """Both players may choose at once. The order makes no difference."""
    fits = _fits(look, DUMMY, (do.DummyAlien(look.position.mover, kind) for kind in ALIENS))
    plain = [each for each in fits if each.plain]
    both = look.position.phase == "dummy-start" and len(plain) == len(look.position.queue)
    return [step(look, plain[0])] if both else likeliest(look, fits)


def energy(look: Look) -> list[Step]:
    position = look.position
    who, zone = position.mover, names.bonus_zone(position.mover)
    if position.queue[0] == DUMMY:
        return dummy_alien(look)
    box = {(token.x, token.y) for token in look.seen.tokens if token.zone == zone}
    new = (token for token in look.new(fold(who)) if (token.x, token.y) in box)
    cards = [token for token in new if look.is_card(token) or not token.kind]
    if not cards:
        return likeliest(look, _fits(look, who, (do.Energy(who, 1, kind) for kind in ALIENS)))
    sure = any(map(look.is_card, cards))
    return (
        [look.step(do.Energy(who, 2), [(token, None) for token in cards], sure)]
        if look.clear(fold(who))
        else []
    )


def _cards(look: Look, colour: str) -> list[Token]:
    new = look.new(fold(colour))
    return [token for token in new if look.is_card(token)]


def _picked(look: Look, count: int, move: Callable[[str, tuple[Alien, ...]], Action]) -> list[Step]:
    """One pick for each set of aliens that may have come: a legal one, where there is one."""
    position, who = look.position, look.position.mover
    tokens, picks = _arrived(look, who), dict[tuple[str, ...], Action]()
    for kinds in combinations_with_replacement(sorted(ALIENS), count) if tokens else ():
        gain = _gain(look, who, action := move(who, kinds))
        if gain and (moves.check(position, action) is None or len(gain) == count):
            picks[gain] = action
    steps = judged(look, (fit(look, action, gain, tokens) for gain, action in picks.items()))
    return [s if len(_gain(look, who, s.action)) == count else _asked(look, s, who) for s in steps]


def _asked(look: Look, found: Step, who: str) -> Step:
    """A pick that the stock cuts short looks like a longer one that is half done."""
    gain, stock = Counter(_gain(look, who, found.action)), look.position.stock
    offer = recruiting.on_offer(look.position, who)
    more = any(min(n, stock[kind]) > gain[f"alien {kind}"] for kind, n in offer.items())
    return replace(found, sure=found.sure and not more)


def _fits(look: Look, colour: str, choices: Iterable[Action]) -> list[Fit]:
    """Of the legal choices whose aliens may have come to that colour's board."""
    tokens = _arrived(look, colour)
    legal = (action for action in choices if tokens and not moves.check(look.position, action))
    gains = {action: _gain(look, colour, action) for action in legal}
    return [fit(look, action, kinds, tokens) for action, kinds in gains.items() if kinds]


def _arrived(look: Look, colour: str) -> list[Token]:
    """Commands come home too: it takes an alien, an energy card or later moves to show a pick."""
    home = fold(colour)
    new = look.new(home) if look.clear(home) else []
    shown = _cards(look, colour) or any(token.kind in ALIEN_KINDS for token in new)
    played_on = any(kind.startswith("ufo") or zone in CITY_ZONES for zone, kind in look.stock.gone)
    played_on |= look.position.phase == "recruit" and any(map(partial(_cards, look), look.planets))
    if look.position.round.number and not (shown or played_on):
        return []
    return [token for token in new if not (look.is_card(token) or token.kind == names.MARKER)]


def _gain(look: Look, colour: str, action: Action) -> tuple[str, ...]:
    position = look.position
    after = moves.RULES[type(action)].apply(position, action)
    gain = Counter(after.held[colour].aliens) - Counter(position.held[colour].aliens)
    return tuple(sorted(f"alien {kind}" for kind in gain.elements()))
