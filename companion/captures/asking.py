"""The judge's doubts and remarks, in words for the table."""

from collections.abc import Callable
from itertools import permutations
from typing import Any

from msgspec.structs import replace

from basics.text import Text, t
from companion.captures.verdicts import Remark, Tied
from companion.engine.actions import Action
from companion.engine.match import Match
from companion.engine.senses import Race
from companion.play.questions import Answer, Question, Row, Stake


def who_has(stake: Stake, match: Match, race: Race[Any], topic: str) -> Question | None:
    """`None` if the rules have left nothing to ask."""
    heat = race.heat(match.position)
    candidates = {
        animal: players
        for animal, players in stake.candidates.items()
        if animal not in heat.held or stake.why in ("lost", "late", "dead heat")
    }
    if not candidates and stake.why != "lost":
        return None

    def give(animal: str, player: str | None) -> tuple[Action, ...]:
        holder = heat.held.get(animal)
        if holder == player:
            return ()
        drop = (race.drop(holder, animal),) if holder else ()
        return (*drop, race.capture(player, animal)) if player else drop

    rows = _swaps(candidates, race, give) or tuple(
        Row(
            (
                *(Answer(p, give(animal, p), _seat(p, match)) for p in players),
                Answer(t("Nobody"), give(animal, None)),
            ),
            race.label(animal) if len(candidates) > 1 else "",
        )
        for animal, players in candidates.items()
    )
    stake = replace(stake, candidates=candidates)
    return Question(
        _wording(stake, race), rows or (Row((Answer(t("It is right")),)),), topic, stake
    )


def who_was_first(tie: Tied, match: Match, number: int) -> Question:
    """With no pads, the animal is not known yet. The answer puts the buzzes in order."""
    answers = [Answer(p, icon=_seat(p, match), reply=p) for p in tie.players]
    row = Row((*answers, Answer(t("Nobody"), reply="")))
    stake = Stake(number, "level buzzes", {})
    return Question(t("Dead heat! Who was first?"), (row,), tie.topic, stake)


def left_open(question: Question, before: Match, after: Match) -> Question | None:
    """What is still to be asked after a move: a move settles the animals that it passes on."""
    stake, race = question.stake, after.game.race
    if stake is None or race is None or after.heat is None:
        return None
    then, now = race.heat(before.position), race.heat(after.position)
    if (now.round, now.stage) != (stake.round, "open"):
        return None
    if not stake.candidates:
        return question
    left = {a: who for a, who in stake.candidates.items() if now.held.get(a) == then.held.get(a)}
    return who_has(replace(stake, candidates=left), after, race, question.topic) if left else None


def cuts_short(question: Question, after: Match) -> bool:
    """Whether the question's round would be over, and its cards handed out, with no answer.

    A guided table hands out its own cards, so it may leave any question unanswered.
    """
    stake, race = question.stake, after.game.race
    if after.depth != "referee":
        return False
    return bool(stake and race and race.heat(after.position).round > stake.round)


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


def _seat(player: str, match: Match) -> str:
    return f"seat-{match.players.index(player)}"


def _wording(stake: Stake, race: Race[Any]) -> Text:
    animals = tuple(map(race.label, stake.candidates))
    if not animals:
        return t("Signals from the buzzers were lost. Is the list of captures right?")
    return {
        "dead heat": t("Dead heat! Who gets the {animal}?", animal=animals),
        "scramble": t("Who has the {animal}?", animal=animals),
        "lost": t("Signals from the buzzers were lost. Who has the {animal}?", animal=animals),
        "stray": t("Was the {animal} captured, or only out of place?", animal=animals),
        "late": t("An earlier touch came in late. Who gets the {animal}?", animal=animals),
        "early": t(
            "Nobody touched “Rolled!”, so {name} may have been too early. Who gets the {animal}?",
            name=next(iter(stake.candidates.values()))[:1],
            animal=animals,
        ),
    }[stake.why]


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
