"""The capture game under the camera: what would explain the table, and what to remember of it."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from basics.text import Text, t
from basics.typed import fold
from companion.engine.actions import Action
from companion.engine.opening import Opening, Stage
from companion.engine.places import near
from companion.engine.senses import CameraModel, Candidate, Difference
from companion.games.reflex_capture.camera import guesses, proposals, set_up
from companion.games.reflex_capture.camera.look import CIRCLE, Grab, Look, Memory, Shown, card_kind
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
from vision.sighting import CARD_ZONE, Sighting, Token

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
        return set_up.opening(Look(position, self.blank, seen))

    def begin(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        """One card in the circle is the first draw. Several are left over."""
        one = len(Look(position, memory, seen).new) == 1
        return memory if one else self.excuse(position, memory, seen)

    def awaited_in(self, position: Position) -> Collection[str] | None:
        return CIRCLE  # a pile of won cards is never made out, and need not be

    def propose(
        self, position: Position, memory: Memory, seen: Sighting
    ) -> Iterable[Candidate[Memory]]:
        look = Look(position, memory, seen)
        return () if set_up.heaped(look) else proposals.moves(look)

    def remember(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = Look(position, memory, seen)
        if set_up.heaped(look):
            return replace(memory, ignored=(*memory.ignored, *(r.token for r in look.new)))
        plain = {a: token for a, token in look.animals.items() if a not in look.doubtful}
        memory = replace(
            memory,
            cards=look.cards if look.clear else memory.cards | look.cards,
            guesses=guesses.narrowed(look),
            animals=memory.animals | plain,
            clutter=tuple(look.clutter),
            ousted=tuple(look.ousted),
            ignored=tuple(t for t in memory.ignored if not look.clear or near(t, seen.tokens)),
            counted={a: at for a, at in memory.counted.items() if not _taken_away(look, a, at)},
        )
        now = Shown(seen.since, seen.dice)
        if proposals.drawn(look) or (look.clear and memory.coming):
            memory = replace(
                memory, coming=(memory.coming or now) if proposals.drawn(look) else None
            )
        if position.phase == "roll" and memory.shown is None:  # its card was tapped in
            memory = replace(memory, shown=now)
        if position.phase == "capture":
            held = (a for a, player in position.held.items() if player in look.in_front.get(a, ()))
            memory = replace(memory, counted=memory.counted | {a: look.animals[a] for a in held})
            if memory.opened[0] != position.round:
                memory = replace(memory, opened=(position.round, seen.seconds), shown=None)
        if memory.coming or (position.phase == "roll" and not proposals.dice_unmoved(look)):
            grabs = {a: Grab(p[0], seen.since) for a, p in look.grabs.items() if a in plain}
            return replace(memory, grabbed=grabs | memory.grabbed)
        if position.phase in ("draw", "forfeit"):
            lying = {animal: look.animals[animal] for animal in look.in_front}
            memory = replace(memory, counted=memory.counted | lying, shown=None)
        return replace(memory, grabbed={})

    def differences(
        self, position: Position, memory: Memory, seen: Sighting
    ) -> Iterator[Difference]:
        look = Look(position, memory, seen)
        if position.phase == "roll" and look.grabs and not proposals.dice_unmoved(look):
            what = t("I did not see the roll. Tap it in, or just play on.")
            yield Difference(what, tuple(look.animals[a] for a in look.grabs), NO_ROLL_AFTER)
        for card in _missing(look):
            what = t("This card is not in the circle: {card}.", card=card_name(card))
            yield Difference(what)
        for reading in look.new if look.clear else ():
            if all(reading.sure):
                (card,) = reading.options(position.options.animals)
                what = t("I do not expect this card in the circle: {card}.", card=card_name(card))
                yield Difference(what, (reading.token,))
            else:
                what = t("I cannot read a card. Lay it clear of the others, or tap it in.")
                yield Difference(what, (reading.token,), UNREAD_AFTER)

    def accept(self, position: Position, memory: Memory, seen: Sighting) -> Iterator[Action]:
        look, counts = Look(position, memory, seen), position.counts
        for card in _missing(look):
            yield RemoveCard(card)
            takers = [p for p, wrong in position.last.wrong.items() if wrong and p in counts]
            if len(takers) == 1:  # the one who took an animal that the record had no card for
                counts[takers[0]] += 1
        for reading in (reading for reading in look.new if all(reading.sure)):
            yield AddCard(*reading.options(position.options.animals))
            for player, _ in proposals.returned(look, reading, position.racers)[:1]:
                counts[player] -= 1
        yield from (SetCards(p, n) for p, n in counts.items() if n != position.counts[p])

    def excuse(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        look = Look(position, memory, seen)
        lying = {animal: look.animals[animal] for animal in look.in_front}
        return replace(memory, ignored=tuple(r.token for r in look.new), counted=lying)

    def declined(self, position: Position, memory: Memory, seen: Sighting) -> Memory:
        settled = {card: (card,) for card in memory.guesses if card in position.circle}
        return replace(memory, guesses=memory.guesses | settled, disputed=position.round)

    def taken_back(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        return position.phase != "capture"  # every round ends with the animals put back

    def played_on(self, position: Position, memory: Memory, seen: Sighting) -> bool:
        look = Look(position, memory, seen)
        strays = position.phase == "roll" and look.put_back and proposals.dice_unmoved(look)
        return bool(strays) or proposals.rolled(look, memory.coming)


def _taken_away(look: Look, animal: str, place: Token) -> bool:
    if animal in look.in_front:
        return False
    elsewhere = animal in look.animals and animal not in look.doubtful
    return elsewhere or not (look.seen.hidden or near(place, look.seen.tokens))


def _missing(look: Look) -> list[Card]:
    """While a round is open, its winners may be collecting their cards."""
    position = look.position
    grabbed = {*position.held, *look.memory.grabbed}
    return [card for card in look.gone if card.animal not in grabbed]
