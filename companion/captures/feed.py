"""Carries the boards' events to the game that they serve, in that game's names."""

from collections.abc import Callable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from calibration.pads import threshold
from companion.captures.desk import Desk
from companion.captures.signals import Signal
from companion.captures.wiring import FORMAT, Wiring, served
from companion.play.table import UNGUARDED, Request, Table
from companion.play.tables import Tables
from firmware_bridge.bridge import Bridge
from firmware_bridge.events import Buzz, Dice, Event, Hold, Lift, Lost, PutBack

LISTEN_FOR = 20.0  # seconds that the set-up page waits for a press or a lift
LIT = 1.0  # seconds for which it shows one
SWAPS = "swapped pads"


class Awaited(Struct, frozen=True):
    """The seat or animal that the next press or lift is to be given to."""

    kind: Literal["buzzer", "pad"]
    place: int
    places: int
    until: float = 0.0


class _Swaps(Struct, frozen=True):
    format: Literal[1] = 1
    animals: dict[str, str] = {}
    """The animal that stands on each one's own pad, where that is another."""


class BoardFeed:
    def __init__(
        self, tables: Tables, desk: Desk, ports: Sequence[str], clock: Callable[[], float]
    ) -> None:
        self._tables, self._desk, self._clock = tables, desk, clock
        self.bridge = Bridge(ports, self.hear, clock)
        self.buzzed: Callable[[int], None] = lambda buzzer: None
        """Hears each press, for games in which one ends a turn."""
        self._stirred: dict[tuple[str, int], float] = {}
        self._awaited: Awaited | None = None
        self._loaded: dict[int, list[int]] = {}
        self.wiring = msgspec.convert(
            tables.journal.setting("wiring", FORMAT) or {}, Wiring, strict=False
        )
        self.bridge.set_thresholds(self.wiring.thresholds)

    @property
    def table(self) -> Table | None:
        return self._tables.sensors.boards

    @property
    def awaited(self) -> Awaited | None:
        return self._awaited if self._awaited and self._clock() < self._awaited.until else None

    @property
    def stirred(self) -> set[tuple[str, int]]:
        """The buzzers and pads that have just been pressed or lifted."""
        return {source for source, at in self._stirred.copy().items() if self._clock() - at < LIT}

    @property
    def measuring(self) -> set[int]:
        """The pads that have been measured loaded, and not yet empty."""
        return set(self._loaded)

    def listen(self, awaited: Awaited | None) -> None:
        self._awaited = awaited and replace(awaited, until=self._clock() + LISTEN_FOR)

    def measure(self, pad: int, loaded: bool) -> None:
        """Calibrate a pad: first with its animal on it, then empty."""
        levels = [reading.pads[pad - 1] for reading in self.bridge.levels()[-6:]]
        if not levels:
            raise BadInput(t("The board sent no levels. Does it run the referee’s own sketch?"))
        if loaded:
            self._loaded[pad] = levels
            return
        if pad not in self._loaded:
            raise BadInput(t("Measure the pad with its animal on it first."))
        limit = threshold(self._loaded.pop(pad), levels)
        others = {n: limits for n, limits in self.wiring.thresholds.items() if n != pad}
        self._rewire(replace(self.wiring, thresholds=others | ({pad: limit} if limit else {})))

    def swap(self, table: Table, one: str, other: str, request: Request = UNGUARDED) -> None:
        """Two animals were put back on each other's pads: leave them there for this game."""
        with table.lock:
            match = table.match
            animals = match.game.race.heat(match.position).animals if match.game.race else ()
            if one == other or not {one, other} <= {*animals}:
                raise BadInput(t("Pick two different animals of this game."))
            if not table.is_repeat(Request(id=request.id)):
                before, turned = _swapped(table), {one: other, other: one}
                after = turned | {pad: turned.get(a, a) for pad, a in before.items()}
                table.keep(SWAPS, _Swaps(animals=after), request)
                table.tell(t("The two pads have changed animals."))

    def _rewire(self, wiring: Wiring) -> None:
        self._tables.journal.set_setting("wiring", msgspec.to_builtins(wiring))
        self.wiring = wiring
        self.bridge.set_thresholds(wiring.thresholds)

    def hear(self, event: Event) -> None:
        if isinstance(event, Buzz | Lift):
            source = ("buzzer", event.seat) if isinstance(event, Buzz) else ("pad", event.pad)
            self._stirred[source] = self._clock()
        if awaited := self.awaited:
            self._learn(event, awaited)
            return
        if isinstance(event, Buzz):
            self.buzzed(event.seat)
        table = self.table
        if table and table.match.game.race and (signal := self._signal(event, table)):
            self._desk.hear(table, signal)

    def _learn(self, event: Event, awaited: Awaited) -> None:
        if isinstance(event, Buzz) and awaited.kind == "buzzer":
            taken, wiring = self.wiring.buzzers, self.wiring.seated(awaited.place, event.seat)
            number = event.seat
        elif isinstance(event, Lift) and awaited.kind == "pad":
            taken, wiring = self.wiring.pads, self.wiring.named(awaited.place, event.pad)
            number = event.pad
        else:
            return
        if number not in taken[: awaited.place]:  # not one that was placed a moment ago
            self._rewire(wiring)
            more = awaited.place + 1 < awaited.places
            self.listen(replace(awaited, place=awaited.place + 1) if more else None)

    def _signal(self, event: Event, table: Table) -> Signal | None:
        match, race = table.match, table.match.game.race
        match event:
            case Buzz(seat, stamp) | Hold(seat, stamp):
                if player := served(self.wiring.buzzers, seat, match.players):
                    return Signal("buzz" if isinstance(event, Buzz) else "hold", stamp, player)
            case Lift(pad, stamp) | PutBack(pad, stamp) if race:
                if animal := served(self.wiring.pads, pad, race.heat(match.position).animals):
                    animal = _swapped(table).get(animal, animal)
                    return Signal("lift" if isinstance(event, Lift) else "back", stamp, "", animal)
            case Dice(white, black, stamp):
                return Signal("dice", stamp, dice=(white, black))
            case Lost(since, stamp, certain):
                return Signal("lost" if certain else "gap", stamp, since=since)
        return None


def _swapped(table: Table) -> dict[str, str]:
    return (table.recall(SWAPS, _Swaps) or _Swaps()).animals
