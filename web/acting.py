"""What happens around an action from a screen or a script: hands are guarded, counts are kept."""

from basics.text import t
from basics.typed import convert, fold_keys
from companion.engine.actions import Action, FinalCount
from companion.play import counts, disclosures
from companion.play.questions import FINAL_COUNT, Answer, Call, Question, Row
from companion.play.table import Fouled, Request, Table
from web import refusals
from web.access import Refused, Viewer
from web.context import site


def by_key(table: Table, action: Action, guard: Request) -> None:
    """The key may move for anyone, but the table hears of each try at a hidden hand."""
    with table.lock:
        if table.is_repeat(guard):
            return
        owners = table.match.hands_used(action)
        for owner in owners:  # first, so that a try that cannot be stored is not made
            disclosures.disclose(site().referee.journal, table, "key", owner)
        try:
            _act(table, action, guard, with_forced=False)
        finally:
            if owners:
                table.tell(disclosures.in_words("key", owners))


def on_screen(table: Table, viewer: Viewer, action: Action, guard: Request) -> None:
    with table.lock:
        if table.is_repeat(guard):
            return
        match = table.match
        if others := tuple(name for name in match.hands_used(action) if name != viewer.seat):
            raise Refused(403, t("Only {name} can do that, on their own phone.", name=others))
        refusals.note(table, viewer, None)
        if match.check(action) is None and (doubt := match.doubt(action)):
            _keep_counts(table, action)
            answers = Answer(t("Yes, that is right"), (action,)), Answer(t("No, let us look again"))
            table.ask(Question(doubt, (Row(answers),), FINAL_COUNT), guard)
            return
        try:
            _act(table, action, guard, with_forced=True)
        except Fouled as refused:
            refusals.note(table, viewer, Call(refused.foul, action, sensed=False))
            raise


def _act(table: Table, action: Action, guard: Request, with_forced: bool) -> None:
    referee = site().referee
    _keep_counts(table, action)
    referee.act(table, action, guard, with_forced=with_forced)
    if table.match.refereed:
        counts.forget(referee.journal, table)


def _keep_counts(table: Table, action: Action) -> None:
    """So that an undo of the final count goes back to the same numbers."""
    if not isinstance(action, FinalCount) or not action.players or table.match.over:
        return
    if tallies := table.match.game.tallies(table.match.position):
        given = {
            name: {tally.key: convert(fold_keys(own).get(tally.key, 0), int) for tally in tallies}
            for name, own in action.players.items()
        }
        counts.keep(site().referee.journal, table, given)
