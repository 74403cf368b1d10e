"""What the table must do after an action. Nothing here tells how an open round stands."""

from collections.abc import Iterator

from basics.text import Text, t, tn
from companion.engine.actions import Action
from companion.engine.leaving import Leave
from companion.games.reflex_capture.rules.actions import Draw, EndRound, animal_name
from companion.games.reflex_capture.rules.position import Position


def consequences(before: Position, action: Action, after: Position) -> Iterator[Text]:
    if isinstance(action, EndRound):
        yield from _round_ended(after)
    if isinstance(action, Draw):
        for name, n in after.owed.items():
            yield tn("{name} still owes {n} card.", "{name} still owes {n} cards.", n, name=name)
    if isinstance(action, Leave):
        yield t("{name} keeps their cards, and the rest play on.", name=action.player)
    if after.tie_break_due and (before.racers != after.racers or not before.tie_break_due):
        yield t("{names} are level, and play a tie-break.", names=after.racers)


def _round_ended(after: Position) -> Iterator[Text]:
    for name, cards in after.last.won.items():
        animals = tuple(map(animal_name, dict.fromkeys(card.animal for card in cards)))
        yield tn(
            "{name} takes {n} card: {animals}.",
            "{name} takes {n} cards: {animals}.",
            len(cards),
            name=name,
            animals=animals,
        )
    for name, wrong in after.last.wrong.items():
        animals = tuple(map(animal_name, wrong))
        if owed := after.owed.get(name):
            yield tn(
                "{name} was wrong to take the {animals}, and puts back {n} card.",
                "{name} was wrong to take the {animals}, and puts back {n} cards.",
                owed,
                name=name,
                animals=animals,
            )
        else:
            yield t(
                "{name} was wrong to take the {animals}, but has no earlier card to lose.",
                name=name,
                animals=animals,
            )
    if escaped := tuple(map(animal_name, dict.fromkeys(c.animal for c in after.last.escaped))):
        yield t("Escaped, and still in the circle: {animals}.", animals=escaped)
