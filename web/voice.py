"""What is said aloud at a table, and which one of its screens says it."""

import re
import time
from collections.abc import Mapping
from typing import Annotated, Any
from weakref import WeakKeyDictionary

from flask import Blueprint, Response, jsonify, request
from flask.typing import ResponseReturnValue
from jinja2 import pass_context
from msgspec import Meta, Struct

from basics.text import Text, t
from companion.machine import espeak
from companion.play.evening import evening, set_gentle
from companion.play.table import Table
from web import language
from web.access import Viewer, admit_listener, require_host, table_called
from web.context import body_as, site
from web.screen import screen

LEASE = 8.0  # seconds for which a screen keeps the floor without asking again

blueprint = Blueprint("voice", __name__, url_prefix="/games/<game>")


class Line(Struct, frozen=True):
    kind: str
    words: str


class _Bid(Struct):
    screen: Annotated[str, Meta(max_length=40)]
    rank: Annotated[int, Meta(ge=0, le=3)]
    """0 gives the floor up. Then come a phone, a TV, and a screen that was asked to speak."""
    now: bool = False
    """It was asked just now, and so goes before its equals."""


class _Manner(Struct):
    gentle: bool


_floors: WeakKeyDictionary[Table, tuple[_Bid, float]] = WeakKeyDictionary()


@blueprint.app_template_global()
@pass_context
def spoken(shown: Mapping[str, Any], gentle: bool) -> list[Line]:
    """Only what the TV shows too, so that nobody's phone says a secret."""
    foul, question, prompt, finish = (shown[k] for k in ("foul", "question", "prompt", "finish"))
    lesson = shown["lesson"]
    lines: list[tuple[str, Text | str | None]] = [("notice", shown["notice"])]
    if foul:
        lines.append(("foul", t("Oops! {fix}", fix=foul.fix) if gentle else foul.message))
    elif question:
        lines.append(("question", question.text))
    elif lesson and lesson.page is not None:
        lines += [("prompt", rule.text) for rule in lesson.rules]
    else:
        if finish.marks and not shown["over"]:
            lines += [("call", words) for words in (*shown["history"][:1], *finish.claims)]
        if not shown["over"]:  # else they could name the winner before the sums are counted up
            lines += [("call", words) for words in shown["consequences"]]
        lines.append(("win" if shown["over"] else "prompt", prompt.text))
        hints = [rule.text for rule in lesson.rules] if lesson else [prompt.hint]
        lines += [("hint", words) for words in hints]
    return [Line(kind, _plain(str(words))) for kind, words in lines if words]


@blueprint.get("/voice.wav")
def speech(game: str) -> ResponseReturnValue:
    table, referee, words = admit_listener(game), site().referee, request.args.get("say", "")
    gentle = evening(referee, table).gentle
    if all(line.words != words for line in spoken(screen(referee, table, Viewer()), gentle)):
        return "", 204  # the game has moved on
    return Response(espeak.speech(words, language.chosen(), gentle), mimetype="audio/wav")


@blueprint.post("/floor")
def ask_for_the_floor(game: str) -> ResponseReturnValue:
    table, bid, now = admit_listener(game), body_as(_Bid), time.monotonic()
    with table.lock:
        holder, since = _floors.get(table, (bid, now))
        vacant = holder.screen == bid.screen or not holder.rank or now - since > LEASE
        if won := vacant or bid.now or bid.rank > holder.rank:
            _floors[table] = bid, now
    return jsonify(yours=won and bid.rank > 0)


@blueprint.post("/manner")
def choose_manner(game: str) -> ResponseReturnValue:
    require_host()
    set_gentle(site().referee, table_called(game), body_as(_Manner).gentle)
    return jsonify()


def _plain(words: str) -> str:
    """To eSpeak and to Apple's voices, what follows `[[` is a command."""
    return re.sub(r"\[(?=\[)", "[ ", words)
