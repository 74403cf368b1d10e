"""Each reader's language: the one that they chose, or else their browser's."""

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


def in_words(value: object) -> object:
    return value.say() if isinstance(value, Text) else value
