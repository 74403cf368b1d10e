"""Where marked text is put into the reader's words."""

from gettext import NullTranslations

from basics.text import Text

LANGUAGE = NullTranslations()


def in_words(value: object) -> object:
    return value.say(LANGUAGE) if isinstance(value, Text) else value
