"""The difference between two copies of a game's box data, so that an edit is stored small."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from basics.errors import BadInput
from basics.text import t
from companion.engine.actions import Action
from companion.engine.boxes import VersionedBox

B = TypeVar("B", bound=VersionedBox)

_Path: TypeAlias = tuple[str | int, ...]


class Change(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One step of a JSON Patch, with its path as a list of keys and indexes."""

    op: Literal["add", "remove", "replace"]
    path: _Path
    value: Any = None


class EditBox(Action, frozen=True, tag="edit-box"):
    """Changes to the header's box data, as earlier edits left it. It is no move: undo skips it."""

    changes: tuple[Change, ...]


def difference(old: B, new: B) -> tuple[Change, ...]:
    return tuple(_changes(_as_json(old), _as_json(new), ()))


def changed(box: B, changes: Iterable[Change]) -> B:
    """Raises `BadInput` if the changes do not fit this box data, or would make it invalid."""
    data = _as_json(box)
    try:
        for change in changes:
            _make(change, data)
        return msgspec.convert(data, type(box), str_keys=True)
    except (LookupError, TypeError, ValueError, OverflowError):
        raise BadInput(t("That edit does not fit what is in this game’s box.")) from None


def _as_json(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def _changes(old: Any, new: Any, path: _Path) -> Iterator[Change]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from (Change("remove", (*path, key)) for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                yield from _changes(old[key], value, (*path, key))
            else:
                yield Change("add", (*path, key), value)
    elif isinstance(old, list) and isinstance(new, list):
        yield from _list_changes(old, new, path)
    else:
        yield Change("replace", path, new)


def _list_changes(old: list[Any], new: list[Any], path: _Path) -> Iterator[Change]:
    """The common end is left alone, so that an item added in the middle is one change."""
    old, new = [*old], [*new]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    for index, (was, now) in enumerate(zip(old, new, strict=False)):
        yield from _changes(was, now, (*path, index))
    yield from (Change("remove", (*path, len(new))) for _ in old[len(new) :])
    yield from (Change("add", (*path, n), new[n]) for n in range(len(old), len(new)))


def _make(change: Change, data: Any) -> None:
    *parents, key = change.path
    for parent in parents:
        data = data[parent]
    if change.op == "remove":
        del data[key]
    elif change.op == "add" and isinstance(data, list):
        data.insert(int(key), _as_json(change.value))
    else:
        data[key] = _as_json(change.value)
