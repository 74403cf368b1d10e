"""From an empty install to a refereed round and a rematch, in Chromium, on rendered tables."""

import zlib
from contextlib import ExitStack, closing
from functools import partial

import pytest
from playwright.sync_api import expect

from companion.games.farms_race.rules.actions import EndTurn
from companion.simulator import untidy
from companion.simulator.casts import CASTS
from companion.simulator.devices import SimulatedCamera
from companion.simulator.film import DRIFT_SECONDS, Film
from tests.support import KEY
from tests.web.filming import offered_link, phone_showing
from tests.web.household import LAPTOP, PATIENCE, Household, running
from tests.web.pages import tap
from tests.web.teaching import teach

NAMES = ("Red", "Blue", "Green", "Yellow")
SEED = 2


class SeededFilm(Film):
    """Its light and noise go by the scene and not by the clock, so that every run is the same."""

    def frame(self, seconds):
        self._random.seed(zlib.crc32(self._lit.tobytes()))
        return super().frame(self._random.uniform(0, DRIFT_SECONDS / 20))


@pytest.fixture
def held():
    with ExitStack() as held:
        yield held


@pytest.fixture
def at_home(browser, held, monkeypatch):
    """A household that is about to play this game."""
    monkeypatch.setenv("REFEREE_KEY", KEY)
    page, errors = held.enter_context(browser.new_context(viewport=LAPTOP)).new_page(), []
    page.on("pageerror", errors.append)
    yield lambda script: Household(page, script, SeededFilm(SEED))
    assert errors == []


def players_of(game, count):
    return partial(CASTS[game].script, NAMES[:count], seed=SEED, messy=False, fouls=())


def use_a_stream(home, held):
    stream = held.enter_context(closing(SimulatedCamera(untidy.bare(home.script), home.film)))
    home.camera = stream.show
    home.page.get_by_label("A stream’s address").click()
    home.page.keyboard.type(stream.url)
    tap(home.page, "Use it")


def use_a_phone(home, held):
    browser, bare = home.page.context.browser, home.picture(untidy.bare(home.script))
    phone = held.enter_context(phone_showing(browser, offered_link(home.page), bare))
    home.camera = lambda scene: phone.show(home.picture(scene))


def set_up(home, held, use_a_camera):
    """The wizard, from the home page on. Returns the taps and drags that it took."""
    page = home.page
    home.start_game()
    page.get_by_role("link", name="No camera").click()
    use_a_camera(home, held)
    page.get_by_role("link", name="Next").click(timeout=60_000)
    home.place_zones()
    page.wait_for_url("**/pieces")
    teach(page, home.tap, home.show, home.script, home.film)
    onward = page.get_by_role("link", name="Next")
    onward.or_(page.locator("#game")).wait_for()
    if onward.count():  # it has stayed to say which kinds look alike
        onward.click()
    expect(page.locator(".set-up")).to_be_visible(timeout=1000 * PATIENCE)
    print(f"{home.script.header['game']}: {home.taps} taps and drags")
    return home.taps


def a_round_and_a_rematch(home, again, round_is_over):
    assert home.table.entries == []
    home.lay_out(untidy.tipped_out(home.script))
    home.play(round_is_over)
    left = [*home.script.scene.things]
    home.end_and_rematch(again())
    begin(home, left)


def begin(home, mess):
    known = len(home.script.actions)
    home.lay_out(mess)
    home.play(lambda script: len(script.actions) > known + 1)
    home.check_record()
    assert home.table.entries


def test_ufo_farmer_with_a_phone_as_the_camera(at_home, held, tmp_path):
    players = players_of("ufo-farmer", 2)
    home = at_home(players())
    home.arrive(*held.enter_context(running(tmp_path)))
    assert set_up(home, held, use_a_phone) <= 15
    a_round_and_a_rematch(home, players, lambda script: script.match.position.round > 1)


def test_the_capture_game_and_a_second_evening_with_no_setting_up(at_home, held, tmp_path):
    players = players_of("reflex-capture", 3)
    home = at_home(players())
    with running(tmp_path) as first_evening:
        home.arrive(*first_evening)
        assert set_up(home, held, use_a_stream) <= 20
        a_round_and_a_rematch(home, players, lambda script: script.match.position.round > 2)
    home.script, home.taps = players(seed=SEED + 1), 0
    home.arrive(*held.enter_context(running(tmp_path)))
    home.start_game()
    assert home.taps == 1
    begin(home, [])


def test_ovni_for_four(at_home, held, tmp_path):
    players = players_of("ovni", 4)
    home = at_home(players())
    home.arrive(*held.enter_context(running(tmp_path)))
    assert set_up(home, held, use_a_stream) <= 60
    a_round_and_a_rematch(home, players, lambda script: script.match.position.round.number > 1)


def test_farms_race_for_four(at_home, held, tmp_path):
    players = players_of("farms-race", 4)
    home = at_home(players())
    home.arrive(*held.enter_context(running(tmp_path)))
    assert set_up(home, held, use_a_stream) <= 35

    def round_is_over(script):
        return sum(isinstance(action, EndTurn) for action in script.actions) >= len(NAMES)

    a_round_and_a_rematch(home, players, round_is_over)
