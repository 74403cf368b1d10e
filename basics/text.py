"""Text that is marked for translation where it is written and put into words at the edge."""

from __future__ import annotations

from contextvars import ContextVar
from dataclasses import dataclass
from gettext import NullTranslations
from typing import TypeAlias

Value: TypeAlias = "str | int | float | Text | tuple[Value, ...]"

_ENGLISH = NullTranslations()

reader = ContextVar("reader", default=_ENGLISH)
"""The language of whoever the running request or command is for."""


@dataclass(frozen=True)
class Text:
    """A message and the values for its `{blanks}`. A tuple reads as "a, b and c"."""

    message: str
    values: tuple[tuple[str, Value], ...] = ()
    plural: str | None = None
    count: int = 0

    def say(self, language: NullTranslations | None = None) -> str:
        language = language or reader.get()
        if self.plural is None:
            pattern = language.gettext(self.message)
        else:
            pattern = language.ngettext(self.message, self.plural, self.count)
        return pattern.format_map({name: _say(value, language) for name, value in self.values})

    def __str__(self) -> str:
        return self.say()


def t(message: str, /, **values: Value) -> Text:
    """Mark a message for translation."""
    return Text(message, tuple(values.items()))


def tn(singular: str, plural: str, n: int, /, **values: Value) -> Text:
    """Mark a message whose wording depends on the number `{n}`."""
    return Text(singular, (("n", n), *values.items()), plural, n)


def _say(value: Value, language: NullTranslations) -> str:
    if isinstance(value, Text):
        return value.say(language)
    if not isinstance(value, tuple):
        return str(value)
    words = [_say(item, language) for item in value]
    if len(words) < 2:
        return "".join(words)
    return t("{first} and {last}", first=", ".join(words[:-1]), last=words[-1]).say(language)
