"""Puts the Flask app together, and turns every refusal into one sentence."""

import secrets
import time

from babel.dates import format_date, format_time
from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from basics.errors import BadInput
from basics.languages import NAMES
from basics.text import Text, t
from companion.captures.finish import milliseconds
from companion.history.reports import foul_json
from companion.play.table import Fouled, Stale
from companion.referee import Referee
from companion.storage.journal import NotSaved
from web import (
    addresses,
    api,
    boxes,
    camera,
    evidence,
    exports,
    hardware,
    history,
    home,
    language,
    live,
    lobby,
    pages,
    photo,
    players,
    recordings,
    rules,
    taps,
    tv,
)
from web.access import Refused, accept_key
from web.context import Site
from web.file_types import use_standard_types
from web.game_files import add_game_files
from web.headers import with_safe_headers
from web.language import in_words
from web.macro_cache import CachingTemplate
from web.rate import RateLimit

MAX_BODY = 256 * 2**10

_HTTP = {
    404: t("There is no such page."),
    405: t("That method does not work at this address."),
    500: t("The referee hit a fault of its own. The game is safe: try again."),
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def create_app(referee: Referee, key: str, demo: bool = False) -> Flask:
    use_standard_types()
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_BODY
    app.extensions["site"] = Site(referee, key, demo, secrets.token_hex(4))
    app.json.sort_keys = False  # type: ignore[attr-defined]  # players stay in their order
    app.jinja_options = {"finalize": in_words, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.template_class = CachingTemplate
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(*language.CALLABLES, newstyle=True)  # type: ignore[attr-defined]
    app.jinja_env.filters.update(
        say=in_words,
        ms=milliseconds,
        seconds=language.in_seconds,
        day=lambda moment: format_date(moment, locale=language.chosen()),
        hour=lambda moment: format_time(moment, "short", locale=language.chosen()),
    )
    add_game_files(app)
    for routes in (
        addresses,
        api,
        home,
        pages,
        live,
        lobby,
        tv,
        players,
        taps,
        camera,
        evidence,
        photo,
        hardware,
        boxes,
        history,
        exports,
        recordings,
        rules,
    ):
        app.register_blueprint(routes.blueprint)
    app.jinja_env.globals.update(languages=NAMES, language=language.chosen)
    app.before_request(language.choose)
    app.before_request(RateLimit(time.monotonic).check)
    app.before_request(accept_key)
    app.after_request(with_safe_headers)
    app.register_error_handler(Fouled, _foul)
    app.register_error_handler(BadInput, _bad_input)
    app.register_error_handler(HTTPException, _http_error)
    return app


def _foul(error: Fouled) -> ResponseReturnValue:
    return jsonify(foul=foul_json(error.foul)), 409


def _bad_input(error: BadInput) -> ResponseReturnValue:
    if isinstance(error, Refused):
        return _refusal(error.text, error.status)
    return _refusal(error.text, {Stale: 409, NotSaved: 507}.get(type(error), 400))


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if status == 413 and (most := request.max_content_length):
        return _refusal(t("That is too large: the most is {n} KB.", n=most // 2**10), status)
    return _refusal(_HTTP.get(status, t("The request could not be read.")), status)


def _refusal(text: Text, status: int) -> ResponseReturnValue:
    if request.method == "GET" and not request.path.startswith("/api/") and status != 429:
        return render_template("refused.html", text=text, status=status), status
    return jsonify(error=in_words(text)), status, _HEADERS.get(status, {})
