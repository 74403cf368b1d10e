"""Games and fouls in the JSON of the fixed interface, and in words for a terminal."""

from collections.abc import Iterator
from typing import Any

from basics.text import Text, t
from companion.engine.fouls import Foul
from companion.engine.match import Match
from companion.engine.results import Result
from companion.history.timeline import last_consequences
from companion.play.questions import Question
from companion.play.table import Table


def public_state(table: Table) -> dict[str, Any]:
    with table.lock:
        match, call = table.match, table.call
        return {
            "id": table.id,
            "game": match.game.id,
            "seq": len(table.entries),
            "rev": table.rev,
            **standing(match),
            **({"over": True, **table.result} if table.result else {}),
            "prompt": str(match.prompt.text),
            "consequences": [*map(str, last_consequences(table))],
            "question": question_json(table.questions[0]) if table.questions else None,
            "foul": foul_json(call.foul) if call and call.sensed else None,
        }


def standing(match: Match) -> dict[str, Any]:
    result = match.result
    return {"over": result.over, "scores": result.scores, "winners": list(result.winners)}


def foul_json(foul: Foul) -> dict[str, Any]:
    return {
        "rule": foul.rule,
        "message": str(foul.message),
        "section": str(foul.section),
        "players": list(foul.players),
    }


def question_json(question: Question) -> dict[str, Any]:
    rows = [
        {"label": str(row.label), "answers": [str(answer.label) for answer in row.answers]}
        for row in question.rows
    ]
    return {"text": str(question.text), "rows": rows}


def result_in_words(result: Result) -> Iterator[Text]:
    for name, score in result.scores.items():
        parts = ", ".join(f"{s.label} {s.working}" for s in result.sums[name] if s.points)
        many = len(result.sums[name]) > 1 and parts
        line = t("{name}: {n} ({parts})", name=name, n=score, parts=parts)
        yield line if many else t("{name}: {n}", name=name, n=score)
    if len(result.winners) == 1:
        yield t("{name} wins!", name=result.winners)
    elif result.winners:
        yield t("{names} are level at the top.", names=result.winners)
    if result.remark:
        yield result.remark


def match_in_words(match: Match) -> Iterator[Text]:
    yield from result_in_words(match.result)
    if not match.over:
        yield t("The game is not over. {prompt}", prompt=match.prompt.text)
