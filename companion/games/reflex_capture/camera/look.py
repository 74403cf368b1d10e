"""One picture of the capture game beside one position: which card and which animal is which."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from basics.typed import fold
from companion.engine.places import apart, near
from companion.games.reflex_capture.rules.actions import PIPS, Card
from companion.games.reflex_capture.rules.position import Position
from vision.sighting import CARD_ZONE, DICE_ZONE, Die, Sighting, Token

CIRCLE = (CARD_ZONE, DICE_ZONE)
PRINTED = 0.4  # card widths from its centre, within which an animal is the picture on the card


def card_kind(animal: str) -> str:
    return f"{animal} card"


class Grab(Struct, frozen=True):
    player: str
    seconds: float


class Shown(Struct, frozen=True):
    """When a card came into sight, and how the dice lay then."""

    seconds: float
    dice: tuple[Die, ...]


class Memory(Struct, frozen=True):
    cards: dict[Card, Token] = {}
    """Where each card lies that was in the circle at the last look, won or not."""
    guesses: dict[Card, tuple[Card, ...]] = {}
    """What each card that was read with doubt may still be, the likeliest first."""
    animals: dict[str, Token] = {}
    clutter: tuple[Token, ...] = ()
    """Things that were taken for animals while all six were elsewhere."""
    ousted: tuple[Token, ...] = ()
    """Animals under a hand, whose like has since been seen elsewhere."""
    counted: dict[str, Token] = {}
    """Animals in front of a player that are no new capture for as long as they stay there."""
    grabbed: dict[str, Grab] = {}
    """Those that were taken while the card or the roll was not yet known."""
    shown: Shown | None = None
    """This round's card."""
    coming: Shown | None = None
    """A card that is in sight and not yet in the record: what follows it is of its round."""
    astray: frozenset[Card] = frozenset()
    """Cards that were missing from the circle, or unexpected there, when this round began."""
    opened: tuple[int, float] = (0, 0.0)
    """The last round that was seen open, and since when."""
    disputed: int = -1
    """The last round of which people turned down every account."""
    ignored: tuple[Token, ...] = ()
    """Cards that people have said are not in play."""

    @property
    def of_this_round(self) -> dict[str, Grab]:
        until = self.coming.seconds if self.coming else float("inf")
        return {animal: grab for animal, grab in self.grabbed.items() if grab.seconds < until}


class Reading(Struct, frozen=True):
    """A card in the circle, as far as it could be read."""

    token: Token
    guess: tuple[str | int | None, ...]
    """The animal, the white die and the black die."""
    sure: tuple[bool, ...]

    def errors(self, card: Card) -> int:
        """How many sure parts would have been misread, if it were this card."""
        parts = zip(self.guess, (card.animal, card.white, card.black), self.sure, strict=True)
        return sum(sure and seen != true for seen, true, sure in parts)

    def options(self, animals: Iterable[str]) -> list[Card]:
        """The likeliest first."""
        cards = [Card(a, white, black) for a in animals for white in PIPS for black in PIPS]
        return sorted((card for card in cards if not self.errors(card)), key=self._unlike)

    def _unlike(self, card: Card) -> int:
        parts = zip(self.guess, (card.animal, card.white, card.black), strict=True)
        return sum(seen != true for seen, true in parts)


