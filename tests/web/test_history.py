import csv
import json
import random
import re
from io import StringIO
from urllib.parse import unquote

import pytest

from companion.storage import records
from companion.storage.standings import Standing
from tests.companion.storage.games import STORED, begin, do, everything, files_of, won_by
from tests.support import capture, draw, roll
from web.chart import chart
from web.history import GAMES_A_PAGE

ODD = ["<b>", "=1+1", "Zoë 🐄", '../"a";\\b', "@x,y", "-2"]


def rows_of(response, separator=","):
    assert response.data.startswith(b"\xef\xbb\xbf")
    return [*csv.reader(StringIO(response.data.decode("utf-8-sig")), delimiter=separator)]


def test_wins_and_reaction_times_follow_undo_and_deleting(referee):
    won_by(referee, "Zoë", ["Zoë", "blue"], [0.3, 0.5, 4.0])
    table = won_by(referee, "ZOË", ["ZOË", "blue"], [0.25])
    both = [Standing("ZOË", 2, 2, (0.25, 0.4375, 4)), Standing("blue", 2, 0, None)]
    one = [Standing("ZOË", 1, 1, (0.3, 0.5, 3)), Standing("blue", 1, 0, None)]
    for change, standings in (
        (table.refresh, both),
        (table.undo, one),
        (lambda: do(table, {"do": "final"}), both),
        (lambda: referee.tables.set_deleted(table.id, True), one),
        (lambda: referee.tables.set_deleted(table.id, False), both),
    ):
        change()
        assert referee.journal.players(9) == standings


def test_the_pages_list_every_game_once_newest_first(referee, host):
    games = [begin(referee).id for _ in range(2 * GAMES_A_PAGE + 1)]
    listed, older = [], ["/history"]
    while older:
        html = host.get(older[0]).text
        listed += re.findall(r'href="/games/(\w+)"', html)
        older = re.findall(r'href="(/history\?before=\w+)"', html)
    assert listed == games[::-1]


def steps_for(referee, host, *paths):
    """The work that SQLite does, in hundreds of its own instructions."""
    steps = []
    referee.journal._db.set_progress_handler(lambda: steps.append(1), 100)
    for path in paths:
        assert host.get(path).status_code == 200
    return len(steps)


@pytest.mark.slow
def test_the_first_page_and_the_history_read_no_more_with_ten_times_the_games(referee, host):
    work, oldest = [], begin(referee).id
    referee.journal._db.execute("PRAGMA synchronous = OFF")
    for games in (25, 225):
        for n in range(games):
            won_by(referee, "red", ["red", f"guest {games} {n}"], [0.5])
        work.append(steps_for(referee, host, "/", "/history", f"/history?before={oldest}"))
    assert work[1] <= work[0] + 3


def test_house_rules_are_in_the_record_the_history_and_the_exports(referee, host):
    game, usual = won_by(referee, "red", judge="buzz-first").id, won_by(referee, "red").id
    assert '"judge": "buzz-first"' in host.get(f"/api/games/{game}/record").text
    for path in ("/history", f"/history/{game}", "/api/results.csv", "/api/results.bgsplay"):
        assert "With buzzers: Buzz, then grab" in host.get(path).text
    assert "With buzzers" not in host.get(f"/history/{usual}").text


@pytest.mark.slow
@pytest.mark.parametrize("game", ["ufo-farmer", "reflex-capture", "ovni", "farms-race"])
def test_an_imported_record_replays_and_is_exported_as_it_came(host, game):
    text = (STORED / "1" / f"{game}.jsonl").read_text(encoding="utf-8")
    public = text if game != "farms-race" else text.removesuffix(', "humans": 3}\n') + "}\n"
    imported = host.post("/api/import", data=text.replace("\n", "\r\n\r\n").encode("utf-16")).json
    page, last = f"/history/{imported['id']}", text.count("\n") - 1
    assert host.get(f"/api/games/{imported['id']}/record").text == public
    assert host.get(page).text.count("data-move=") == last
    for move in (*range(0, last, 7), last):
        assert f"Move {move} of {last}" in host.get(f"{page}/step?move={move}").json["html"]
    for odd in ("-1", "99999999999999999999", "x"):
        assert host.get(f"{page}?move={odd}").status_code == 200
    assert host.post(f"/api/games/{imported['id']}/undo").json["seq"] == last - 1


