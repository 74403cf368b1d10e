"""Files as people save them, files that nobody should have saved, and the stated limits."""

import json
import random
import re
import unicodedata
from contextlib import suppress

import pytest

from basics.errors import BadInput
from basics.files import MAX_NESTING, MAX_TEXT_BYTES, decode, parse_document
from companion.play.boxes import parse_box
from companion.storage import records
from tests.companion.storage.games import STORED
from tests.odd_values import ODD

GAMES = ["ufo-farmer", "reflex-capture", "ovni", "farms-race"]
_VALUE = re.compile(r'"[^"]*"|\d+|\[[^][]*\]|\{[^{}]*\}')


def sample(name, lines=None):
    return "".join((STORED / "1" / name).read_text(encoding="utf-8").splitlines(True)[:lines])


def fuzzed(text, rng):
    """With a value, a line or some bytes changed."""
    lines, kind = text.splitlines(True), rng.random()
    at = rng.choice([0, rng.randrange(len(lines)), rng.randrange(len(lines))])
    if kind < 0.6 and (found := _VALUE.search(lines[at], rng.randrange(len(lines[at])))):
        other = rng.choice([json.dumps(rng.choice(ODD)), rng.choice(_VALUE.findall(text))])
        lines[at] = lines[at][: found.start()] + other + lines[at][found.end() :]
    elif kind < 0.8:
        line = rng.choice(lines)
        lines[at] = rng.choice(["", line, f'{{"do": "overrule", "action": {line.strip()}}}\n'])
    raw = bytearray("".join(lines).encode())
    if kind >= 0.8:
        at = rng.randrange(len(raw))
        raw[at : at + rng.randrange(4)] = rng.randbytes(rng.randrange(4))
    return bytes(raw)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_fuzzed_record_is_refused_or_judged_and_what_stands_replays_clean(game):
    text, rng, read = sample(f"{game}.jsonl", 45), random.Random(0), 0
    for _ in range(150):
        try:
            judged = records.judge(decode(fuzzed(text, rng)))
        except BadInput as error:
            assert 0 < len(str(error.text)) < 600
            continue
        read += 1
        assert all(str(foul.message) for _, foul in judged.fouls)
        assert records.replay(records.write(judged.header, judged.actions)) == (judged.match, [])
    assert read > 10


@pytest.mark.parametrize("game", ["ovni", "farms-race"])
def test_fuzzed_box_data_is_refused_or_starts_a_game(game):
    text, rng, read = sample(f"{game}.toml"), random.Random(0), 0
    for _ in range(300):
        with suppress(BadInput):
            box = parse_box(game, fuzzed(text, rng))
            header = {"game": game, "players": ["a", "b"], "options": {"box": box}}
            read += bool(records.parse_header(header).start().forms())
    assert read > 10


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: text.replace(" = ", "\N{NO-BREAK SPACE}=  ").encode(),
        lambda text: text.replace("launched = 6", 'Launched = " 6"').encode(),
    ],
)
def test_box_data_as_people_save_it_gives_the_clean_box(saved):
    box = parse_box("ovni", saved(sample("ovni.toml")))
    assert box == parse_box("ovni", sample("ovni.toml").encode())
    assert (box.cities[5], box.mission_cards[0].launched) == ("Tóquio", 6)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('{"red": {"cow": "n/a"}}', "players.red.cow: Expected a number, got “n/a”."),
        ('{"red": {"cow": NaN}}', "Expected a number, got “NaN”."),
        ('{"red": {"cows": 1}}', "players.red: “cows” is not one of"),
    ],
)
def test_a_bad_value_is_named_with_its_place(run, tmp_path, table, cause):
    (tmp_path / "score.json").write_text(f'{{"players": {table}}}')
    assert cause in run("score", "ufo-farmer", tmp_path / "score.json").stderr


@pytest.mark.parametrize("form", ['{"a": %s}', "a = %s"])
def test_nesting_has_a_limit(form):
    def nested(levels):
        return form % ("[" * (levels - 1) + "]" * (levels - 1))

    assert parse_document(nested(MAX_NESTING))
    for levels in (MAX_NESTING + 1, 100_000):
        with pytest.raises(BadInput, match="32 levels"):
            parse_document(nested(levels))


@pytest.mark.parametrize(
    ("path", "most"), [("/api/games", 2**18), ("/api/import", 2**24), ("/api/restore", 2**28)]
)
def test_a_body_over_its_limit_is_refused_unread(host, path, most):
    refused = host.post(path, environ_overrides={"CONTENT_LENGTH": str(most + 1)})
    assert refused.status_code == 413 and str(most // 2**10) in refused.json["error"]


def test_a_file_over_its_limit_is_refused(run, tmp_path):
    with (tmp_path / "huge.jsonl").open("wb") as file:
        file.truncate(MAX_TEXT_BYTES + 1)
    assert "larger than 16 MB" in run("replay", tmp_path / "huge.jsonl").stderr
