"""How few taps a table with no hardware needs."""

from functools import partial

import pytest

from companion.engine.actions import NextStep
from tests.benchmarks import taps
from tests.web.clients import FROM_PAGE, guest_of


@pytest.fixture
def phone(served, screen):
    return partial(screen, served, size=taps.SMALL_PHONE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players", "expected"), [("ufo-farmer", 3, [4, 1]), ("farms-race", 4, [8, 4])]
)
def test_the_guide_falls_quiet_after_the_first_round(served, phone, game, players, expected):
    assert taps.plain_rounds(served, phone, game, players, rounds=2) == expected


@pytest.mark.slow
def test_a_round_of_ovni_with_its_counts(served, phone):
    assert taps.ovni_rounds(served, phone, rounds=2) == [12, 11]


def guided(host, game):
    made = host.post("/api/games", json={"game": game, "players": [*"abc"], "depth": "guide"})
    return f"/api/games/{made.json['id']}"


@pytest.mark.parametrize("game", ["ufo-farmer", "ovni", "farms-race"])
def test_a_stretch_is_its_steps_one_by_one(referee, host, game):
    match = referee.tables.get(guided(host, game).split("/")[-1]).match
    stretches = 0
    for _ in range(40):
        if stretch := match.stretch:
            slowly, stretches = match, stretches + 1
            for _ in range(stretch.steps):
                slowly = slowly.apply(NextStep())
            assert match.apply(NextStep(stretch.steps)) == slowly
        match = match.apply(NextStep())
    assert stretches > 8


def test_a_guest_may_end_a_stretch_and_one_undo_takes_it_back(app, referee, host):
    game = guided(host, "farms-race")
    guest, page = guest_of(app, referee, game, "b")
    host.post(f"{game}/actions", json={"do": "next"})
    assert '"steps": 2' in guest.get(page).text
    assert (
        guest.post(f"{page}/tap", json={"do": "next", "steps": 2}, headers=FROM_PAGE).json is None
    )
    assert "a: roll for resources" in guest.get(page).text
    host.post(f"{game}/undo", json={})
    assert "a: add a herd" in guest.get(page).text
    assert host.post(f"{game}/actions", json={"do": "next", "steps": 0}).status_code == 400
