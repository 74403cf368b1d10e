"""Three rounds of UFO Farmer, by players who know the rules from the book and not from the code."""

from itertools import product
from math import dist

from tests.benchmarks.elsewhere import art
from tests.benchmarks.elsewhere.look import drawn
from tests.benchmarks.elsewhere.stage import Thing
from tests.benchmarks.elsewhere.studio import SHOULDERS, Studio

KINDS = "horse", "sheep", "rabbit", "cow", "wolf"
FOULS = "cover turn", "capture turn", "wolf", "too many", "too few", "missing", "ship"
ROUNDS = 3
LOTS = {
    "players": (2, 3, 3, 4),
    "spacing": (1, 1, 0.7),  # of the animals on the field
    "base_within": (False, False, True),  # the player's zone
    "hurried": (0, 0, 0.2),  # the odds that a move follows the last with no pause
    "lifting": ("one by one", "together", "everybody at once"),
    "ships_in_hand": (False, False, True),  # while the prizes are sorted
    "prize_first": (False, True),
    "one_trip": (False, True),  # for the animals that go back
    "overlap": (0, 0, 0.4, 1),  # of prizes of one kind
    "fouls": (0, 3, 4),
    "fouls_stand": (False, False, True),
}


class UfoFarmer(Studio):
    def __init__(self, seed, folder):
        super().__init__(drawn(seed, **LOTS), seed, folder)
        look, chance = self.look, self.chance
        self._each, self._unplanted = 3 + (look.players == 2), chance.sample(FOULS, look.fouls)
        across = max(61 * look.spacing, look.token * (look.ship + 1.1) / 2)
        self._places = [
            (500 + (x - 3.5) * across + chance.uniform(-2, 2), 281 + (y - 3.5) * across * 1.07)
            for x, y in product(range(8), repeat=2)
        ]
        herd = [*KINDS[:4] * (3 * look.players + 1), "wolf", "wolf"]
        self._field = [*self._things(herd, chance.sample(self._places, len(herd)))]
        self._ships = {
            p: [*self._things(["ship"] * self._each, [self._berth(p, n) for n in range(4)])]
            for p in self.players
        }
        self._won, self._under = {player: [] for player in self.players}, {}

    def film(self):
        zones = self._lay_the_table()
        self.begin(zones, [*self._field, *(ship for own in self._ships.values() for ship in own)])
        for number in range(ROUNDS):
            first = number % len(self.players)
            order = self.players[first:] + self.players[:first]
            self._cover(order)
            (self.webcam.switch_on_the_lamp, self.webcam.bump, self.pause)[number]()
            self.pause()
            self._capture(order)
            self.look.fouls_stand &= number < ROUNDS - 1  # or the film would end on one
            self._reveal(order)
        self.end("ufo-farmer", {player: len(won) for player, won in self._won.items()})

    def _lay_the_table(self):
        look, stage, hue = self.look, self.stage, self.chance.randrange(180)
        for n, kind in enumerate(KINDS):
            size = look.token * (1.1 if look.corners == 4 else 1)
            stage.sprites[kind] = art.token(kind, n, hue + 36 * n, look), size
        stage.sprites["ship"] = art.ship(self.chance), look.token * look.ship
        zones = {"field": (250, 15, 750, 547)}
        for seat, player in enumerate(self.players):
            x, y = self.corner(player, 220)
            zones[player] = x, y, x + 220, y + (257 if look.base_within else 130)
            zones[f"{player}/base"] = x, y + 138, x + 220, y + 257
            stage.mat(zones[player], 45 * seat)
            stage.mat(zones[f"{player}/base"], 45 * seat, filled=True)
        cells = [*product(range(60, 950, 73), range(55, 520, 75))]
        places = (self.chance.sample(cells, 24) for _ in range(look.lessons))
        self.teach([*self._things([*KINDS, "ship"] * 4, own)] for own in places)
        return zones

    def _cover(self, order):
        for _ in range(self._each):
            swapped = self.look.fouls_stand and self._plants("cover turn", 0.3)
            for player in order[1::-1] + order[2:] if swapped else order:
                after = order[(order.index(player) + 1) % len(order)]
                if self._ships[after] and not swapped and self._plants("cover turn", 0.1):
                    moves = {self._ships[after][-1]: self.chance.choice(self._field).at}
                    self._offend("cover turn", after, moves)
                if self._plants("missing", 0.06):
                    moves = {self.chance.choice(self._field): SHOULDERS[player]}
                    self._offend("missing", player, moves, 6)
                ship, animal = self._ships[player].pop(), self.chance.choice(self._field)
                self._field.remove(animal)
                self._under[ship] = animal
                self._move(player, {ship: tuple(v + self.chance.uniform(-2, 2) for v in animal.at)})
                self.note("cover", player, animal.kind)
                if swapped and player == order[1]:
                    self.foul("cover turn", player, 2)
        if len(order) < 4 and self._plants("ship", 0.3):
            spare = Thing("ship", SHOULDERS[order[0]])
            self._offend("ship", order[0], {spare: self.chance.choice(self._field).at})

    def _capture(self, order):
        loose = [*self._under]
        for _, player in product(range(self._each), order):
            after = order[(order.index(player) + 1) % len(order)]
            if len(self._ships[after]) < self._each and self._plants("capture turn", 0.1):
                self._offend("capture turn", after, self._pulled(after, self.chance.choice(loose)))
            own = [self._under[ship].kind for ship in self._ships[player]]
            good = [s for s in loose if (self._under[s].kind in own) == (len({*own}) < len(own))]
            ship = self.chance.choice(good if good and self.chance.random() < 0.7 else loose)
            self._move(player, self._pulled(player, ship))
            loose.remove(ship)
            self._ships[player].append(ship)
            self.note("capture", player, self._under[ship].kind)
        self.pause()

    def _reveal(self, order):
        lifting = self.look.lifting
        if lifting == "everybody at once":
            self.carry(*((player, self._lifted(player, 0, 1, 2)) for player in order))
        for player in order:
            for ships in {"one by one": ([0], [1], [2]), "together": ([0, 1, 2],)}.get(lifting, ()):
                self.carry((player, self._lifted(player, *ships)))
            self.pause(at_least=0.8)
            animals = [self._under.pop(ship) for ship in self._ships[player]]
            self.note("reveal", player, *(animal.kind for animal in animals[:3]))
            self._share_out(player, animals)
            if self.look.ships_in_hand:
                ships = enumerate(self._ships[player])
                self.carry((player, {ship: self._berth(player, n) for n, ship in ships}))
            self.pause()

    def _share_out(self, player, animals):
        three, fourth = animals[:3], animals[3:]
        tame = [animal for animal in three if animal.kind != "wolf"]
        due = {1: three[:2], 2: [], 3: self.chance.sample(tame, 1)}[len({a.kind for a in three})]
        spare, kept, rule = [animal for animal in tame if animal not in due], due, None
        if len(tame) < 3 and self._plants("wolf", 0.8):
            rule, kept = "wolf", [*due, next(animal for animal in three if animal not in tame)]
        elif spare and self._plants("too many", 0.2):
            rule, kept = "too many", [*due, spare[0]]
        elif len(due) == 1 and self._plants("too few", 0.4):
            rule, kept = "too few", []
        self._bank(player, kept if self.look.prize_first else [])
        if fourth:
            self.carry((player, self._lifted(player, 3)))
        self._put_back(player, [animal for animal in animals if animal not in kept])
        self._bank(player, [] if self.look.prize_first else kept)
        if rule:
            self.foul(rule, player, 4)
        if rule == "wolf" or (rule and not self.look.fouls_stand):
            self._put_back(player, [animal for animal in kept if animal not in due])
            self._bank(player, [animal for animal in due if animal not in kept])
        self.note("has", player, *(animal.kind for animal in self._won[player]))

    def _bank(self, player, animals):
        (x, y), look = self.corner(player, 220), self.look
        cells = [(x + 22 + 44 * (n % 5), y + 158 + 39 * (n // 5)) for n in range(15)]
        for animal in animals:
            alike = [won.at for won in self._won[player] if won.kind == animal.kind]
            if look.overlap and alike:
                place = alike[-1][0] + (1 - look.overlap) * look.token * 0.8 + 1, alike[-1][1]
            else:
                place = self._free(cells[::2] + cells[1::2], look.token)[0]
            self.carry((player, {animal: place}))
            self._won[player].append(animal)
            self._field = [other for other in self._field if other is not animal]

    def _put_back(self, player, animals):
        places = self.chance.sample(self._free(self._places, 30), len(animals))
        moves = dict(zip(animals, places, strict=True))
        for trip in [moves] if moves and self.look.one_trip else ({a: moves[a]} for a in moves):
            self.carry((player, trip))
        self._field += animals
        self._won[player] = [won for won in self._won[player] if won not in animals]

    def _free(self, places, room):
        return [
            at for at in places if all(dist(at, thing.at) > room for thing in self.stage.things)
        ]

    def _berth(self, player, number, row=0):
        x, y = self.corner(player, 220)
        return x + 30 + 53 * number, y + 32 + 64 * row

    def _pulled(self, player, ship):
        place = self._berth(player, len(self._ships[player]), row=1)
        return {self._under[ship]: place, ship: place}

    def _lifted(self, player, *numbers):
        away = self.look.ships_in_hand and SHOULDERS[player]
        return {self._ships[player][n]: away or self._berth(player, n) for n in numbers}

    def _move(self, player, moves):
        self.carry((player, moves))
        if self.chance.random() >= self.look.hurried:
            self.pause()

    def _offend(self, rule, player, moves, seconds=3):
        back = {thing: thing.at for thing in moves}
        self.pause()
        self.carry((player, moves))
        self.foul(rule, player, seconds)
        self.carry((player, back))
        self.pause()

    def _plants(self, foul, odds):
        if now := foul in self._unplanted and self.chance.random() < odds:
            self._unplanted.remove(foul)
        return now

    def _things(self, kinds, places):
        for kind, place in zip(kinds, places, strict=False):
            yield Thing(kind, place, self.chance.randrange(360))
