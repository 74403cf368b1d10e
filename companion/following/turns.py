"""Holds back the tap or buzz that ends a turn, until the camera has accounted for that turn."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from basics.errors import about
from basics.files import parse_json
from basics.text import Text, t
from basics.typed import convert, fold_keys
from companion.engine.actions import Action, Move
from companion.engine.match import Match, played
from companion.engine.turns import Attended, TurnCameraModel
from companion.play.table import UNGUARDED, Fouled, Request, Table
from companion.storage import records
from vision.sighting import Sighting

# In seconds.
WATCHING = 15.0  # since the last sighting: past that, a tap does without the camera
BUSY = 2.0  # the same, after which the wait is worth a word. One look can take a Pi that long
LATE = 1.0  # by which a picture may be older than the tap, and still show the whole turn
INSIST = 3.0  # after which a second tap ends the turn whatever the camera makes of it
HANDS = 1.5  # after which hidden pieces are worth a word

_HANDS_AWAY = t("Take hands away so that I can check the turn, or end it again to go on unchecked.")
AT_A_LOSS = t("I cannot make this turn out. Tidy the pieces, or end it again to go on unchecked.")
_NO_PICTURE = t("I am waiting for the camera to check the turn. End it again to go on unchecked.")
_NOTICES = _HANDS_AWAY, AT_A_LOSS, _NO_PICTURE

HELD = "end of turn"


class _Held(Struct, frozen=True):
    """An End turn that waits for the camera. It is kept with the game."""

    player: str
    at: float
    entries: int
    undos: int
    format: Literal[1] = 1


class TurnEnds:
    """Used under the table's lock."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._table: Table | None = None
        self._seen_at = 0.0
        self._said: Text | None = None

    def watches(self, table: Table) -> bool:
        return table is self._table and self._clock() - self._seen_at <= WATCHING

    def holds(self, table: Table, action: Action, request: Request = UNGUARDED) -> bool:
        """Whether the camera takes this tap over. If not, it is the caller's to journal."""
        now = self._clock()
        end = ending(table.match)
        if end is None or action != end or not self.watches(table):
            return False
        held = _waiting(table)
        if held and not 0 <= now - held.at < INSIST:
            return False
        if held is None:
            held, self._said = _Held(end.player, now, len(table.entries), table.undos), None
        table.keep(HELD, held, request)  # with its id, so that a retry is not taken for insisting
        if now - self._seen_at > BUSY:
            table.tell(_NO_PICTURE)
        return True

    def marked(self, table: Table, seen: Sighting) -> Sighting:
        """The sighting, with word of whether the turn is over."""
        if not isinstance(table.match.game.camera_model, TurnCameraModel):
            return seen
        held, now = _waiting(table), self._clock()
        said = self._said if held and table is self._table else None
        self._table, self._seen_at = table, now
        if seen.hidden and said == AT_A_LOSS:
            held = None  # the players have gone back to their pieces, and will tap again
        if held and held.at > now:  # the clock began again with the machine
            held = replace(held, at=now)
        waited = now - held.at if held and not (table.call or table.questions) else 0
        why = _HANDS_AWAY if seen.hidden else AT_A_LOSS
        notice = why if waited >= (HANDS if seen.hidden else INSIST) else None
        if (notice and notice != said) or (not notice and table.notice in _NOTICES):
            table.tell(notice)
        self._said = notice
        table.keep(HELD, held)
        ended = held.player if held and seen.seconds >= held.at - LATE else None
        return Attended(**asdict(seen), ended=ended)


def resume(table: Table) -> None:
    """A tap that was held at a restart still is, and the camera may be slow to come back."""
    if _waiting(table):
        table.tell(_NO_PICTURE)


def _waiting(table: Table) -> _Held | None:
    held, model = table.recall(HELD, _Held), table.match.game.camera_model
    if held is None or held.undos != table.undos or not isinstance(model, TurnCameraModel):
        return None
    end = ending(table.after(min(held.entries, len(table.entries))))
    done = any(played(entry.action) == end for entry in table.entries[held.entries :])
    fouled = table.call and table.call.sensed and table.call.foul.rule not in model.reminders
    return None if done or fouled or not table.match.refereed else held


class Tap(Struct, frozen=True):
    action: Action
    seconds: float = 0.0
    """In the video, before which it is not made."""


class _When(Struct):
    seconds: float = 0.0


class TapsOnFile(TurnEnds):
    """For a video: each tap is made in its order, as soon as the game allows it."""

    def __init__(self, clock: Callable[[], float], taps: Sequence[Tap] = ()) -> None:
        super().__init__(clock)
        self.left = list(taps)

    def marked(self, table: Table, seen: Sighting) -> Sighting:
        while self.left and self.left[0].seconds <= seen.seconds:
            if table.match.check(action := self.left[0].action) or _waiting(table):
                break
            del self.left[0]
            if not self.holds(table, action):
                with suppress(Fouled):
                    table.act(action)
        marked, end = super().marked(table, seen), type(ending(table.match))
        ends = sum(isinstance(tap.action, end) for tap in self.left)
        held = table.recall(HELD, _Held)
        return marked if held or ends > 1 else seen  # a game's last turn has no next move


def ending(match: Match) -> Move | None:
    model = match.game.camera_model
    return (
        model.ending(match.position)
        if match.refereed and isinstance(model, TurnCameraModel)
        else None
    )


def parse_taps(text: str, match: Match) -> list[Tap]:
    """A record's lines with no header, each with an optional `seconds`."""
    taps = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            with about(t("line {n}", n=number)):
                keys = fold_keys(parse_json(line))
                seconds = convert(keys, _When).seconds
                keys.pop("seconds", None)
                taps.append(Tap(records.parse_action(keys, match), seconds))
    return taps
