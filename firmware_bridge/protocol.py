"""The serial protocol: bytes in, lines out. It keeps no time and opens no port."""

import re
from collections.abc import Iterator
from functools import reduce
from operator import xor

from msgspec import Struct

BAUD = 115_200
VERSION = 1
WRAP = 2**32
MAX_LINE = 160  # bytes

_GRAMMAR = {
    "HELLO": r"(\d{1,3})(?: .*)?",
    "TICK": r"(?P<us>\d+) (\d{1,10})",
    "BUZZ": r"0*([1-8]) (?P<us>\d+)",
    "HOLD": r"0*([1-8]) (?P<us>\d+)",
    "STUCK": r"0*([1-8])",
    "UP": r"0*([1-6]) (?P<us>\d+)",
    "DOWN": r"0*([1-6]) (?P<us>\d+)",
    "DICE": r"([1-6]) ([1-6]) (?P<us>\d+)",
    "LEVELS": " ".join([r"(\d{1,4})"] * 7),
}
EVENTS = frozenset({"BUZZ", "HOLD", "UP", "DOWN", "DICE"})
"""The lines that a heartbeat counts."""

_LINE_END = re.compile(rb"[\r\n]")
_AFTER_GARBAGE = re.compile(rb"[\t -~]*$")


class Line(Struct, frozen=True):
    word: str
    """The line's first word; for a pad, `UP` or `DOWN`."""
    numbers: tuple[int, ...]
    micros: int | None = None


def with_sum(text: str) -> bytes:
    raw = text.encode("ascii")
    return b"%s*%02X\n" % (raw, reduce(xor, raw, 0))


class Decoder:
    """One connection's bytes. What cannot be read is dropped and counted."""

    def __init__(self) -> None:
        self.dropped = 0
        self._rest = b""
        self._sums = False
        """Whether this board is the referee's own, which never sends a line without its sum."""

    def feed(self, chunk: bytes) -> Iterator[Line]:
        *whole, rest = _LINE_END.split(self._rest + chunk)
        self._rest = rest[-MAX_LINE - 1 :]
        for raw in whole:
            if not raw.strip():
                continue
            if line := self._read(raw[-MAX_LINE - 1 :]):
                yield line
            else:
                self.dropped += 1

    def _read(self, raw: bytes) -> Line | None:
        clean = _AFTER_GARBAGE.search(raw)  # a reset's garbage may run into the first line
        body, star, digits = (clean[0] if clean else b"").rstrip().partition(b"*")
        if len(body) > MAX_LINE or (self._sums and not star):
            return None
        if star and digits.upper() != b"%02X" % reduce(xor, body, 0):
            return None
        text = " ".join(body.decode().upper().split())
        word, _, rest = re.sub(r"^PAD (\d+) (UP|DOWN)", r"\2 \1", text).partition(" ")
        found = re.fullmatch(_GRAMMAR[word], rest) if word in _GRAMMAR else None
        if found is None or text.startswith(("UP", "DOWN")):
            return None
        if word == "HELLO":
            self._sums = text.endswith(" TABLE-REFEREE") and bool(star)
        clock = found.re.groupindex.get("us")
        numbers = tuple(int(n) for i, n in enumerate(found.groups(), 1) if i != clock)
        micros = int(found["us"]) if clock else None
        return Line(word, numbers, micros) if (micros or 0) < WRAP else None
