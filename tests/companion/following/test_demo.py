"""The demo, when a visitor gets in its way."""

import shutil
from contextlib import closing

from companion.demo import runner
from companion.play import evening


def test_a_demo_that_leaves_its_script_says_so_and_starts_again(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "PATIENCE", 120)
    monkeypatch.setattr(runner.Demo, "_teach", lambda self, say: None)
    said = []
    with closing(runner.Demo("ufo-farmer", tmp_path)) as simulated:
        first = simulated.table
        shutil.copy(taught, simulated.referee.camera_feed.pieces_file(first.match.game))

        def hear(line):
            said.append(line)
            if len(said) == 1:
                first.undo()
            elif line == runner.OFF_SCRIPT:
                assert first.notice == line
            elif simulated.table is not first:
                simulated.stop()

        simulated.start()
        simulated.play(hear, pace=0.5)
        assert evening.rematch_of(simulated.referee, first) is simulated.table
    assert said[-2:] == [runner.OFF_SCRIPT, said[0]]
