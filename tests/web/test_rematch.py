from playwright.sync_api import expect

from companion.play.evening import evening
from companion.play.tables import Tables
from tests.support import draw
from tests.web.clients import FROM_PAGE, guest_of, new_game, spectator_of
from tests.web.pages import TV, says, tap

FINAL = {"do": "final"}


def test_a_rematch_starts_once_and_everyone_keeps_just_their_rights(app, referee, host):
    old = new_game(host)
    game = old.split("/")[-1]
    (red, page), spectator = guest_of(app, referee, old, "red"), spectator_of(app, referee, game)
    assert host.post(f"{page}/rematch").status_code == 409
    host.post(f"{page}/manner", json={"gentle": True})
    host.post(f"{old}/actions", json=FINAL)
    assert red.post(f"{page}/rematch", headers=FROM_PAGE).status_code == 401
    (again,) = {host.post(f"{page}/rematch").json["id"] for _ in range(2)}
    for client, status in ((spectator, 403), (red, 200)):
        assert client.get(f"{page}/rematch").location == f"/games/{again}"
        tapped = client.post(f"/games/{again}/tap", json=draw("red"), headers=FROM_PAGE)
        assert tapped.status_code == status
    seat = spectator.post(f"/games/{again}/seat", json={"player": "blue"}, headers=FROM_PAGE)
    assert seat.status_code == 403
    after_a_restart = Tables(referee.journal)
    assert evening(referee, after_a_restart.get(game)).rematch == again
    assert evening(referee, after_a_restart.get(again)).gentle


def test_a_rematch_keeps_house_rules_and_depth_and_gets_the_box_data_entered_since(referee, host):
    header = {
        "game": "ovni",
        "players": ["a", "b"],
        "options": {"dummy": "competes"},
        "depth": "guide",
    }
    page = f"/games/{host.post('/api/games', json=header).json['id']}"
    host.post(f"{page}/box", json={"names": {"4": "Paris"}})
    host.post(f"/api{page}/actions", json=FINAL)
    again = referee.tables.get(host.post(f"{page}/rematch").json["id"])
    assert (again.header.depth, again.header.options.box.cities) == ("guide", {4: "Paris"})
    assert "competes (house rule)" in host.get(f"/games/{again.id}/tv").text


def test_one_tap_carries_the_phones_and_the_tv_along(served, screen):
    game = served.new_game("reflex-capture")
    host = screen(served, f"/games/{game}")
    guest, tv = (
        screen(served, host.get_attribute(link, "href").split(str(served.port))[1], False, size)
        for link, size in (("#join-link", host.viewport_size), ("#watch-link", TV))
    )
    tv.goto(f"{tv.url}/tv")
    tap(guest, "blue")
    expect(guest.locator(".you")).to_have_text("blue")
    served.act(game, FINAL)
    says(tv, "win")
    tap(host, "Rematch")
    for page in (host, guest, tv):
        says(page, "red: draw a card")
    expect(guest.locator(".you")).to_have_text("blue")
    assert tv.url == f"{host.url}/tv" and game not in tv.url

    host.goto(host.url.rsplit("/", 1)[0] + f"/{game}")  # an old result can still be looked at
    expect(host.get_by_role("link", name="On to the rematch")).to_be_visible()
