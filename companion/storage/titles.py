"""Names stored games in a sentence, such as those that a rescue or a restore could not read."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from basics.text import Text, t, tn
from companion.games.registry import GAMES

MOST_NAMED = 20  # games, in one sentence


def in_a_few_words(game: str, players: Iterable[str], started: float) -> Text:
    title = GAMES[game].title if game in GAMES else game
    day = f"{datetime.fromtimestamp(started):%Y-%m-%d}"
    return t("{game} of {day} ({players})", game=title, day=day, players=tuple(players))


def first_few(games: Sequence[Text]) -> tuple[Text, ...]:
    rest = len(games[MOST_NAMED:])
    more = (tn("{n} more game", "{n} more games", rest),) if rest else ()
    return (*games[:MOST_NAMED], *more)
