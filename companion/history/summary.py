"""A stored game in a few facts, without playing it through."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

from basics.text import Text, t
from companion.engine.game import Game
from companion.games.registry import GAMES
from companion.storage.journal import StoredGame

MAX_SITTING = 12 * 60  # minutes, beyond which a game was put aside and resumed


class MissingGame(Struct, frozen=True):
    """Stands in lists for a game whose package has been removed."""

    id: str
    icons: tuple[str, ...] = ("unknown",)

    @property
    def title(self) -> Text:
        return t("{game} (not installed)", game=self.id)


class Summary(Struct, frozen=True):
    id: str
    game: Game[Any] | MissingGame
    players: list[str]
    started: datetime
    """In this machine's time zone."""
    minutes: int | None
    house_rules: list[Text]
    scores: dict[str, int]
    """Empty until the game is over."""
    winners: list[str]

    def rank(self, player: str) -> int:
        """A winner is first, even on a tie-break or with fewer points."""
        marks = {name: (name in self.winners, score) for name, score in self.scores.items()}
        if player in self.winners:
            return 1
        return 1 + sum(mark > marks[player] for mark in marks.values())


def summary(stored: StoredGame) -> Summary:
    game, result = GAMES.get(stored.header["game"]), stored.result or {}
    minutes = None if stored.ended is None else round((stored.ended - stored.started) / 60)
    return Summary(
        stored.id,
        game or MissingGame(stored.header["game"]),
        stored.header["players"],
        datetime.fromtimestamp(stored.started),
        minutes if minutes and 0 < minutes <= MAX_SITTING else None,
        house_rules(game, stored.header.get("options") or {}) if game else [],
        result.get("scores", {}),
        result.get("winners", []),
    )


def summaries(games: Iterable[StoredGame]) -> Iterator[Summary]:
    return map(summary, games)


def house_rules(game: Game[Any], options: Mapping[str, object]) -> list[Text]:
    """The options that are not at their default."""
    return [
        t("{rule} {choice}", rule=field.label, choice=choice.label)
        if field.label.message.endswith("…")
        else t("{rule}: {choice}", rule=field.label, choice=choice.label)
        for field in game.option_fields
        for choice in field.choices[1:]
        if choice.value == options.get(field.name)
    ]
