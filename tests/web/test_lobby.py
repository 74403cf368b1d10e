"""Phones join once an evening, follow from game to game, and never get another player's seat."""

import re

import pytest

from companion.play import lobby
from companion.play.tables import Tables
from tests.support import KEY
from tests.web.clients import FROM_PAGE, guest_of, new_game, spectator_of

THREE = ("Ana", "Bo", "Cy")


def finish(host, game):
    host.post(f"{game}/actions", json={"do": "final"})


def way_on(phone, game):
    """The link that the phone's page of this game takes by itself."""
    found = re.search(r'data-follow href="([^"]+)"', phone.get(game.removeprefix("/api")).text)
    return found and found[1]


def seat_in(phone, path):
    page = phone.get(path.removeprefix("/api"), follow_redirects=True)
    assert page.status_code == 200
    found = re.search(r'class="you">(?:(?!</span>).)*<bdi[^>]*>(.*?)</bdi>', page.text, re.DOTALL)
    return found and found[1]


def sit(phone, game, player):
    path = f"{game.removeprefix('/api')}/seat"
    return phone.post(path, json={"player": player}, headers=FROM_PAGE).status_code


@pytest.fixture
def first(host):
    return new_game(host, "ufo-farmer", THREE)


@pytest.fixture
def ana(app, referee, first):
    return guest_of(app, referee, first, "Ana")[0]


@pytest.fixture
def hosts_phone(app):
    phone = app.test_client()
    phone.get(f"/?key={KEY}")
    return phone


def test_a_phone_keeps_its_players_seat_in_another_game(app, referee, host, first, ana):
    watcher = spectator_of(app, referee, first.split("/")[-1])
    finish(host, first)
    second = new_game(host, "farms-race", ("cy", "ANA", "Bo"))
    assert sit(guest_of(app, referee, second)[0], second, "Ana") == 409, "her phone is asleep"
    assert seat_in(ana, way_on(ana, first)) == "ANA"
    assert seat_in(watcher, way_on(watcher, first)) is None and sit(watcher, second, "Bo") == 403
    assert Tables(referee.journal).lobby.phones == referee.tables.lobby.phones


def test_a_phone_that_joins_in_the_lobby_says_who_it_is_once(app, referee, host):
    phone, other = app.test_client(), app.test_client()
    for name in THREE:
        host.post("/api/players", json={"name": name})
    for client, status in ((phone, 200), (other, 409)):
        link = f"/join/{referee.tables.lobby.invite}"
        assert "Who are you?" in client.get(link, follow_redirects=True).text
        said = client.post("/lobby/player", json={"player": "bo"}, headers=FROM_PAGE)
        assert said.status_code == status
    new_game(host, "ovni", THREE)
    assert [seat_in(client, "/lobby") for client in (phone, other)] == ["Bo", None]


def test_a_player_who_sits_a_game_out_gets_nobodys_seat_and_is_back_for_the_next(
    app, referee, host, first, ana
):
    guest_of(app, referee, first, "Bo")
    finish(host, first)
    second = new_game(host, "ufo-farmer", ("Bo", "Cy"))
    assert seat_in(ana, way_on(ana, first)) is None and sit(ana, second, "Bo") == 409
    finish(host, second)
    new_game(host, "ovni", THREE)
    assert seat_in(ana, way_on(ana, second)) == "Ana"


def test_phones_leave_an_unfinished_game_only_for_one_that_wants_their_player(
    app, referee, host, first, ana
):
    guest_of(app, referee, first, "Bo")
    new_game(host, "ovni", ("Di", "Ed"))
    assert way_on(ana, first) is None
    third = new_game(host, "ovni", THREE)
    assert sit(ana, third, "Bo") == 401
    assert seat_in(ana, way_on(ana, first)) == "Ana"


def test_a_freed_seat_is_not_given_back_to_the_phone_that_lost_it(app, referee, host, first, ana):
    host.post(f"{first.removeprefix('/api')}/free-seat", json={"player": "Ana"})
    assert seat_in(ana, f"{first}/enter") is None
    new_phone = guest_of(app, referee, first, "Ana")[0]
    finish(host, first)
    new_game(host, "ovni", THREE)
    assert [seat_in(phone, "/lobby") for phone in (ana, new_phone)] == [None, "Ana"]


