"""What the camera saw, for the table to judge by."""

from typing import Literal

from flask import Blueprint, Response, jsonify
from flask.typing import ResponseReturnValue
from msgspec import Struct

from basics.text import Text, t
from basics.typed import convert
from companion.following.follower import Follower
from companion.play.table import Stale, Table
from vision.sighting import Sighting, Token
from web import set_up
from web.access import Refused, require_host, require_seat, table_called
from web.context import guarded_body, site

blueprint = Blueprint("evidence", __name__, url_prefix="/games/<game>")
blueprint.register_blueprint(set_up.blueprint)


class _Verdict(Struct):
    right: Literal["table", "record"]


class _Shown(Struct, frozen=True):
    pictures: dict[str, str]
    """Each one's address, which changes with it."""
    veiled: Text | None
    differences: tuple[Text, ...]


@blueprint.app_template_global()
def evidence(game: str) -> _Shown | None:
    """A TV is drawn as for nobody, so who may see the pictures is asked afresh."""
    try:
        table, _ = require_seat(game)
    except Refused:
        return None
    with table.lock:
        if (follower := _follower(table)) is None:
            return None
        exhibits = _exhibits(follower)
        pictures = {
            name: f"/games/{game}/evidence/{name}.jpg?at={seen.since:.2f}"
            for name, (seen, _) in exhibits.items()
        }
        veil = follower.seen and follower.model.veil(follower.seen)
        differences = [difference.what for difference in follower.differences]
        if not differences and table.call and follower.whistle.evidence:
            differences = [table.call.foul.what]
        return _Shown(pictures, veil.why if veil else None, tuple(differences))


@blueprint.get("/evidence/<name>.jpg")
def picture(game: str, name: str) -> ResponseReturnValue:
    from companion.following.evidence import exhibit  # loads Pillow

    table, _ = require_seat(game)
    with table.lock:
        follower = _follower(table)
        seen, ringed = (_exhibits(follower) if follower else {}).get(name, (None, ()))
    if follower is None or seen is None or seen.photo is None:
        raise Refused(404, t("That picture is gone."))
    jpeg = exhibit(seen.photo, follower.model.veil(seen), ringed)
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.post("/reconcile")
def reconcile(game: str) -> ResponseReturnValue:
    require_host()
    table, (rest, guard) = table_called(game), guarded_body()
    right = convert(rest, _Verdict).right
    with table.lock:
        if (follower := _follower(table)) is None:
            raise Stale(t("The camera is not following this game."))
        if not table.is_repeat(guard):
            (follower.accept_table if right == "table" else follower.accept_record)()
            site().referee.camera_feed.recorder.note(table, "excuse")
    return jsonify()


def _follower(table: Table) -> Follower | None:
    feed = site().referee.camera_feed
    return feed.relay.following(table) if table.match.refereed and not feed.paused else None


def _exhibits(follower: Follower) -> dict[str, tuple[Sighting, tuple[Token, ...]]]:
    """The pictures that there are now, each with the pieces to ring."""
    shown: dict[str, tuple[Sighting | None, tuple[Token, ...]]] = {}
    evidence = follower.whistle.evidence
    if evidence and follower.table.call == evidence.charge.call:
        pieces = evidence.charge.pieces
        shown = {"before": (evidence.before, pieces), "after": (evidence.after, pieces)}
    elif follower.differences:
        pieces = tuple(token for each in follower.differences for token in each.pieces)
        shown = {"now": (follower.compared, pieces)}
    return {name: (seen, pieces) for name, (seen, pieces) in shown.items() if seen and seen.photo}
