"""No rules fix changes a game that commit 6d38b52 stored.

The fixture holds the cases that it got wrong, as they stand and counted up, and some random play.
`states.json` is what that commit said of each.
"""

import json
import shutil
from contextlib import closing
from io import BytesIO

import pytest

from companion.backups.backup import write_backup
from companion.games.ufo_farmer import UfoFarmer
from companion.history.importing import take_in
from companion.history.reports import public_state
from companion.referee import Referee
from companion.storage import records
from companion.storage.rows import in_force
from tests.companion.storage.games import STORED, do
from tests.support import KEY
from web.app import create_app

FOLDER = STORED / "2" / "cases"
GAMES = json.loads((FOLDER / "states.json").read_text(encoding="utf-8"))
IDS = {game["name"]: stored for stored, game in GAMES.items()}


@pytest.fixture
def upgraded(tmp_path):
    with closing(Referee(shutil.copytree(FOLDER, tmp_path / "old"))) as upgraded:
        yield upgraded


def stands_as_it_did(referee):
    for game, then in GAMES.items():
        table = referee.tables.get(game)
        assert then["state"].items() <= public_state(table).items(), then["name"]
        assert table.match.result.scores == then["state"]["scores"], then["name"]
        assert [*table.match.prompt.players] == then["turn"], then["name"]


@pytest.mark.slow
def test_every_game_has_its_result_or_resumes_at_its_prompt(upgraded):
    assert upgraded.damage is None
    stands_as_it_did(upgraded)
    host = create_app(upgraded, KEY).test_client()
    host.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEY}"
    for game in GAMES:
        assert {host.get(f"/{page}/{game}").status_code for page in ("games", "history")} == {200}


def test_they_travel_in_a_backup(upgraded, referee):
    write_backup(upgraded.journal, upgraded.folder, file := BytesIO())
    referee.restore(file)
    stands_as_it_did(referee)


def test_their_records_replay_to_the_same_scores(upgraded):
    for game, then in GAMES.items():
        match, fouls = records.replay(upgraded.tables.get(game).record())
        assert (match.result.scores, fouls) == (then["state"]["scores"], []), then["name"]


def test_a_finished_games_record_from_that_release_is_not_counted_again(upgraded):
    for stored in upgraded.journal.games("finished"):
        lines = [
            stored.header,
            *(line.action for line in in_force(upgraded.journal.lines(stored.id))),
        ]
        exported = "".join(json.dumps(line) + "\n" for line in lines)
        assert not take_in(upgraded.tables, records.judge(exported))[1], GAMES[stored.id]["name"]


def test_play_goes_on_by_todays_rules_and_outlasts_a_restart(tmp_path):
    folder, game = shutil.copytree(FOLDER, tmp_path / "old"), IDS["farms-corrected-to-ten"]
    with closing(Referee(folder)) as referee:
        table = referee.tables.get(game)
        correction = json.loads(table.record().splitlines()[-1])["action"]
        assert not table.match.over
        table.undo()
        assert do(table, correction).match.result.winners == ("green",)
    with closing(Referee(folder)) as referee:
        assert referee.tables.get(game).match.result.winners == ("green",)


def test_a_new_action_cannot_claim_the_earlier_rules(referee, host):
    game = host.post("/api/games", json={"game": "ufo-farmer", "players": ["a", "b"]}).json["id"]
    line = {"do": "earlier", "action": {"do": "cover", "player": "a", "ship": 1}}
    assert host.post(f"/api/games/{game}/actions", json=line).status_code == 400


def test_a_stored_result_outlasts_any_change_in_scoring(tmp_path, monkeypatch):
    header = records.parse_header({"game": "ufo-farmer", "players": ["a", "b"]})
    with closing(Referee(tmp_path)) as referee:
        final = {"do": "final", "players": {"a": {"cow": 3}, "b": {"cow": 1}}}
        table = do(referee.new_game(header), final)
    score, swapped = UfoFarmer.score, {"players": {"a": {}, "b": {"cow": 4}}}
    monkeypatch.setattr(UfoFarmer, "score", lambda game, _, at=None: score(game, swapped, at))
    with closing(Referee(tmp_path)) as referee:
        result = referee.tables.get(table.id).match.result
        assert (result.scores, result.winners) == (table.result["scores"], ("a",))
