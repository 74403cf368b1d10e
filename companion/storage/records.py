"""Records: a header and an action a line, read with forgiveness and written in one form."""

import json
from collections.abc import Iterable
from io import StringIO
from itertools import islice
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from basics.errors import BadInput, Newer, about
from basics.files import parse_json
from basics.text import t
from basics.typed import convert, fold, fold_keys
from companion.engine.actions import (
    SHARED,
    Action,
    AsEarlier,
    Depth,
    FinalCount,
    Overrule,
    as_json,
    tag,
)
from companion.engine.box_changes import EditBox
from companion.engine.fouls import Foul
from companion.engine.match import Match
from companion.engine.players import named, seated
from companion.games.registry import GAMES, game_called

FORMAT = 1


class _Version(Struct):
    format: Annotated[int, Meta(ge=1)] = FORMAT


class Header(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    format: int = FORMAT
    game: str
    players: tuple[str, ...]
    options: Any = None
    depth: Depth = "referee"
    earlier: bool = False
    """It was set up under rules that have since been mended."""

    def start(self) -> Match:
        game = GAMES[self.game]
        position = game.set_up(self.players, self.options)
        if self.earlier and game.earlier:
            position = game.earlier.set_up(position)
        match = Match(game, self.players, position, self.depth, box=game.box and self.options.box)
        if self.depth == "referee":
            return match
        return (match.at_step_as_earlier if self.earlier else match.at_step)(self.depth, 0)

    @property
    def set_up_has_changed(self) -> bool:
        """Whether the first release began this game at another position."""
        then, now = (replace(self, earlier=earlier).start() for earlier in (True, False))
        return bool(then.position != now.position)

    def as_json(self) -> dict[str, Any]:
        line: dict[str, Any] = msgspec.to_builtins(self)
        if self.depth == "referee":
            del line["depth"]
        if not self.earlier:
            del line["earlier"]
        return line


def parse_header(raw: object) -> Header:
    keys = fold_keys(raw)
    if "do" in keys:
        raise BadInput(t("The header, which names the game and its players, is missing."))
    if (version := convert(keys, _Version).format) > FORMAT:
        raise Newer(t("Format {n} is of a newer version: update Table Referee.", n=version))
    header = convert(keys, Header)
    game = game_called(header.game)
    with about("options"):
        options: Any = convert({} if header.options is None else header.options, game.options_type)
    players = seated(header.players, game.player_counts)
    return replace(header, game=game.id, players=players, options=options)


def parse_action(raw: object, match: Match) -> Action:
    """The typed action. Only the game's set-up bears on this, never the state of play."""
    game = match.game
    action = _one_of((*game.moves, *game.corrections, *SHARED), raw)
    if isinstance(action, Overrule):
        return Overrule(_spelled(_one_of(game.moves, action.action), match))
    if isinstance(action, FinalCount) and action.tie_break is not None:
        if game.shares_wins:
            raise BadInput(t("This game has no tie-break to be played."))
        action = replace(action, tie_break=named(action.tie_break, match.players))
    if isinstance(action, FinalCount) and action.players is not None:
        counts = {named(name, match.players): n for name, n in action.players.items()}
        action = replace(action, players={name: counts.get(name, {}) for name in match.players})
        match.apply(action)  # refuses counts that the box cannot supply
        return action
    return _spelled(action, match)


def parse_line(raw: object, match: Match) -> Action:
    """A line of a record or a journal: an action, perhaps of earlier rules, or a box edit."""
    if isinstance(raw, dict) and raw.get("do") == tag(EditBox) and match.game.box:
        return convert(raw, EditBox)
    if isinstance(raw, dict) and raw.get("do") == tag(AsEarlier):
        return AsEarlier(parse_action(convert(raw, AsEarlier).action, match))
    return parse_action(raw, match)


class Judged(Struct, frozen=True):
    header: Header
    actions: list[Action]
    """Those that stand."""
    match: Match
    fouls: list[tuple[int, Foul]]
    """With the numbers of their lines, which are left unapplied."""
    written: list[Action]
    """Every line, fouled or not."""


def judge(text: str, most_actions: int | None = None) -> Judged:
    lines = ((n, line.strip()) for n, line in enumerate(StringIO(text), 1) if not line.isspace())
    number, first = next(lines, (0, ""))
    if not first:
        raise BadInput(t("The record is empty."))
    with about(t("line {n}", n=number)):
        header = parse_header(raw := parse_json(first))
        # Only an export spells a header out whole, and today's would say `"earlier": false` too.
        unmarked = not header.earlier and raw == json.loads(json.dumps(header.as_json()))
        if exported_earlier := unmarked and header.set_up_has_changed:
            header = replace(header, earlier=True)
        match = header.start()
    rest = [*islice(lines, most_actions)]
    if next(lines, None):
        raise BadInput(t("The record has more than {n} actions.", n=len(rest)))
    actions, fouls, written = [], [], []
    for number, line in rest:
        with about(t("line {n}", n=number)):
            action = parse_line(parse_json(line), match)
        written.append(action)
        if exported_earlier and match.check(AsEarlier(action)) is None:
            action = match.as_it_was_played(action)
        if foul := match.check(action):
            fouls.append((number, foul))
        else:
            actions.append(action)
            match = match.apply(action)
    return Judged(header, actions, match, fouls, written)


def replay(text: str) -> tuple[Match, list[tuple[int, Foul]]]:
    """Where a record ends, and its fouled lines."""
    judged = judge(text)
    return judged.match, judged.fouls


def write(header: Header, actions: Iterable[Action]) -> str:
    mark = {"earlier": header.earlier} if header.set_up_has_changed else {}
    lines = [header.as_json() | mark, *map(as_json, actions)]
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def _one_of(kinds: Iterable[type[Action]], raw: object) -> Action:
    keys = fold_keys(raw)
    known = {tag(kind): kind for kind in kinds}
    do = keys.pop("do", None)
    if not isinstance(do, str):
        raise BadInput(t("The key “do”, which names the action, is missing or is not text."))
    if fold(do) not in known:
        raise BadInput(t("Unknown action “{do}”: there are {known}.", do=do[:60], known=(*known,)))
    return convert(keys, known[fold(do)])


def _spelled(action: Action, match: Match) -> Action:
    if (player := getattr(action, "player", None)) is not None:
        action = replace(action, player=named(player, match.players))
    return match.game.spelled(match.position, action)
