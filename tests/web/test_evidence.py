"""A foul's pictures and the comparison, which must show what is wrong and no covered animal."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from calibration.zones import parse_zones
from tests.companion.following.top import PLAYERS, Top
from vision.sighting import Photo

SIZE = 6400, 112
COLOURS = {"cow": "blue", "horse": "red", "ship": "white"}
ZONES = parse_zones({"zones": {"field": [(0, 0), (SIZE[0], 0), (SIZE[0], 100), (0, 100)]}})


def photo(tokens):
    picture = Image.new("RGB", SIZE, "green")
    for token in (token for token in tokens if token.zone == "field"):
        ImageDraw.Draw(picture).circle((token.x, token.y), 16, COLOURS.get(token.kind, "black"))
    jpeg = BytesIO()
    picture.save(jpeg, "JPEG")
    return Photo(jpeg.getvalue(), SIZE[0], ZONES)


def filmed(referee):
    top = Top(referee)
    top.photo = photo
    top.look()
    return top


def pictures(client, top):
    addresses = re.findall(r'<img src="([^"]+)"', client.get(f"/games/{top.table.id}").text)
    return [np.array(Image.open(BytesIO(client.get(a).data)), int) for a in addresses]


def test_a_foul_has_a_ringed_before_and_after_until_it_is_put_right(host, referee):
    top = filmed(referee)
    top.cover("blue", "cow")
    top.look(2)
    x = int(next(iter(top.under)).x)
    before, after = pictures(host, top)
    assert after[2, x].min() > 200 > before[2, x].max()  # the ship
    for picture in (before, after):
        assert np.abs(picture[37, x] - (255, 210, 63)).max() < 50
    top.uncover("blue")
    top.look()
    assert pictures(host, top) == []
    assert host.get(f"/games/{top.table.id}/evidence/after.jpg").status_code == 404


@pytest.mark.slow
def test_what_a_ship_covers_changes_no_picture_page_question_or_log(host, referee, caplog):
    caplog.set_level("DEBUG")
    views = []
    for secret, other in (("cow", "horse"), ("horse", "cow")):
        top, seen = filmed(referee), []
        for kind, x in ((secret, 6000), (other, 6100)):  # the two games differ in these places
            top.shift(next(token for token in top.tokens if token.kind == kind), x=x)
            top.tokens.sort(key=lambda token: -token.x)
        top.look()
        steps = [(top.cover, "red", secret), (top.cover, "green", other)]
        for step, *words in [*steps, (top.uncover, "green"), (top.uncover, "red")]:
            step(*words)
            top.look(9)
            game = top.table.id
            for path in ("/api/games/{}", "/api/games/{}/record", "/games/{}", "/games/{}/tv"):
                text = host.get(path.format(game)).text.replace(game, "ID")
                seen.append(re.sub(r'join/[\w-]+|<svg [^>]*class="segno".*?</svg>', "", text))
            seen += [picture[:, 5900:].tobytes() for picture in pictures(host, top)]
        assert top.table.questions and sum(isinstance(view, bytes) for view in seen) >= 2
        views.append(seen)
    assert views[0] == views[1]
    assert not re.search("cow|horse", caplog.text)


@pytest.mark.parametrize(("right", "score"), [("table", 1), ("record", 0)])
def test_the_host_compares_table_and_record_and_accepts_either(host, referee, right, score):
    top = filmed(referee)
    top.cover(PLAYERS[0], "horse")
    top.look()
    top.move("cow", "field", "blue/base")
    top.look(9)
    game = f"/games/{top.table.id}"
    assert "The base of blue, cow: I see 1, where I expect 0." in host.get(game).text
    assert host.post(f"{game}/reconcile", json={"right": right}).status_code == 200
    top.keep_looking(9)
    assert (top.scores[1], top.quiet) == (score, True)
    assert 'id="compare"' not in host.get(game).text


def test_a_stranger_gets_no_picture(app, referee):
    top = filmed(referee)
    top.cover("blue", "cow")
    top.look(2)
    assert app.test_client().get(f"/games/{top.table.id}/evidence/after.jpg").status_code == 401
