"""Says what the camera cannot see, once that has gone on for long enough to hold a game up."""

from collections.abc import Collection, Iterator

from basics.text import Text, t
from companion.engine.places import changes
from vision.sighting import Sighting, Token

# Seconds.
HIDDEN_AFTER = 8.0  # longer than a hand stays over the table for a move
UNREAD_AFTER = 6.0


class BlindSpots:
    def __init__(self, zones: dict[str, Text]) -> None:
        self._zones = zones
        self._hidden: dict[str, float] = {}
        """Since when each zone has been."""
        self._recorded: tuple[int, tuple[Token, ...]] | None = None
        """The record's length, and the pieces when it came to that."""

    def see(self, seen: Sighting, length: int, awaited: Collection[str]) -> tuple[Text, ...]:
        """`length` is the record's, and `awaited` are the zones in which the next move shows."""
        self._hidden = {zone: self._hidden.get(zone, seen.since) for zone in seen.hidden}
        if self._recorded is None or self._recorded[0] != length:
            self._recorded = length, seen.tokens
        return (*self._covered(seen), *self._unread(seen, self._recorded[1], awaited))

    def _covered(self, seen: Sighting) -> Iterator[Text]:
        long = {
            zone for zone, since in self._hidden.items() if seen.seconds - since >= HIDDEN_AFTER
        }
        if places := self._named(long):
            yield t("Something is in my way, so I cannot see: {places}.", places=places)

    def _unread(
        self, seen: Sighting, before: tuple[Token, ...], awaited: Collection[str]
    ) -> Iterator[Text]:
        """Things that have come since the last move, and that the camera could not name."""
        if seen.lasted < UNREAD_AFTER:
            return
        come = changes(before, seen.tokens)[1]
        zones = {token.zone for token in come if not token.sure and token.zone in awaited}
        if places := self._named(zones - seen.hidden):
            yield t(
                "I cannot make out a piece here: {places}. "
                "Move it a little, teach it to me, or tap the move in.",
                places=places,
            )

    def _named(self, zones: Collection[str | None]) -> tuple[Text, ...]:
        return tuple(label for zone, label in self._zones.items() if zone in zones)
