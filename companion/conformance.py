"""Plays a game at random by its own forms, and checks what the referee takes for granted."""

import random
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from basics.errors import BadInput
from basics.text import Text
from basics.typed import fold
from companion.engine.actions import Action, FinalCount, NextStep, SetDepth
from companion.engine.forms import Form
from companion.engine.game import Game
from companion.engine.match import Match
from companion.engine.opening import Opening
from companion.engine.slot_model import SlotModel
from companion.following.explainer import explain
from companion.storage import records
from companion.storage.records import Header
from vision.sighting import Sighting, Token

MOVES = 80  # in each random game, unless it ends sooner
TRIES = 100  # at filling in a form at random, before a game is left where it stands
GUIDE_STEPS = 12


class Nonconforming(Exception):
    """The game breaks a rule of the interface. The message, for its author, says which."""


def require(holds: object, rule: str) -> None:
    if not holds:
        raise Nonconforming(rule)


def headers(game: Game[Any]) -> Iterator[Header]:
    """The fewest and the most players with the default options, then each other option."""
    counts = dict.fromkeys((game.player_counts[0], game.player_counts[-1]))
    tables: list[tuple[int, dict[str, object]]] = [(count, {}) for count in counts]
    for field in game.option_fields:
        tables += [(game.player_counts[0], {field.name: c.value}) for c in field.choices[1:]]
    for count, options in tables:
        players = [f"Player {n + 1}" for n in range(count)]
        yield records.parse_header({"game": game.id, "players": players, "options": options})


def play_at_random(header: Header, seed: int) -> list[Action]:
    """The actions of one checked game. Raises `Nonconforming`, or whatever the game raises."""
    chance, match, actions = random.Random(seed), header.start(), list[Action]()
    require(match.position == header.start().position, "set_up gives the same position each time")
    _check_camera(match)
    while len(actions) < MOVES and not match.over:
        _check_screens(match)
        if (action := _random_move(match, chance)) is None:
            break
        after = _checked_apply(match, action)
        _check_followed(match, after)
        match = after
        actions.append(action)
    require(actions, "forms offers a legal first move")
    _check_screens(match)
    replayed, fouls = records.replay(records.write(header, actions))
    require(not fouls and replayed.position == match.position, "a record replays as it was played")
    public = match.game.without_secrets(match.position, actions)
    require(len(public) == len(actions), "without_secrets keeps every action")
    for form in match.game.correction_forms(match.position):
        if correction := _legal(form, match, chance):
            _check_screens(_checked_apply(match, correction))
    _check_lighter_depths(header.start() if match.over else match)
    return actions


def _random_move(match: Match, chance: random.Random) -> Action | None:
    """Forms that are set aside, such as resigning, are tried only once the usual ones fail."""
    forms = [form for seat in (None, *match.players) for form in match.forms(seat)]
    require(forms, "a game that is not over offers a form")
    for offered in ([form for form in forms if not form.aside], forms):
        for _ in range(TRIES if offered else 0):
            if action := _legal(chance.choice(offered), match, chance):
                return action
    return None


def _legal(form: Form, match: Match, chance: random.Random) -> Action | None:
    """The form's action with random picks, unless those picks are refused."""
    line = deepcopy(form.fixed)
    for field in form.fields:
        require(field.choices, f"the field {field.name!r} has choices")
        picks = [chance.choice(field.choices).value for _ in range(field.count or 1)]
        value: object = picks if field.count else picks[0]
        if field.each:
            value = {pick: n * field.each for pick, n in Counter(picks).items()}
        key, _, inner = field.name.partition(".")
        line[key] = {**line.get(key, {}), inner: value} if inner else value
    try:
        action = records.parse_action(line, match)
    except BadInput as error:
        require(form.fields or form.open_ended, f"the form {line} is an action: {error.text}")
        return None
    action = match.as_journalled(action, lambda _, below: chance.randrange(below))[0]
    if foul := match.check(action):
        owner = foul.rule.partition(".")[0]
        require(owner in (match.game.id, "referee"), "a foul's rule begins with the game's id")
        _require_words(foul.section, foul.message)
        return None
    return action


def _checked_apply(match: Match, action: Action) -> Match:
    before, after = deepcopy(match.position), match.apply(action)
    require(match.position == before, "apply leaves the position that it is given unchanged")
    require(match.apply(action).position == after.position, "apply gives one result each time")
    _require_words(match.tell(action), *match.consequences(action, after))
    return after


def _check_screens(match: Match) -> None:
    players, prompt, result = {*match.players}, match.prompt, match.result
    _require_words(prompt.phase, prompt.text, *filter(None, [prompt.hint]))
    require({*prompt.players} <= players, "a prompt is for players of the game")
    require(result.scores.keys() == players, "a result has sums for every player")
    require({*result.winners} <= players, "the winners are players of the game")
    for seat in (None, *match.players):
        match.game.view(match.position, seat)


def _check_lighter_depths(match: Match) -> None:
    match = match.apply(SetDepth("guide"))
    for _ in range(GUIDE_STEPS):
        _check_screens(match := match.apply(NextStep()))
    counted = match.apply(SetDepth("score")).apply(FinalCount())
    require(counted.over, "a final count ends the game")
    _check_screens(counted)


def _check_camera(match: Match) -> None:
    if (model := match.game.camera_model) is None:
        return
    zones, kinds = model.zones(match.players), model.kinds_in(match.position)
    require(all(name == fold(name) for name in (*zones, *kinds)), "zones and kinds are lower case")
    read = {match.game.readers.cards, match.game.readers.tiles} - {None}
    require(read <= zones.keys(), "each reader's zone is one of the game's zones")
    plan = match.game.teaching_plan(match.position)
    planned = {lot.kind for spread in plan for row in spread.rows for lot in row}
    require(kinds.keys() <= planned, "the teaching plan shows every kind of piece")
    stickers = {kind for kind, _ in match.game.kit().stickers}
    require(stickers <= model.kinds.keys(), "the kit's stickers are for kinds that are taught")
    for hidden in (frozenset[str](), frozenset(zones)):
        lacks = model.opening(match.position, Sighting(0, 0, (), hidden), Opening()).lacks
        _require_words(*zones.values(), *kinds.values(), *(lack.what for lack in lacks))


def _check_followed(match: Match, after: Match) -> None:
    """A `SlotModel` says what the table looks like, so a perfect camera can be simulated."""
    if not isinstance(model := match.game.camera_model, SlotModel):
        return
    zones = [*model.zones(match.players)]
    slots = [*model.expected(after.position)]
    require(all(slot.zone in zones for slot in slots), "expected names the game's own zones")
    tokens = tuple(
        Token(n, slot.kind, slot.zone, 100.0 * n, 0.0, 30.0) for n, slot in enumerate(slots, 1)
    )
    seen = Sighting(10, 0, tokens)
    differences = [*model.differences(after.position, model.blank, seen)]
    require(not differences, "a table that is just as expected shows no difference")
    if Counter(slots) != Counter(model.expected(match.position)):
        explanations = explain(model.propose, match, model.blank, seen)
        found = any(e.match.position == after.position and not e.foul for e in explanations)
        require(found, "moves offers each legal move that changes the table")


def _require_words(*texts: object) -> None:
    for text in texts:
        require(isinstance(text, Text) and text.say(), f"{text!r} is a message made with t()")
