"""Whatever could show a secret to somebody else is told to the table, and stays on its screens."""

from contextlib import suppress
from typing import Literal, TypeAlias

from basics.errors import BadInput
from basics.text import Text, Value, t
from companion.engine.box_changes import EditBox
from companion.play.table import Table
from companion.play.tables import Tables
from companion.storage.checking import played_through
from companion.storage.journal import Journal, NotSaved
from companion.storage.rows import StoredGame, WholeGame

FORMAT = 1
MAY_GO_ON = 7 * 24 * 3600  # seconds after its end
_NAME = "disclosures"

Way: TypeAlias = Literal["key", "freed", "seat", "backup", "record", "recording"]


def disclose(journal: Journal, table: Table, way: Way, player: str = "") -> None:
    """Lists the disclosure on the table's screens, with a count if it has happened before."""
    with table.lock:
        _count(journal, table.id, way, player)
        table.refresh()


def announce(journal: Journal, table: Table, way: Way, player: str = "") -> None:
    """As `disclose`, and it is said aloud too."""
    disclose(journal, table, way, player)
    table.tell(in_words(way, player))


def announce_backup(tables: Tables) -> None:
    """A game that has just ended or been deleted is told too, in case that is undone."""
    journal = tables.journal
    lately = journal.now() - MAY_GO_ON
    for stored in journal.each_game("all"):
        if (stored.deleted or stored.ended or lately) < lately:
            continue
        with suppress(BadInput):  # a damaged game must not stand in its way
            if _hides_something(journal, stored):
                with suppress(NotSaved):  # a full disk is just when a backup is needed
                    _count(journal, stored.id, "backup")
            if not stored.result and (table := tables.get(stored.id)):
                table.tell(in_words("backup"))


def _hides_something(journal: Journal, stored: StoredGame) -> bool:
    if stored.result and stored.ended is None:  # imported, or from before ends were dated
        return False
    steps = played_through(WholeGame(stored, journal.lines(stored.id)))
    moves = [step for step in steps if not isinstance(step.action, EditBox)]
    going_on = [step.match for step in moves if not step.match.over]
    return bool(going_on) and going_on[-1].hides_something([step.action for step in moves])


def note_record(journal: Journal, table: Table) -> None:
    """The record of a finished game was saved. That shows only if the end is undone."""
    if table.match.over and table.entries:
        before = table.after(table.length_after_undo())
        actions = [entry.action for entry in table.entries]
        if table.match.without_secrets(actions) == actions != before.still_secret(actions):
            with suppress(NotSaved):
                disclose(journal, table, "record")


def note_recording(journal: Journal, game: str) -> None:
    """What the camera saw was saved. That shows only if the game is taken up again."""
    with suppress(NotSaved):
        _count(journal, game, "recording")


def disclosed(journal: Journal, table: Table) -> list[Text]:
    if table.match.over:
        return []
    return [
        in_words(*what) if n == 1 else t("{what} ({n} times)", what=in_words(*what), n=n)
        for what, n in _times(journal, table.id).items()
    ]


def was_freed(journal: Journal, table: Table, player: str) -> bool:
    return ("freed", player) in _times(journal, table.id)


def in_words(way: Way, player: Value = "") -> Text:
    return {
        "key": t("The host’s password was tried on the hand of {name}.", name=player),
        "freed": t("The host freed the seat of {name}.", name=player),
        "seat": t("The seat of {name} was taken over on another screen.", name=player),
        "backup": t("A backup was made during this game. It holds any secrets."),
        "record": t("The record was saved, with every secret, before the end was undone."),
        "recording": t("What the camera saw was saved, with any secrets, before play went on."),
    }[way]


def _count(journal: Journal, game: str, way: Way, player: str = "") -> None:
    times = _times(journal, game)
    times[way, player] = times.get((way, player), 0) + 1
    told = [[*what, n] for what, n in times.items()]
    journal.set_pending(game, _NAME, {"format": FORMAT, "told": told})


def _times(journal: Journal, game: str) -> dict[tuple[Way, str], int]:
    told = journal.pending(game).get(_NAME, {}).get("told", ())
    return {(way, player): n for way, player, n in told}
