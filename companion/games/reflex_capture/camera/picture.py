"""One picture of the capture game beside one position: which card and which animal is which."""

from functools import cached_property

from msgspec import Struct

from basics.typed import fold
from companion.engine import costs
from companion.engine.matcher import assign
from companion.engine.places import apart, near
from companion.engine.senses import per_sighting
from companion.games.reflex_capture.camera import cards
from companion.games.reflex_capture.camera.cards import CIRCLE, Reading, same_card
from companion.games.reflex_capture.rules.actions import Card
from companion.games.reflex_capture.rules.position import Position
from vision.sighting import Die, Sighting, Token

# In card widths, from a card's centre.
PRINTED = 0.4  # an animal this near is the picture on the card
IN_PLACE = 0.25

# Two readings are of different cards, if their being of one would cost more than this.
SAME_PLACE = costs.MISREAD_AT_MOST + costs.PILED  # one part may be misread, however surely
OTHER_PLACE = costs.one_in(30)


class Grab(Struct, frozen=True):
    player: str
    seconds: float


class Shown(Struct, frozen=True):
    """When a card came into sight, and how the dice lay then."""

    seconds: float
    dice: tuple[Die, ...]


class Memory(Struct, frozen=True):
    readings: dict[Card, Reading] = {}
    """The last of each card that has been in the circle."""
    lying: frozenset[Card] = frozenset()
    """The cards that were in the circle at the last look, won or not."""
    astray: frozenset[Card] = frozenset()
    """Cards that were missing from the circle, or unexpected there, when this round began."""
    ignored: tuple[Token, ...] = ()
    """Cards that people have said are not in play."""
    animals: dict[str, Token] = {}
    """Where each stood when the circle was last in sight."""
    clutter: tuple[Token, ...] = ()
    """Doubtful things that lay there then, and were none of the animals."""
    counted: dict[str, Token] = {}
    """Animals in front of a player that are no new capture for as long as they stay there."""
    grabbed: dict[str, Grab] = {}
    """Animals that were taken while the card or the roll was not yet known."""
    shown: Shown | None = None
    """This round's card."""
    coming: Shown | None = None
    """A card that is in sight and not yet in the record: what follows it is of its round."""
    opened: tuple[int, float] = (0, 0.0)
    """The last round that was seen open, and since when."""
    corrected: int = -1
    """The last round that was corrected as it ended."""
    disputed: int = -1
    """The last round of which people turned down every account."""

    @property
    def of_this_round(self) -> dict[str, Grab]:
        until = self.coming.seconds if self.coming else float("inf")
        return {animal: grab for animal, grab in self.grabbed.items() if grab.seconds < until}


