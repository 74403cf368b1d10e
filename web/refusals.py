"""A refused tap stays on its sender's screen, whatever others do meanwhile."""

from weakref import WeakKeyDictionary

from companion.play.questions import Call
from companion.play.table import Table
from web.access import Viewer

_refused: WeakKeyDictionary[Table, dict[Viewer, Call]] = WeakKeyDictionary()


def note(table: Table, viewer: Viewer, call: Call | None) -> None:
    """With `None`, the viewer has read it or tapped again."""
    with table.lock:
        own = _refused.setdefault(table, {})
        had = own.pop(viewer, None)
        if call:
            own[viewer] = call
        if call or had:
            table.refresh()


def of(table: Table, viewer: Viewer) -> Call | None:
    """The viewer's last refusal, for as long as the same rule would refuse that tap."""
    with table.lock:
        if (call := _refused.get(table, {}).get(viewer)) is None:
            return None
        foul = table.match.check(call.action)
        if foul is None or foul.rule != call.foul.rule:
            del _refused[table][viewer]
            return None
        return Call(foul, call.action, sensed=False)
