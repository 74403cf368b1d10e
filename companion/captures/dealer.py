"""When a screen that is the deck deals on by itself. Pure: it is told the time and the table."""

from math import ceil

from companion.captures.signals import Standing
from companion.engine.senses import DealUntil

COUNTDOWN = 3  # seconds from a card to its roll
RECAP = 3.0  # seconds more, to see how the round before ended
STILL = 5.0  # seconds from the roll or the last capture, after which a round ends by itself
FOR_CHILDREN = 1.6  # times as long, for both of those
UNATTENDED = 5  # rounds in a row without a capture, after which it waits for a tap


class Dealer:
    """A tap sets it going. After an undo or a restart it waits for another, and stores nothing."""

    def __init__(self) -> None:
        self._table: Standing | None = None
        """As last seen, for as long as it is going."""
        self._since = 0.0
        self._empty_rounds = 0

    def start(self, table: Standing, now: float) -> None:
        self._table, self._since, self._empty_rounds = table, now, 0

    def stop(self) -> None:
        self._table = None

    def follow(self, table: Standing, now: float, busy: bool) -> None:
        """`busy` is whether a question or a buzz still awaits a tap."""
        last = self._table
        if last is None:
            return
        if table.undos != last.undos or table.heat.stage == "idle":
            self.stop()
        elif table != last or (busy and table.heat.stage == "open"):
            if table.heat.round != last.heat.round:
                self._empty_rounds = 0 if last.heat.held else self._empty_rounds + 1
            self._table, self._since = table, now

    def due(self) -> float | None:
        """When it next deals. That never depends on which cards match the dice."""
        if self._table is None:
            return None
        heat = self._table.heat
        slower = FOR_CHILDREN if heat.children else 1
        if heat.stage == "ready":
            return self._since + COUNTDOWN + (RECAP * slower if heat.recap else 0)
        ends_by_itself = heat.stage == "open" and heat.dealer == "auto"
        return self._since + STILL * slower if ends_by_itself else None

    def next_deal(self, now: float) -> DealUntil | None:
        """How far to deal now, if at all."""
        due = self.due()
        if self._table is None or due is None or now < due:
            return None
        if self._table.heat.stage == "ready":
            return "roll"
        unattended = not self._table.heat.held and self._empty_rounds + 1 >= UNATTENDED
        return "break" if unattended else "draw"

    def seconds_to_roll(self, now: float) -> int | None:
        """Rounded up, while it counts down."""
        due = self.due()
        if self._table is None or due is None or self._table.heat.stage != "ready":
            return None
        return max(1, ceil(round(due - now, 3)))

    def next_change(self, now: float) -> float | None:
        """When it next deals, or its countdown shows another number."""
        due, seconds = self.due(), self.seconds_to_roll(now)
        return due if due is None or seconds is None else due - (seconds - 1)
