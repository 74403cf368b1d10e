"""What a game's page sends: moves, answers, and touches that the browser stamped."""

from typing import Annotated, Literal

from flask import Blueprint, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from basics.typed import convert
from companion import counts
from companion.captures import phones
from companion.captures.signals import Signal
from companion.rules import records
from companion.rules.actions import as_json
from companion.rules.players import named
from web import acting, refusals
from web.access import Refused, admit, require_host, require_seat
from web.api import Picks
from web.context import body, body_as, guarded_body, site
from web.language import in_words
from web.screen import may_answer, offered, open_to

blueprint = Blueprint("taps", __name__, url_prefix="/games/<game>")

_Seconds = Annotated[float, Meta(ge=-1e10, le=1e10)]


class _Touch(Struct):
    kind: Literal["pick", "buzz", "hold"]
    player: str
    round: int
    clock: Annotated[str, Meta(max_length=40)]
    at: _Seconds
    run: str = ""
    trips: Annotated[list[tuple[_Seconds, _Seconds, _Seconds]], Meta(max_length=200)] = []
    animal: str = ""


class _Count(Struct):
    player: str
    key: str
    count: Annotated[int, Meta(ge=0)]


class _Swap(Struct):
    animals: tuple[str, str]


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
    counts.keep(site().referee.journal, table, {player: {entered.key: entered.count}})
    return jsonify()


@blueprint.post("/help")
def work_out(game: str) -> ResponseReturnValue:
    match = require_seat(game)[0].match
    worked = match.game.guide.work_out(match.position, body())
    return jsonify(say=in_words(worked))


@blueprint.post("/swap-pads")
def swap_pads(game: str) -> ResponseReturnValue:
    require_host()
    site().referee.boards.swap(admit(game)[0], *body_as(_Swap).animals)
    return jsonify()


@blueprint.get("/time")
def time(game: str) -> ResponseReturnValue:
    return jsonify(now=site().referee.clock(), run=site().run)


@blueprint.post("/touch")
def touch(game: str) -> ResponseReturnValue:
    referee = site().referee
    arrived = referee.clock()
    table, viewer = require_seat(game)
    touched, match = body_as(_Touch), table.match
    player = named(touched.player, match.players)
    if not viewer.host and player != viewer.seat:
        raise Refused(403, t("That is not your seat."))
    heat = match.game.race.heat(match.position) if match.game.race else None
    if heat is None or (touched.kind == "pick") != (touched.animal in heat.animals):
        raise BadInput(t("This game has no such animal to touch."))
    if touched.round == heat.round:
        trips = touched.trips if touched.run == site().run else []
        stamp = phones.stamp(f"{viewer.seat} {touched.clock}", touched.at, trips, arrived)
        referee.desk.hear(table, Signal(touched.kind, stamp, player, touched.animal))
    return jsonify()
