"""What one player's turn has changed on the table. A deed shows twice: as a loss and as a gain."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from basics.typed import fold
from companion.rules.ovni import acting
from companion.rules.ovni.actions import Abduct, Capture, Destroy
from companion.rules.ovni.pieces import ALIENS, HUMANS, Human
from companion.rules.ovni.seeing.look import Look, Reading, human_slot
from companion.rules.ovni.seeing.names import CITY_ZONES, HUMAN_KINDS, family
from companion.rules.stocktaking import Slot, zone_of
from vision.sighting import Token


class Trace(Struct, frozen=True):
    """What shows of a deed, or of a UFO's arrival."""

    reading: Reading | None
    sure: bool


class Net:
    """With `hopeful`, a piece that has gone and is nowhere to be seen is a deed to ask about."""

    def __init__(self, look: Look, player: str, hopeful: bool = False) -> None:
        self._look, self.player, self._hopeful = look, player, hopeful
        self._come, self._gone = list(look.stock.come), look.stock.gone.copy()
        self._unseen = look.stock.covered + look.stock.owed
        self.left: list[int] = []
        self.reached: list[tuple[int, Trace]] = []
        self.deeds: list[tuple[Abduct | Capture | Destroy, Trace]] = []
        self.lost = 0
        """The player's UFOs that have gone from a city, and are nowhere to be seen."""
        self.both_sides = True
        if self._come or self._gone:
            self._shots()
            self._captures()
            self._abductions()
            self._flights()

    @property
    def traces(self) -> list[Trace]:
        return [trace for _, trace in (*self.reached, *self.deeds)]

    @property
    def firm(self) -> bool:
        """Whether it may ground a foul: nothing that could excuse one is in a hand, or in doubt."""
        look, home = self._look, fold(self.player)
        loose = any(kind.startswith(("ufo", "alien")) for _, kind in +self._gone)
        extra = (token for token in (*self._come, *look.stock.stale) if zone_of(token) == home)
        unrecorded = any(token.sure and family(token) == "alien" for token in extra)
        sure = all(trace.sure for trace in self.traces)
        return sure and self.both_sides and not (loose or unrecorded or self.lost)

    def _arrival(self, zone: str, kind: str, guess: bool) -> Token | None:
        """A piece of that kind which has come to the zone, or else a doubtful one."""
        there = [token for token in self._come if zone_of(token) == zone]
        fitting = [token for token in there if token.kind == kind or (guess and not token.sure)]
        token = min(fitting, key=lambda token: (token.kind != kind, not token.sure), default=None)
        if token:
            self._come.remove(token)
        return token

    def _moved(self, source: Slot, zone: str, kind: str, guess: bool) -> Trace | None:
        """One piece, from the source to that zone."""
        gone = self._gone[source] > 0
        if not (gone or self._unseen[source]):
            return None
        nudged = any(zone_of(token) == source[0] and not token.sure for token in self._come)
        token = self._arrival(zone, kind, guess and gone)
        if token is None:
            return None
        (self._gone if gone else self._unseen)[source] -= 1
        self.both_sides &= gone
        sure = self._look.plain(token) or (gone and (token.kind == kind or not nudged))
        return Trace((token, (zone, kind)), sure)

    def _vanished(self, source: Slot) -> Trace | None:
        doubtful = any(zone_of(token) == source[0] and not token.sure for token in self._come)
        if not self._hopeful or doubtful or self._gone[source] <= 0:
            return None
        self._gone[source] -= 1
        return Trace(None, False)

    def _shots(self) -> None:
        look = self._look
        for target, held in look.position.held.items():
            kind, home = look.ufo(target), fold(target)
            cities = sorted(held.ufos, key=lambda city: not self._gone[f"city {city}", kind])
            flies = target == self.player or any(
                token.kind == kind and zone_of(token) in CITY_ZONES for token in self._come
            )
            for city in cities:
                source = f"city {city}", kind
                while trace := self._moved(source, home, kind, not flies) or (
                    None if flies else self._vanished(source)
                ):
                    if target != self.player:  # else the next player has fired already
                        self.deeds.append((Destroy(self.player, target, city), trace))

    def _captures(self) -> None:
        rivals = [colour for colour in self._look.position.held if colour != self.player]
        wanted = [(target, kind) for target in rivals for kind in ALIENS]
        wanted.sort(key=lambda pair: not self._gone[fold(pair[0]), f"alien {pair[1]}"])
        for guess in (False, True):
            for target, kind in wanted:
                source = fold(target), f"alien {kind}"
                while trace := self._moved(source, fold(self.player), source[1], guess):
                    self.deeds.append((Capture(self.player, target, kind), trace))

    def _abductions(self) -> None:
        look, who = self._look, self.player
        position, missing = look.position, look.stock.missing
        slots = {city: human_slot(position, city) for city in position.humans}
        absent = [city for city, slot in slots.items() if missing[slot]]
        absent.sort(key=lambda city: not self._gone[slots[city]])
        swapped = self._swapped(absent)
        emptied = [city for city in absent if city not in swapped]
        for guess in (False, True):
            for city in list(emptied):
                swaps = [n for n, kind in swapped.items() if kind in (None, position.humans[city])]
                for swap in (*swaps, None):
                    if found := self._abducted(slots[city], position.humans[swap or city], guess):
                        self.deeds.append((Abduct(who, city, found[0], swap), found[1]))
                        self.both_sides &= not swap or len(absent) == 2
                        emptied.remove(city)
                        swapped.pop(swap or 0, None)
                        break
        for city in emptied:
            if position.humans[city] != "unknown" and (trace := self._vanished(slots[city])):
                self.deeds.append((Abduct(who, city), trace))
        self.both_sides &= not swapped and not any(self._gone[slots[c]] > 0 for c in emptied)

    def _swapped(self, absent: Iterable[int]) -> dict[int, Human | None]:
        """The cities that have another human than the record says, with its kind if that shows."""
        look, found = self._look, dict[int, Human | None]()
        able = look.position.has(self.player, "swap-humans")
        for city in absent:
            for token in look.come(f"city {city}"):
                if family(token) == "human" and (token.sure or able):
                    found[city] = HUMAN_KINDS[token.kind] if token.sure else None
                    self._come.remove(token)
                    break
        for token, slot in look.stock.over.items() if able else ():
            if slot and slot[0] in CITY_ZONES and slot[1].startswith("human") and not token.sure:
                found.setdefault(CITY_ZONES[slot[0]], None)
        return {city: kind for city, kind in found.items() if city in look.position.humans}

    def _abducted(self, source: Slot, known: str, guess: bool) -> tuple[Human | None, Trace] | None:
        """Its kind, if the record lacks that, and its trace."""
        position, home = self._look.position, fold(self.player)
        if known != "unknown":
            trace = self._moved(source, home, f"human {known}", guess)
            return (None, trace) if trace else None
        for kind in HUMANS if guess else ():
            if acting.unaccounted(position, kind) > 0 and (
                trace := self._moved(source, home, f"human {kind}", False)
            ):
                return kind, Trace(trace.reading, bool(trace.reading and trace.reading[0].sure))
        return None

    def _flights(self) -> None:
        look, kind, home = self._look, self._look.ufo(self.player), fold(self.player)
        sources = [zone for zone, k in (+self._gone).elements() if k == kind]
        new = [token for token in self._come if zone_of(token) in CITY_ZONES]
        arrivals = [token for token in new if token.kind == kind and look.plain(token)]
        asked = self._guess(sources, arrivals, [token for token in new if token not in arrivals])
        for zone in sources:
            self._gone[zone, kind] -= 1
        unseen = [zone for zone, k in (+self._unseen).elements() if k == kind]
        if (spare := len(arrivals) - len(sources)) > 0:
            self.both_sides = False
            if len(unseen) != spare and set(unseen) != {home}:
                asked = arrivals
            sources += sorted(unseen, key=lambda zone: zone == home)[:spare]
        cities = [CITY_ZONES[zone] for zone in sources if zone != home]
        if len(sources) > len(arrivals) and cities:
            asked = arrivals  # which UFO is missing is open
        self.left, self.lost = cities[: len(arrivals)], max(0, len(cities) - len(arrivals))
        for token in arrivals:
            astride = token.zone and token.beside in CITY_ZONES
            trace = Trace((token, (zone_of(token), kind)), token not in asked and not astride)
            self.reached.append((CITY_ZONES[zone_of(token)], trace))

    def _guess(self, sources: list[str], arrivals: list[Token], others: list[Token]) -> list[Token]:
        """Finds the UFOs that have gone among doubtful pieces. Gives those that need a question."""
        look, kind = self._look, self._look.ufo(self.player)

        def doubt(token: Token) -> int:
            return 0 if token.kind == kind else 2 if token.sure else 1

        others = [o for o in others if not o.sure or o.kind == kind or self._unheard_of(o)]
        others.sort(key=doubt)
        for token in list(others):
            if len(arrivals) < len(sources) and doubt(token) == 1 and zone_of(token) in sources:
                sources.remove(zone_of(token))  # it was only nudged
                self._gone[zone_of(token), kind] -= 1
                others.remove(token)
        short = max(0, len(sources) - len(arrivals))
        taken, passed = others[:short], others[short:]
        arrivals += taken
        return [
            token
            for token in taken
            if doubt(token) == 2
            or (doubt(token) == 1 and token in look.stock.over)
            or any(doubt(o) == doubt(token) and zone_of(o) != zone_of(token) for o in passed)
        ]

    def _unheard_of(self, token: Token) -> bool:
        """A sure piece that nothing accounts for, and so may be misread."""
        own_mapping = family(token) == "mapping" and self._look.colour(token) == self.player
        kinds = Counter(kind for _, kind in self._look.stock.missing)
        return not own_mapping and not kinds[token.kind] and token not in self._look.stock.over
