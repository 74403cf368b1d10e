"""Calls a foul that the camera has seen for long enough, and clears it once it is put right."""

from msgspec import Struct
from msgspec.structs import replace

from companion.following.step import Charge
from companion.play.questions import Call
from companion.play.table import Table
from vision.sighting import Sighting


class Evidence(Struct, frozen=True):
    charge: Charge
    before: Sighting | None
    after: Sighting
    first: Sighting
    """The first picture that showed the foul."""


class Whistle:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.evidence: Evidence | None = None
        """Of the call that was made last, until it is cleared."""
        self._fine: Sighting | None = None
        """The last picture in which all was in sight and nothing was amiss."""
        self._suspected: Evidence | None = None
        self._watched = self._until = 0.0
        self._waived: Call | None = None
        self._rev = len(table.entries), table.undos

    @property
    def dismissed(self) -> bool:
        """Whether someone has taken the call away without making a move."""
        table = self._table
        unmoved = self._rev == (len(table.entries), table.undos)
        return self.evidence is not None and table.call is None and unmoved

    def waive(self) -> None:
        """The foul is not called again for as long as the table stays that way."""
        if self.evidence:
            self._waived = self.evidence.charge.call
        self.clear()

    def clear(self) -> None:
        stands, self.evidence, self._suspected = self._stands, None, None
        if stands:
            self._table.call_foul(None)

    def hear(self, charge: Charge | None, seen: Sighting, checked: bool) -> None:
        """No new call is made until the pieces concerned have been `checked` by a fresh look."""
        table = self._table
        self._rev = len(table.entries), table.undos
        if charge is None:
            known = self.evidence or self._suspected
            # A hand over the evidence has not put anything right.
            if seen.hidden <= (known.after.hidden if known else frozenset()):
                self._waived = None
                self.clear()
            elif self.evidence and table.call is None:
                self.evidence = None  # a move has cleared it
            self._fine = self._fine if seen.hidden else seen
            return
        if self._waived and charge.call.foul == self._waived.foul:
            return
        if self._suspected is None or self._suspected.charge.call.foul != charge.call.foul:
            self.clear()
            self._suspected = Evidence(charge, self._fine, seen, seen)
            self._watched = self._until = 0.0
        self._watched += seen.seconds - max(seen.since, self._until or seen.since)
        self._until = seen.seconds
        if not (checked or self._stands):
            return
        if self._watched < charge.grace or (
            self._stands and self.evidence and self.evidence.after.photo
        ):
            return
        if table.call is None or table.call.foul == charge.call.foul:  # a tap's foul goes first
            self.evidence = replace(self._suspected, charge=charge, after=seen)
            if table.call != charge.call or seen.photo:
                table.call_foul(charge.call)

    @property
    def _stands(self) -> bool:
        return self.evidence is not None and self._table.call == self.evidence.charge.call
