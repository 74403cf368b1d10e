"""What the box data of every game has in common."""

from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec import Meta, Struct

from basics.errors import Newer
from basics.typed import convert


class VersionedBox(Struct, frozen=True, forbid_unknown_fields=True):
    NEWEST: ClassVar[int] = 1

    format: Annotated[int, Meta(ge=1)] = NEWEST

    def __post_init__(self) -> None:
        if self.format > self.NEWEST:
            raise Newer


B = TypeVar("B", bound=VersionedBox)


def validated(parts: dict[str, Any], kind: type[B]) -> B:
    """An edited box, held to the same limits as one that is read from a file."""
    return convert(msgspec.json.decode(msgspec.json.encode(parts)), kind)