def test_an_import_leaves_out_fouls_and_says_so_but_takes_nothing_of_a_bad_file(referee, host):
    header = {"game": "reflex-capture", "players": ["red", "blue"]}
    text = "\n".join(map(json.dumps, [header, *[draw("blue")] * 7, draw("red")]))
    refused = host.post("/api/import", data=text + '\n{"do": "roll", "whyte": 1}')
    assert refused.json["error"] == "line 10: Unknown key “whyte”."
    too_long = host.post("/api/import", data=text + '\n{"do": "end-round"}' * 20_000)
    assert "more than 20000 actions" in too_long.json["error"] and not everything(referee.journal)
    imported = host.post("/api/import", data=text).json
    assert [foul["line"] for foul in imported["fouls"]] == [*range(2, 9)]
    assert imported["say"][0].startswith("Line 2 was left out") and "2 more" in imported["say"][-1]
    assert host.get(f"/api/games/{imported['id']}").json["seq"] == 1


def other_secrets(line, rng):
    """The same line, as it would be if what nobody has seen were different."""
    if line["do"] == "cover":
        return line | {"animal": rng.choice(["horse", "cow", "sheep"])}
    if line["do"] == "command":
        return line | {"secret": rng.randint(2, 5)}
    return line | {"humans": rng.randint(1, 3)} if line["do"] == "peek" else line


@pytest.mark.parametrize(
    ("game", "do"), [("ufo-farmer", "cover"), ("ovni", "command"), ("farms-race", "peek")]
)
def test_the_replay_and_its_exports_keep_what_is_still_secret(referee, host, game, do):
    text = (STORED / "1" / f"{game}.jsonl").read_text(encoding="utf-8")
    header, *lines = map(json.loads, text.splitlines())
    lines = lines[: next(n for n, line in enumerate(lines) if line["do"] == do) + 1]
    seen, stored = set(), set()
    for seed in range(6):
        last = other_secrets(lines[-1], random.Random(seed))
        record = "\n".join(map(json.dumps, [header, *lines[:-1], last]))
        id = host.post("/api/import", data=record).json["id"]
        paths = [f"/history/{id}", f"/api/games/{id}/moves.csv", f"/api/games/{id}/record"]
        shown = "".join(host.get(path).text for path in paths).replace(id, "ID")
        seen.add(re.sub("<time.*</time>", "", shown))
        stored.add(
            records.write(records.parse_header(header), [referee.tables.get(id).entries[-1].action])
        )
    assert len(seen) == 1 < len(stored)


def test_the_chart_steps_at_each_change_and_has_room_for_a_minus():
    drawn = chart([{"a": 0}, {"a": 0}, {"a": 7}, {"a": -3}, {"a": -3}])
    assert [score for score, _ in drawn.rungs] == [-4, -2, 0, 2, 4, 6, 8]
    assert drawn.paths == {"a": "M0 100.0H160.0V12.5H240.0V137.5H320"}


def test_results_and_moves_as_csv(referee, host):
    game = won_by(referee, "blue", seconds=[0.25, 0.75]).id
    begin(referee)
    head, *rows = rows_of(host.get("/api/results.csv"))
    assert head[3:8] == ["Player", "Seat", "Points", "Place", "Won"]
    assert [row[3:] for row in rows] == [
        ["red", "1", "0", "2", "0", "", "", "", "", "0"],
        ["blue", "2", "2", "1", "1", "", "", "250", "500", "2"],
    ]
    moves = rows_of(host.get(f"/api/games/{game}/moves.csv"))
    assert moves[3:5] == [
        ["3", "blue captured the pig", "250", "0", "0"],
        ["4", "The round ended", "", "0", "1"],
    ]
    in_portuguese = host.get("/api/results.csv", headers={"Accept-Language": "pt-BR"})
    assert rows_of(in_portuguese, ";")[2][3:] == rows[1][3:]


