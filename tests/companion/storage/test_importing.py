from companion.storage import records
from tests.companion.storage.games import STORED, begin, do, won_by
from tests.support import draw


def test_a_record_imported_twice_counts_once(referee, host):
    record = (STORED / "1" / "ufo-farmer.jsonl").read_bytes()
    first = host.post("/api/import", data=record)
    again = host.post("/api/import", data=record.replace(b"\n", b"\r\n\r\n"))
    assert (first.status_code, again.status_code) == (201, 200)
    assert again.json["id"] == first.json["id"] and again.json["known"]
    assert {standing.played for standing in referee.journal.players(9)} == {1}


def test_a_game_that_was_finished_here_is_not_counted_again_unless_it_was_deleted(referee, host):
    table = won_by(referee, "red")
    assert host.post("/api/import", data=table.record()).json["id"] == table.id
    referee.tables.set_deleted(table.id, True)
    assert host.post("/api/import", data=table.record()).json["id"] != table.id


def test_an_unfinished_game_is_copied_once(referee, host):
    table = do(begin(referee), draw("red"))
    copies = {host.post("/api/import", data=table.record()).json["id"] for _ in "12"}
    assert len(copies) == 1 and table.id not in copies


def test_a_guided_game_that_the_first_release_exported_keeps_its_score(referee, host):
    """That release began the VP track at 0, and had each first Barn counted."""
    header = {"game": "farms-race", "players": ["a", "b", "c"], "depth": "guide"}
    barn = {"do": "count", "player": "a", "counter": "barns", "by": 1}
    today = do(referee.new_game(records.parse_header(header)), barn).record()
    then = today.replace(', "earlier": false', "")
    assert records.replay(today)[0].result.scores == {"a": 2, "b": 1, "c": 1}
    imported = referee.tables.get(host.post("/api/import", data=then).json["id"])
    assert imported.match.result.scores == {"a": 1, "b": 0, "c": 0}
    assert records.replay(imported.record())[0].result == imported.match.result
