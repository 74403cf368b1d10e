"""What every route needs: the referee, and the request's body as typed values."""

from typing import TypeVar

from flask import current_app, request
from msgspec import Struct

from basics.errors import BadInput
from basics.files import decode, parse_json
from basics.text import t
from basics.typed import convert, fold_keys
from companion.play.table import Request
from companion.referee import Referee

T = TypeVar("T")

MAX_UPLOAD = 64 * 2**20
MAX_ID = 200  # characters


class Site(Struct, frozen=True):
    referee: Referee
    key: str
    demo: bool
    run: str
    """New with each start, as the monotonic clock may be."""


class _Rev(Struct):
    rev: int | None = None


def site() -> Site:
    found: Site = current_app.extensions["site"]
    return found


def body() -> dict[str, object]:
    text = decode(request.get_data())
    return fold_keys(parse_json(text)) if text.strip() else {}


def body_as(kind: type[T]) -> T:
    return convert(body(), kind)


def guarded_body() -> tuple[dict[str, object], Request]:
    """The body, and apart from it the `rev` and `id` that any change may carry."""
    keys = body()
    rev, name = convert({"rev": keys.pop("rev", None)}, _Rev).rev, keys.pop("id", None)
    if name is not None and (type(name) not in (str, int) or not 0 < len(str(name)) <= MAX_ID):
        raise BadInput(t("The id must be text of 1 to {n} characters.", n=MAX_ID))
    return keys, Request(rev, None if name is None else str(name))