class Picture:
    def __init__(self, position: Position, memory: Memory, seen: Sighting) -> None:
        self.position, self.memory, self.seen = position, memory, seen
        self.clear = seen.hidden.isdisjoint(CIRCLE)
        found = cards.readings(seen, position.options.animals)
        self.cards, self.new = self._match_cards(found)
        """The readings of known cards, and those of others."""
        self.things = [
            token
            for token in seen.tokens
            if (token.kind in position.options.animals or not token.sure)
            and (token.zone or token.beside)
            and all(apart(card.token, token) > PRINTED for card in found)
        ]
        """The tokens that may be animals."""
        self._pairs = self._animal_costs()
        self.animals = assign(self._pairs)

    def last_reading(self, card: Card) -> Reading:
        return self.memory.readings.get(card) or cards.recorded(card, self.position.options.animals)

    @property
    def gone(self) -> list[Card]:
        """The record's cards that are not in the circle."""
        lying = {*self.cards} if self.clear else {*self.cards, *self.memory.lying}
        return [card for card in self.position.circle if card not in lying]

    @property
    def collected(self) -> set[Card]:
        return set(self.gone) - self.memory.astray

    def from_piles(self, reading: Reading) -> dict[tuple[str, Card], float]:
        """The cost of the reading being of each card that a player has won."""
        won = ((p, card) for p, pile in self.position.piles.items() for card in pile if card)
        return {(player, card): same_card(reading, self.last_reading(card)) for player, card in won}

    def put_back(self, reading: Reading) -> tuple[str, Card] | None:
        """The player and the card, if it is likelier to be from a pile than from the deck."""
        piles = self.from_piles(reading)
        likeliest = min(piles, key=piles.__getitem__, default=None)
        plain = likeliest and piles[likeliest] + costs.MOVED < reading.by_chance
        return likeliest if plain else None

    @cached_property
    def returned(self) -> set[Card]:
        """The won cards that are back in the circle."""
        return {back[1] for back in map(self.put_back, self.new) if back}

    @cached_property
    def drawn(self) -> list[Reading]:
        """The new cards that may be from the deck, and are mostly readable."""
        return [r for r in self.new if r.unread <= 1 and not self.put_back(r)]

    @cached_property
    def in_front(self) -> dict[str, tuple[str, ...]]:
        """For each animal that lies before a player, who that may be."""
        seats = {fold(player): player for player in self.position.playing}
        return {
            animal: players
            for animal, token in self.animals.items()
            if token.zone not in CIRCLE
            and (players := tuple(seats[z] for z in (token.zone, token.beside) if z in seats))
        }

    @property
    def grabs(self) -> dict[str, tuple[str, ...]]:
        """Those of them that have been put there since they last counted."""
        counted = self.memory.counted
        return {
            animal: players
            for animal, players in self.in_front.items()
            if animal not in counted or not near(self.animals[animal], [counted[animal]])
        }

    def cost_of(self, animal: str) -> float:
        """The cost of the animal being the token that it was matched to, against any other way."""
        pair = animal, self.animals[animal]
        otherwise = assign({other: cost for other, cost in self._pairs.items() if other != pair})
        best, rival = (sum(self._pairs[p] for p in w.items()) for w in (self.animals, otherwise))
        return best - rival

    def _match_cards(self, found: list[Reading]) -> tuple[dict[Card, Reading], list[Reading]]:
        memory, circle = self.memory, self.position.circle
        found = [reading for reading in found if not near(reading.token, memory.ignored)]
        known, pairs = [*circle, *sorted(memory.lying.difference(circle))], {}
        for row, card in enumerate(known):
            last = self.last_reading(card)
            for column, now in enumerate(found):
                in_place = card in memory.lying and apart(last.token, now.token) <= IN_PLACE
                limit = SAME_PLACE if in_place else min(OTHER_PLACE, now.by_chance)
                pairs[row, column] = same_card(now, last) - limit
        chosen = assign(pairs)
        new = [reading for column, reading in enumerate(found) if column not in chosen.values()]
        return {known[row]: found[column] for row, column in chosen.items()}, new

    def _animal_costs(self) -> dict[tuple[str, Token], float]:
        """For each animal and token: the cost of pairing them, less that of leaving both out."""
        memory, hidden, pairs = self.memory, self.seen.hidden, {}
        stood = {(token.x, token.y): animal for animal, token in memory.animals.items()}
        missed = costs.PILED if hidden else costs.MISSED  # it may be in a hand
        for token in self.things:
            if not token.sure and token.zone not in CIRCLE and near(token, memory.clutter):
                continue
            was = stood.get((token.x, token.y))
            # Under a hand, the camera still reports an animal that has been taken away.
            unpaired = missed + (0 if was and token.zone in hidden else costs.phantom(token))
            for animal in self.position.options.animals:
                cost = costs.misread(token, animal) + costs.MOVED
                if was:  # a token that has not stirred is most likely the animal that it was
                    cost = min(cost - costs.MOVED, costs.PILED / 2) if was == animal else cost * 2
                pairs[animal, token] = cost - unpaired
        return pairs


picture_of = per_sighting(Picture)
