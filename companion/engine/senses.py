"""What a game tells the referee so that a camera and a board can follow it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from operator import is_
from typing import Generic, Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text
from companion.engine.actions import Action
from companion.engine.costs import DOUBTFUL, EVIDENT, MARGIN, MISSED
from companion.engine.fouls import Foul
from companion.engine.opening import Opening, Stage
from vision.sighting import Sighting, Token

P = TypeVar("P")
M = TypeVar("M")
R = TypeVar("R")


class Candidate(Struct, Generic[M], frozen=True):
    """An action, legal or not, that would explain part of what is seen."""

    action: Action
    memory: M
    sure: bool = True
    """Stands in for `cost` where a game gives none."""
    pieces: tuple[Token, ...] = ()
    """Those that it concerns, each with the kind that this reading gives it."""
    cost: float | None = None
    """In nats, against "nothing has happened": its prior, plus the matcher's change in cost."""
    then: tuple[Action, ...] = ()
    """Further actions, where only the whole sequence explains the picture."""

    @property
    def nats(self) -> float:
        return (EVIDENT if self.sure else DOUBTFUL) if self.cost is None else self.cost

    @property
    def evident(self) -> bool:
        """True if it is far likelier than that nothing has happened."""
        return self.nats <= -MARGIN


class Lapse(Struct, frozen=True):
    """A foul that lies in the state of the table, and in no one move."""

    foul: Foul
    grace: float
    """Seconds for which it must have been seen."""
    pieces: tuple[Token, ...] = ()
    cost: float = EVIDENT
    """In nats, against the likeliest legal account. It is called only at `-FOUL - MARGIN`."""


class Difference(Struct, frozen=True):
    """One way in which the table is not as the record has it, in public facts."""

    what: Text
    pieces: tuple[Token, ...] = ()
    grace: float = 6.0
    """Seconds after which it is worth a word to the table."""
    undoes: bool = True
    """Whether a move that was taken back could have made it."""
    missing: tuple[str, ...] = ()
    """The kinds that are lacking. Never shown: they tell a revision which readings to try."""


class Veil(Struct, frozen=True):
    """All of a picture is painted over, but for these zones and pieces."""

    zones: tuple[str, ...]
    pieces: tuple[Token, ...]
    why: Text


class CameraModel(ABC, Generic[P, M]):
    """`M` is what is remembered between pictures. It may hold secrets, and is never shown.

    Pieces are told apart by where they lie, since ids start again whenever the camera does.
    """

    kinds: dict[str, Text]
    """The pieces that must be taught, each with its name."""
    colours: tuple[tuple[Text, tuple[str, ...]], ...] = ()
    """Each player colour's name and kinds. One that stays in the box need not be taught."""
    blank: M
    optional = False
    """Whether the camera is of use without these zones and pieces, since it still reads dice."""
    boards = False
    """Whether its zones are printed on boards, so that no layout can be proposed for them."""
    patience = 3.0
    """Seconds before a doubt is asked about, since what the players do next may settle it."""

    def kinds_in(self, position: P) -> dict[str, Text]:
        """`kinds`, under the names that this table gave to its own pieces."""
        return self.kinds

    @abstractmethod
    def zones(self, players: tuple[str, ...]) -> dict[str, Text]:
        """The zones that the camera needs, by folded name, each with its label."""

    @abstractmethod
    def stage(self, position: P) -> Stage:
        """How far the record is from the first move of play."""

    @abstractmethod
    def opening(self, position: P, seen: Sighting, last: Opening) -> Opening:
        """The table against a position of the set-up, or of the first few moves after it.

        `last` is the answer for the picture before.
        """

    @abstractmethod
    def propose(self, position: P, memory: M, seen: Sighting) -> Iterable[Candidate[M]]:
        """Candidates for the next action. A half-finished move has none."""

    def remember(self, position: P, memory: M, seen: Sighting) -> M:
        """The memory once the picture has been explained as far as it can be."""
        return memory

    @abstractmethod
    def differences(self, position: P, memory: M, seen: Sighting) -> Iterable[Difference]:
        """What is left unexplained in the zones that are in sight."""

    @abstractmethod
    def accept(self, position: P, memory: M, seen: Sighting) -> Iterable[Action]:
        """The corrections that make the record agree with the table."""

    def excuse(self, position: P, memory: M, seen: Sighting) -> M:
        """The memory once people have said that nothing now on the table is amiss."""
        return memory

    def played_on(self, position: P, memory: M, seen: Sighting) -> bool:
        """Whether the players have evidently gone on to a later round without the referee."""
        return False

    def misfit(self, position: P, memory: M, seen: Sighting) -> float:
        """The cost of all that the record leaves unexplained. A revision has to lower it."""
        return MISSED * len([*self.differences(position, memory, seen)])

    def begin(self, position: P, memory: M, seen: Sighting) -> M:
        """The memory with which the game begins, taking this table to be as it should."""
        return memory

    def awaited_in(self, position: P) -> Collection[str] | None:
        """The zones in which the next move will show, if not in any."""
        return None

    def taken_back(self, position: P, memory: M, seen: Sighting) -> bool:
        """Whether an undo is worth considering. A game that can tell a take-back says so."""
        return True

    def declined(self, position: P, memory: M, seen: Sighting) -> M:
        """The memory once people have turned down every explanation of this picture."""
        return memory

    def lapse(self, position: P, memory: M, seen: Sighting) -> Lapse | None:
        return None

    def veil(self, seen: Sighting) -> Veil | None:
        """What a kept picture may show, in a game where it could give a secret away."""
        return None


