"""The net difference, zone by zone, between the pieces that a record expects and those in sight."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.rules.places import apart, near
from vision.sighting import Token

Slot: TypeAlias = tuple[str, str]
"""A zone and a kind. The first word of a kind, such as `human`, stands for any that has it."""


class Ledger(Struct, frozen=True):
    """What is remembered from one picture to the next."""

    pins: dict[Token, Slot | None] = {}
    """Pieces as they were read, each with what it counts as. A stray counts as nothing."""
    shown: dict[Slot, int] = {}
    """How many of the expected pieces have been seen there."""

    def pinned(self, token: Token, slot: Slot | None) -> "Ledger":
        return replace(self, pins={**self.pins, token: slot})


class Stock(Struct, frozen=True):
    gone: Counter[Slot]
    """Expected, and was there, but its place is empty."""
    covered: Counter[Slot]
    """The same, but another piece has its place: a pile, a misreading or an exchange."""
    owed: Counter[Slot]
    """Expected, and not yet seen: the record is ahead of the table."""
    come: list[Token]
    """New, and not expected."""
    stale: list[Token]
    """Not expected, but not new either."""
    over: dict[Token, Slot | None]
    """Pieces that lie where another was, and what that one counted as."""
    guessed: dict[Token, Slot]
    """Doubtful pieces that stand in for owed ones until something better comes."""
    ledger: Ledger

    @property
    def missing(self) -> Counter[Slot]:
        return self.gone + self.covered + self.owed

    def settled(self) -> Ledger:
        """The ledger once what is left over is no longer to be taken for part of a move."""
        pins, absent = {**self.ledger.pins, **self.guessed}, self.gone + self.covered
        for token in self.come:
            own = (slot for slot in +absent if slot[0] == zone_of(token) and not token.sure)
            if slot := next(own, None):
                absent[slot] -= 1
            pins[token] = slot
        pins |= dict.fromkeys(self.stale)
        return Ledger(pins, Counter(self.ledger.shown) - absent)


def zone_of(token: Token) -> str:
    return token.zone or token.beside or ""


def take_stock(
    expected: Counter[Slot],
    tokens: Sequence[Token],
    ledger: Ledger,
    idle: Callable[[Token], bool] = lambda token: False,
) -> Stock:
    """Known pieces are counted first, so that what is left over is what has moved.

    `idle` picks the pieces whose coming is no news.
    """
    wanted, pins = dict(expected), dict[Token, Slot | None]()
    known, under = _recognised(tokens, ledger)

    def counted(token: Token, zone: str | None, kind: str) -> bool:
        for slot in ((zone or "", kind), (zone or "", kind.partition(" ")[0])):
            if wanted.get(slot):
                wanted[slot] -= 1
                pins[token] = slot[0], kind
                return True
        return False

    def as_pinned(token: Token, pin: Slot | None) -> bool:
        return pin is not None and counted(token, *pin)

    rest = [token for token in tokens if not as_pinned(token, known.get(token))]
    rest.sort(key=lambda token: (not token.sure, token.beside is not None))
    rest = [token for token in rest if not counted(token, token.zone, token.kind)]
    rest = [token for token in rest if not counted(token, token.beside, token.kind)]
    over = {token: ledger.pins[old] for token, old in under.items()}
    rest = [token for token in rest if token.sure or not as_pinned(token, over.get(token))]

    shown = {s: min(n, max(ledger.shown.get(s, 0), n - wanted[s])) for s, n in expected.items()}
    owed = Counter({slot: n - shown[slot] for slot, n in expected.items() if n > shown[slot]})
    absent = Counter({slot: n for slot, n in wanted.items() if n}) - owed
    covered = Counter[Slot]()
    for token, pin in over.items():
        if token in pins and not token.sure and pins[token] == pin:
            pins[under[token]] = pins.pop(token)  # so that it is still known to have changed
        elif token not in pins and not idle(token):
            pins[under[token]] = pin
            covered.update([pin] if pin else [])
    guessed = {}
    for token in rest:
        if not token.sure and (slot := next((s for s in +owed if s[0] == zone_of(token)), None)):
            guessed[token] = slot
            owed[slot] -= 1
    rest = [token for token in rest if token not in guessed]
    stale = [token for token in rest if token in known or idle(token)]
    pins |= {token: known.get(token) for token in stale}
    come = [token for token in rest if token not in pins]
    ledger = Ledger(pins, shown)
    return Stock(absent - covered, absent & covered, +owed, come, stale, over, guessed, ledger)


def _recognised(
    tokens: Iterable[Token], ledger: Ledger
) -> tuple[dict[Token, Slot | None], dict[Token, Token]]:
    """The pins of the pieces that are as they were, and for the others what lay in their place."""
    free, fresh, known, under = dict(ledger.pins), [], {}, {}
    for token in tokens:
        if token in free:
            known[token] = free.pop(token)
        else:
            fresh.append(token)
    pairs = [(new, old) for new in fresh for old in near(new, free)]
    for new, old in sorted(pairs, key=lambda pair: (pair[0].kind != pair[1].kind, apart(*pair))):
        if old in free and new not in known and new not in under:
            pin = free.pop(old)
            if new.kind in (old.kind, pin and pin[1]):
                known[new] = pin
            else:
                under[new] = old
    return known, under
