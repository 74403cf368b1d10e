"""The roster's pages and routes: adding, renaming, picturing and merging players."""

from flask import Blueprint, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.errors import BadInput
from basics.text import Text, t
from basics.typed import fold
from companion.play.roster import NO_PICTURE, PICTURES, Player, Roster
from web.access import Refused, require_host
from web.context import body_as, site

blueprint = Blueprint("players", __name__)
blueprint.before_request(require_host)


class _Named(Struct, forbid_unknown_fields=True):
    name: str


class _New(_Named):
    picture: str | None = None


class _Change(_New):
    new_name: str | None = None


class _Merge(_Named):
    into: str


@blueprint.app_template_global()
def roster_player(name: str) -> Player:
    return _roster().player(name)


@blueprint.app_template_global()
def picture_of(name: str) -> str:
    picture = _roster().player(name).picture
    return picture if picture in PICTURES else NO_PICTURE


@blueprint.app_template_global()
def pictures() -> dict[str, Text]:
    return PICTURES


@blueprint.get("/players")
def page() -> ResponseReturnValue:
    listed = sorted(_roster().listed(), key=lambda player: fold(player.name))
    return render_template("players/list.html", roster=listed)


@blueprint.get("/players/edit")
def edit() -> ResponseReturnValue:
    roster = _roster()
    player, listed = roster.player(request.args.get("name", "")), roster.listed()
    if not roster.knows(player.name):
        raise Refused(404, t("There is no such player."))
    others = (other for other in listed if fold(other.name) != fold(player.name))
    return render_template(
        "players/edit.html",
        player=player,
        merged=roster.merged_into(player.name),
        others=sorted(others, key=lambda other: fold(other.name)),
    )


@blueprint.get("/api/players")
def listed() -> ResponseReturnValue:
    return jsonify(players=[_as_json(player) for player in _roster().listed()])


@blueprint.post("/api/players")
def add() -> ResponseReturnValue:
    new = body_as(_New)
    return jsonify(_as_json(_roster().add(new.name, new.picture)))


@blueprint.post("/api/players/change")
def change() -> ResponseReturnValue:
    asked = body_as(_Change)
    return jsonify(_as_json(_roster().change(_known(asked.name), asked.new_name, asked.picture)))


@blueprint.post("/api/players/merge")
def merge() -> ResponseReturnValue:
    asked = body_as(_Merge)
    return jsonify(_as_json(_roster().merge(_known(asked.name), _known(asked.into))))


@blueprint.post("/api/players/separate")
def separate() -> ResponseReturnValue:
    _roster().separate(_known(body_as(_Named).name))
    return jsonify()


@blueprint.post("/api/players/remove")
def remove() -> ResponseReturnValue:
    _roster().remove(_known(body_as(_Named).name))
    return jsonify()


def _roster() -> Roster:
    return site().referee.tables.roster


def _known(name: str) -> str:
    if not _roster().knows(name):
        raise BadInput(t("There is no such player."))
    return name


def _as_json(player: Player) -> dict[str, object]:
    return {
        "name": player.name,
        "picture": player.picture,
        "earlier_names": player.earlier_names,
        "merged": [other.name for other in _roster().merged_into(player.name)],
        "hidden": player.hidden,
    }
