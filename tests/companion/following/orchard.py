"""An invented game, just large enough to be misread, and a camera whose mistakes a test picks.

Fruit comes out of a bag onto the stall. Players take turns to move one into their basket.
"""

from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from companion import plugin
from companion.captures.desk import Desk
from companion.engine.actions import Move
from companion.following.relay import Relay
from companion.play.tables import Tables
from companion.plugin import Action, Foul, Prompt, Result, Slot, SlotModel, Sum, t
from companion.storage import records
from companion.storage.journal import Journal
from tests.companion.following.recognisers import POOR, Glance
from vision.sighting import SURE, Sighting, Token

POINTS = {"apple": 1, "pear": 2, "plum": 3}
HEADER = {"game": "orchard", "players": ["ann", "bob"]}
WORDS = t("{moves}", moves=("orchard",))


class Lay(Action, frozen=True, tag="lay"):
    fruit: str


class Take(Move, frozen=True, tag="take"):
    fruit: str


class Whistle(Move, frozen=True, tag="whistle"):
    """No camera sees it."""


class Position(Struct, frozen=True):
    fruit: tuple[tuple[str, str], ...] = ()
    """Each one's zone and kind."""
    turn: str = "ann"
    whistles: int = 0


def after(position, action):
    if isinstance(action, Whistle):
        return replace(position, whistles=position.whistles + 1)
    if isinstance(action, Lay):
        return replace(position, fruit=tuple(sorted((*position.fruit, ("stall", action.fruit)))))
    fruit = [*position.fruit, (action.player, action.fruit)]
    fruit.remove(("stall", action.fruit))
    turn = "bob" if action.player == "ann" else "ann"
    return replace(position, fruit=tuple(sorted(fruit)), turn=turn)


class OrchardCamera(SlotModel):
    kinds = dict.fromkeys(POINTS, WORDS)
    moves_at_once = 1

    def zones(self, players):
        return {zone: t("{moves}", moves=(zone,)) for zone in ("stall", "ann", "bob")}

    def expected(self, position):
        return [Slot(*each) for each in position.fruit]

    def moves(self, position, gone, come):
        if len(come) > len(gone):
            yield from map(Lay, POINTS)
        taken = {slot.kind for slot in gone if slot.zone == "stall"}
        yield from (Take(player, fruit) for player in ("ann", "bob") for fruit in sorted(taken))

    def after(self, position, action):
        return after(position, action)

    def corrections(self, position, gone, come):
        return ()


class Orchard(plugin.Game):
    id, title, blurb, icons, player_counts = "orchard", WORDS, WORDS, (), range(2, 3)
    moves, corrections, camera_model = (Lay, Take, Whistle), (), OrchardCamera()

    def set_up(self, players, options):
        return Position()

    def check(self, position, action):
        if isinstance(action, Take) and ("stall", action.fruit) not in position.fruit:
            return Foul("orchard.no-fruit", WORDS, (action.player,), WORDS, WORDS)
        if isinstance(action, Take) and action.player != position.turn:
            return Foul("orchard.turn", WORDS, (action.player,), WORDS, WORDS, may_stand=True)
        return None

    def apply(self, position, action):
        return after(position, action)

    def prompt(self, position):
        return Prompt(WORDS, (position.turn,), WORDS)

    def forms(self, position, seat):
        return ()

    def correction_forms(self, position):
        return ()

    def view(self, position, seat):
        return position

    def tell(self, action):
        return t("{moves}", moves=(f"{type(action).__name__} {getattr(action, 'fruit', '')}",))

    def result(self, position):
        def points(player):
            return sum(POINTS[kind] for zone, kind in position.fruit if zone == player)

        sums = {p: (Sum("fruit", WORDS, "star", WORDS, points(p)),) for p in ("ann", "bob")}
        return Result(sums, ())

    def score(self, table, position=None):
        return self.result(position)


class Stall:
    """A table of that game. A fresh look reads a fruit rightly, unless the camera is `stubborn`."""

    def __init__(self):
        self.journal = Journal(None)
        self.table = Tables(self.journal).start(records.parse_header(HEADER))
        self.seconds, self.since, self.tokens, self.sightings = 0.0, 0.0, [], []
        self.stubborn, self.asked = False, []
        self._ids, self._truth, self._glances = count(1), {}, {}
        self.relay = Relay(Desk(lambda: self.seconds), lambda: self.seconds)
        self.relay.look_again = self.asked.extend
        self.wait(0.5)

    def put(self, fruit, zone, read_as=None, sure=True):
        place = 100.0 * next(self._ids), 0.0
        self._truth[place], self._glances[place] = fruit, [Glance(read_as or fruit, sure)]
        self.tokens.append(self._read(Token(next(self._ids), read_as or fruit, zone, *place, 40)))
        self.since = self.seconds

    def lift(self, fruit, zone="stall"):
        here = (t for t in self.tokens if (self._truth[t.x, t.y], t.zone) == (fruit, zone))
        self.tokens.remove(next(here))
        self.since = self.seconds

    def take(self, fruit, player):
        self.lift(fruit)
        self.put(fruit, player)

    def wait(self, seconds):
        for _ in range(round(seconds / 0.25)):
            self.seconds += 0.25
            looked, self.asked[:] = (*self.asked,), ()
            self.tokens = [self._again(t) if (t.x, t.y) in looked else t for t in self.tokens]
            self.sightings.append(
                Sighting(self.seconds, self.since, (*self.tokens,), looked=looked)
            )
            self.relay.see(self.table, self.sightings[-1])
            self.asked += [(t.x, t.y) for t in self.tokens if not t.sure and t.looks < 3]

    @property
    def quiet(self):
        return not (self.table.call or self.table.questions or self.table.notice)

    def _again(self, token):
        if not self.stubborn:
            self._glances[token.x, token.y].append(Glance(self._truth[token.x, token.y], True))
        return replace(self._read(token), looks=token.looks + 1)

    def _read(self, token):
        odds = POOR.odds(self._glances[token.x, token.y], POINTS)
        kind, chance = odds[0].kind, odds[0].probability
        number = token.id if kind == token.kind else next(self._ids)
        return replace(token, id=number, kind=kind, sure=chance >= SURE, odds=odds)
