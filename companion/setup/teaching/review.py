"""A draft as the owner looks it over: its groups, and what it still lacks."""

from collections.abc import Collection
from typing import NamedTuple

from companion.engine.kit import Lot, Spread
from companion.engine.match import Match
from companion.setup.sets import colours_to_teach, wanted_kinds
from companion.setup.teaching.draft import NO_PIECE, Draft, Purpose
from companion.setup.teaching.plans import lots_of, next_spread


class Group(NamedTuple):
    kind: str
    """Empty if it has no name yet."""
    pieces: list[int]


class Review(NamedTuple):
    groups: list[Group]
    colours: list[int]
    wanted: list[str]
    missing: list[str]
    """The wanted kinds that neither the draft nor the game's set has."""
    unplaced: list[str]
    """Those of them that a picture should have shown."""
    unread: list[str]
    """Kinds that are printed on a kind of card, but were seen on none of the draft's."""
    spread: Spread
    """What the next picture should show."""


def groups_of(draft: Draft, lots: dict[str, Lot]) -> list[Group]:
    """The nameless come first, then the newest picture's kinds, and what is no piece comes last."""
    printed, order = {kind: lot.printed for kind, lot in lots.items()}, [*lots]
    members: dict[tuple[str, int], list[int]] = {}
    for number, piece in enumerate(draft.pieces):
        # A picture on a card gets its name by itself, once the tokens have theirs.
        if draft.is_shown(piece, printed) and (piece.kind or piece.on is None):
            members.setdefault((piece.kind, 0 if piece.kind else piece.group), []).append(number)
    groups = [Group(kind, numbers) for (kind, _), numbers in members.items()]

    def rank(group: Group) -> tuple[int, ...]:
        if group.kind in lots:
            return 1, -min(draft.pieces[n].shot for n in group.pieces), order.index(group.kind)
        return (2,) if group.kind == NO_PIECE else (0, -len(group.pieces))

    return sorted(groups, key=rank)


def review(
    draft: Draft, match: Match, known: Collection[str], purpose: Purpose, colours: Collection[int]
) -> Review:
    """`known` are the kinds of the game's set. With no `colours`, the likeliest are taken."""
    lots, have = lots_of(match), {*known, *draft.kinds}
    asked = {lot.kind for shot in draft.shots for row in shot.asked for lot in row}
    if draft.shots or not colours:
        colours = colours_to_teach(match, have, asked)
    wanted = wanted_kinds(match, purpose, colours)
    missing = [kind for kind in wanted if kind not in have]
    # The pictures on a card are named after the tokens, so those are asked for with it.
    printed = {kind for card in missing for kind in lots[card].printed} - draft.kinds
    spread = next_spread(match, {*missing, *printed} or set(wanted) - draft.kinds or wanted)
    assert spread, "a plan has every kind"
    unplaced = [kind for kind in missing if kind in asked]
    groups = groups_of(draft, lots)
    return Review(groups, sorted(colours), wanted, missing, unplaced, _unread(draft, lots), spread)


def _unread(draft: Draft, lots: dict[str, Lot]) -> list[str]:
    seen = {piece.kind for piece in draft.pieces if piece.on is not None}
    cards = (lot for kind, lot in lots.items() if kind in draft.kinds)
    return [kind for lot in cards for kind in lot.printed if kind not in seen]
