"""What a game's page sends: moves, answers, and touches that the browser stamped."""

from typing import Annotated

from flask import Blueprint, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from basics.typed import convert
from companion.engine.actions import as_json
from companion.engine.players import named
from companion.play import counts
from companion.storage import records
from web import acting, refusals, touches
from web.access import Refused, admit, require_host, require_seat
from web.api import Picks
from web.context import body, body_as, guarded_body, site
from web.language import in_words
from web.screen import may_answer, offered, open_to

blueprint = Blueprint("taps", __name__, url_prefix="/games/<game>")
blueprint.register_blueprint(touches.blueprint)


class _Count(Struct):
    player: str
    key: str
    count: Annotated[int, Meta(ge=0)]


@blueprint.post("/tap")
def tap(game: str) -> ResponseReturnValue:
    table, viewer = require_seat(game)
    line, guard = guarded_body()
    action = records.parse_action(line, table.match)
    with table.lock:
        forms = [*open_to(table.match, viewer), *offered(table.match.counting_forms, viewer)]
        own = any(form.is_filled_by(as_json(action)) for form in forms)
        if not (viewer.host or own or table.is_repeat(guard)):
            raise Refused(403, t("That is not your move now. The host can make it for you."))
        acting.on_screen(table, viewer, action, guard)
    return jsonify()


@blueprint.post("/answer")
def answer(game: str) -> ResponseReturnValue:
    table, viewer = require_seat(game)
    rest, guard = guarded_body()
    with table.lock:
        if not may_answer(table, viewer):
            raise Refused(403, t("Only the host can answer that."))
        table.answer(convert(rest, Picks).picks, guard)
    return jsonify()


@blueprint.post("/dismiss")
def dismiss(game: str) -> ResponseReturnValue:
    """A guest puts away only a refusal of their own."""
    table, viewer = require_seat(game)
    with table.lock:
        own = refusals.of(table, viewer)
        if not (viewer.host or own):
            raise Refused(403, t("Only the host can answer that."))
        refusals.note(table, viewer, None)
        if viewer.host or own == table.call:
            table.call_foul(None)
        if viewer.host:
            table.tell(None)
    return jsonify()


@blueprint.post("/count")
def count(game: str) -> ResponseReturnValue:
    """One stepper of the final count's sheet."""
    require_host()
    table, entered = admit(game)[0], body_as(_Count)
    match = table.match
    tallies = match.game.tallies(match.position)
    if not any(tally.key == entered.key and entered.count <= tally.most for tally in tallies):
        raise BadInput(t("This game has no such count."))
    player = named(entered.player, match.players)
    counts.enter(site().referee.journal, table, {player: {entered.key: entered.count}})
    return jsonify()


@blueprint.post("/help")
def work_out(game: str) -> ResponseReturnValue:
    match = require_seat(game)[0].match
    worked = match.game.guide.work_out(match.position, body())
    return jsonify(say=in_words(worked))
