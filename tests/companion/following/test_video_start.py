"""Where a game in a video begins, with no host to say so."""

import pytest

from basics.errors import BadInput
from companion.following.video import follow
from companion.simulator import untidy
from companion.simulator.casts import CASTS, NAMES
from companion.storage import records
from tests.companion.following.noisy import NoisyCamera
from tests.companion.following.trial import FRAME


def filmed(script, seconds):
    """The box is tipped out, the table is laid, and the game is played for a few seconds."""
    camera, now = NoisyCamera(script.scene, script.match.game.camera_model.kinds, 0, noise=0), 0.0
    for beats in (untidy.laying_out(script, untidy.tipped_out(script)), script.play()):
        start = now
        for beat in beats:
            camera.aim()
            for _ in range(round(beat.seconds / FRAME)):
                yield from camera.see(now := now + FRAME)
            if beat.progress and now - start > seconds:
                return


def test_laying_out_leaves_no_trace_in_the_record():
    script = CASTS["ufo-farmer"].script(NAMES[:3], 1, False, ())
    watched = follow(records.parse_header(script.header), filmed(script, 4))
    assert [entry.action for entry in watched.table.entries] == script.actions != []
    assert not (watched.fouls or watched.questions or watched.notices)


@pytest.mark.parametrize(
    ("game", "kind", "begin", "words"),
    [
        ("ufo-farmer", "wolf", None, "Still missing: 2 more wolves on the field. To begin"),
        ("reflex-capture", "hen", None, "Still missing: Into the circle: hen. To begin"),
        ("reflex-capture", "hen", 900, "ends before second 900"),
    ],
)
def test_a_game_that_never_begins_says_why(game, kind, begin, words):
    script = CASTS[game].script(NAMES[:3], 1, False, ())
    for thing in script.scene.things:
        thing.kind = "back" if thing.kind == kind else thing.kind
    with pytest.raises(BadInput, match=words):
        follow(records.parse_header(script.header), filmed(script, 0), begin=begin)
