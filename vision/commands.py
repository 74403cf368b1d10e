"""`referee dice`, `teach` and `find`. OpenCV is loaded only once one of them runs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from basics.errors import BadInput
from basics.text import Text, t, tn
from vision.sighting import Die, Piece

if TYPE_CHECKING:
    from vision.pictures import Picture

T = TypeVar("T", Die, Piece)

_COLOURS = {"white": t("white"), "black": t("black"), "other": t("coloured")}

_photos = click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, a line a photo.")


@click.command()
@_photos
@_as_json
def dice(photos: tuple[str, ...], as_json: bool) -> None:
    """Read the dice in photos."""
    from vision.dice.reader import read_dice

    def face(die: Die) -> Text:
        return t("{colour} {value}", colour=_COLOURS[die.colour], value=die.value)

    _report(photos, read_dice, "dice" if as_json else None, face)


@click.command()
@click.argument("labels", type=click.Path(path_type=Path))
@click.option("--out", metavar="SET", required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def teach(labels: Path, out: Path, as_json: bool) -> None:
    """Learn your pieces from photos in which each is boxed."""
    from vision.pieces import lessons, piece_set, storage

    if out.exists() and out.samefile(labels):
        raise BadInput(
            t("{file} holds the labels: save the set under another name.", file=str(out))
        )
    pieces = piece_set.teach(lessons.read_lessons(labels))
    storage.save(pieces, out)
    counts = Counter(x.kind for lesson in pieces.lessons for x in lesson.labels if x.kind)
    alike = pieces.look_alikes
    if as_json:
        click.echo(json.dumps({"set": str(out), "kinds": counts, "look_alikes": alike}))
    else:
        kinds = tuple(t("{kind} ({n})", kind=kind, n=n) for kind, n in sorted(counts.items()))
        click.echo(t("Learned {kinds}. The set is in {file}.", kinds=kinds, file=str(out)))
    for pair in alike:
        click.echo(t("{kinds} look alike, so I will often ask about them.", kinds=pair), err=True)


@click.command()
@click.option("--pieces", metavar="SET", required=True, type=click.Path(path_type=Path))
@_photos
@_as_json
def find(pieces: Path, photos: tuple[str, ...], as_json: bool) -> None:
    """Find taught pieces in photos."""
    from vision.pieces import scale, storage

    taught = storage.load(pieces)

    def found_in(picture: Picture) -> list[Piece]:
        return scale.find_at_any_size(taught, picture)[0]

    _report(photos, found_in, "pieces" if as_json else None, lambda p: t("{kind}", kind=p.kind))


def _report(
    photos: Sequence[str],
    look: Callable[[Picture], list[T]],
    json_key: str | None,
    name: Callable[[T], Text],
) -> None:
    """One bad photo does not cost the answers for the others."""
    from vision.pictures import read_photo

    problems: list[Text] = []
    for photo in photos:
        try:
            found = look(read_photo(Path(photo)))
        except BadInput as problem:
            problems.append(problem.text)
            continue
        file = click.format_filename(photo)
        names = tuple(name(x) if x.sure else t("{it} (not sure)", it=name(x)) for x in found)
        if json_key:
            click.echo(json.dumps({"file": photo, json_key: msgspec.to_builtins(found)}))
        elif found:
            count = tn("{n} found", "{n} found", len(found))
            click.echo(t("{file}: {count}: {names}.", file=file, count=count, names=names))
        else:
            click.echo(t("{file}: none found.", file=file))
    if problems:
        raise BadInput(reduce(lambda a, b: t("{first}\n{second}", first=a, second=b), problems))


COMMANDS: tuple[click.Command, ...] = (dice, teach, find)
