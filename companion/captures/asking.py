"""The judge's doubts and remarks, in words for the table."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

from basics.text import Text, t
from companion.captures.verdicts import Remark, Unsure
from companion.questions import Answer, Question, Row
from companion.rules.actions import Action
from companion.rules.match import Match
from companion.rules.senses import Race


def question(doubt: Unsure, match: Match, race: Race[Any]) -> Question | None:
    """`None` if the rules have left nothing to ask."""
    heat = race.heat(match.position)
    candidates = {
        animal: players
        for animal, players in doubt.candidates.items()
        if animal not in heat.held or doubt.why in ("lost", "late", "dead heat")
    }
    if not candidates and doubt.why != "lost":
        return None

    def give(animal: str, player: str | None) -> tuple[Action, ...]:
        holder = heat.held.get(animal)
        if holder == player:
            return ()
        drop = (race.drop(holder, animal),) if holder else ()
        return (*drop, race.capture(player, animal)) if player else drop

    def same_round(later: Match) -> bool:
        now = race.heat(later.position)
        untouched = all(now.held.get(a) == heat.held.get(a) for a in candidates)
        return later.refereed and (now.round, now.stage) == (heat.round, "open") and untouched

    rows = _swaps(candidates, race, give) or tuple(
        Row(
            (
                *(Answer(p, give(animal, p), f"seat-{match.players.index(p)}") for p in players),
                Answer(t("Nobody"), give(animal, None)),
            ),
            race.label(animal) if len(candidates) > 1 else "",
        )
        for animal, players in candidates.items()
    )
    animals = tuple(map(race.label, candidates))
    return Question(
        _wording(doubt, animals), rows or (Row((Answer(t("It is right")),)),), same_round
    )


def remark(said: Remark, race: Race[Any]) -> Text:
    animal = race.label(said.animal)
    if said.about == "no card":
        return t("I saw the dice, but I need the card first. Tap in the card, then the roll.")
    if said.about == "chatter" and said.player:
        return t("The buzzer of {name} is chattering, so I am not counting it.", name=said.player)
    if said.about == "chatter":
        return t("The pad of the {animal} is chattering, so I am not counting it.", animal=animal)
    if said.player:
        return t("False start: {name} was before the roll. No penalty.", name=said.player)
    return t("The {animal} left its pad before the roll: put it back. No penalty.", animal=animal)


def _wording(doubt: Unsure, animals: tuple[Text | str, ...]) -> Text:
    if not animals:
        return t("Signals from the board were lost. Is the list of captures right?")
    return {
        "dead heat": t("Dead heat! Who gets the {animal}?", animal=animals),
        "scramble": t("Who has the {animal}?", animal=animals),
        "lost": t("Signals from the board were lost. Who has the {animal}?", animal=animals),
        "stray": t("Was the {animal} captured, or only out of place?", animal=animals),
        "late": t("An earlier touch came in late. Who gets the {animal}?", animal=animals),
    }[doubt.why]


def _swaps(
    candidates: dict[str, tuple[str, ...]],
    race: Race[Any],
    give: Callable[[str, str], tuple[Action, ...]],
) -> tuple[Row, ...]:
    """The usual scramble, of two players and two animals, takes one tap."""
    players = tuple(dict.fromkeys(p for among in candidates.values() for p in among))
    if len(candidates) != 2 or len(players) != 2:
        return ()
    one, other = candidates
    answers = [
        Answer(
            t(
                "{a} has the {one}, {b} the {other}",
                a=a,
                b=b,
                one=race.label(one),
                other=race.label(other),
            ),
            give(one, a) + give(other, b),
        )
        for a, b in permutations(players)
    ]
    answers += [
        Answer(t("{name} has both", name=p), give(one, p) + give(other, p)) for p in players
    ]
    return (Row((*answers, Answer(t("Something else: we will tap it in")))),)
