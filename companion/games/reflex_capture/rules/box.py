"""The owner's cards, as box data, and the deck that the screen makes of them."""

import tomllib
from collections import Counter
from functools import cache
from importlib.resources import files

from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t, tn
from basics.typed import convert, fold
from companion.engine.actions import Action
from companion.engine.game import BoxData
from companion.engine.players import distinct
from companion.games.reflex_capture.rules.actions import CARDS, Box, Card, Options, UseBox
from companion.games.reflex_capture.rules.position import Position


@cache
def stand_in_deck() -> dict[str, list[list[int]]]:
    """Each animal's cards, as a white and a black die."""
    box = files("companion.games.reflex_capture").joinpath("box.toml").read_text("utf-8")
    return dict(tomllib.loads(box)["cards"])


def whole_deck(options: Options) -> Counter[Card]:
    """The owner's cards of these animals, made up with stand-ins for the animals with fewest."""
    deck = Counter(card for card in options.box.cards if card.animal in options.animals)
    spare = [
        Card(animal, white, black)
        for animal, faces in zip(options.animals, stand_in_deck().values(), strict=True)
        for white, black in faces
        if Card(animal, white, black) not in deck
    ]
    while deck.total() < CARDS:
        by_animal = Counter(card.animal for card in deck.elements())
        card = min(spare, key=lambda card: by_animal[card.animal])
        spare.remove(card)
        deck[card] += 1
    return deck


def faces_seen(position: Position) -> Counter[Card]:
    """The cards that have come out of the box in this game."""
    if position.options.deck == "screen":
        return Counter()
    piles = (position.circle, *position.piles.values())
    lying = Counter(card for pile in piles for card in pile if card)
    return lying | Counter(card for pile in position.main_piles.values() for card in pile if card)


class _Edit(Struct, forbid_unknown_fields=True):
    learn: bool = False
    card: Card | None = None
    remove: Card | None = None


class CaptureBox(BoxData[Position]):
    kind = Box

    def adopt(self, box: Box) -> Action:
        return UseBox(box)

    def sheet(self, box: Box) -> tuple[Card, ...]:
        return box.cards

    def offer(self, box: Box, position: Position) -> Text | None:
        if new := (faces_seen(position) - Counter(box.cards)).total():
            return tn(
                "Remember {n} card of this game, for the screen to deal",
                "Remember {n} cards of this game, for the screen to deal",
                new,
            )
        return None

    def edited(self, box: Box, raw: dict[str, object], position: Position) -> Box:
        edit, cards = convert(raw, _Edit), Counter(box.cards)
        if edit.learn:  # where they do not all fit, the cards that were just seen are the surer
            seen = faces_seen(position)
            cards = Counter([*seen.elements(), *(cards - seen).elements()][:CARDS])
        if edit.card:
            if cards.total() == CARDS:
                raise BadInput(t("The box has only {n} cards. Remove one first.", n=CARDS))
            cards[replace(edit.card, animal=fold(*distinct([edit.card.animal])))] += 1
        if edit.remove:
            cards[edit.remove] -= 1
        return Box(cards=tuple(sorted(cards.elements())))