@pytest.mark.parametrize("own_seat", [None, "Bo"])
def test_a_host_who_stood_in_does_not_keep_that_seat(host, first, ana, hosts_phone, own_seat):
    page = first.removeprefix("/api")
    if own_seat:
        sit(hosts_phone, first, own_seat)
    host.post(f"{page}/free-seat", json={"player": "Ana"})
    assert sit(hosts_phone, first, "Ana") == 200
    finish(host, first)
    host.post(f"{page}/rematch")
    assert seat_in(hosts_phone, way_on(hosts_phone, first)) is None


def test_a_host_who_plays_keeps_their_own_seat(host, first, hosts_phone):
    sit(hosts_phone, first, "Cy")
    finish(host, first)
    assert seat_in(hosts_phone, new_game(host, "ovni", THREE)) == "Cy"


def test_the_seat_token_in_a_backup_opens_no_later_game(app, referee, host, first, ana):
    thief = app.test_client()
    token = referee.journal.seats(first.split("/")[-1])["Ana"]
    for cookie in ("referee-seat", "referee-phone"):
        thief.set_cookie(cookie, token)
    finish(host, first)
    host.post(f"{first.removeprefix('/api')}/rematch")
    assert seat_in(thief, way_on(thief, first)) is None
    assert seat_in(ana, way_on(ana, first)) == "Ana"


def test_renaming_keeps_a_phone_and_merging_gives_it_no_other_seat(app, referee, host, first, ana):
    bo = guest_of(app, referee, first, "Bo")[0]
    finish(host, first)
    host.post("/api/players/change", json={"name": "Ana", "new_name": "Anabela"})
    host.post("/api/players/merge", json={"name": "Bo", "into": "Cy"})
    new_game(host, "ovni", ("Anabela", "Cy"))
    assert [seat_in(phone, "/lobby") for phone in (ana, bo)] == ["Anabela", None]


@pytest.mark.parametrize("how", ["ended", "lapsed", "sent away"])
def test_a_phone_from_another_evening_follows_nothing(referee, host, first, ana, monkeypatch, how):
    finish(host, first)
    invite, old_link = referee.tables.lobby.invite, referee.tables.get(first[-8:]).invite
    if how == "sent away":
        host.post(f"/api/phones/{next(iter(referee.tables.lobby.phones))}/remove")
    else:
        if how == "ended":
            host.post("/api/evening/end")
        later = referee.journal.now() + (how == "lapsed") * (lobby.EVENING + 1)
        monkeypatch.setattr(referee.journal, "now", lambda: later)
        assert ana.get(f"/join/{invite}").status_code == 404
        assert seat_in(ana, f"{first}/join/{old_link}") == "Ana", "it still opens its own game"
    second = new_game(host, "ovni", THREE).removeprefix("/api")
    assert way_on(ana, first) is None
    assert {ana.get(path).status_code for path in (second, f"{second}/enter", "/lobby")} == {401}


def test_a_rematch_on_a_later_evening_keeps_the_seats(host, first, ana):
    finish(host, first)
    host.post("/api/evening/end")
    host.post(f"{first.removeprefix('/api')}/rematch")
    assert seat_in(ana, way_on(ana, first)) == "Ana"


def test_a_rematch_is_without_whoever_left_and_under_present_names(referee, host, first, ana):
    host.post(f"{first}/actions", json={"do": "leave", "player": "Bo"})
    assert "Bo has left" in host.get("/tv").text
    finish(host, first)
    host.post("/api/players/change", json={"name": "Ana", "new_name": "Anabela"})
    again = host.post(f"{first.removeprefix('/api')}/rematch").json["id"]
    assert referee.tables.get(again).match.players == ("Anabela", "Cy")
    assert seat_in(ana, way_on(ana, first)) == "Anabela"
