"""The capture game under the camera: what would explain the table, and what to remember of it."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.costs import MARGIN, phantom
from companion.engine.opening import Opening, Stage
from companion.engine.places import near
from companion.engine.senses import CameraModel, Candidate, Difference
from companion.games.reflex_capture.camera import proposals, set_up
from companion.games.reflex_capture.camera.cards import CARD_ZONE, CIRCLE, card_kind
from companion.games.reflex_capture.camera.picture import Grab, Memory, Picture, Shown, picture_of
from companion.games.reflex_capture.guide.prompts import card_name
from companion.games.reflex_capture.rules.actions import (
    NAMES,
    AddCard,
    Card,
    RemoveCard,
    SetCards,
    animal_name,
)
from companion.games.reflex_capture.rules.position import Position
from vision.sighting import Sighting

# Seconds.
NO_ROLL_AFTER = 1.5
UNREAD_AFTER = 2.0


def _kinds(animals: Iterable[str]) -> dict[str, Text]:
    names = {animal: t("{animal}", animal=animal_name(animal)) for animal in animals}
    return names | {card_kind(a): t("cards of the {animal}", animal=n) for a, n in names.items()}


class CaptureCameraModel(CameraModel[Position, Memory]):
    kinds = _kinds(NAMES)
    blank = Memory()
    optional = True
    patience = 1.5  # the next round does not wait

    def kinds_in(self, position: Position) -> dict[str, Text]:
        return _kinds(position.options.animals)

    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        zones = {CARD_ZONE: t("The circle, around the animals and the cards")}
        return zones | {fold(p): t("In front of {name}", name=p) for p in players}

    def stage(self, position: Position) -> Stage:
        return set_up.stage(position)

    def opening(self, position: Position, seen: Sighting, last: Opening) -> Opening:
        return set_up.opening(picture_of(position, self.blank, seen))

    def begin(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        """One card in the circle is the first draw. Several are left over."""
        one = len(picture_of(position, memory, seen).new) == 1
        return memory if one else self.excuse(position, memory, seen)

    def awaited_in(self, position: Position) -> Collection[str] | None:
        return CIRCLE  # a pile of won cards is never made out, and need not be

    def propose(
        self, position: Position, memory: Memory, seen: Sighting
    ) -> Iterable[Candidate[Memory]]:
        picture = picture_of(position, memory, seen)
        return () if set_up.heaped(picture) else proposals.moves(picture)

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        picture = picture_of(position, memory, seen)
        if set_up.heaped(picture):
            return replace(memory, ignored=(*memory.ignored, *(r.token for r in picture.new)))
        memory = _places(picture)
        now = Shown(seen.since, seen.dice)
        if picture.drawn or picture.clear:
            memory = replace(memory, coming=(memory.coming or now) if picture.drawn else None)
        if position.phase == "roll" and memory.shown is None:  # its card was tapped in
            memory = replace(memory, shown=now)
        if position.phase == "capture":
            held = (a for a, p in position.held.items() if p in picture.in_front.get(a, ()))
            memory = replace(memory, counted=memory.counted | {a: picture.animals[a] for a in held})
            if memory.opened[0] != position.round:
                memory = replace(memory, opened=(position.round, seen.seconds), shown=None)
        if memory.coming or (position.phase == "roll" and not proposals.dice_unmoved(picture)):
            plain = (animal for animal in picture.grabs if picture.cost_of(animal) <= -MARGIN)
            grabs = {animal: Grab(picture.grabs[animal][0], seen.since) for animal in plain}
            return replace(memory, grabbed=grabs | memory.grabbed)
        if position.phase in ("draw", "forfeit"):
            lying = {animal: picture.animals[animal] for animal in picture.in_front}
            memory = replace(memory, counted=memory.counted | lying, shown=None)
        return replace(memory, grabbed={})

    def differences(
        self, position: Position, memory: Memory, seen: Sighting
    ) -> Iterator[Difference]:
        picture = picture_of(position, memory, seen)
        if position.phase == "roll" and picture.grabs and not proposals.dice_unmoved(picture):
            what = t("I did not see the roll. Tap it in, or just play on.")
            yield Difference(what, tuple(picture.animals[a] for a in picture.grabs), NO_ROLL_AFTER)
        for card in _missing(picture):
            what = t("This card is not in the circle: {card}.", card=card_name(card))
            yield Difference(what)
        for reading in picture.new if picture.clear else ():
            card, *others = reading.faces()
            if not others:
                what = t("I do not expect this card in the circle: {card}.", card=card_name(card))
                yield Difference(what, (reading.token,))
            else:
                what = t("I cannot read a card. Lay it clear of the others, or tap it in.")
                yield Difference(what, (reading.token,), UNREAD_AFTER)

    def misfit(self, position: Position, memory: Memory, seen: Sighting) -> float:
        """The box has each animal once, so a second one in sight is left unexplained."""
        picture = picture_of(position, memory, seen)
        spare = (each for each in picture.things if each not in picture.animals.values())
        doubles = sum(phantom(token) for token in spare if token.sure)
        return super().misfit(position, memory, seen) + doubles

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterator[Action]:
        picture, counts = picture_of(position, memory, seen), position.counts
        for card in _missing(picture):
            yield RemoveCard(card)
            takers = [p for p, wrong in position.last.wrong.items() if wrong and p in counts]
            if len(takers) == 1:  # the one who took an animal that the record had no card for
                counts[takers[0]] += 1
        for reading in (reading for reading in picture.new if len(reading.faces()) == 1):
            yield AddCard(*reading.faces())
            if (back := picture.put_back(reading)) and back[0] in counts:
                counts[back[0]] -= 1
        yield from (SetCards(p, n) for p, n in counts.items() if n != position.counts[p])

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        picture = picture_of(position, memory, seen)
        lying = {animal: picture.animals[animal] for animal in picture.in_front}
        return replace(memory, ignored=tuple(r.token for r in picture.new), counted=lying)

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        return replace(memory, disputed=position.round)

    def taken_back(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return position.phase != "capture"  # every round ends with the animals put back

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        picture = picture_of(position, memory, seen)
        strays = position.phase == "roll" and picture.returned and proposals.dice_unmoved(picture)
        return bool(strays) or proposals.rolled(picture, memory.coming)


def _places(picture: Picture) -> Memory:
    """The memory, with the cards and the animals where this picture has them."""
    memory, seen = picture.memory, picture.seen
    cards = {c: now.filled_from(picture.last_reading(c)) for c, now in picture.cards.items()}
    counted = {
        animal: place
        for animal, place in memory.counted.items()
        if animal in picture.in_front or (animal not in picture.animals and seen.hidden)
    }
    memory = replace(memory, readings=memory.readings | cards, counted=counted)
    if not picture.clear:
        return replace(memory, lying=memory.lying.union(cards))
    return replace(
        memory,
        lying=frozenset(cards),
        ignored=tuple(token for token in memory.ignored if near(token, seen.tokens)),
        animals=memory.animals | picture.animals,
        clutter=tuple(token for token in picture.things if token not in picture.animals.values()),
    )


def _missing(picture: Picture) -> list[Card]:
    """While a round is open, its winners may be collecting their cards."""
    position = picture.position
    grabbed = {*position.held, *picture.memory.grabbed}
    return [card for card in picture.gone if card.animal not in grabbed]
