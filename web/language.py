"""Each reader's language: the one that they chose, or else their browser's."""

from babel.numbers import format_decimal
from flask import redirect, request
from werkzeug import Response

from basics.languages import ENGLISH, NAMES, closest, translations
from basics.text import Text, reader
from web.access import with_cookie

COOKIE = "referee-language"

CALLABLES = (
    lambda message: reader.get().gettext(message),
    lambda singular, plural, n: reader.get().ngettext(singular, plural, n),
)


def chosen() -> str:
    tags = (request.cookies.get(COOKIE, ""), *request.accept_languages.values())
    return next(filter(None, map(closest, tags)), ENGLISH)


def choose() -> Response | None:
    reader.set(translations(chosen()))
    if request.method == "GET" and (asked := request.args.get("language")) in NAMES:
        return with_cookie(redirect("/" + request.path.lstrip("/\\")), COOKIE, asked, "/")
    return None


def in_seconds(seconds: float) -> str:
    """A reaction time, such as 0.25 s, with the reader's decimal mark."""
    return format_decimal(seconds, "0.00", locale=chosen()) + "\N{NO-BREAK SPACE}s"


def in_words(value: object) -> object:
    return value.say() if isinstance(value, Text) else value
