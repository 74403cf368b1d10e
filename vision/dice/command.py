"""`referee dice`: read the dice in photos."""

from collections.abc import Sequence
from pathlib import Path

import click
import msgspec

from basics.errors import BadInput
from basics.text import Text, t, tn
from vision.dice import read_dice
from vision.sighting import Die

_COLOURS = {"white": t("white"), "black": t("black"), "other": t("coloured")}


@click.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each photo.")
def dice(photos: tuple[str, ...], as_json: bool) -> None:
    """Read the dice in photos."""
    from vision.pictures import read_photo

    problems: list[BadInput] = []
    for photo in photos:
        try:
            found = read_dice(read_photo(Path(photo)))
        except BadInput as problem:
            problems.append(problem)
            continue
        if as_json:
            click.echo(
                msgspec.json.format(msgspec.json.encode({"file": photo, "dice": found}), indent=0)
            )
        else:
            click.echo(_in_words(click.format_filename(photo), found).say())
    if problems:
        raise BadInput(_together(problems))


def _in_words(photo: str, found: Sequence[Die]) -> Text:
    if not found:
        return t("{file}: no dice.", file=photo)
    faces = tuple(_face(die) for die in found)
    return tn(
        "{file}: {n} die: {faces}.",
        "{file}: {n} dice: {faces}.",
        len(found),
        file=photo,
        faces=faces,
    )


def _face(die: Die) -> Text:
    if die.sure:
        return t("{colour} {value}", colour=_COLOURS[die.colour], value=die.value)
    return t("{colour} {value} (not sure)", colour=_COLOURS[die.colour], value=die.value)


def _together(problems: Sequence[BadInput]) -> Text:
    text = problems[0].text
    for problem in problems[1:]:
        text = t("{first}\n{second}", first=text, second=problem.text)
    return text
