"""What a race's page sends: touches that the browser stamped, and two pads that were swapped."""

from typing import Annotated, Literal

from flask import Blueprint, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import t
from basics.typed import convert
from companion.captures import phones
from companion.captures.signals import Signal
from companion.engine.players import named
from firmware_bridge.events import Stamp
from web.access import Refused, admit, paired_tvs_table, require_host, require_seat
from web.context import body_as, guarded_body, site

blueprint = Blueprint("touches", __name__)
"""Registered on the blueprint of taps, under a game's address."""

_Seconds = Annotated[float, Meta(ge=-1e10, le=1e10)]


class _Moment(Struct, kw_only=True):
    """When something happened, by a browser's clock."""

    round: int
    clock: Annotated[str, Meta(max_length=40)]
    at: _Seconds
    run: str = ""
    trips: Annotated[list[tuple[_Seconds, _Seconds, _Seconds]], Meta(max_length=200)] = []

    def stamp(self, sender: str | None, arrived: float) -> Stamp:
        trips = self.trips if self.run == site().run else []
        return phones.stamp(f"{sender} {self.clock}", self.at, trips, arrived)


class _Touch(_Moment):
    kind: Literal["pick", "buzz", "hold", "rolled"]
    player: str
    animal: str = ""


class _Swap(Struct):
    animals: tuple[str, str]


@blueprint.post("/swap-pads")
def swap_pads(game: str) -> ResponseReturnValue:
    require_host()
    rest, guard = guarded_body()
    one, other = convert(rest, _Swap).animals
    site().referee.boards.swap(admit(game)[0], one, other, guard)
    return jsonify()


@blueprint.get("/time")
def time(game: str) -> ResponseReturnValue:
    return jsonify(now=site().referee.clock(), run=site().run)


@blueprint.post("/dice-shown")
def dice_shown(game: str) -> ResponseReturnValue:
    """A screen says when it drew the dice that the app rolled, which is when the race opened."""
    referee = site().referee
    arrived = referee.clock()
    table, shown = paired_tvs_table(game) or require_seat(game)[0], body_as(_Moment)
    with table.lock:
        heat = table.match.heat
        if heat and (heat.round, heat.stage) == (shown.round, "open"):
            referee.desk.hear(table, Signal("shown", shown.stamp(None, arrived)), keep=True)
    return jsonify()


@blueprint.post("/touch")
def touch(game: str) -> ResponseReturnValue:
    """It is on disk before this answers."""
    referee = site().referee
    arrived = referee.clock()
    table, viewer = require_seat(game)
    touched = body_as(_Touch)
    stamp = touched.stamp(viewer.seat, arrived)
    with table.lock:
        match = table.match
        player = named(touched.player, match.players)
        if not viewer.host and player != viewer.seat:
            raise Refused(403, t("That is not your seat."))
        heat = match.game.race.heat(match.position) if match.game.race else None
        if heat is None or touched.animal not in (heat.animals if touched.kind == "pick" else [""]):
            raise BadInput(t("This game has no such animal to touch."))
        if (
            touched.kind == "rolled"
            and heat.stage == "ready"
            and player not in match.prompt.players
        ):
            raise Refused(403, t("That is not your move now. The host can make it for you."))
        late_opening = touched.kind == "rolled" and heat.stage != "ready"
        if touched.round == heat.round and not late_opening:
            referee.desk.hear(table, Signal(touched.kind, stamp, player, touched.animal), keep=True)
    return jsonify()
