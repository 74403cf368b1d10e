"""Games out and in: exports, imports, backups, deleting and erasing."""

import re
from datetime import datetime
from io import BytesIO
from typing import Annotated

from flask import Blueprint, Response, jsonify, request, send_file
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.files import MAX_TEXT_BYTES, decode
from basics.languages import LIST_SEPARATORS
from basics.text import Text, t, tn
from companion.backups.backup import CONTENTS, MAX_BACKUP, write_backup
from companion.backups.restoring import Restored
from companion.history import bg_stats, importing, spreadsheets
from companion.history.reports import foul_json
from companion.history.summary import summaries
from companion.play import disclosures
from companion.storage import records
from companion.storage.titles import first_few
from web import language
from web.access import require_host, table_called
from web.context import body_as, site
from web.history import summary_of

MAX_IMPORTED = 20_000  # actions
MAX_FILE_NAME = 150  # bytes
FOULS_TOLD = 5

blueprint = Blueprint("exports", __name__, url_prefix="/api")
blueprint.before_request(require_host)

_THINGS = {
    CONTENTS: t("the settings"),
    "camera": t("the camera’s set-up"),
    "roster": t("the list of players"),
    "wiring": t("the buzzers’ set-up"),
    "dice": t("what was learned of your dice"),
}
_CSV, _PLAYS = "text/csv", "application/octet-stream"


class _Time(Struct):
    now: Annotated[float, Meta(ge=1.7e9, le=4e9)]
    """Unix time. A browser that is still in 1970 itself is not believed."""


@blueprint.get("/games/<game>/record")
def record(game: str) -> ResponseReturnValue:
    table = table_called(game)
    with table.lock:
        text = table.record()
        disclosures.note_record(site().referee.journal, table)
    return _download(text.encode(), _name(game), "jsonl", "application/x-ndjson; charset=utf-8")


@blueprint.get("/games/<game>/moves.csv")
def moves(game: str) -> ResponseReturnValue:
    sheet = spreadsheets.moves_csv(table_called(game), LIST_SEPARATORS[language.chosen()])
    return _download(sheet, _name(game), "csv", _CSV)


@blueprint.get("/games/<game>/play.bgsplay")
def play(game: str) -> ResponseReturnValue:
    played = summary_of(table_called(game).id)
    if not played.scores:
        raise BadInput(t("BG Stats takes finished games, and this one is not over."))
    return _download(bg_stats.play_file([played], _now()), _name(game), "bgsplay", _PLAYS)


@blueprint.get("/results.csv")
def results() -> ResponseReturnValue:
    sheet = spreadsheets.results_csv(site().referee.journal, LIST_SEPARATORS[language.chosen()])
    return _download(sheet, _dated("results"), "csv", _CSV)


@blueprint.get("/results.bgsplay")
def plays() -> ResponseReturnValue:
    played = summaries(site().referee.journal.each_game("finished"))
    return _download(bg_stats.play_file(played, _now()), _dated("plays"), "bgsplay", _PLAYS)


@blueprint.post("/import")
def import_record() -> ResponseReturnValue:
    request.max_content_length = MAX_TEXT_BYTES
    judged = records.judge(decode(request.get_data()), MAX_IMPORTED)
    table, is_new = importing.take_in(site().referee.tables, judged)
    said = [t("Line {n} was left out. {foul}", n=n, foul=f.message) for n, f in judged.fouls]
    if more := len(said[FOULS_TOLD:]):
        rest = tn("{n} more line was left out.", "{n} more lines were left out.", more)
        said[FOULS_TOLD:] = [rest]
    fouls = [{"line": line, **foul_json(foul)} for line, foul in judged.fouls]
    answer = jsonify(
        id=table.id, known=not is_new, fouls=fouls, say=[*map(str, said if is_new else ())]
    )
    return answer, 201 if is_new else 200


@blueprint.get("/backup")
def back_up() -> ResponseReturnValue:
    referee = site().referee
    file = BytesIO()  # not on disk, so that a full one can still be backed up
    write_backup(referee.journal, referee.folder, file)
    disclosures.announce_backup(referee.tables)
    return _download(file.getvalue(), _dated("backup"), "zip", "application/zip")


@blueprint.post("/restore")
def restore() -> ResponseReturnValue:
    request.max_content_length = MAX_BACKUP
    file = BytesIO(request.get_data(cache=False))
    done = site().referee.restore(file, request.args.getlist("prefer"))
    offers = [
        {"name": name, "label": str(t("Use the backup’s instead: {thing}", thing=words))}
        for name, words in _owners_things(done.kept).items()
    ]
    return jsonify(
        restored=len(done.games),
        known=done.known,
        lost=len(done.lost),
        offers=offers,
        say=[*map(str, _in_words(done))],
    )


@blueprint.post("/clock")
def tell_the_time() -> ResponseReturnValue:
    site().referee.journal.calendar.hear(body_as(_Time).now)
    return jsonify()


@blueprint.post("/games/<game>/delete", defaults={"deleted": True})
@blueprint.post("/games/<game>/undelete", defaults={"deleted": False})
def delete(game: str, deleted: bool) -> ResponseReturnValue:
    site().referee.tables.set_deleted(summary_of(game).id, deleted)
    return jsonify()


@blueprint.post("/erase-deleted")
def erase_deleted() -> ResponseReturnValue:
    site().referee.journal.erase_deleted()
    site().referee.camera_feed.recorder.erase_unless(site().referee.journal.game)
    return jsonify()


@blueprint.post("/erase-pictures")
def erase_pictures() -> ResponseReturnValue:
    site().referee.erase_pictures()
    return jsonify(say=[str(t("All pictures are erased."))])


def _in_words(done: Restored) -> list[Text]:
    said = [tn("{n} game was restored.", "{n} games were restored.", len(done.games))]
    if done.known:
        said.append(tn("{n} game was here already.", "{n} games were here already.", done.known))
    added, kept = ((*_owners_things(names).values(),) for names in (done.added, done.kept))
    if added:
        said.append(t("Also restored: {things}.", things=added))
    if damaged := (*first_few(done.lost), *(_THINGS.get(name, name) for name in done.damaged)):
        said.append(t("Damaged, and so left out: {things}.", things=damaged))
    if kept:
        said.append(t("This machine has its own, which stay in use: {things}.", things=kept))
    return said


def _owners_things(names: list[str]) -> dict[str, Text | str]:
    """Of settings and files, those that an owner knows of."""
    return {name: _THINGS.get(name, name) for name in names if name in _THINGS or "." in name}


def _now() -> datetime:
    return datetime.fromtimestamp(site().referee.journal.now())


def _dated(what: str) -> str:
    return f"table-referee-{what}-{_now().date()}"


def _name(game: str) -> str:
    """It starts with the date, and holds nothing that a file system would choke on."""
    play = summary_of(game)
    name = f"{play.started:%Y-%m-%d} {play.game.title} - {', '.join(play.players)}"
    name = re.sub(r'[<>:"/\\|?*%\u202a-\u202e\u2066-\u2069]', "_", name)
    return name.encode()[:MAX_FILE_NAME].decode(errors="ignore")


def _download(content: bytes, name: str, ending: str, kind: str) -> Response:
    response = send_file(
        BytesIO(content), kind, True, f"{name}.{ending}", conditional=False, etag=False
    )
    response.headers["Cache-Control"] = "no-store"
    return response
