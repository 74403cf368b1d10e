"""UFO Farmer from hand-built sightings, through the real explainer and a real table."""

from itertools import count

from msgspec.structs import replace

from companion.engine.actions import as_json
from companion.games.ufo_farmer.rules.pieces import starting_animals
from companion.storage import records
from vision.sighting import Sighting, Token

PLAYERS = ("red", "blue", "green")
HAULS = {"red": "cow cow cow", "blue": "horse sheep wolf", "green": "rabbit rabbit horse"}


class Top:
    """A table top, and a perfect camera above it."""

    def __init__(self, referee, look=True):
        header = records.parse_header({"game": "ufo-farmer", "players": PLAYERS})
        self.table = referee.tables.start(header)
        self.relay, self.photo = referee.camera_feed.relay, lambda tokens: None
        self.ids, self.seconds, self.tokens, self.under = count(), 0.0, [], {}
        self.hovering = ()
        """Zones with a hand above them that hides no piece."""
        for kind in starting_animals(3).elements():
            self.put(kind, "field")
        for player in PLAYERS * 3:
            self.put("ship", player)
        if look:
            self.look()

    def put(self, kind, zone, x=None, sure=True):
        number = next(self.ids)
        self.tokens.append(Token(number, kind, zone, x or 100.0 * (number + 1), 0, 40, sure))
        return self.tokens[-1]

    def lift(self, kind, zone):
        token = next(t for t in self.tokens if (t.kind, t.zone) == (kind, zone))
        self.tokens.remove(token)
        return token

    def cover(self, player, kind):
        self.lift("ship", player)
        animal = self.lift(kind, "field")
        self.under[self.put("ship", "field", animal.x)] = animal

    def uncover(self, player):
        ship, animal = self.under.popitem()
        self.tokens.remove(ship)
        self.tokens.append(animal)
        self.put("ship", player)

    def capture(self, player, kind):
        ship = next(ship for ship, animal in self.under.items() if animal.kind == kind)
        del self.under[ship]
        self.tokens.remove(ship)
        self.put("ship", player)

    def move(self, kinds, source, target):
        for kind in kinds.split():
            if source:
                self.lift(kind, source)
            self.put(kind, target)

    def look(self, lasting=0.3, hidden=()):
        self.since = self.seconds
        self.keep_looking(0.1, hidden)
        self.keep_looking(lasting, hidden)

    def keep_looking(self, seconds, hidden=()):
        self.seconds += seconds
        tokens = tuple(token for token in self.tokens if token.zone not in hidden)
        hidden = frozenset({*hidden, *self.hovering})
        seen = Sighting(self.seconds, self.since, tokens, hidden, photo=self.photo(tokens))
        self.relay.see(self.table, seen)

    def each(self, step, look=True):
        for n in range(3):
            for player, haul in HAULS.items():
                step(player, haul.split()[n])
                if look:
                    self.look()

    def pile(self, kinds, player):
        """From in front of the player onto one pile, of which only the top shows."""
        for kind in kinds.split():
            self.lift(kind, player)
            self.tokens = [token for token in self.tokens if token.zone != f"{player}/base"]
            self.put(kind, f"{player}/base", 1.0)

    def shift(self, token, **changes):
        self.tokens[self.tokens.index(token)] = replace(token, id=next(self.ids), **changes)

    @property
    def follower(self):
        return self.relay.following(self.table)

    @property
    def foul(self):
        return self.table.call and self.table.call.foul.rule.split(".")[1]

    @property
    def scores(self):
        return [*self.table.match.result.scores.values()]

    @property
    def lines(self):
        return [as_json(entry.action) for entry in self.table.entries]

    @property
    def quiet(self):
        return not (self.table.call or self.table.questions or self.table.notice)
