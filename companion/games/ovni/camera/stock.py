"""The difference, zone by zone, between the pieces that the record expects and those in sight."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.places import apart, near
from vision.sighting import Token

Slot: TypeAlias = tuple[str, str]
"""A zone and a kind. The first word of a kind, such as `human`, stands for any that has it."""
Reading: TypeAlias = tuple[Token, Slot | None]
"""A piece as it was read, and what it counts as. A stray counts as nothing."""


class Ledger(Struct, frozen=True):
    """What is remembered from one picture to the next."""

    pins: dict[Token, Slot | None] = {}
    shown: dict[Slot, int] = {}
    """How many of the expected pieces have been seen there."""

    def pinned(self, readings: Iterable[Reading]) -> "Ledger":
        return replace(self, pins=self.pins | dict(readings))

    def written_off(self, slots: Counter[Slot]) -> "Ledger":
        """Their absence is no longer news."""
        return replace(self, shown=Counter(self.shown) - slots)


class Stock(Struct, frozen=True):
    gone: Counter[Slot]
    """Expected, and was there, but nothing is read as it now."""
    owed: Counter[Slot]
    """Expected, and not yet seen: the record is ahead of the table, or pieces lie in a pile."""
    come: list[Token]
    """New, and not expected."""
    stale: list[Token]
    """Not expected, but not new either."""
    over: dict[Token, Slot]
    """New pieces that lie where an expected one was: they may be that one, read otherwise."""
    ledger: Ledger


def zone_of(token: Token) -> str:
    return token.zone or token.beside or ""


def fits(kind: str, wanted: str) -> bool:
    return wanted in (kind, kind.partition(" ")[0])


def take_stock(expected: Counter[Slot], tokens: Sequence[Token], ledger: Ledger) -> Stock:
    """Known pieces are counted first, so that what is left over is what has moved."""
    wanted, pins = dict(expected), dict[Token, Slot | None]()
    known, under = _recognised(tokens, ledger)

    def counted(token: Token, zone: str, kind: str) -> bool:
        any_of = (s for s in wanted if s[0] == zone and fits(s[1], kind)) if " " not in kind else ()
        for slot in ((zone, kind), (zone, kind.partition(" ")[0]), *any_of):
            if wanted.get(slot):
                wanted[slot] -= 1
                pins[token] = slot
                return True
        return False

    def as_known(token: Token) -> bool:
        if token in known and known[token] is None:
            return token.sure and counted(token, zone_of(token), token.kind)
        return (pin := known.get(token)) is not None and counted(token, *pin)

    def as_read(token: Token) -> bool:
        suspect = token not in known and _may_be_print(token)
        return not suspect and counted(token, zone_of(token), token.kind)

    def guessed(token: Token) -> bool:
        """Such a piece gives way to a stray that is plainly what it stood in for."""
        return (pin := known.get(token)) is None or not fits(token.kind, pin[1])

    ranked = sorted(tokens, key=lambda token: (guessed(token), known.get(token) is not None))
    rest = [token for token in ranked if not as_known(token)]
    rest.sort(key=lambda token: (not token.sure, token.beside is not None))
    rest = [token for token in rest if not as_read(token)]

    for index, token in enumerate(rest):  # a doubtful piece gives way to one that is plain
        slot = zone_of(token), token.kind
        doubtful = (other for other, pin in pins.items() if pin == slot and not other.sure)
        if token.sure and token not in known and (other := next(doubtful, None)):
            rest[index], pins[token] = other, pins.pop(other)
            known.pop(other, None)

    shown = {s: min(n, max(ledger.shown.get(s, 0), n - wanted[s])) for s, n in expected.items()}
    owed = Counter({slot: n - shown[slot] for slot, n in expected.items() if n > shown[slot]})
    gone = Counter({slot: n for slot, n in wanted.items() if n}) - owed
    come, stale = ([token for token in rest if (token in known) == old] for old in (False, True))
    over = {}
    for token in come:
        if token in under and (pin := ledger.pins[under[token]]) and gone[pin]:
            over[token] = pins[under[token]] = pin
    pins |= {token: known[token] if guessed(token) else None for token in stale}
    return Stock(gone, owed, come, stale, over, Ledger(pins, shown))


def _may_be_print(token: Token) -> bool:
    """A doubtful UFO may be part of the board, laid bare by one that has flown."""
    return not token.sure and token.kind.startswith("ufo")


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
            if new.kind in (old.kind, pin and pin[1]) and not (old.sure and _may_be_print(new)):
                known[new] = pin
            else:
                under[new] = old
    return known, under
