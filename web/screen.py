"""All that one screen is sent of a game, gathered in one step from its viewer's own view."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from basics.text import Text, t
from companion.captures.finish import Finish
from companion.engine.actions import NextStep, as_json
from companion.engine.forms import Form, Prompt, Stretch
from companion.engine.fouls import Foul
from companion.engine.leaving import Leave, who_left
from companion.engine.match import DEPTHS, Match, played
from companion.history.summary import house_rules
from companion.history.timeline import last_consequences
from companion.play import counts, disclosures, lessons
from companion.play.table import Table
from companion.referee import Referee
from web import refusals, set_up
from web.access import Viewer
from web.sensors import hardware

HISTORY = 8  # moves
RECENT = 200  # actions


class Whistle(Struct, frozen=True):
    foul: Foul
    own: bool
    """This viewer's tap was refused."""
    sensed: bool
    let_stand: dict[str, Any] | None


def screen(referee: Referee, table: Table, viewer: Viewer) -> dict[str, Any]:
    with table.lock:
        match, call, journal = table.match, table.call, referee.journal
        shown, lesson = match_shown(match, viewer), lessons.current(table)
        stretch = None if lesson else match.stretch
        forms = [_across(stretch, form) for form in shown["forms"]]
        children, finish = match.game.for_children(table.header.options), referee.desk.finish(table)
        return shown | {
            "forms": _dated(referee.desk.offered(table, forms), table),
            "counting": _dated(shown["counting"], table),
            "tallies": counts.kept(journal, table, shown["tallies"]),
            "prompt": stretch.prompt if stretch else _prompt(referee, table, finish),
            "id": table.id,
            "rev": table.rev,
            "house_rules": house_rules(match.game, asdict(table.header.options)),
            "foul": call and call.foul,
            "whistles": _whistles(table, viewer),
            "question": table.questions[0] if table.questions else None,
            "may_answer": may_answer(table, viewer),
            "notice": table.notice,
            "lesson": lesson,
            "may_learn": lessons.may_begin(table),
            "consequences": last_consequences(table),
            "disclosed": disclosures.disclosed(journal, table),
            "history": [match.tell(entry.action) for entry in table.entries[: -HISTORY - 1 : -1]],
            "finish": finish,
            "verdicts": _verdicts(match, finish, viewer),
            "reactions": table.reactions() if match.over and not children else {},
            "children": children,
            "seated": [*referee.journal.seats(table.id)],
            "left": who_left(entry.action for entry in table.entries),
            "leaving": _leaving(match) if viewer.host else {},
            "is_on": referee.tables.lobby.games[-1:] == (table.id,),
            "hardware": hardware(referee, table),
            "box_offer": _box_offer(match) if viewer.host else None,
        }


def _prompt(referee: Referee, table: Table, finish: Finish) -> Prompt:
    """A screen that would deal on by itself says so when an undo or a restart has stopped it."""
    prompt, heat = set_up.prompt(referee, table), table.match.heat
    if heat is None or heat.dealer == "table" or finish.dealing:
        return prompt
    stopped = heat.stage == "ready" or (heat.stage == "open" and heat.dealer == "auto")
    return replace(prompt, hint=t("The game waits for a tap to go on.")) if stopped else prompt


def _verdicts(match: Match, finish: Finish, viewer: Viewer) -> dict[str, bool | None]:
    """Whether each of the viewer's own touches was right. An animal in the hand can be dropped,
    so its holder is told nothing."""
    race, held = match.game.race, match.heat.held if match.heat else {}
    return {
        animal: race.is_right(match.position, animal)
        for player, animal in finish.touched
        if race and player == viewer.seat == held.get(animal)
    }


def _box_offer(match: Match) -> Text | None:
    box = match.game.box
    return box.offer(match.box, match.position) if box and match.over else None


def _across(stretch: Stretch | None, form: Form) -> Form:
    """Next goes to the end of the stretch."""
    if stretch is None or form.fixed != as_json(NextStep()):
        return form
    return replace(form, label=stretch.button, fixed=as_json(NextStep(stretch.steps)))


def _leaving(match: Match) -> dict[str, Foul | None]:
    """In a game that a player may leave: for each, what stands in the way now."""
    if Leave not in match.game.corrections or match.over or match.depth == "score":
        return {}
    return {player: match.check(Leave(player)) for player in match.players}


def _whistles(table: Table, viewer: Viewer) -> list[Whistle]:
    """The foul before the table, and the viewer's own refusal if that is another."""
    own, whistles = refusals.of(table, viewer), []
    for call in filter(None, [table.call] if own == table.call else [table.call, own]):
        may_stand = viewer.host and call.foul.may_stand
        let_stand = as_json(table.match.still_secret([call.action])[0]) if may_stand else None
        whistles.append(Whistle(call.foul, call == own, call.sensed, let_stand))
    return whistles


def _dated(forms: Iterable[Form], table: Table) -> list[Form]:
    """Once somebody has sent a form, it is a new one on every screen, with no picks left in it."""
    recent = [(entry.rev, as_json(played(entry.action))) for entry in table.entries[-RECENT:]]

    def last_sent(form: Form) -> int:
        return max((rev for rev, line in recent if form.is_filled_by(line)), default=0)

    return [replace(form, last_sent=last_sent(form)) if form.fields else form for form in forms]


def match_shown(match: Match, viewer: Viewer) -> dict[str, Any]:
    """The part that follows from the match alone."""
    game, position = match.game, match.position
    plays = viewer.plays
    corrects = viewer.host and match.depth == "referee" and not match.final
    return {
        "viewer": viewer,
        "game": game,
        "players": match.players,
        "depth": match.depth,
        "lighter": [*DEPTHS][: [*DEPTHS].index(match.depth)] if not match.over else [],
        "over": match.over,
        "prompt": match.prompt,
        "result": match.result,
        "view": game.view(position, viewer.seat),
        "heat": match.heat,
        "refereed": match.refereed,
        "forms": open_to(match, viewer) if plays else [],
        "counting": offered(match.counting_forms, viewer) if plays else [],
        "helpers": game.guide.helpers(position) if match.depth == "guide" else (),
        "tallies": game.tallies(position) if viewer.host else (),
        "corrections": game.correction_forms(position) if corrects else (),
    }


def open_to(match: Match, viewer: Viewer) -> list[Form]:
    """A host with a seat gets that seat's forms, and the table's for everyone else."""
    forms = offered(match.forms(viewer.seat), viewer)
    if viewer.host and viewer.seat:
        own = [form for form in forms if viewer.seat in form.seats]
        return [*own, *(form for form in match.forms() if viewer.seat not in form.seats)]
    return forms


def offered(forms: Iterable[Form], viewer: Viewer) -> list[Form]:
    return [form for form in forms if viewer.host or viewer.seat in form.seats]


def may_answer(table: Table, viewer: Viewer) -> bool:
    """Any player may settle a question, but only the host may undo."""
    undoes = any(a.undo for q in table.questions[:1] for row in q.rows for a in row.answers)
    return viewer.host or (viewer.seat is not None and not undoes)
