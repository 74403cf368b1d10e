"""Words for a final count that the box allows, but that a game is unlikely to end on."""

from collections.abc import Mapping

from basics.text import Text, t

NOTHING_COUNTED = t("Nothing has been counted: every score is 0.")


def beyond_play(counts: Mapping[Text, int], players: int, most: int) -> Text | None:
    """`counts` is by the name of each kind of piece, of which that many players use `most`."""
    over = tuple(
        t("{count} × {each}", count=n, each=kind) for kind, n in counts.items() if n > most
    )
    if not over:
        return None
    return t(
        "That makes {pieces}, but {n} players use only {most} of each.",
        pieces=over,
        n=players,
        most=most,
    )


def one_question(*doubts: Text | None) -> Text | None:
    if not any(doubts):
        return None
    question = t("Is the count right?")
    for doubt in reversed(doubts):
        question = t("{what} {fix}", what=doubt, fix=question) if doubt else question
    return question
