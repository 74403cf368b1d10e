"""The HTTP interface for scripts, as docs/interface.md describes it."""

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.typed import convert
from companion.history.reports import public_state
from companion.storage import records
from web import acting
from web.access import require_host, table_called
from web.context import body, guarded_body, site
from web.streams import changes, event_stream

blueprint = Blueprint("api", __name__, url_prefix="/api")


class Picks(Struct, forbid_unknown_fields=True):
    picks: list[int]


class _Nothing(Struct, forbid_unknown_fields=True):
    pass


@blueprint.before_request
def _needs_the_key() -> None:
    if request.endpoint != "api.health":
        require_host()


@blueprint.get("/health")
def health() -> ResponseReturnValue:
    return jsonify(ok=True)


@blueprint.post("/games")
def start() -> ResponseReturnValue:
    table = site().referee.new_game(records.parse_header(body()))
    return jsonify(id=table.id), 201, {"Location": f"/api/games/{table.id}"}


@blueprint.get("/games/<game>")
def state(game: str) -> ResponseReturnValue:
    return jsonify(public_state(table_called(game)))


@blueprint.post("/games/<game>/actions")
def act(game: str) -> ResponseReturnValue:
    table = table_called(game)
    line, guard = guarded_body()
    action = records.parse_action(line, table.match)
    with table.lock:
        acting.by_key(table, action, guard)
        return jsonify(public_state(table))


@blueprint.post("/games/<game>/undo")
def undo(game: str) -> ResponseReturnValue:
    table = table_called(game)
    rest, guard = guarded_body()
    convert(rest, _Nothing)
    with table.lock:
        table.undo(guard)
        return jsonify(public_state(table))


@blueprint.post("/games/<game>/answer")
def answer(game: str) -> ResponseReturnValue:
    table = table_called(game)
    rest, guard = guarded_body()
    with table.lock:
        table.answer(convert(rest, Picks).picks, guard)
        return jsonify(public_state(table))


@blueprint.get("/games/<game>/events")
def events(game: str) -> ResponseReturnValue:
    table = table_called(game)
    return event_stream(lambda: public_state(table), changes(table), lambda: table.tick)
