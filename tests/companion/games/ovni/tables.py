"""Ovni positions to start a test from."""

import json
from pathlib import Path

from msgspec.structs import replace

from basics.typed import convert
from companion.games.ovni.rules.flow import advanced
from companion.games.ovni.rules.holdings import Holdings
from companion.games.ovni.rules.pieces import ALIENS, CITIES
from companion.games.ovni.rules.position import Round, Token
from companion.storage import records
from tests.support import play, start

FOUR = ("red", "blue", "green", "yellow")
CARD = ["pilot", "abductor", "military"]


def aliens(*counts):
    """Pilots, abductors, builders and military."""
    return {kind: n for kind, n in zip(ALIENS, counts, strict=False) if n}


def table(players=FOUR, box=None, abilities=None, humans=None, **held):
    """Set up, with the planets in seat order from the nearest, and about to recruit."""
    match = start("ovni", players, box=box or {})
    position = replace(
        match.position,
        held={c: convert(held.get(c, {}), Holdings) for c in match.position.held},
        abilities=abilities or {},
        humans=humans or dict.fromkeys(CITIES, "unknown"),
        nearer=frozenset((a, b) for n, a in enumerate(players) for b in players[n + 1 :]),
        phase="dummy-start",
        queue=(),
    )
    return replace(match, position=advanced(position))


def acting(first="red", shielded=(), third_group=(), **setting):
    """The action phase, with `first` on turn."""
    match = table(**setting)
    order = (first, *(player for player in match.players if player != first))
    now = Round(
        1, "actions", order, shielded=frozenset(shielded), third_group=frozenset(third_group)
    )
    return replace(match, position=replace(match.position, phase="act", queue=order, round=now))


def dealt(match, *cards):
    cards = cards or [CARD] * len(match.position.area_letters)
    return play(match, *({"do": "deal", "card": card} for card in cards))


def resolved(match, *areas):
    """Each area is four tokens such as `red 5`. They are laid out face down, then shown."""
    tokens = [[token.split() for token in area.split(", ")] for area in areas]
    laid = tuple(
        tuple(Token(c, n % 2 == 1, int(v) if n % 2 else None) for n, (c, v) in enumerate(area))
        for area in tokens
    )
    position = advanced(replace(match.position.in_round(areas=laid), queue=()))
    shows = ({"do": "show", "value": value} for area in tokens for _, value in area[::2])
    return play(replace(match, position=position), *shows)


def do(action, player, **keys):
    return {"do": action, "player": player, **keys}


def count(colour, counter, by=1):
    return {"do": "count", "colour": colour, "counter": counter, "by": by}


def case(name):
    """The start of a record in `cases`, and its lines."""
    text = (Path(__file__).parent / "cases" / f"ovni-{name}.jsonl").read_text("utf-8")
    header, *lines = map(json.loads, text.splitlines())
    return records.parse_header(header).start(), lines


def held(match, colour):
    return match.position.held[colour]
