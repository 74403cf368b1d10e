"""Fills in the kinds that the owner has not given: by place, by looks, and by what is left."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from msgspec.structs import replace

from companion.engine.kit import Lot
from companion.setup.teaching.draft import NO_PIECE, Draft, Found
from companion.setup.teaching.placing import place
from vision.pieces.grouping import Apart, groups

# Differences of looks.
UNTURNED = 0.4  # up to this, a piece shows the same face as in an earlier picture
A_COPY = 0.9
SAME_PAINT = 0.9
SAME_FORM = 0.85
LEAD = 1.25  # times: the nearest rival is this much further off


def placed(draft: Draft, number: int, apart: Apart) -> Draft:
    """With the kinds that the plan gives to the pieces of one picture."""
    shot, pieces = draft.shots[number], [*draft.pieces]
    loose = [n for n, piece in enumerate(pieces) if piece.on is None]
    own = [n for n in loose if pieces[n].shot == number]
    earlier = [n for n in loose if pieces[n].shot < number]
    asked = sum(lot.copies for row in shot.asked for lot in row)
    if own and earlier:  # most of what was there before may still be
        news = apart.looks[np.ix_(own, earlier)].min(1)
        limit = max(UNTURNED, 1.5 * np.median(news) if len(own) > 3 * asked else 0)
        newest = np.argsort(-news)[: None if len(own) <= 3 * asked else asked + asked // 4]
        own = [own[n] for n in newest if news[n] > limit]
    if not own:
        return draft
    turn = next((each.turn for each in draft.shots[:number] if each.turn is not None), None)
    found = place([pieces[n] for n in own], apart.looks[np.ix_(own, own)], shot.asked, turn)
    if not (found.followed or (earlier and turn is not None)):
        return draft
    for n, kind in zip(own, found.kinds, strict=True):
        pieces[n] = replace(pieces[n], placed=kind)
    shots = *draft.shots[:number], replace(shot, turn=found.turn), *draft.shots[number + 1 :]
    return replace(draft, shots=shots, pieces=tuple(pieces))


def guessed(
    draft: Draft, apart: Apart, lots: dict[str, Lot], colours: Sequence[Sequence[str]]
) -> Draft:
    """`colours` has each player colour's kinds, all in the same order."""
    pieces = draft.pieces
    kinds = [piece.told or piece.placed for piece in pieces]
    loose = [n for n, piece in enumerate(pieces) if piece.on is None]
    asked = {lot.kind for shot in draft.shots for row in shot.asked for lot in row}
    numbers = groups(apart.looks[np.ix_(loose, loose)], len(asked))
    group = _parted(dict(zip(loose, numbers, strict=True)), pieces, kinds)

    def name(members: Collection[int], kind: str) -> None:
        for n in members:
            kinds[n] = kind

    def unnamed() -> list[list[int]]:
        waiting = [n for n in loose if not kinds[n]]
        return [[n for n in waiting if group[n] == g] for g in sorted({group[n] for n in waiting})]

    def copy_earlier() -> None:
        """A piece is what it was in an earlier picture."""
        for n in (n for n in loose if not kinds[n]):
            earlier = [m for m in loose if pieces[m].shot < pieces[n].shot]
            m = min(earlier, key=lambda m: apart.looks[n, m], default=None)
            if m is not None and apart.looks[n, m] < A_COPY:
                kinds[n], group[n] = kinds[m], group[m]

    copy_earlier()
    for n in (n for n in loose if not kinds[n]):
        # A kind that the box has once has no copy, and its neighbours look much like it.
        like = [m for m in loose if group[m] == group[n] and pieces[m].told + pieces[m].placed]
        m = min(like, key=lambda m: apart.looks[n, m], default=None)
        if m is not None and (kinds[m] not in lots or lots[kinds[m]].copies > 1):
            kinds[n] = kinds[m] if apart.looks[n, m] < A_COPY else ""
    for members, kind in _by_paint_and_form(unnamed(), kinds, apart, colours):
        if kind in asked and kind not in kinds:
            name(members, kind)
    if len(left := asked - set(kinds)) == 1 == len(unnamed()):
        name(unnamed()[0], left.pop())
    copy_earlier()
    for n, piece in enumerate(pieces):
        if piece.on is not None and not piece.told:
            printed = lots[kinds[piece.on]].printed if kinds[piece.on] in lots else ()
            tokens = [m for m, kind in enumerate(kinds) if kind in printed]
            tokens = [m for m in tokens if pieces[m].on is None or pieces[m].told]
            whole = printed and {kinds[m] for m in tokens} == set(printed)
            kinds[n] = kinds[min(tokens, key=lambda m: apart.pictures[n, m])] if whole else ""
    named = (replace(p, kind=kinds[n], group=group.get(n, 0)) for n, p in enumerate(pieces))
    return replace(draft, pieces=tuple(named))


def _parted(group: dict[int, int], pieces: Sequence[Found], kinds: list[str]) -> dict[int, int]:
    """Pieces that the owner split off from a group do not take the rest along."""
    split = {group[n] for n in group if pieces[n].told and kinds[n] != NO_PIECE}
    return {n: -g if g in split and not kinds[n] else g for n, g in group.items()}


def _by_paint_and_form(
    unnamed: list[list[int]], kinds: list[str], apart: Apart, colours: Sequence[Sequence[str]]
) -> list[tuple[list[int], str]]:
    """Once a red UFO and a blue barn have names, so have the blue UFO and the red barn."""
    traits = {kind: (c, f) for c, own in enumerate(colours) for f, kind in enumerate(own)}
    named = [(n, *traits[kind]) for n, kind in enumerate(kinds) if kind in traits]
    guesses = []
    for members in unnamed if named else ():
        paints, forms = (table[members].mean(0) for table in (apart.paints, apart.forms))
        colour = _nearest([(paints[n], c) for n, c, _ in named], SAME_PAINT)
        form = _nearest([(forms[n], f) for n, _, f in named], SAME_FORM)
        if colour is not None and form is not None:
            guesses.append((members, colours[colour][form]))
    counts = Counter(kind for _, kind in guesses)
    return [(members, kind) for members, kind in guesses if counts[kind] == 1]


def _nearest(options: list[tuple[float, int]], limit: float) -> int | None:
    difference, best = min(options)
    rival = min((other for other, each in options if each != best), default=np.inf)
    return best if difference < limit and rival > LEAD * difference else None
