"""What a photo count says of its doubtful pieces, where the pieces that are seen are given."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from companion.following import photo
from companion.setup.layout import laid_out
from vision.pictures import to_jpeg
from vision.sighting import Sighting, Token

MARK = 'class="doubted"'


@pytest.fixture
def counted(host, referee, monkeypatch):
    """Counts a photo of these kinds and zones, the last of them unsure."""

    def count(game, *pieces):
        tokens = tuple(
            Token(n, kind, zone, 60 * n, 50, 40, n < len(pieces))
            for n, (kind, zone) in enumerate(pieces, 1)
        )
        watcher = SimpleNamespace(see=lambda *frame: [Sighting(0, 0, tokens)])
        monkeypatch.setattr(photo, "Watcher", lambda *given: watcher)
        monkeypatch.setattr(photo, "untaught", lambda *given: [])
        monkeypatch.setattr(photo.kept, "opened", lambda file: None)
        header = {"game": game, "players": ["red", "blue", "green"], "depth": "score"}
        table = referee.tables.get(host.post("/api/games", json=header).json["id"])
        zones = json.dumps(laid_out([slot.stored for slot in photo.slots(table.match)]))
        picture, page = to_jpeg(np.zeros((90, 160, 3), np.uint8)), f"/games/{table.id}"
        answer = host.post(f"{page}/photo/count", data=picture, query_string={"zones": zones})
        return page, answer.json

    return count


@pytest.mark.parametrize(
    ("game", "pieces", "words", "route", "correction"),
    [
        (
            "ufo-farmer",
            [("horse", "blue/base"), ("cow", "red/base")],
            "The base of red: Counted as 1 × cow.",
            "count",
            {"player": "red", "key": "cow", "count": 0},
        ),
        (
            "ovni",
            [("alien pilot", "blue"), ("alien pilot", "red")],
            "Counted as 1 × alien: ",
            "tap",
            {"do": "count", "colour": "red", "counter": "aliens.pilot", "by": 1},
        ),
        (
            "farms-race",
            [("cow herd", "red"), ("cow barn", "tiles")],
            "Counted as 1 × Barn (",
            "tap",
            {"do": "count", "player": "red", "counter": "barns", "by": 1},
        ),
    ],
)
def test_a_doubtful_piece_is_named_and_its_count_is_marked_until_it_is_changed(
    host, counted, game, pieces, words, route, correction
):
    page, answer = counted(game, *pieces)
    assert words in answer["html"]
    assert [ring["doubts"] for ring in answer["rings"]].count([]) == 1
    assert MARK in host.get(page).text
    assert host.post(f"{page}/{route}", json=correction).status_code == 200
    assert MARK not in host.get(page).text


def test_a_doubtful_piece_that_scores_nothing_is_said_not_to_be_counted(host, counted):
    page, answer = counted("ufo-farmer", ("cow", "red/base"), ("wolf", "red/base"))
    assert "Not counted. I took it for 1 × wolf." in answer["html"]
    assert MARK not in host.get(page).text
