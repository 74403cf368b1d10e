"""Checks that a game's pages can be shown, at several points of a game and at every depth."""

import re
import secrets
from collections.abc import Sequence
from contextlib import closing

from flask.testing import FlaskClient

from companion.conformance import require
from companion.engine.actions import Action, FinalCount, SetDepth
from companion.referee import Referee
from companion.storage.records import Header
from web.app import create_app

_PAGES = "/", "/games/{}", "/games/{}/tv", "/history/{}"


def check_pages(header: Header, actions: Sequence[Action]) -> None:
    """In an app of its own, which listens on no port and stores nothing."""
    half, game = actions[: len(actions) // 2], header.start().game
    ends: list[Action] = [SetDepth("guide"), SetDepth("score"), FinalCount()]
    with closing(Referee(None)) as referee:
        app = create_app(referee, key := secrets.token_urlsafe())
        app.testing = True  # so that a template's own error is raised
        host = app.test_client()
        host.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key}"
        for played in ([], half, actions, *([*half, *ends[:n]] for n in (1, 2, 3))):
            table = referee.tables.start(header, played)
            for page in _PAGES:
                _check_page(host, page.format(table.id))
        if game.box:
            _check_page(host, f"/games/{table.id}/box")
        if game.camera_model:
            _check_page(host, f"/games/{referee.tables.start(header).id}/camera/pieces")
            require(host.get(f"/games/{table.id}/kit.pdf").status_code == 200, "the kit prints")


def _check_page(host: FlaskClient, address: str) -> None:
    page = host.get(address)
    require(page.status_code == 200, f"the page {address} opens")
    used, drawn = (
        {*re.findall(f'{start}art-([^"]*)"', page.text)} for start in ('href="#', 'id="')
    )
    require(used <= drawn, f"sprites.svg draws each icon: it lacks {sorted(used - drawn)}")
