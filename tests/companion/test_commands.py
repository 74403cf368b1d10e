import json

import pytest

HEADER = {"format": 1, "game": "reflex-capture", "players": ["red", "blue"]}
ROUND = [
    {"do": "draw", "player": "red", "card": {"animal": "pig", "white": 3, "black": 5}},
    {"do": "roll", "white": 3, "black": 1},
    {"do": "capture", "player": "blue", "animal": "pig"},
    {"do": "end-round"},
]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8", name="file"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_replay_reports_a_fouled_line_leaves_it_out_and_goes_on(run, file):
    done = run("replay", file(lines(HEADER, ROUND[2], *ROUND)), "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["over"], report["winners"]) == (1, False, [])
    assert report["scores"] == {"red": 0, "blue": 1}
    assert [(f["line"], f["rule"]) for f in report["fouls"]] == [(2, "reflex-capture.false-start")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_how_a_record_was_typed_changes_nothing(run, file, encoding):
    typed = lines(*ROUND).upper().replace(": 3", ': " 3"').replace('"PIG"', '" Pig "')
    done = run(
        "replay", file((lines(HEADER) + typed).replace("\n", " \r\n\r\n"), encoding), "--json"
    )
    assert (done.exit_code, json.loads(done.stdout)["scores"]) == (0, {"red": 0, "blue": 1})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (lines(*ROUND), "header"),
        (lines(HEADER) + "{oops", "line 2"),
        (lines(HEADER, [1]), "object"),
        (lines(HEADER | {"format": 2}), "newer"),
        (lines(HEADER | {"game": "chess"}), "chess"),
        (lines(HEADER | {"players": ["Ann", " ann"]}), "twice"),
        (lines(HEADER | {"players": ["Ann"]}), "2 to 8"),
        (lines(HEADER | {"options": {"animals": ["pig"]}}), "six"),
        (lines(HEADER | {"options": {"speed": 1}}), "speed"),
        (lines(HEADER, {"do": "dance"}), "dance"),
        (lines(HEADER, ROUND[2] | {"animal": "yak"}), "yak"),
        (lines(HEADER, ROUND[2] | {"player": "pink"}), "pink"),
        (lines(HEADER, ROUND[1] | {"white": 7}), "white"),
        (lines(HEADER, ROUND[1] | {"white": True}), "white"),
        (lines(HEADER, ROUND[1] | {"luck": 7}), "luck"),
    ],
)
def test_a_broken_record_gets_one_sentence(run, file, text, cause):
    done = run("replay", file(text), "--json")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_score_reads_toml_and_shows_its_sums(run, file):
    table = file('scoring = "Advanced"\n[players]\nred = {horse = 5, cow = "3", sheep = 2}\nb = {}')
    assert json.loads(run("score", "ufo-farmer", table, "--json").stdout)["breakdown"]["red"] == {
        "horse": 25,
        "sheep": 4,
        "rabbit": 0,
        "cow": 9,
    }
    assert "red: 38 (horse 5 × 5" in run("score", "ufo-farmer", table).stdout


def test_score_lists_all_who_are_level(run, file):
    table = file(json.dumps({"players": {"a": {"cards": 9}, "b": {"cards": 9}, "c": {}}}))
    assert json.loads(run("score", "reflex-capture", table, "--json").stdout)["winners"] == [
        "a",
        "b",
    ]


@pytest.mark.parametrize(
    ("game", "one", "other"),
    [
        ("ufo-farmer", {"cow": 7}, {"cow": 7}),
        ("ufo-farmer", {"wolf": 1}, {}),
        ("ufo-farmer", {"cow": -1}, {}),
        ("ufo-farmer", {"yak": 1}, {}),
        ("reflex-capture", {"cards": 20}, {"cards": 5}),
    ],
)
def test_counts_that_the_box_cannot_supply_are_bad_input(run, file, game, one, other):
    done = run("score", game, file(json.dumps({"players": {"a": one, "b": other}})))
    assert (done.exit_code, done.stdout) == (2, "")