def test_a_play_file_refers_to_its_players_and_keeps_its_ids(referee, host):
    game = won_by(referee, "blue").id
    won_by(referee, "green", ["BLUE", "green"])
    unfinished = host.get(f"/api/games/{begin(referee).id}/play.bgsplay")
    assert unfinished.status_code == 400
    one, both = (
        json.loads(host.get(path).data)
        for path in (f"/api/games/{game}/play.bgsplay", "/api/results.bgsplay")
    )
    names = {player["id"]: player["name"] for player in both["players"]}
    scores = both["plays"][1]["playerScores"]
    assert [(names[s["playerRefId"]], s["score"], s["winner"], s["rank"]) for s in scores] == [
        ("red", "0", False, 2),
        ("BLUE", "1", True, 1),
    ]
    assert [(g["id"], g["name"]) for g in both["games"]] == [(1, "Reflex Capture")]
    assert len(names) == 3 and one["players"][1]["uuid"] == both["players"][0]["uuid"]
    assert one["plays"][0]["uuid"] == both["plays"][1]["uuid"] != both["plays"][0]["uuid"]


def test_odd_names_stay_text_in_pages_spreadsheets_and_file_names(referee, host):
    game = won_by(referee, "=1+1", ODD).id
    for path in ("/", "/history", "/history/players", f"/history/{game}"):
        html = host.get(path).text
        assert (
            "<bdi>&lt;b&gt;</bdi>" in html
            and "<bdi>Zoë 🐄</bdi>" in html
            and "<bdi><b>" not in html
        )
    guarded = ["<b>", "'=1+1", "Zoë 🐄", ODD[3], "'@x,y", "'-2"]
    assert [row[3] for row in rows_of(host.get("/api/results.csv"))[1:]] == guarded
    moves = rows_of(host.get(f"/api/games/{game}/moves.csv"))
    assert moves[0][3:] == guarded and moves[3][1] == "'=1+1 captured the pig"
    assert [p["name"] for p in json.loads(host.get("/api/results.bgsplay").data)["players"]] == ODD
    saved_as = host.get(f"/api/games/{game}/record").headers["Content-Disposition"]
    name = unquote(saved_as.partition("UTF-8''")[2])
    assert name[10:] == " Reflex Capture - _b_, =1+1, Zoë 🐄, ..__a_;_b, @x,y, -2.jsonl"


def test_long_names_make_a_file_name_that_a_disk_takes(referee, host):
    game = begin(referee, [letter * 40 for letter in "🐄🐖🐑"]).id
    saved_as = host.get(f"/api/games/{game}/moves.csv").headers["Content-Disposition"]
    assert len(unquote(saved_as.partition("UTF-8''")[2]).encode()) < 200


def test_a_deleted_game_takes_no_move_frees_the_board_and_comes_back_whole(referee, host):
    begin(referee)
    table = do(begin(referee), draw("red"))
    game = f"/api/games/{table.id}"
    before = host.get(game).json
    host.post(f"{game}/delete")
    assert host.post(f"{game}/actions", json=roll(1, 1)).status_code == 404
    assert referee.boards.table is None and "deleted" in str(table.notice)
    assert table.id not in host.get("/").text + host.get("/history").text
    assert table.id in host.get("/history/deleted").text
    host.post(f"{game}/undelete")
    assert host.get(game).json == before and referee.boards.table is table
    assert host.post("/api/games/nope/delete").status_code == 404


def test_the_open_screens_of_a_deleted_game_say_so_and_outlast_its_erasing(referee, host):
    game = won_by(referee, "red").id
    with host.get(f"/games/{game}/live") as stream:
        events = stream.iter_encoded()
        next(events)
        referee.tables.set_deleted(game, True)
        referee.journal.erase_deleted()
        assert b"has deleted this game" in next(events)


def test_erasing_deleted_games_leaves_no_trace_of_them_and_all_of_the_rest(referee, host):
    kept = won_by(referee, "red")
    gone = won_by(referee, "red", ["red", "Forget-me"])
    referee.tables.take_seat(gone, "Forget-me", "a token")
    host.post(f"/api/games/{gone.id}/delete")
    host.post("/api/erase-deleted")
    assert [whole.game.id for whole in everything(referee.journal)] == [kept.id]
    assert not any(b"forget-me" in raw.lower() for raw in files_of(referee.folder).values())
    assert host.post(f"/api/games/{gone.id}/undelete").status_code == 404


def test_a_game_that_nobody_looks_at_leaves_memory_and_comes_back(referee, monkeypatch):
    monkeypatch.setattr("companion.play.tables.KEPT_OPEN", 2)
    watched = begin(referee)
    game = do(begin(referee), draw("red"), roll(3, 1), capture("red", "pig")).id
    for _ in range(5):
        begin(referee)
    assert len(referee.tables._open) == 3 and referee.tables.get(watched.id) is watched
    assert len(referee.tables.get(game).entries) == 3
