"""UFO Farmer's two scorings."""

from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Meta, Struct

from basics.errors import BadInput
from basics.text import Text, t
from companion.engine.doubts import NOTHING_COUNTED, beyond_play, one_question
from companion.engine.players import seated
from companion.engine.results import Result, Sum, leaders, totals
from companion.games.ufo_farmer.rules.actions import Scoring
from companion.games.ufo_farmer.rules.pieces import IN_BOX, IN_PLAY, NAMES, PRIZES, Animal

PLAYER_COUNTS = range(2, 5)


class ScoreFile(Struct, forbid_unknown_fields=True):
    players: dict[str, dict[Animal, Annotated[int, Meta(ge=0)]]]
    scoring: Scoring = "basic"
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    game: Literal["ufo-farmer"] = "ufo-farmer"


def sums(bases: Mapping[str, Counter[Animal]], scoring: Scoring) -> dict[str, tuple[Sum, ...]]:
    return {
        player: tuple(_sum(animal, base[animal], scoring) for animal in PRIZES)
        for player, base in bases.items()
    }


def score_file(file: ScoreFile, scoring: Scoring) -> Result:
    names = seated(file.players, PLAYER_COUNTS)
    bases = dict(zip(names, map(Counter, file.players.values()), strict=True))
    kept: Counter[Animal] = sum(bases.values(), Counter())
    if kept["wolf"]:
        raise BadInput(t("A wolf is never kept, so no base can hold one."))
    for animal, count in kept.items():
        if count > IN_BOX:
            raise BadInput(
                t(
                    "The bases hold {n} {animal} tokens, but the box has only {most}.",
                    n=count,
                    animal=NAMES[animal],
                    most=IN_BOX,
                )
            )
    lines = sums(bases, scoring)
    return Result(lines, leaders(totals(lines)))


def doubt(bases: Mapping[str, Counter[Animal]]) -> Text | None:
    kept: Counter[Animal] = sum(bases.values(), Counter())
    if not kept:
        return one_question(NOTHING_COUNTED)
    animals = {NAMES[animal]: count for animal, count in kept.items()}
    return one_question(beyond_play(animals, len(bases), IN_PLAY[len(bases)]))


def _sum(animal: Animal, count: int, scoring: Scoring) -> Sum:
    each = count if scoring == "advanced" else 1
    return Sum(
        animal, NAMES[animal], animal, t("{count} × {each}", count=count, each=each), count * each
    )
