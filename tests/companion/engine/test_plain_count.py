from tests.support import start
from vision.sighting import Sighting, Token


def counted(game, *tokens):
    match = start(game, ("Red", "Blue"))
    placed = [Token(n, *token[:2], token[2], 0, 40, *token[3:]) for n, token in enumerate(tokens)]
    return match.game.photo_count.read(match.position, Sighting(0, 0, tuple(placed)))


def test_only_prizes_on_a_base_count():
    count = counted(
        "ufo-farmer",
        ("cow", "red/base", 0),
        ("cow", "red/base", 50),
        ("wolf", "red/base", 100),
        ("cow", "red", 150),
        ("horse", "blue/base", 200),
        ("horse", "field", 250),
    )
    assert count.tallies == {
        "Red": {"horse": 0, "sheep": 0, "rabbit": 0, "cow": 2},
        "Blue": {"horse": 1, "sheep": 0, "rabbit": 0, "cow": 0},
    }
    assert count.doubts == ()


def test_every_face_counts_as_a_card():
    count = counted(
        "reflex-capture", ("pig card", "red", 0), ("cow card", "red", 90), ("pig", "red", 200)
    )
    assert count.tallies == {"Red": {"cards": 2}, "Blue": {"cards": 0}}


def test_unsure_piled_and_stray_pieces_are_marked_on_their_counts():
    count = counted(
        "ufo-farmer",
        ("cow", "red/base", 0, False),
        ("horse", "red/base", 100),
        ("horse", "red/base", 115),
        ("sheep", None, 300, True, "blue/base"),
    )
    assert [(doubt.tally, str(doubt.what).split(": ")[1]) for doubt in count.doubts] == [
        (("Red", "cow"), "I am not sure what this is."),
        (("Red", "horse"), "this may be a pile."),
        (("Red", "horse"), "this may be a pile."),
        (("Blue", "sheep"), "this lies just outside, and is not counted."),
    ]
    assert count.tallies["Blue"]["sheep"] == 0
