"""What the referee says when it does not simply act: a question, or a called foul."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from basics.text import Text
from companion.rules.actions import Action
from companion.rules.fouls import Foul
from companion.rules.match import Match


class Answer(Struct, frozen=True):
    label: Text | str
    actions: tuple[Action, ...] = ()
    icon: str | None = None
    undo: bool = False


class Row(Struct, frozen=True):
    answers: tuple[Answer, ...]
    label: Text | str = ""


class Question(Struct, frozen=True):
    """Answered with one pick from each row. Most have one row."""

    text: Text
    rows: tuple[Row, ...]
    holds: Callable[[Match], bool] | None = None
    """Whether it is still worth asking after another action. By default it is not."""

    def still_open(self, match: Match) -> bool:
        answers = (answer for row in self.rows for answer in row.answers)
        return (
            self.holds is not None
            and self.holds(match)
            and all(first_foul(match, answer.actions) is None for answer in answers)
        )


class NoMove(Action, frozen=True, tag="no-move"):
    """Stands in a call that is about the state of the table. It is never journalled."""


class Call(Struct, frozen=True):
    """A foul before the table. Its action has not been applied."""

    foul: Foul
    action: Action
    sensed: bool
    """Whether a sensor saw it happen, as against a tap that was refused."""


def first_foul(match: Match, actions: Sequence[Action]) -> Foul | None:
    for action in actions:
        if foul := match.check(action):
            return foul
        match = match.apply(action)
    return None
