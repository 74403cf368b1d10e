"""`referee calibrate lens` and `referee kit`. OpenCV is loaded only once one of them runs."""

import json
import re
from pathlib import Path

import click

from basics.errors import BadInput
from basics.files import write_whole
from basics.text import t
from companion.games.registry import game_called

SAME_SIZE = 2  # pixels: some programs add a row or a column


@click.group()
def calibrate() -> None:
    """Measure a camera. The rest of setting one up is done in the browser."""


@calibrate.command()
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@click.option(
    "--chessboard",
    metavar="9x6",
    help="The board's inner corners, across and down. Without it: the kit's board, or 9x6.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def lens(photos: tuple[str, ...], chessboard: str | None, as_json: bool) -> None:
    """Measure how a lens bends the picture, from photos of a printed board."""
    from calibration.lens import View, any_view, chessboard_view, measure
    from vision.pictures import read_photo

    corners = None if chessboard is None else _inner_corners(chessboard)
    views: dict[str, View] = {}
    for photo in photos:
        picture = read_photo(Path(photo))
        if view := chessboard_view(picture, corners) if corners else any_view(picture):
            views[photo] = view
    if not views:
        raise BadInput(
            t(
                "No photo shows the whole board. Count its inner corners, where four squares "
                "meet: a board of 10 × 7 squares is 9x6."
            )
        )
    first, *others = views
    for other in others:
        if (
            max(abs(a - b) for a, b in zip(views[first].size, views[other].size, strict=True))
            > SAME_SIZE
        ):
            raise BadInput(
                t("{a} and {b} differ in size: use one camera, held one way up.", a=first, b=other)
            )
    found, unused = measure([*views.values()]), [photo for photo in photos if photo not in views]
    if as_json:
        answer = {"camera_matrix": found.camera_matrix, "distortion": found.distortion}
        click.echo(json.dumps(answer | {"rms": found.rms, "size": found.size, "unused": unused}))
        return
    (fx, _, cx), (_, fy, cy), _ = found.camera_matrix
    figures = {
        "rms": f"{found.rms:.2f}",
        "focal": f"{fx:.0f} × {fy:.0f}",
        "centre": f"({cx:.0f}, {cy:.0f})",
        "distortion": " ".join(f"{term:.4f}" for term in found.distortion),
    }
    summary = t(
        "From {n} photos, with an error of {rms} pixels (RMS).\nFocal length {focal}, centre "
        "{centre}, distortion {distortion}",
        n=len(views),
        **figures,
    )
    click.echo(summary)
    if unused:
        names = tuple(map(click.format_filename, unused))
        click.echo(t("The whole board was not found in {files}.", files=names))


@click.command()
@click.argument("game")
@click.option("--out", metavar="FILE.pdf", required=True, type=click.Path(path_type=Path))
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="Either one's pages fit the other paper too.",
)
@click.option(
    "--pieces",
    metavar="SET",
    type=click.Path(path_type=Path),
    help="Also save the stand-in pieces as a taught set, for “find” and “watch”.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def kit(game: str, out: Path, paper: str, pieces: Path | None, as_json: bool) -> None:
    """Make a game's print kit: corner tags, mats, stickers and stand-in pieces."""
    rules = game_called(game)
    from companion.setup.kit.sheets import kit_pdf

    if pieces and pieces.resolve() == out.resolve():
        raise BadInput(t("Give the kit and the set of pieces different names."))
    write_whole(out, kit_pdf(rules, paper))
    if pieces:
        from companion.setup.kit.contents import kit_of
        from companion.setup.kit.lessons import stand_in_lessons
        from vision.pieces import piece_set, storage

        storage.save(piece_set.teach(stand_in_lessons(kit_of(rules))), pieces)
    if as_json:
        click.echo(json.dumps({"file": str(out), "paper": paper, "pieces": pieces and str(pieces)}))
    else:
        click.echo(t("The kit is in {file}. Print it at actual size.", file=str(out)))


def _inner_corners(typed: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d\d?)\s*[x×]\s*(\d\d?)\s*", typed, re.IGNORECASE)
    if not match or min(map(int, match.groups())) < 3:
        raise BadInput(t("Give --chessboard as inner corners across and down, from 3x3: say 9x6."))
    return int(match[1]), int(match[2])


COMMANDS: tuple[click.Command, ...] = (calibrate, kit)
