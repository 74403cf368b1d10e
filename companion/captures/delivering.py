"""Between a judge and its table: where the table stands, and what each verdict does there."""

from typing import Any

from companion.captures import asking
from companion.captures.judge import Judge
from companion.captures.signals import Standing, seconds_between
from companion.captures.verdicts import Captured, Ended, Remark, Rolled, Unsure, Verdict
from companion.engine.senses import Race
from companion.play.questions import Stake
from companion.play.table import Table


def race_of(table: Table) -> Race[Any]:
    race = table.match.game.race
    assert race is not None, "only games of speed are sent signals"
    return race


def standing_of(table: Table) -> Standing:
    stakes = [question.stake for question in table.questions if question.stake]
    asked = {animal: who for stake in stakes for animal, who in stake.candidates.items()}
    return Standing(race_of(table).heat(table.match.position), asked, table.replies, table.undos)


def carry_out(verdict: Verdict, table: Table, judge: Judge) -> None:
    race, current = race_of(table), judge.round
    heat = race.heat(table.match.position)
    match verdict:
        case Rolled(white, black) if heat.guided:
            table.tell(table.match.tell(race.roll(white, black)))
        case Rolled(white, black):
            table.act(race.roll(white, black), sensed=True)
        case Captured(animal) if heat.guided and animal in heat.held:
            pass  # a guide calls no fouls
        case Captured(animal, by) if current and heat.held.get(animal) != by.player:
            began = current.opening.stamp if current.opening.sensed else None
            reaction = seconds_between(began, by.delayed(0).stamp) if began else None
            table.act(race.capture(by.player, animal), reaction=reaction, sensed=True)
        case Ended():
            ask_who_was_first(table, judge)
            table.act(race.end(table.match.position), sensed=True)
        case Unsure(why, candidates) if candidates or not heat.guided:
            stake, topic = Stake(heat.round, why, candidates), f"who has {sorted(candidates)}"
            question = asking.who_has(stake, table.match, race, topic)
            if question and question not in table.questions:
                table.ask(question)
        case Remark():
            table.tell(asking.remark(verdict, race))


def ask_who_was_first(table: Table, judge: Judge) -> None:
    """That question stands for as long as the judge has level buzzes, once the hands are still."""
    current = judge.round
    tie = current.tie(judge.standing) if current and table.match.heat else None
    wanted = asking.who_was_first(tie, table.match, current.number) if tie and current else None
    for question in table.questions:
        if question.stake and question.stake.why == "level buzzes" and question != wanted:
            table.withdraw(question)
    if wanted and current and current.still and wanted not in table.questions:
        table.ask(wanted)
