"""The one error that is the user's to mend."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from basics.text import Text, t


class BadInput(Exception):
    """One sentence that names the cause. Commands exit 2 with it and routes answer 400."""

    def __init__(self, text: Text) -> None:
        super().__init__(text)
        self.text = text

    def within(self, place: str | Text) -> BadInput:
        """The same error, saying which file or line it is about."""
        return BadInput(t("{place}: {problem}", place=place, problem=self.text))


class Newer(BadInput):
    """It is not damaged: a later release would open it."""

    def __init__(self, text: Text | None = None) -> None:
        super().__init__(text or t("It was saved by a newer version: update Table Referee."))

    def within(self, place: str | Text) -> BadInput:
        return Newer(super().within(place).text)


@contextmanager
def about(place: str | Text) -> Iterator[None]:
    """Make any bad input met inside the block say which file or line it is about."""
    try:
        yield
    except BadInput as error:
        raise error.within(place) from None
