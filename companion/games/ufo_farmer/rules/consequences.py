"""What came of an action in UFO Farmer, and what the table must now do about it."""

from collections import Counter
from collections.abc import Iterator

from basics.text import Text, t, tn
from companion.engine.actions import Action
from companion.engine.leaving import Leave
from companion.games.ufo_farmer.rules.actions import Keep
from companion.games.ufo_farmer.rules.pieces import in_words
from companion.games.ufo_farmer.rules.position import Position


def consequences(before: Position, action: Action, after: Position) -> Iterator[Text]:
    if isinstance(action, Keep):
        yield _prize(before, action)
    if isinstance(action, Leave):
        yield t(
            "{name} keeps their animals, and takes {n} ships off the table.",
            name=action.player,
            n=after.ships_each,
        )
    if after.phase == "over" != before.phase:
        yield tn(
            "Only {n} animal is left for {ships} ships, so the game ends.",
            "Only {n} animals are left for {ships} ships, so the game ends.",
            after.table.total(),
            ships=after.fleet,
        )
    elif before.phase == "over" != after.phase:
        yield t("Enough animals are left after all, so play goes on.")
    elif after.round > before.round or (
        after.left != before.left and after.starter != before.starter
    ):
        yield t("{name} takes the starting marker.", name=after.starter)


def _prize(position: Position, move: Keep) -> Text:
    """It names only what was revealed: with two players, the fourth animal is never seen."""
    revealed = move.revealed or position.turns[move.player].revealed
    back = in_words((Counter(revealed) - Counter(move.animals)).elements())
    if not move.animals:
        return t("{name} puts all the animals back.", name=move.player)
    if not back:
        return t(
            "{name} takes {animals} to the base.", name=move.player, animals=in_words(revealed)
        )
    return t(
        "{name} takes {animals} to the base, and puts back {rest}.",
        name=move.player,
        animals=in_words(move.animals),
        rest=back,
    )
