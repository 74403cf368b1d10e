"""Flask test clients for the host, a guest and a spectator."""

import re

from web.access import PAGE_HEADER, ticket

FROM_PAGE = {PAGE_HEADER: "1"}


def new_game(host, game="reflex-capture", players=("red", "blue")):
    created = host.post("/api/games", json={"format": 1, "game": game, "players": players})
    assert created.status_code == 201
    return f"/api/games/{created.json['id']}"


def guest_of(app, referee, game, player=None):
    page, guest = game.removeprefix("/api"), app.test_client()
    guest.get(f"{page}/join/{referee.tables.get(game.split('/')[-1]).invite}")
    if player:
        assert (
            guest.post(f"{page}/seat", json={"player": player}, headers=FROM_PAGE).status_code
            == 200
        )
    return guest, page


def spectator_of(app, referee, game):
    client = app.test_client()
    client.get(f"/games/{game}/join/{ticket(referee.tables.get(game))}")
    return client


def outside(host, game):
    """All that the host's key can get, less the game's own id and invitation."""
    paths = [
        f"/api/games/{game}",
        f"/api/games/{game}/record",
        f"/games/{game}",
        f"/games/{game}/tv",
    ]
    seen = "\n".join(host.get(path).text for path in paths).replace(game, "ID")
    return re.sub(r'join/[\w-]+|<svg [^>]*class="segno".*?</svg>', "", seen)
