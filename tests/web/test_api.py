import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import KEY, capture, draw, roll
from tests.web.clients import FROM_PAGE, guest_of, new_game


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"{", 400),
        (b"[]", 400),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 100_000, 400),
        (b'{"do": "roll", "white": NaN, "black": 1}', 400),
        (b'{"do": "end-round", "id": {}}', 400),
        (b'{"do": "end-round", "rev": "soon"}', 400),
        (b'{"do": "capture", "player": "\\ud800", "animal": "pig"}', 400),
        (b" " * 2_000_000, 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_an_error_and_changes_nothing(host, body, status):
    game = new_game(host)
    refused = host.post(f"{game}/actions", data=body)
    assert (refused.status_code, list(refused.json)) == (status, ["error"])
    assert host.get(game).json["rev"] == 0


def test_no_such_game(host):
    assert host.get("/api/games/nope").status_code == 404


def test_a_foul_is_409_and_changes_nothing(host):
    game = new_game(host)
    before, refused = host.get(game).json, host.post(f"{game}/actions", json=draw("blue"))
    assert (refused.status_code, refused.json["foul"]["rule"]) == (409, "reflex-capture.farmer")
    assert host.get(game).json == before


def test_a_repeat_is_applied_once_and_a_stale_rev_not_at_all(host):
    game = new_game(host)
    for _ in range(2):
        state = host.post(f"{game}/actions", json=draw("red") | {"id": "a", "rev": 0}).json
        assert (state["seq"], state["rev"]) == (1, 1)
    assert host.post(f"{game}/actions", json=roll(1, 1) | {"rev": 0}).status_code == 409
    host.post(f"{game}/actions", json=roll(1, 1))
    for _ in range(2):
        state = host.post(f"{game}/undo", json={"id": "b"}).json
        assert (state["seq"], state["rev"]) == (1, 3)


def test_of_many_taps_at_one_rev_one_is_applied(app, host):
    game = new_game(host)
    host.post(f"{game}/actions", json=draw("red"))
    host.post(f"{game}/actions", json=roll(1, 1))

    def tap(animal):
        line, key = capture("red", animal) | {"rev": 2}, {"Authorization": f"Bearer {KEY}"}
        return app.test_client().post(f"{game}/actions", json=line, headers=key).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(tap, ["pig", "cow", "hen", "dog"])) == [200, 409, 409, 409]


def test_undo_goes_back_from_the_end_to_the_start(host):
    game = new_game(host)
    host.post(f"{game}/actions", json=draw("red"))
    ended = host.post(
        f"{game}/actions", json={"do": "final", "players": {"RED": {"cards": 3}}}
    ).json
    assert (ended["over"], ended["winners"]) == (True, ["red"])
    assert [host.post(f"{game}/undo").json["over"] for _ in range(2)] == [False, False]
    assert host.post(f"{game}/undo").status_code == 409


def test_a_guest_makes_their_own_moves_and_no_others(app, referee, host):
    game = new_game(host)
    (red, page), (blue, _) = (guest_of(app, referee, game, name) for name in ("red", "blue"))
    overrule = {"do": "overrule", "action": draw("blue")}
    for line in (draw("red"), overrule, {"do": "set-cards", "player": "blue", "cards": 9}):
        assert blue.post(f"{page}/tap", json=line, headers=FROM_PAGE).status_code == 403
    assert red.post(f"{page}/tap", json=draw("red"), headers=FROM_PAGE).status_code == 200
    assert red.post(f"{game}/undo", headers=FROM_PAGE).status_code == 401
    assert red.get(new_game(host).removeprefix("/api")).status_code == 401


def test_a_seat_is_taken_until_the_host_frees_it(app, referee, host):
    game = new_game(host)
    (first, page), (second, _) = guest_of(app, referee, game, "red"), guest_of(app, referee, game)
    assert second.post(f"{page}/seat", json={"player": "red"}, headers=FROM_PAGE).status_code == 409
    host.post(f"{page}/free-seat", json={"player": "red"})
    assert second.post(f"{page}/seat", json={"player": "red"}, headers=FROM_PAGE).status_code == 200
    assert first.post(f"{page}/tap", json=draw("red"), headers=FROM_PAGE).status_code == 403


def test_an_undone_reveal_is_announced(host):
    game = new_game(host, "ufo-farmer")
    reveal = {"do": "reveal", "player": "red", "animals": ["cow"] * 3, "unwatched": True}
    host.post(f"{game.removeprefix('/api')}/tap", json=reveal)
    assert host.get(game).json["scores"]["red"] == 2
    assert host.post(f"{game}/undo").json["seq"] == 0
    assert "has seen that reveal" in host.get(f"{game.removeprefix('/api')}/tv").text


def test_the_stream_starts_with_the_current_state_and_outlasts_many_that_left(served):
    game = served.new_game("reflex-capture")
    for _ in range(300):
        with served.open(f"/api/games/{game}/events") as events:
            assert json.loads(events.readline().removeprefix(b"data:"))["seq"] % 2 == 0
        served.act(game, draw("red"))
        served.call(f"/api/games/{game}/undo", {})
    assert served.state(game)["rev"] == 600
