"""What the referee says when it does not simply act: a question, or a called foul."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from basics.text import Text, t
from companion.engine.actions import Action, FinalCount
from companion.engine.fouls import Foul
from companion.engine.match import Match

FINAL_COUNT = "final count"
"""The topic of every question about a final count."""

Why: TypeAlias = Literal["dead heat", "scramble", "lost", "stray", "late", "early", "level buzzes"]


class Answer(Struct, frozen=True):
    label: Text | str
    actions: tuple[Action, ...] = ()
    icon: str | None = None
    undo: bool = False
    reply: str | None = None
    """For an answer that makes no move: what the asker then finds under the question's topic."""
    replaces: int | None = None
    """For a revision: how many of the record's last actions give way to `actions`."""


class Row(Struct, frozen=True):
    answers: tuple[Answer, ...]
    label: Text | str = ""


class Stake(Struct, frozen=True):
    """What a question about a race leaves undecided. Its round cannot end while it is open."""

    round: int
    why: Why
    candidates: dict[str, tuple[str, ...]]
    """Who may have each animal."""


class Question(Struct, frozen=True):
    """Answered with one pick from each row. Most have one row."""

    text: Text
    rows: tuple[Row, ...]
    topic: str = ""
    """If set, it takes the place of an open question on the same topic."""
    stake: Stake | None = None
    """A question with no stake is about the record as it stands: a move or an undo ends it."""


class NoMove(Action, frozen=True, tag="no-move"):
    """The action of a call that is about the table's state, not a move. Never journalled."""


class Call(Struct, frozen=True):
    """A foul before the table. Its action has not been applied."""

    foul: Foul
    action: Action
    sensed: bool
    """Whether a sensor saw it happen, as against a tap that was refused."""


UNANSWERED = Foul(
    "referee.unanswered",
    t("Table Referee"),
    (),
    t("The round cannot end while a question about it is open."),
    t("Answer it first."),
)


def first_foul(match: Match, actions: Sequence[Action]) -> Foul | None:
    for action in actions:
        if foul := match.check(action):
            return foul
        match = match.apply(action)
    return None


def tie_break(count: Action, after: Match) -> Question | None:
    """What to ask instead of storing this final count, if it ends level and one must win."""
    level = after.result.winners
    if not isinstance(count, FinalCount) or after.game.shares_wins or len(level) < 2:
        return None
    if after.depth == "referee" and not any(after.result.scores.values()):
        return None  # a script is ending a game that was never played, so there was no tie-break
    answers = [
        Answer(name, (replace(count, tie_break=name),), f"seat-{after.players.index(name)}")
        for name in level
    ]
    text = t("{names} are level. Who won the tie-break?", names=level)
    if remark := after.result.remark:
        text = t("{question} {how}", question=text, how=remark)
    return Question(text, (Row((*answers, Answer(t("Count again")))),), FINAL_COUNT)
