"""Setting up is not playing: decides when a game has begun, and says what is missing until then."""

from functools import reduce
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.match import Match
from companion.engine.opening import Opening
from companion.engine.places import near
from companion.engine.senses import CameraModel, Candidate
from companion.following.explainer import agreed, explain
from companion.play.table import Table
from vision.sighting import Sighting, Token

LEFT_ALONE = 10.0  # seconds, after which a video's early position is no accident of laying out


class Start(Struct, frozen=True):
    """What else may begin a game, beside its opening position and the host."""

    filmed: bool = False
    """In a video nobody can say to begin, so a legal position early in round one will do."""
    at: float | None = None
    """The second at which a video's game begins, whatever the table looks like then or before."""
    left_over: tuple[Token, ...] = ()
    """The pieces as the game before this one left them."""


LIVE = Start()


class _Begun(Struct, frozen=True):
    format: int = 1


class _PossibleStart(Struct, frozen=True):
    """A picture that may have been the start of the game. It was, if a legal move follows it."""

    seen: Sighting
    moves: int
    """How many moves of play it shows already."""
    length: int
    """Of the record."""


def has_begun(table: Table) -> bool:
    """A move that is tapped in begins a game too."""
    match, model = table.match, table.match.game.camera_model
    playing = model is None or model.stage(match.position) == "playing"
    return playing or table.recall("begun", _Begun) is not None


def begin(table: Table) -> None:
    """Ends the set-up phase for good: no undo, restart or other camera brings it back."""
    table.keep("begun", _Begun())


class SetUp:
    """Used under the table's lock."""

    def __init__(self, table: Table, model: CameraModel[Any, Any], start: Start) -> None:
        self._table, self._model, self._start = table, model, start
        self.over = False
        self.opening = Opening(left_over=start.left_over)
        """Of the last picture before the game began."""
        self._nearest: tuple[tuple[int, int], Opening] | None = None
        self._spare: tuple[Token, ...] = ()
        self._first: tuple[Token, ...] | None = None
        self._possible_start: _PossibleStart | None = None

    def end(self) -> None:
        begin(self._table)
        self.over, self._possible_start = True, None

    def is_due(self, seen: Sighting) -> bool:
        return self._start.at is not None and seen.seconds >= self._start.at

    def count(self, seen: Sighting) -> None:
        self.opening = self._model.opening(self._table.match.position, seen, self.opening)
        self._spare = self.opening.spare
        distance = -len(self._table.entries), self.opening.off
        if not seen.hidden and (self._nearest is None or distance <= self._nearest[0]):
            self._nearest = distance, self.opening

    @property
    def nearest(self) -> Opening:
        """Of the picture that came nearest to the opening position."""
        return self._nearest[1] if self._nearest else self.opening

    def without_spares(self, seen: Sighting) -> Sighting:
        """Spare pieces are no part of the game, for as long as they lie where they did."""
        if not self._spare:
            return seen
        outside = [token for token in seen.tokens if token.zone is None]
        self._spare = tuple(token for token in outside if near(token, self._spare))
        return replace(seen, tokens=tuple(tok for tok in seen.tokens if tok not in self._spare))

    def choices(self, position: Any, memory: Any, seen: Sighting) -> list[Candidate[Any]]:
        """Stands in for `CameraModel.propose`, and gives no move of play."""
        model = self._model
        if model.stage(position) == "choosing" and model.opening(position, seen, self.opening).tidy:
            return [*model.propose(position, memory, seen)]
        return []

    def beginning(self, memory: Any, seen: Sighting) -> Sighting | None:
        """The picture from which the game is to be followed: this one, an earlier one, or none."""
        match, lacks = self._table.match, self.opening.lacks
        if self._first is None and not seen.hidden:
            self._first = seen.tokens
        if self._start.at is not None or self._model.stage(match.position) != "opening":
            return None
        if not (lacks or seen.hidden):
            return seen
        length, before = len(self._table.entries), self._possible_start
        before = before if before and before.length == length else None
        if before:
            known = self._model.remember(match.position, memory, before.seen)
            if (self._moves_to(seen, memory if before.moves else known) or 0) > before.moves:
                return before.seen
        if not (self._start.filmed or all(lack.slight for lack in lacks)):
            return None
        moves = self._moves_to(seen, memory)
        if (
            moves
            and self._start.filmed
            and (seen.tokens == self._first or seen.lasted >= LEFT_ALONE)
        ):
            return seen
        if moves is not None and (before is None or seen.hidden <= before.seen.hidden):
            self._possible_start = _PossibleStart(seen, moves, length)
        return None

    def _moves_to(self, seen: Sighting, memory: Any) -> int | None:
        """How many legal moves lead to this table. `None` if they leave any of it unexplained."""
        match = self._table.match
        steps = agreed(explain(self._model.propose, match, memory, seen))
        after = reduce(Match.apply, (step.action for step in steps), match)
        lacks = self._model.opening(after.position, seen, Opening()).lacks
        return len(steps) if all(lack.slight for lack in lacks) else None