def per_sighting(
    work_out: Callable[[P, M, Sighting], R], same: Callable[[Sighting, Sighting], bool] = is_
) -> Callable[[P, M, Sighting], R]:
    """Caches the last result, since the follower asks a model several things about one picture."""
    cache: list[tuple[P, M, Sighting, R]] = []

    def cached(position: P, memory: M, seen: Sighting) -> R:
        for last in cache[:]:
            if last[0] is position and same(last[2], seen) and last[1] == memory:
                return last[3]
        result = work_out(position, memory, seen)
        cache[:] = [(position, memory, seen, result)]
        return result

    return cached


def per_change(work_out: Callable[[P, M, Sighting], R]) -> Callable[[P, M, Sighting], R]:
    """As `per_sighting`, for work that ignores the time: a still table is worked out once."""

    def timeless(seen: Sighting) -> Sighting:
        return replace(seen, seconds=0, since=0, photo=None, looked=())

    return per_sighting(work_out, lambda a, b: a is b or timeless(a) == timeless(b))


DealUntil: TypeAlias = Literal["break", "draw", "roll"]
"""How far the screen deals: to the open round's end, to the next card, or to its roll."""


class Heat(Struct, frozen=True):
    """Where a game of speed stands, as far as the judge of captures needs to know."""

    round: int
    stage: Literal["idle", "ready", "open"]
    """`ready` awaits the roll, and `open` follows it."""
    buzz_first: bool
    animals: tuple[str, ...]
    racers: tuple[str, ...]
    held: dict[str, str]
    """Each captured animal's holder."""
    closer: str
    """Who ends the round by holding their buzzer."""
    guided: bool = False
    """No card or roll is entered: the judge says who was first, and the table does the rest."""
    dealer: Literal["table", "tap", "auto"] = "table"
    """The table has the box's cards and dice. Else the screen deals, at a tap or by itself."""
    recap: bool = False
    """The round before has left something on the screen, which takes time to look at."""
    head_starts: dict[str, float] = {}
    """Seconds by which each child's touch counts as earlier than it was."""
    children: bool = False
    """They are given more time, and are shown no times."""


class Race(ABC, Generic[P]):
    """A game in which the fastest hand wins, so that buzzers, pads and dice serve it."""

    guided_moves: tuple[type[Action], ...] = ()
    """The moves that a judge makes at Guide depth too."""

    @abstractmethod
    def heat(self, position: P) -> Heat: ...

    @abstractmethod
    def roll(self, white: int, black: int) -> Action: ...

    def rolled(self, action: Action) -> tuple[int, int] | None:
        """What the white and the black die showed, if this action says so."""
        return None

    @abstractmethod
    def capture(self, player: str, animal: str) -> Action: ...

    @abstractmethod
    def drop(self, player: str, animal: str) -> Action: ...

    @abstractmethod
    def end(self, position: P) -> Action:
        """The action that ends the open round."""

    def is_right(self, position: P, animal: str) -> bool | None:
        """Whether capturing it wins something in the open round, if the record can tell."""
        return None

    def deal(self, until: DealUntil) -> Action | None:
        """The action by which the screen deals, in a game that lets it."""
        return None

    @abstractmethod
    def label(self, animal: str) -> Text | str: ...
