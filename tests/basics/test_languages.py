import re

import pytest

from tests.basics.messages import TRANSLATED, marked, read


def blanks(text):
    return set(re.findall(r"\{\w+\}|%\(\w+\)s", text))


@pytest.mark.slow
@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_is_translated_with_its_blanks_and_none_is_left_over(code):
    for folder, messages in marked().items():
        catalogue = {entry.id: entry.string for entry in read(folder / f"{code}.po") if entry.id}
        assert set(catalogue) == messages, f"{folder}: run python -m tests.basics.messages"
        for source, words in catalogue.items():
            pairs = zip(source, words, strict=True) if type(source) is tuple else [(source, words)]
            for english, translated in pairs:
                assert translated and blanks(translated) == blanks(english), english


def test_each_reader_gets_their_own_language(host):
    game = host.post("/api/games", json={"game": "ovni", "players": ["Ana", "Bia"]}).json["id"]
    brazil = {"Accept-Language": "pt-BR,pt;q=0.9,en;q=0.8"}
    assert "Ana: prepare o tabuleiro." in host.get(f"/games/{game}", headers=brazil).text
    assert "Ana: set up the board." in host.get(f"/games/{game}").text
    host.get("/?language=en")
    assert "Ana: set up the board." in host.get(f"/games/{game}", headers=brazil).text


def test_commands_follow_the_systems_language(run, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pt_BR")
    assert "Jogo desconhecido" in run("score", "xadrez", "x").stderr
