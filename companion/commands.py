"""`referee replay`, `score` and `watch`."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from basics.errors import BadInput, about
from basics.files import read_bytes, read_document, read_text, write_whole
from basics.text import Text, t
from companion.games.registry import game_called
from companion.history import reports
from companion.recording.file import is_recording
from companion.storage import records
from vision.progress import shown, warn

if TYPE_CHECKING:
    from companion.following.video import Watched

FOUL_FOUND = 1

_path = click.Path(path_type=Path)
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


@click.command()
@click.argument("record", type=_path)
@_as_json
def replay(record: Path, as_json: bool) -> None:
    """Judge a recorded game. Exits 1 if it holds a foul."""
    text = read_text(record)
    with about(str(record)):
        match, fouls = records.replay(text)
    if as_json:
        called = [{"line": line, **reports.foul_json(foul)} for line, foul in fouls]
        click.echo(json.dumps({**reports.standing(match), "fouls": called}))
    else:
        _say(t("Line {n}: {foul} [{rule}]", n=n, foul=f.message, rule=f.rule) for n, f in fouls)
        _say(reports.match_in_words(match))
    raise SystemExit(FOUL_FOUND if fouls else 0)


@click.command()
@click.argument("game")
@click.argument("file", type=_path)
@_as_json
def score(game: str, file: Path, as_json: bool) -> None:
    """Score a final table, given as JSON or TOML."""
    rules, table = game_called(game), read_document(file)
    with about(str(file)):
        result = rules.score(table)
    if as_json:
        scored = {"scores": result.scores, "winners": result.winners, "breakdown": result.breakdown}
        click.echo(json.dumps(scored | result.facts))
    else:
        _say(reports.result_in_words(result))


@click.command()
@click.argument("footage", metavar="VIDEO|PHOTO...|RECORDING", nargs=-1, required=True, type=_path)
@click.option("--game", help="The game's id.")
@click.option("--players", metavar="A,B", help="Clockwise, from the first to play.")
@click.option("--pieces", metavar="SET", type=_path, help="From the command teach.")
@click.option("--zones", metavar="ZONES", type=_path, help="The table's zones.")
@click.option("--out", metavar="RECORD", type=_path, help="The record to write.")
@click.option("--option", "options", metavar="KEY=VALUE", multiple=True, help="A game's option.")
@click.option("--taps", metavar="FILE", type=_path, help="What no camera sees, an action a line.")
@click.option(
    "--begin",
    metavar="SECONDS",
    type=click.FloatRange(min=0),
    help="When the game begins, if not at its opening position.",
)
@_as_json
def watch(
    footage: tuple[Path, ...],
    game: str | None,
    players: str | None,
    pieces: Path | None,
    zones: Path | None,
    out: Path | None,
    options: tuple[str, ...],
    taps: Path | None,
    begin: float | None,
    as_json: bool,
) -> None:
    """Referee a game from a video or a series of photos. Exits 1 if it holds a foul.

    Those need --game, --players, --pieces, --zones and --out. A recording that the referee saved
    needs nothing.
    """
    from companion.following.video import follow_frames  # loads OpenCV
    from companion.recording.playback import follow_recording
    from vision.footage import frames_of

    if out:
        _require_writable(out, (*footage, pieces, zones, taps))
    if begin is not None and not math.isfinite(begin):
        raise BadInput(t("Expected a number, got “{word}”.", word=str(begin)))
    with shown(t("Watching:")) as progress:
        if len(footage) == 1 and is_recording(footage[0]):
            if game or players or zones or options or taps:
                raise BadInput(t("A recording holds its own game, players, zones and taps."))
            watched = follow_recording(footage[0], pieces, begin, progress, warn)
        elif game and players and pieces and zones and out:
            chosen = dict(option.partition("=")[::2] for option in options)
            typed = {"game": game, "players": players.split(","), "options": chosen}
            header, frames = records.parse_header(typed), frames_of(footage, progress, warn)
            watched = follow_frames(frames, header, pieces, zones, taps, begin)
        else:
            given = {"game": game, "players": players, "pieces": pieces, "zones": zones, "out": out}
            raise _incomplete(footage[0], tuple(f"--{k}" for k, v in given.items() if not v))
    if out:
        write_whole(out, records.write(watched.table.header, watched.table.actions()).encode())
    _report(watched, as_json)
    raise SystemExit(FOUL_FOUND if watched.fouls else 0)


def _require_writable(out: Path, inputs: Iterable[Path | None]) -> None:
    if out.exists() and any(p and p.exists() and out.samefile(p) for p in inputs):
        raise BadInput(t("{file} is an input: write the record to another file.", file=str(out)))
    if out.is_dir() or not out.parent.is_dir():
        raise BadInput(
            t("Cannot write {file}: name a file in a folder that exists.", file=str(out))
        )


def _incomplete(file: Path, options: tuple[str, ...]) -> BadInput:
    if not file.is_file():
        read_bytes(file, 0)  # says why it cannot be read
    return BadInput(
        t(
            "{file} is not one of the referee’s recordings, so it needs {options}.",
            file=str(file),
            options=options,
        )
    )


def _report(watched: Watched, as_json: bool) -> None:
    table = watched.table
    if as_json:
        fouls = [
            {"line": call.line, "seconds": round(call.seconds, 2), **reports.foul_json(call.foul)}
            for call in watched.fouls
        ]
        asked = [{"seconds": round(s, 2), **reports.question_json(q)} for q, s in watched.questions]
        told = [{"seconds": round(s, 2), "text": str(text)} for text, s in watched.notices]
        report = {"fouls": fouls, "questions": asked, "notices": told}
        click.echo(json.dumps(reports.standing(table.match) | report))
    else:
        said = [(call.seconds, call.foul.message) for call in watched.fouls]
        said += [(seconds, question.text) for question, seconds in watched.questions]
        said += [(seconds, text) for text, seconds in watched.notices]
        said.sort(key=lambda pair: pair[0])
        _say(t("At {s} s: {what}", s=round(seconds, 1), what=what) for seconds, what in said)
        _say(reports.match_in_words(table.match))


def _say(lines: Iterable[Text]) -> None:
    for line in lines:
        click.echo(line)


COMMANDS: tuple[click.Command, ...] = (replay, score, watch)
