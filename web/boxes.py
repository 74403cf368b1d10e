"""The page on which an owner enters what the rulebook leaves to the components."""

from flask import Blueprint, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from basics.text import t
from companion.play.table import Table
from web.access import Refused, require_host, table_called
from web.context import guarded_body, site
from web.streams import changes, page_stream

blueprint = Blueprint("boxes", __name__, url_prefix="/games/<game>/box")
blueprint.before_request(require_host)


@blueprint.get("")
def page(game: str) -> ResponseReturnValue:
    return _rendered("box.html", _with_a_box(game))


@blueprint.get("/live")
def live(game: str) -> ResponseReturnValue:
    table = _with_a_box(game)
    template = f"{table.header.game}/box.html"
    return page_stream(lambda: {"html": _rendered(template, table)}, changes(table))


@blueprint.post("")
def edit(game: str) -> ResponseReturnValue:
    table = _with_a_box(game)
    site().referee.boxes.edit(table, guarded_body()[0])
    return jsonify()


@blueprint.get("/export")
def export(game: str) -> ResponseReturnValue:
    table = _with_a_box(game)
    saved_as = {"Content-Disposition": f"attachment; filename={table.header.game}-box.toml"}
    return Response(
        site().referee.boxes.export(table), headers=saved_as, mimetype="application/toml"
    )


@blueprint.post("/import")
def replace_with(game: str) -> ResponseReturnValue:
    site().referee.boxes.replace_with(_with_a_box(game), request.get_data())
    return jsonify(reload=True)


def _with_a_box(game: str) -> Table:
    table = table_called(game)
    if table.match.game.box is None:
        raise Refused(404, t("This game needs to know nothing about your box."))
    return table


def _rendered(template: str, table: Table) -> str:
    rules = table.match.game
    sheet = rules.box and rules.box.sheet(site().referee.boxes.shown_at(table))
    return render_template(
        template, id=table.id, game=rules, sheet=sheet, position=table.match.position
    )
