"""The set-up phase on the screens."""

from tests.companion.following.top import Top
from tests.web.clients import FROM_PAGE, guest_of, spectator_of


def short_of_two_cows(referee):
    top = Top(referee, look=False)
    top.lift("cow", "field")
    top.lift("cow", "field")
    top.move("ship", "red", "field")
    top.look()
    return top


def test_every_screen_says_what_is_missing_and_only_the_host_may_begin(app, referee, host):
    top = short_of_two_cows(referee)
    game = top.table.id
    red, page = guest_of(app, referee, f"/api/games/{game}", "red")
    watcher = spectator_of(app, referee, game)
    for client, path in ((host, page), (host, f"{page}/tv"), (red, page), (watcher, page)):
        text = client.get(path).text
        assert "2 more cows" in text and "Ships in front of their players" in text
        assert ('id="begin"' in text) == (client is host and path == page)
    assert red.post(f"{page}/begin", headers=FROM_PAGE).status_code == 401
    assert not top.follower.begun


def test_begin_takes_the_table_as_it_is_however_often_it_is_tapped(referee, host):
    top = Top(referee, look=False)
    top.lift("wolf", "field")
    top.look()
    page = f"/games/{top.table.id}"
    assert host.post(f"{page}/reconcile", json={"right": "table"}).status_code == 409
    assert "notice set-up" in host.get(page).text
    assert [host.post(f"{page}/begin").status_code for _ in range(2)] == [200, 200]
    assert "notice set-up" not in host.get(page).text
    top.look(9)
    top.cover("red", "cow")
    top.look(9)
    assert (len(top.lines), top.quiet) == (1, True)


def test_the_tv_says_what_the_camera_cannot_see(referee, host):
    top = Top(referee)
    top.look(9, hidden=["red/base"])
    assert "I cannot see: The base of red" in host.get(f"/games/{top.table.id}/tv").text
