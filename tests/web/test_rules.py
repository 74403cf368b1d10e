"""Looking rules up, a foul's link to its rule, and teaching a first round."""

import ast
import re
from html import unescape
from importlib import import_module

import pytest
from playwright.sync_api import expect

from basics.text import Text
from companion.games.registry import GAMES
from tests.support import ROOT
from tests.web.clients import FROM_PAGE, guest_of, new_game, spectator_of
from tests.web.pages import TV, fits, tap


def titles(client, game, words, language="en"):
    found = client.get(
        f"/api/rules/{game}", query_string={"q": words}, headers={"Accept-Language": language}
    )
    return [entry["title"] for entry in found.json["entries"]]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("words", "title"),
    [
        ("win", "How to win"),
        ("How do I WIN?", "How to win"),
        ("como se ganha", "How to win"),
        ("vitoria", "How to win"),
        ("how do we start", "Setting up"),
    ],
)
def test_every_game_answers_a_newcomers_words_in_either_language(app, game, words, title):
    assert titles(app.test_client(), game, words)[0] == title


@pytest.mark.parametrize(
    ("game", "words", "title"),
    [
        ("ufo-farmer", "can I keep a wolf", "Wolves"),
        ("ufo-farmer", "três iguais", "What you keep"),
        ("reflex-capture", "I grabbed the wrong one", "The wrong animal"),
        ("reflex-capture", "empate", "A tie"),
        ("ovni", "abduction", "Abductors"),
        ("ovni", "who goes first", "Who goes first"),
        ("farms-race", "price of a barn", "What do things cost?"),
        ("farms-race", "trading", "When can I trade?"),
    ],
)
def test_the_best_rule_comes_first(host, game, words, title):
    assert titles(host, game, words)[0] == title


def test_answers_are_in_the_readers_language(host):
    assert titles(host, "ufo-farmer", "wolf", "pt-BR")[0] == "Lobos"


def test_no_answer_is_made_up_and_bad_questions_are_refused(host):
    assert titles(host, "ovni", "pizza") == titles(host, "ovni", "<script>'\"") == []
    assert len(titles(host, "ovni", " ")) == len(GAMES["ovni"].manual.rules)
    assert host.get("/api/rules/chess?q=win").status_code == 404
    assert "at most 200" in host.get(f"/api/rules/ovni?q={'a' * 201}").json["error"]


def sections_cited(folder):
    """The second argument of every call that makes a foul, where that is a constant."""
    for file in folder.rglob("*.py"):
        module = import_module(".".join(file.relative_to(ROOT).with_suffix("").parts))
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call) and len(call.args) > 1:
                source = ast.unparse(call.args[1])
                is_constant = re.fullmatch(r"(\w+\.)?[A-Z_]+|t\('[^']*'\)", source)
                if is_constant and ast.unparse(call.func).lower().endswith("foul"):
                    yield eval(source, vars(module))


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_foul_has_its_rule(game):
    cited = {section for section in sections_cited(game.folder) if isinstance(section, Text)}
    explained = {section for rule in game.manual.rules for section in rule.sections}
    assert len(cited) > 2 and not cited - explained


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_picture_in_a_rule_exists(host, game):
    page = host.get(new_game(host, game, ("a", "b", "c")).removeprefix("/api")).text
    assert {*re.findall(r'href="#(art-[^"]+)"', page)} <= {*re.findall(r'id="(art-[^"]+)"', page)}


def said(client, page):
    return unescape(" ".join(re.findall(r'data-words="([^"]*)"', client.get(page).text)))


def test_a_first_round_is_taught_aloud_rule_by_rule_and_a_second_is_not(app, referee, host):
    game = new_game(host, "ufo-farmer")
    child, page = guest_of(app, referee, game, "blue")
    assert "First time?" in child.get(page).text and "aliens at a farm" not in said(host, page)
    for number, words in (0, "aliens at a farm"), (1, "Lay out 7 each"), (1, "Lay out 7 each"):
        child.post(f"{page}/lesson", json={"page": number}, headers=FROM_PAGE)
        assert words in said(host, f"{page}/tv")
    child.post(f"{page}/lesson", json={"page": 2}, headers=FROM_PAGE)
    assert "remember what is under" in said(host, page) and "No peeking" not in said(host, page)
    host.post(f"{game}/actions", json={"do": "depth", "depth": "guide"})
    heard = []
    for _ in range(8):
        host.post(f"{game}/actions", json={"do": "next"})
        heard.append(said(host, page))
    assert "slide any ship" in heard[0] and "nobody can keep it" in heard[1]
    assert 'class="alert lesson' not in host.get(page).text
    watcher = spectator_of(app, referee, page.split("/")[-1])
    assert watcher.post(f"{page}/lesson", json={"page": 0}, headers=FROM_PAGE).status_code == 403


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_playing_on_ends_the_introduction(host, game):
    api = host.post("/api/games", json={"game": game, "players": [*"abc"], "depth": "guide"})
    page = f"/games/{api.json['id']}"
    host.post(f"{page}/lesson", json={"page": 0}, headers=FROM_PAGE)
    assert "lesson introduction" in host.get(page).text
    host.post(f"/api{page}/actions", json={"do": "next"})
    assert "lesson introduction" not in host.get(page).text


@pytest.mark.slow
def test_a_lesson_a_search_and_a_fouls_rule_in_a_browser(served, screen):
    game = served.new_game("ufo-farmer")
    phone, tv = screen(served, f"/games/{game}"), screen(served, f"/games/{game}/tv", size=TV)
    tap(phone, "First time?")
    expect(tv.locator(".lesson")).to_contain_text("How to win")
    tap(phone, "Next")
    expect(phone.locator(".lesson")).to_contain_text("Setting up")
    phone.reload()
    tap(phone, "We are ready")
    expect(tv.locator(".lesson")).to_contain_text("Covering an animal")
    tap(phone, "Stop teaching")
    expect(tv.locator(".lesson")).to_have_count(0)

    tap(phone, "Rules")
    shown = phone.locator("#rules section:visible")
    phone.get_by_label("Search the rules").fill("pizza")
    expect(phone.get_by_text("I have no rule about that.")).to_be_visible()
    phone.get_by_label("Search the rules").fill("wolf")
    phone.keyboard.press("Enter")
    expect(shown.first).to_contain_text("Wolves")
    tap(phone, "Done")

    early = {"do": "capture", "player": "red", "ship": 1}
    post = "async ([url, body]) => (await import('/static/js/send.js')).post(url, body)"
    phone.evaluate(post, [f"/games/{game}/tap", early])
    tap(phone, "Rule: Capturing the Animals")
    expect(shown.first).to_contain_text("Pulling a ship")
    assert fits(phone)
