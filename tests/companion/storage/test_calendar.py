"""A machine whose clock is wrong dates its games by the host's browser."""

import time
import zipfile
from contextlib import closing
from io import BytesIO

import pytest

from companion.storage.journal import Journal
from tests.companion.storage.games import begin, won_by

TRUE = 1_800_000_000  # 15 January 2027


@pytest.fixture
def set_clock(monkeypatch):
    """Sets the time that this process takes for the machine's, which then runs on."""

    def set_clock(to):
        since = time.monotonic()
        monkeypatch.setattr("time.time", lambda: to + time.monotonic() - since)

    return set_clock


def test_a_backup_is_made_and_restored_in_1970(referee, host, set_clock):
    set_clock(500)
    won_by(referee, "red")
    backup = host.get("/api/backup").data
    assert zipfile.ZipFile(BytesIO(backup)).testzip() is None
    assert host.post("/api/restore", data=backup).json["known"] == 1


@pytest.mark.parametrize(
    ("machine", "dated"), [(500, TRUE), (TRUE + 7200, TRUE), (TRUE - 1800, TRUE - 1800)]
)
def test_games_are_dated_by_the_browser_if_the_clock_is_over_an_hour_off(
    referee, host, set_clock, machine, dated
):
    set_clock(machine)
    host.post("/api/clock", json={"now": TRUE})
    stored = referee.journal.game(won_by(referee, "red").id)
    assert (stored.started, stored.ended) == pytest.approx((dated, dated), abs=60)
    assert "2027-01-1" in host.get("/api/backup").headers["Content-Disposition"]


def test_the_offset_outlasts_a_restart_and_ends_when_the_clock_is_put_right(tmp_path, set_clock):
    set_clock(500)
    with closing(Journal(tmp_path)) as journal:
        journal.calendar.hear(TRUE)
    with closing(Journal(tmp_path)) as journal:
        assert journal.now() == pytest.approx(TRUE, abs=60)
        set_clock(TRUE + 100)
        assert journal.now() == pytest.approx(TRUE + 100, abs=60)
    with closing(Journal(tmp_path)) as journal:
        assert journal.now() == pytest.approx(TRUE + 100, abs=60)


def test_a_browser_in_1970_is_not_believed(referee, host):
    assert host.post("/api/clock", json={"now": 500}).status_code == 400
    assert referee.journal.game(begin(referee).id).started == pytest.approx(time.time(), abs=60)
