"""Ten rounds of the capture game. Its players make mistakes, and commit no fouls."""

from collections import namedtuple
from itertools import product
from math import cos, dist, pi, sin

from tests.benchmarks.elsewhere import art
from tests.benchmarks.elsewhere.look import drawn
from tests.benchmarks.elsewhere.stage import Thing
from tests.benchmarks.elsewhere.studio import SHOULDERS, Studio

Card = namedtuple("Card", "animal white black")

ANIMALS = "pig", "cow", "hen", "dog", "cat", "sheep"
PADS = {
    a: (500 + 250 * cos(n * pi / 3), 281 + 272 * sin(n * pi / 3)) for n, a in enumerate(ANIMALS)
}
SLOTS = [(500 + 104 * x, 281 + 108 * y) for y in (0, -1, 1) for x in (-0.5, 0.5, -1.5, 1.5)]
PIPS = range(1, 7)
ROUNDS = 10
LOTS = {
    "players": (2, 3, 4),
    "height": (720, 720, 1080),  # a die must be 20 pixels across
    "fps": (10, 15),
    "art": ("emoji", "emoji on white"),
    "figures": (False, True),  # or tokens
    "paper": (0, 35, 70),  # how strong its tint is
    "printed": (44, 52, 58),  # of 150, a card's width
    "dice_below": (False, True),
    "askew": (4, 15, 180),  # degrees
    "die": (16, 18, 20),
    "reaction": (0.3, 0.6, 1),  # seconds
    "scatters": (0, 0.5),  # the odds that grabbing hands knock the dice about
}


class Capture(Studio):
    def __init__(self, seed, folder):
        super().__init__(drawn(seed, **LOTS), seed, folder)
        faces = self.chance.sample([*product(PIPS, PIPS)], 24)
        deck = self.chance.sample([Card(ANIMALS[n % 6], *pips) for n, pips in enumerate(faces)], 24)
        self._cards = {card: Thing("back", SHOULDERS["red"]) for card in deck}
        self._animals = {a: Thing(a, PADS[a], self.chance.randrange(360)) for a in ANIMALS}
        self._dice = [Thing(f"{colour} 1", SHOULDERS["red"]) for colour in ("white", "black")]
        self._circle, self._piles = [], {player: [] for player in self.players}

    def film(self):
        self.begin(self._lay_the_table(), [*self._animals.values(), *self._dice])
        for number, card in enumerate([*self._cards][: ROUNDS + 1]):
            farmer = self.players[number % len(self.players)]
            self.carry((farmer, dict.fromkeys(self._dice, SHOULDERS[farmer])))
            self._lay(farmer, card)
            if number < ROUNDS:  # the last card only ends the round before
                self._race(self._throw(farmer))
            {3: self.webcam.switch_on_the_lamp, 6: self.webcam.bump}.get(number, self.pause)()
        self.end("reflex-capture", {player: len(pile) for player, pile in self._piles.items()})

    def _lay_the_table(self):
        look, sprites = self.look, self.stage.sprites
        for n, a in enumerate(ANIMALS):
            sprites[a] = (art.emoji(a), 52) if look.figures else (art.token(a, n, 30 * n, look), 44)
        for colour, value in product(("white", "black"), PIPS):
            sprites[f"{colour} {value}"] = art.die(colour, value), look.die
        for card in self._cards:
            paper = art.hsv(30 * ANIMALS.index(card.animal), look.paper, 240)
            sprites[_kind(card)] = art.card(paper, card, look.printed, look.dice_below), 84
        sprites["back"] = art.card(art.hsv(120, 200, 120)), 84
        zones = {"circle": (215, 10, 785, 552)}
        for seat, player in enumerate(self.players):
            x, y = self.corner(player, 185)
            zones[player] = x, y, x + 185, y + 260
            self.stage.mat(zones[player], 45 * seat)
        halves = (sorted(self._cards)[n::2] for n in (0, 1))
        self.teach(map(self._lesson, halves), lambda kind: " ".join(kind.split()[:2]))
        return zones

    def _lesson(self, cards):
        cells = self.chance.sample([*product(range(70, 950, 108), range(65, 520, 108))], 24)
        animals = [Thing(animal, cells.pop(), self.chance.randrange(360)) for animal in ANIMALS * 2]
        return animals + [Thing(_kind(card), cells.pop(), self._askew()) for card in cards]

    def _lay(self, player, card):
        thing, taken = self._cards[card], [thing.at for thing in self.stage.things]
        slot = max(SLOTS, key=lambda slot: min(60, *(dist(slot, at) for at in taken)))
        thing.kind, thing.angle = _kind(card), self._askew()
        self.carry((player, {thing: slot}))
        self._circle.append(card)
        self.note("lay", player, card)
        self.pause()

    def _throw(self, player):
        roll, frames = self._tumble(), max(2, round(0.4 * self.look.fps))
        rests = [(die.kind, die.at) for die in self._dice]
        for left in reversed(range(frames)):
            self._tumble()
            for die, (kind, at) in zip(self._dice, rests, strict=True):
                way = zip(at, SHOULDERS[player], strict=True)
                die.at = tuple(end + (start - end) * (left / frames) ** 2 for end, start in way)
                die.kind = die.kind if left else kind
            self.shoot()
        self.note("roll", *roll)
        self.hold(self.look.reaction)
        return roll

    def _race(self, roll):
        chance = self.chance
        active = [card for card in self._circle if card.white == roll[0] or card.black == roll[1]]
        wanted = [card.animal for card in active if chance.random() > 0.1]
        wanted += [chance.choice(ANIMALS)] * (chance.random() < 0.2)
        takers = {animal: chance.choice(self.players) for animal in wanted}
        if not takers:
            self.pause()
            return
        grabs = (
            (p, {self._animals[a]: self._before(p, ANIMALS.index(a))}) for a, p in takers.items()
        )
        self.carry(
            *grabs, meanwhile=lambda: chance.random() < self.look.scatters and self._tumble()
        )
        self.note("capture", takers)
        self.pause(at_least=0.5)
        earlier = {player: [*pile] for player, pile in self._piles.items()}
        for card in (card for card in active if card.animal in takers):
            self._collect(takers[card.animal], card)
        self.carry(*((p, {self._animals[a]: PADS[a]}) for a, p in takers.items()))
        self.pause()
        for animal, player in takers.items():
            if earlier[player] and all(card.animal != animal for card in active):
                self._piles[player].remove(card := earlier[player].pop())
                self._lay(player, card)

    def _collect(self, player, card):
        thing, (x, y) = self._cards[card], self.corner(player, 185)
        turned_over = {"meanwhile": lambda: setattr(thing, "kind", "back")}
        self.carry((player, {thing: (x + 90, y + 200)}), **turned_over)
        self._circle.remove(card)
        self._piles[player].append(card)

    def _tumble(self):
        chance, values = self.chance, []
        for die in self._dice:
            places = [(chance.uniform(290, 710), chance.uniform(90, 470)) for _ in range(50)]
            taken = [thing.at for thing in self.stage.things]
            die.at = max(places, key=lambda place: min(68, *(dist(place, at) for at in taken)))
            values.append(chance.choice(PIPS))
            die.kind, die.angle = f"{die.kind.split()[0]} {values[-1]}", chance.randrange(90)
        return values

    def _before(self, player, number):
        x, y = self.corner(player, 185)
        return x + 33 + 60 * (number % 3), y + 38 + 62 * (number // 3)

    def _askew(self):
        return self.chance.uniform(-self.look.askew, self.look.askew)


def _kind(card):
    return f"{card.animal} card {card.white} {card.black}"