class Look:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.memory, self.seen = position, memory, seen
        self.clear = seen.hidden.isdisjoint(CIRCLE)
        self._seats = {fold(player): player for player in position.players}
        self.readings: dict[Card, Reading] = {}
        """Of the known cards that are in sight."""
        self.new: list[Reading] = []
        self._match_cards()
        self.cards = {card: reading.token for card, reading in self.readings.items()}
        self.animals: dict[str, Token] = {}
        self.doubtful: set[str] = set()
        self.clutter: list[Token] = []
        self.ousted = [t for t in memory.ousted if t.zone in seen.hidden and t in seen.tokens]
        self._match_animals()

    def errors(self, reading: Reading, card: Card) -> int:
        """The fewest, where the record's card is itself a guess."""
        return min(map(reading.errors, self.memory.guesses.get(card, (card,))))

    @property
    def gone(self) -> list[Card]:
        """The record's cards that are not in the circle."""
        known = self.cards if self.clear else self.memory.cards | self.cards
        return [card for card in self.position.circle if card not in known]

    @property
    def collected(self) -> set[Card]:
        return set(self.gone) - self.memory.astray

    @property
    def put_back(self) -> dict[Card, str]:
        """The cards that somebody had won and that now lie in the circle, each with that player."""
        piles = ((c, p) for p, pile in self.position.piles.items() for c in pile if c)
        plain = [reading for reading in self.new if all(reading.sure)]
        return {card: p for card, p in piles if any(not r.errors(card) for r in plain)}

    @cached_property
    def in_front(self) -> dict[str, tuple[str, ...]]:
        """For each animal that lies before a player, who that may be."""
        found = {}
        for animal, token in self.animals.items():
            if token.zone not in CIRCLE:
                found[animal] = tuple(
                    self._seats[zone] for zone in (token.zone, token.beside) if zone in self._seats
                )
        return {animal: players for animal, players in found.items() if players}

    @property
    def grabs(self) -> dict[str, tuple[str, ...]]:
        """Those of them that have been put there since they last counted."""
        counted = self.memory.counted
        return {
            animal: players
            for animal, players in self.in_front.items()
            if animal not in counted or not near(self.animals[animal], [counted[animal]])
        }

    def _readings(self) -> Iterator[Reading]:
        animals = self.position.options.animals
        kinds = {kind: animal for animal in animals for kind in (animal, card_kind(animal))}
        for face in self.seen.faces:
            token, by_colour = face.token, {die.colour: die for die in face.dice}
            dice = [by_colour.get("white"), by_colour.get("black")]
            guess = kinds.get(token.kind), *(die.value if die else None for die in dice)
            known = token.sure and token.kind in kinds
            yield Reading(token, guess, (known, *(die is not None and die.sure for die in dice)))
        read = [face.token for face in self.seen.faces]
        for token in self.seen.tokens:
            is_card = token.sure and token.kind in kinds and token.kind not in animals
            if is_card and token.zone in CIRCLE and not near(token, read):
                yield Reading(token, (kinds[token.kind], None, None), (True, False, False))

    def _match_cards(self) -> None:
        memory = self.memory
        readings = [r for r in self._readings() if not near(r.token, memory.ignored)]
        pairs = []
        for card in dict.fromkeys((*self.position.circle, *memory.cards)):
            for index, reading in enumerate(readings):
                was_at, errors = memory.cards.get(card), self.errors(reading, card)
                in_place = was_at is not None and apart(was_at, reading.token) <= 0.25
                if in_place and errors <= 1:
                    pairs.append((2 * errors, card, index))
                elif not errors and (was_at or sum(reading.sure) >= 2):
                    pairs.append((1 if sum(reading.sure) >= 2 else 3, card, index))
                elif (
                    errors == 1 and all(reading.sure) and was_at and reading.guess[0] != card.animal
                ):
                    pairs.append((4, card, index))
        free = dict(enumerate(readings))
        for _, card, index in sorted(pairs):
            if card not in self.readings and index in free:
                self.readings[card] = free.pop(index)
        self.new = [*free.values()]
        for twin in (Counter(self.position.circle) - Counter({*self.position.circle})).elements():
            alike = next((reading for reading in self.new if not reading.errors(twin)), None)
            self.new = [reading for reading in self.new if reading is not alike]

    def _match_animals(self) -> None:
        """There is one of each, so the others say what a doubtful one is."""
        memory, names = self.memory, self.position.options.animals
        hidden = self.seen.hidden
        cards = [reading.token for reading in (*self.readings.values(), *self.new)]
        tokens = [
            token
            for token in self.seen.tokens
            if (token.kind in names or not token.sure)
            and (token.zone or token.beside)
            and all(apart(card, token) > PRINTED for card in cards)
        ]
        unmoved = {a: token for a, token in memory.animals.items() if token in tokens}
        self.clutter = [
            token
            for token in tokens
            if (token in memory.clutter and not token.sure)
            or (token in (*memory.clutter, *memory.ousted) and token.zone in hidden)
        ]
        loose = [t for t in tokens if t not in unmoved.values() and t not in self.clutter]
        for token in [token for token in loose if token.sure]:
            rival = self.animals.get(token.kind) or unmoved.get(token.kind)
            twin = rival and rival.sure and rival.kind == token.kind and rival.zone not in hidden
            if twin and token not in memory.ousted:
                continue  # one of the two is misread, and the one that stood still is trusted
            loose = [other for other in loose if other != token]
            if rival:  # under a hand, it is only where the animal was last seen
                (self.ousted if rival.zone in hidden else loose).append(rival)
            self.animals[token.kind] = token
        self.animals = unmoved | self.animals
        if not hidden and len(self.animals) < len(names):  # so some clutter is an animal after all
            loose += [token for token in self.clutter if token.sure or token.zone in CIRCLE]
            self.clutter = [token for token in self.clutter if token not in loose]
        for token in sorted(loose, key=self._precedence):
            free = [name for name in names if name not in self.animals]
            crossed = [name for name in free if self._crossed(name, token)]
            likely = [name for name in free if name in self._stood(token)] or crossed or free
            if likely and (token.kind in names or len(likely) == 1 or token.zone not in CIRCLE):
                name = token.kind if token.kind in likely else likely[0]
                unseen = hidden and name not in self._stood(token)  # the real one may be in a hand
                self.animals[name] = token
                self.doubtful |= {name} if len(likely) > 1 or unseen else set()
            elif not free:
                self.clutter.append(token)

    def _precedence(self, token: Token) -> tuple[bool, ...]:
        stood, idle = bool(self._stood(token)), token in self.memory.clutter
        return not stood, idle, token.zone in CIRCLE

    def _stood(self, token: Token) -> list[str]:
        """The animals that were last seen in this place."""
        return [name for name, was in self.memory.animals.items() if near(token, [was])]

    def _crossed(self, animal: str, token: Token) -> bool:
        """Whether the animal would have come into the circle, or out of it, to be this token."""
        was = self.memory.animals.get(animal)
        return was is not None and (was.zone in CIRCLE) != (token.zone in CIRCLE)
