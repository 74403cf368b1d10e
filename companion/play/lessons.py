"""Teaches a game to a table of newcomers: a few pages first, then each rule as it is needed."""

from msgspec import Struct

from companion.engine.manual import Rule
from companion.play.table import Table

_NAME = "lesson"


class _Place(Struct, frozen=True):
    page: int
    """Of the introduction. One past its last page is the first round."""
    moves: int
    """The record's length when that page was opened. Playing on ends the introduction."""
    format: int = 1


class Lesson(Struct, frozen=True):
    rules: tuple[Rule, ...]
    page: int | None = None
    """Of the introduction, or `None` during play."""
    is_last_page: bool = False


def may_begin(table: Table) -> bool:
    match = table.match
    at_the_start = not table.entries and match.depth != "score"
    unasked = table.recall(_NAME, _Place) is None
    return at_the_start and unasked and bool(match.game.manual.introduction(match.position))


def turn_to(table: Table, page: int | None) -> None:
    """`None` stops the teaching."""
    with table.lock:
        table.keep(_NAME, None if page is None else _Place(page, len(table.entries)))
        table.refresh()


def current(table: Table) -> Lesson | None:
    match, place = table.match, table.recall(_NAME, _Place)
    if place is None or match.over or match.depth == "score":
        return None
    manual = match.game.manual
    pages = manual.introduction(match.position)
    if place.page < len(pages) and place.moves == len(table.entries):
        return Lesson((pages[place.page],), place.page, place.page == len(pages) - 1)
    rules = manual.lesson(match.position, None if match.refereed else match.step)
    return Lesson(rules) if rules else None
