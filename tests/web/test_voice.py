"""What is said and by which screen, and the screen that stays awake."""

import io
import re
import wave
from html import unescape

import pytest
from playwright.sync_api import expect

from basics.text import Text
from companion.machine import espeak
from companion.play.questions import Answer, Question, Row
from tests.companion.games.ovni.opening import opened
from tests.support import draw, lacking, roll
from tests.web.clients import FROM_PAGE, guest_of, new_game
from tests.web.pages import TV, says, tap
from web import voice

# Stands in for the system's voices, and notes what is said and chimed.
EARS = """voices => {
    window.heard = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => voices;
    speechSynthesis.speak = ({text, voice, rate, onend}) => {
        if (text) heard.push(`${voice.name} ${rate} ${text}`);
        onend?.();
    };
    for (const {prototype} of [OscillatorNode, AudioBufferSourceNode]) {
        const start = prototype.start;
        prototype.start = function () {
            heard.push(this.type ?? (this.buffer.duration > 0.5 ? "recording" : "silence"));
            start.call(this);
        };
    }
}"""
ONLINE = {"name": "online", "lang": "en-US", "localService": False, "default": True}
VOICES = [
    ONLINE,
    *(
        {"name": lang, "lang": lang, "localService": True, "default": False}
        for lang in ("pt-PT", "pt_BR", "en-GB")
    ),
]


def lines(client, page):
    return [unescape(words) for words in re.findall(r'data-words="(.*?)"', client.get(page).text)]


def listen(page, voices=VOICES):
    page.evaluate(EARS, voices)
    page.click("#speaker")
    page.click('[data-mode="voice"]')
    return page


def hears(page, sound):
    page.wait_for_function("sound => heard.includes(sound)", arg=sound)


def needs_espeak():
    if not espeak.installed():
        lacking("espeak-ng")


def test_a_phone_that_knows_a_secret_says_only_what_the_tv_says(app, referee, host):
    game = opened(host)
    owner, page = guest_of(app, referee, game, "a")
    host.post(f"{game}/actions", json={"do": "command", "player": "a", "area": "a", "secret": 6})
    assert lines(owner, page) == lines(host, f"{page}/tv") == ["b: place a command token."]
    assert owner.get(f"{page}/voice.wav?say=a has a 6").status_code == 204


def test_a_question_is_said_in_place_of_the_prompt(referee, host):
    page = new_game(host).removeprefix("/api")
    referee.tables.get(page.split("/")[-1]).ask(Question(Text("Whose?"), (Row((Answer("a"),)),)))
    assert 'data-kind="question"' in host.get(page).text and lines(host, page) == ["Whose?"]


def test_gentle_mode_calls_a_foul_without_blame(host):
    game = new_game(host)
    page = game.removeprefix("/api")
    foul = host.post(f"{game}/actions", json=draw("blue")).json["foul"]["message"]
    assert lines(host, page) == [foul] and "blue" in foul
    host.post(f"{page}/manner", json={"gentle": True})
    (said,) = lines(host, page)
    assert said.startswith("Oops!") and "blue" not in said


@pytest.mark.parametrize("language", ["en", "pt-BR"])
def test_the_referees_own_voice_reads_any_name_as_text(host, language):
    needs_espeak()
    host.environ_base["HTTP_ACCEPT_LANGUAGE"] = language

    def seconds(name):
        page = new_game(host, players=(name, "b")).removeprefix("/api")
        sound = host.get(f"{page}/voice.wav", query_string={"say": lines(host, page)[0]}).data
        with wave.open(io.BytesIO(sound)) as file:
            return len(sound) / file.getsampwidth() / file.getframerate()

    plain = seconds("b2")
    for name in ("<b> bold", "=1+1", "Zoë 🐄", "--version", "[[ hides the rest"):
        assert plain - 0.3 < seconds(name) < plain + 3, name


def test_a_name_cannot_give_a_voice_commands(host):
    page = new_game(host, players=("[[[volm 0]]", "b")).removeprefix("/api")
    assert lines(host, page)[0] == "[ [ [volm 0]]: draw a card."


def test_the_floor_goes_to_the_tv_or_to_whoever_asks_and_lapses(app, referee, host, monkeypatch):
    guest, page = guest_of(app, referee, new_game(host), "red")

    def bid(screen, rank, now=False):
        body = {"screen": screen, "rank": rank, "now": now}
        return guest.post(f"{page}/floor", json=body, headers=FROM_PAGE).json["yours"]

    assert [bid("host", 1), bid("other", 1), bid("tv", 2), bid("host", 1)] == [1, 0, 1, 0]
    assert [bid("a", 3, True), bid("b", 3, True), bid("a", 3), bid("tv", 2)] == [1, 1, 0, 0]
    assert [bid("b", 0), bid("tv", 2), bid("host", 0), bid("host", 1)] == [0, 1, 0, 0]
    monkeypatch.setattr(voice, "LEASE", -1)
    assert bid("host", 1)


def test_one_screen_speaks_in_a_local_voice_and_fouls_sound_on_all_but_a_muted_one(served, screen):
    game = served.new_game("reflex-capture", ("<b>", "Zoë 🐄"))
    host = listen(screen(served, f"/games/{game}"))
    hears(host, "en-GB 1 <b>: draw a card.")
    tv = listen(screen(served, f"/games/{game}/tv", size=TV, locale="pt-BR"))
    hears(tv, "pt_BR 1 <b>: compre uma carta.")
    host.evaluate("heard.length = 0")
    served.act(game, draw("<b>"))
    hears(tv, "pt_BR 1 <b>: role os dois dados.")
    says(host, "roll both dice")

    def foul(line):
        with pytest.raises(OSError, match="409"):
            served.act(game, line)

    foul(draw("Zoë 🐄"))
    hears(host, "triangle")
    assert host.evaluate("heard") == ["triangle"]
    host.click("#speaker")
    tap(host, "Gentle mode")
    hears(tv, "sine")
    tv.wait_for_function("() => heard.some((sound) => sound.startsWith('pt_BR 0.85 '))")
    expect(host.locator("#gentle")).to_have_attribute("aria-pressed", "true")
    host.wait_for_selector("body:not(.busy)")
    tap(host, "Mute")
    host.reload()
    host.evaluate(EARS, VOICES)
    host.click("h1")
    served.act(game, roll(1, 1))
    foul(roll(1, 1))
    expect(host.locator(".foul")).to_be_visible()
    assert host.evaluate("heard") == []


def test_with_no_local_voice_the_referee_speaks_and_over_http_a_video_keeps_the_screen_on(
    served, screen
):
    needs_espeak()
    page = listen(screen(served, f"/games/{served.new_game('ufo-farmer')}"), [ONLINE])
    hears(page, "recording")
    assert not any("online" in sound for sound in page.evaluate("heard"))
    assert page.evaluate("navigator.wakeLock") is None
    page.wait_for_function("() => awake.currentTime > 0 && !awake.paused")
    page.evaluate("awake.currentTime = awake.duration - 5")
    page.wait_for_function("() => awake.currentTime < 5 && !awake.paused")
