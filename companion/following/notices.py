"""Tells the table of differences that have lasted, and when the referee has fallen behind."""

from collections.abc import Iterable

from basics.text import Text, t
from companion.engine.senses import Difference
from companion.play.table import Table
from vision.sighting import Sighting

BEHIND_AFTER = 1.5  # seconds

FALLEN_BEHIND = t("I have fallen behind. Tap in the move that I am waiting for.")


class Notices:
    """Used under the table's lock."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.differences: tuple[Difference, ...] = ()
        """Those that have lasted, or that go with a call."""
        self._tolerated: set[Text] = set()
        self._first_seen: dict[Text, float] = {}
        self._behind: tuple[int, float] | None = None
        """The record's length, and since when the players have been ahead of it."""
        self._notice: Text | None = None

    def tolerate(self, differences: Iterable[Difference]) -> None:
        """People have seen these and left them, so they are not mentioned while they last."""
        self._tolerated = {difference.what for difference in differences}

    def aged(self, differences: Iterable[Difference], seen: Sighting) -> dict[Difference, float]:
        """The seconds for which each has been there, but for those that are tolerated."""
        differences, first = [*differences], self._first_seen
        self._first_seen = first = {d.what: first.get(d.what, seen.since) for d in differences}
        self._tolerated &= first.keys()
        return {
            d: seen.seconds - first[d.what] for d in differences if d.what not in self._tolerated
        }

    def due(self, difference: Difference, seen: Sighting) -> bool:
        said = any(difference.what == other.what for other in self.differences)
        return said or seen.lasted >= difference.grace

    def behind(self, played_on: bool, seen: Sighting) -> bool:
        """True once the players have gone on for a while, with the record standing still."""
        length = len(self._table.entries)
        if not played_on:
            self._behind = None
        elif self._behind is None or self._behind[0] != length:
            self._behind = length, seen.seconds
        return self._behind is not None and seen.seconds - self._behind[1] >= BEHIND_AFTER

    def show(self, differences: tuple[Difference, ...], behind: bool = False) -> None:
        table, notice = self._table, None
        if not (table.call or table.questions):
            notice = FALLEN_BEHIND if behind else differences[0].what if differences else None
        changed, self.differences = differences != self.differences, differences
        if notice != self._notice and (notice or table.notice == self._notice):
            table.tell(notice)
        elif changed:
            table.refresh()
        self._notice = notice
