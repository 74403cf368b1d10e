"""What the capture game's table still lacks of its opening position."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from basics.text import t, tn
from basics.typed import fold
from companion.engine.opening import Lack, Opening, Slot, Stage, take_inventory, unread
from companion.engine.places import apart
from companion.games.reflex_capture.camera.look import CIRCLE, PRINTED, Look, card_kind
from companion.games.reflex_capture.rules.actions import animal_name
from companion.games.reflex_capture.rules.position import Position
from vision.sighting import CARD_ZONE, Token

HEAP = 3  # cards


def stage(position: Position) -> Stage:
    return "opening" if (position.round, position.phase) == (1, "draw") else "playing"


def heaped(look: Look) -> bool:
    """Whether cards were tipped out after the animals were stood up. None of them is a draw."""
    return stage(look.position) == "opening" and len(look.new) >= HEAP


def opening(look: Look) -> Opening:
    position = look.position
    names, held = position.options.animals, position.held
    wanted = Counter[Slot]((fold(held[a]) if a in held else CARD_ZONE, a) for a in names)
    cards = [reading.token for reading in (*look.readings.values(), *look.new)]
    animals = (
        replace(token, zone=CARD_ZONE) if token.zone in CIRCLE else token
        for token in look.seen.tokens
        if (token.kind in names or not token.sure)
        and all(apart(card, token) > PRINTED for card in cards)
    )
    found = take_inventory(wanted, animals)
    lacks = [*_cards(look)]
    if missing := tuple(animal_name(animal) for _, animal in found.missing):
        lacks.append(Lack(t("Into the circle: {animals}", animals=missing), found.misread))
    wanting = {animal for _, animal in found.missing}
    if twice := tuple(animal_name(a.kind) for a in found.surplus if a.kind not in wanting):
        lacks.append(Lack(t("Only one of each: {animals}", animals=twice), found.misread))
    return Opening((*lacks, *unread(found)), found.off + len(look.new), found.spare)


def _cards(look: Look) -> Iterator[Lack]:
    position = look.position
    if n := len(look.new):
        yield Lack(
            tn(
                "{n} card out of the circle, and back in the deck",
                "{n} cards out of the circle, and back in the deck",
                n,
            )
        )
    kinds = {*map(card_kind, position.options.animals)}
    won: list[Token] = [token for token in look.seen.tokens if token.sure and token.kind in kinds]
    if names := tuple(p for p in position.players if any(card.zone == fold(p) for card in won)):
        yield Lack(t("The cards in front of {names} back in the deck", names=names))
