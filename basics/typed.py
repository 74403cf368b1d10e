"""Turning parsed JSON or TOML into typed records, forgiving how people type."""

import re
import unicodedata
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as shapes

from basics.errors import BadInput
from basics.text import t

T = TypeVar("T")

FOLDED = msgspec.Meta(extra={"folded": True})
"""Marks text that is a fixed name, such as a map's `c4`, so that `convert` folds it."""


def tidy(name: str) -> str:
    """A name as it is shown: composed accents and single spaces."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def fold(name: str) -> str:
    """A name as it is compared: letter case and stray spaces make no difference."""
    return tidy(name).casefold()


def convert(raw: object, kind: type[T]) -> T:
    """Build a `kind`. Case and spaces in keys and fixed words, and quoted numbers, are forgiven.

    Free text, such as names, is only stripped: compare it with `fold`.
    """
    try:
        return msgspec.convert(_forgive(raw, _shape(kind)), kind, strict=False)  # type: ignore[arg-type]
    except msgspec.ValidationError as error:
        # msgspec gives the cause and its place only as an English sentence.
        problem, _, path = str(error).partition(" - at ")
        raise _explained(problem, re.sub(r"`|\$\.?|\[\.\.\.\]", "", path)) from None


def fold_keys(raw: object) -> dict[str, object]:
    """An object's entries under folded keys."""
    if not isinstance(raw, dict):
        raise BadInput(t("Expected an object, with keys and values between braces."))
    folded: dict[str, object] = {}
    for key, value in raw.items():
        if (key := fold(str(key))) in folded:
            raise BadInput(t("“{key}” is given twice.", key=key))
        folded[key] = value
    return folded


@cache
def _shape(kind: Any) -> shapes.Type:
    return shapes.type_info(kind)


def _forgive(raw: object, shape: shapes.Type, path: str = "") -> object:
    match shape, raw:
        case shapes.Metadata(extra={"folded": True}), str():
            return fold(raw)
        case shapes.Metadata(), _:
            return _forgive(raw, shape.type, path)
        case shapes.UnionType(), _ if raw is not None:
            first = next(s for s in shape.types if not isinstance(s, shapes.NoneType))
            return _forgive(raw, first, path)
        case shapes.StructType(), dict():
            fields = {field.encode_name: field.type for field in shape.fields}
            return {
                key: _forgive(value, fields[key], f"{path}.{key}") if key in fields else value
                for key, value in fold_keys(raw).items()
            }
        case shapes.DictType(key_type=keys, value_type=values), dict():
            fold_keys(raw)  # refuses two spellings of one key
            return {
                _forgive(key, keys, path): _forgive(value, values, f"{path}.{str(key)[:40]}")
                for key, value in raw.items()
            }
        case shapes.CollectionType(), list():
            return [_forgive(item, shape.item_type, f"{path}[{n}]") for n, item in enumerate(raw)]
        case shapes.TupleType(item_types=kinds), list() if len(raw) == len(kinds):
            return [_forgive(item, kinds[n], f"{path}[{n}]") for n, item in enumerate(raw)]
        case shapes.LiteralType(), str():
            if fold(raw) not in shape.values:
                known = ", ".join(map(str, shape.values))
                problem = t("“{word}” is not one of: {known}.", word=raw[:60], known=known)
                raise _at(path, BadInput(problem))
            return fold(raw)
        case shapes.IntType() | shapes.FloatType(), str() if not re.search(r"\d", raw):
            raise _at(path, BadInput(t("Expected a number, got “{word}”.", word=raw[:60])))
        case shapes.StrType() | shapes.IntType() | shapes.FloatType() | shapes.BoolType(), str():
            return raw.strip()
    return raw


def _at(path: str, error: BadInput) -> BadInput:
    return error.within(path.removeprefix(".")) if path else error


def _explained(problem: str, path: str) -> BadInput:
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        error = BadInput(t("Unknown key “{key}”.", key=unknown[1][:60]))
    elif missing := re.fullmatch(r"Object missing required field `(.*)`", problem):
        error = BadInput(t("The key “{key}” is missing.", key=missing[1]))
    else:
        error = BadInput(t("{problem}.", problem=_plain(problem)))
    return _at(path, error)


def _plain(problem: str) -> str:
    for jargon, plain in (
        ("`int`", "a whole number"),
        ("`float`", "a number"),
        ("`str`", "text"),
        ("`bool`", "true or false"),
        ("`array`", "a list"),
        ("`object`", "an object"),
        (" >= ", " of at least "),
        (" <= ", " of at most "),
        ("of length of", "with a length of"),
    ):
        problem = problem.replace(jargon, plain)
    return problem.replace("`", "")
