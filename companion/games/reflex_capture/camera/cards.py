"""Reads the capture game's cards: what it would cost for a card in the circle to have each face."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import product
from math import exp, inf, log
from typing import Any

from msgspec import Struct

from companion.engine.costs import MARGIN, misread, misread_die, one_in
from companion.engine.places import near
from companion.games.reflex_capture.rules.actions import PIPS, Card
from vision.sighting import DICE_ZONE, Die, Sighting, Token

CARD_ZONE = "circle"
CIRCLE = (CARD_ZONE, DICE_ZONE)

MISREAD = one_in(5000)  # a die or an animal that is in the record is really one certain other


def card_kind(animal: str) -> str:
    return f"{animal} card"


class Reading(Struct, frozen=True, eq=False, dict=True):
    """A card, as far as it could be read. Compared by identity, which keeps the caches cheap."""

    token: Token
    parts: tuple[dict[Any, float], ...]
    """For the animal, the white die and the black die: the cost of each value, from zero up."""

    @cached_property
    def unread(self) -> int:
        """How many of the parts the camera has no guess at."""
        return sum(not any(part.values()) for part in self.parts)

    @cached_property
    def by_chance(self) -> float:
        """The cost of a card from the deck happening to look like this."""
        return -sum(log(sum(exp(-c) for c in part.values()) / len(part)) for part in self.parts)

    def cost(self, card: Card) -> float:
        return sum(map(dict.__getitem__, self.parts, (card.animal, card.white, card.black)))

    def faces(self, within: float = MARGIN) -> list[Card]:
        """What the card may be, the likeliest first."""
        values = ([v for v, cost in part.items() if cost < within] for part in self.parts)
        cards = (Card(*face) for face in product(*values))
        return sorted((card for card in cards if self.cost(card) < within), key=self.cost)

    def filled_from(self, earlier: Reading) -> Reading:
        """A part that is now hidden, such as under a die, is taken from the earlier reading."""
        parts = zip(self.parts, earlier.parts, strict=True)
        filled = tuple(new if any(new.values()) else old for new, old in parts)
        return Reading(self.token, filled) if self.unread else self


@lru_cache(maxsize=1024)
def same_card(one: Reading, other: Reading) -> float:
    """The cost of both being readings of one card."""
    parts = zip(one.parts, other.parts, strict=True)
    return sum(min(ours[value] + theirs[value] for value in ours) for ours, theirs in parts)


def recorded(card: Card, animals: tuple[str, ...]) -> Reading:
    """For a card that was tapped in, or read before the referee restarted."""
    parts = (animals, card.animal), (PIPS, card.white), (PIPS, card.black)
    nowhere = Token(0, card_kind(card.animal), None, inf, inf, 1)
    return Reading(nowhere, tuple({v: MISREAD * (v != true) for v in vs} for vs, true in parts))


def readings(seen: Sighting, animals: tuple[str, ...]) -> list[Reading]:
    """Of each card in the circle, also of one whose dice could not be found."""
    kinds, faces = {*map(card_kind, animals)}, [face.token for face in seen.faces]
    cards = (t for t in seen.tokens if t.sure and t.kind in kinds and t.zone in CIRCLE)
    without_dice = [_read(token, (), animals) for token in cards if not near(token, faces)]
    return [_read(face.token, face.dice, animals) for face in seen.faces] + without_dice


@lru_cache(maxsize=128)
def _read(token: Token, dice: tuple[Die, ...], animals: tuple[str, ...]) -> Reading:
    animal = {a: min(misread(token, a), misread(token, card_kind(a))) for a in animals}
    pips = (_from_zero(_pips(dice, colour)) for colour in ("white", "black"))
    return Reading(token, (_from_zero(animal), *pips))


def _pips(dice: tuple[Die, ...], colour: str) -> dict[int, float]:
    die = next((die for die in dice if die.colour == colour), None)
    return {value: misread_die(die, value) if die else 0 for value in PIPS}


def _from_zero(costs: dict[Any, float]) -> dict[Any, float]:
    least = min(costs.values())
    return {value: cost - least for value, cost in costs.items()}
