"""`referee dice`, `teach`, `find` and `track`. OpenCV is loaded only once one of them runs."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click
import msgspec

from basics.errors import BadInput
from basics.text import Text, t, tn
from vision.progress import Progress, say, shown, warn
from vision.sighting import Die, Piece, Throw

if TYPE_CHECKING:
    from vision.pictures import Picture
    from vision.tracking import PieceTracking, Tracked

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

    _report(photos, read_dice, "dice" if as_json else None, _face)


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
    taught_from = lessons.read_lessons(labels, warn)
    with shown(t("Learning:")) as progress:
        pieces = piece_set.teach(taught_from, progress=progress)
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


@click.command()
@click.argument("footage", metavar="VIDEO|PHOTO...", nargs=-1, required=True)
@click.option("--pieces", metavar="SET", type=click.Path(path_type=Path), help="Follow pieces.")
@click.option("--dice", "of_dice", is_flag=True, help="Follow throws of dice.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, a line a change.")
def track(footage: tuple[str, ...], pieces: Path | None, of_dice: bool, as_json: bool) -> None:
    """Print what the live tracker sees in a video, or in a series of photos from one camera."""
    from vision.footage import are_photos, frames_of
    from vision.pieces import storage
    from vision.tracking import PieceTracking, throws
    from vision.watcher import lingering

    if of_dice == (pieces is not None):
        raise BadInput(t("Say what to follow: either --pieces SET or --dice."))
    tracking = PieceTracking(storage.load(pieces)) if pieces else None
    paths = [*map(Path, footage)]
    with shown(t("Tracking:")) as progress:
        frames = lingering(frames_of(paths, progress, warn))
        if tracking is None:
            for throw in throws(frames):
                say(_throw_line(throw, as_json))
        elif are_photos(paths):
            _track_photos(tracking, footage, progress, as_json)
        else:
            for picture, seconds in frames:
                if tracking.see(picture, seconds):
                    say(_table_line(tracking.table, seconds, None, as_json))


def _track_photos(
    tracking: PieceTracking, photos: Sequence[str], progress: Progress, as_json: bool
) -> None:
    from vision.footage import PHOTO_SECONDS, lying_still

    for place, picture in _readable(photos):
        for frame in lying_still(picture, place):
            tracking.see(*frame)
        say(_table_line(tracking.table, place * PHOTO_SECONDS, photos[place], as_json))
        progress((place + 1) / len(photos))


def _table_line(table: Tracked, seconds: float, photo: str | None, as_json: bool) -> Text | str:
    if as_json:
        file = {"file": photo} if photo else {}
        return json.dumps({**file, "seconds": round(seconds, 2), **msgspec.to_builtins(table)})
    counts = Counter((piece.kind, not piece.sure) for piece in table.pieces)
    parts = []
    for (kind, unsure), n in sorted(counts.items()):
        counted = t("{kind} ({n})", kind=kind, n=n)
        parts.append(t("{it} (not sure)", it=counted) if unsure else counted)
    what = t("{kinds}", kinds=tuple(parts)) if parts else t("no pieces")
    what = t("{pieces}, partly hidden", pieces=what) if table.hidden else what
    if photo:
        return t("{place}: {problem}", place=click.format_filename(photo), problem=what)
    return t("At {s} s: {what}", s=round(seconds, 1), what=what)


def _throw_line(throw: Throw, as_json: bool) -> Text | str:
    if as_json:
        dice = msgspec.to_builtins(throw.dice)
        return json.dumps({"seconds": round(throw.rested, 2), "dice": dice})
    return t("At {s} s: {what}", s=round(throw.rested, 1), what=_named(throw.dice, _face))


def _face(die: Die) -> Text:
    return t("{colour} {value}", colour=_COLOURS[die.colour], value=die.value)


def _named(found: Sequence[T], name: Callable[[T], Text]) -> tuple[Text, ...]:
    return tuple(name(x) if x.sure else t("{it} (not sure)", it=name(x)) for x in found)


def _report(
    photos: Sequence[str],
    look: Callable[[Picture], list[T]],
    json_key: str | None,
    name: Callable[[T], Text],
) -> None:
    for place, picture in _readable(photos):
        found, file = look(picture), click.format_filename(photos[place])
        if json_key:
            click.echo(json.dumps({"file": photos[place], json_key: msgspec.to_builtins(found)}))
        elif found:
            count, names = tn("{n} found", "{n} found", len(found)), _named(found, name)
            click.echo(t("{file}: {count}: {names}.", file=file, count=count, names=names))
        else:
            click.echo(t("{file}: none found.", file=file))


def _readable(photos: Sequence[str]) -> Iterator[tuple[int, Picture]]:
    """Each with its place in the list. A bad one is refused at the end, after all the others."""
    from vision.pictures import read_photo

    problems: list[Text] = []
    for place, photo in enumerate(photos):
        try:
            yield place, read_photo(Path(photo))
        except BadInput as problem:
            problems.append(problem.text)
    if problems:
        raise BadInput(reduce(lambda a, b: t("{first}\n{second}", first=a, second=b), problems))


COMMANDS: tuple[click.Command, ...] = (dice, teach, find, track)
