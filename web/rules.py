"""Looking a rule up, which anyone may, and turning the pages of a lesson."""

from typing import Annotated

from flask import Blueprint, jsonify, request
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.text import t
from companion.games.registry import GAMES
from companion.play import lessons
from companion.play.rule_search import search
from web.access import Refused, require_seat
from web.context import body_as

blueprint = Blueprint("rules", __name__)


class _Page(Struct):
    page: Annotated[int, Meta(ge=0, le=99)] | None


@blueprint.get("/api/rules/<kind>")
def look_up(kind: str) -> ResponseReturnValue:
    if kind not in GAMES:
        raise Refused(404, t("There is no such game."))
    rules = GAMES[kind].manual.rules
    found = search(rules, request.args.get("q", ""))
    return jsonify(
        entries=[{"title": str(rules[n].title), "text": str(rules[n].text), "id": n} for n in found]
    )


@blueprint.post("/games/<game>/lesson")
def turn_page(game: str) -> ResponseReturnValue:
    lessons.turn_to(require_seat(game)[0], body_as(_Page).page)
    return jsonify()
