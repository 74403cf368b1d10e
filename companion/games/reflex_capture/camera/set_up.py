"""What the capture game's table still lacks of its opening position."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from basics.text import t, tn
from basics.typed import fold
from companion.engine.opening import Lack, Opening, Stage, ZoneAndKind, take_inventory, unread
from companion.games.reflex_capture.camera.cards import CARD_ZONE, CIRCLE, card_kind
from companion.games.reflex_capture.camera.picture import Picture
from companion.games.reflex_capture.rules.actions import animal_name
from companion.games.reflex_capture.rules.position import Position

HEAP = 3  # cards


def stage(position: Position) -> Stage:
    return "opening" if (position.round, position.phase) == (1, "draw") else "playing"


def heaped(picture: Picture) -> bool:
    """Whether cards were tipped out after the animals were stood up. None of them is a draw."""
    return stage(picture.position) == "opening" and len(picture.new) >= HEAP


def opening(picture: Picture) -> Opening:
    position = picture.position
    names, held = position.options.animals, position.held
    wanted = Counter[ZoneAndKind]((fold(held[a]) if a in held else CARD_ZONE, a) for a in names)
    animals = (replace(a, zone=CARD_ZONE) if a.zone in CIRCLE else a for a in picture.things)
    found = take_inventory(wanted, animals)
    lacks = [*_cards(picture)]
    if missing := tuple(animal_name(animal) for _, animal in found.missing):
        lacks.append(Lack(t("Into the circle: {animals}", animals=missing), found.misread))
    wanting = {animal for _, animal in found.missing}
    if twice := tuple(animal_name(a.kind) for a in found.surplus if a.kind not in wanting):
        lacks.append(Lack(t("Only one of each: {animals}", animals=twice), found.misread))
    return Opening((*lacks, *unread(found)), found.off + len(picture.new), found.spare)


def _cards(picture: Picture) -> Iterator[Lack]:
    position = picture.position
    if n := len(picture.new):
        yield Lack(
            tn(
                "{n} card out of the circle, and back in the deck",
                "{n} cards out of the circle, and back in the deck",
                n,
            )
        )
    kinds = {*map(card_kind, position.options.animals)}
    won = [token for token in picture.seen.tokens if token.sure and token.kind in kinds]
    if names := tuple(p for p in position.players if any(card.zone == fold(p) for card in won)):
        yield Lack(t("The cards in front of {names} back in the deck", names=names))
