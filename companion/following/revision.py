"""Replays the latest sightings with one piece read otherwise, to see whether the record changes.

Pure: whoever calls `search` says when its time is up.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.engine import costs
from companion.engine.actions import Action
from companion.engine.match import Match
from companion.following.step import Progress, Stepper
from vision.sighting import Guess, Sighting, Token

MAX_STEPS = 400  # sightings that one search may replay, whatever the machine's speed

WORTH_TRYING = costs.FOUL + costs.MARGIN
"""A misreading that costs more than this could not save anyone from an accusation."""


class Moment(Struct, frozen=True):
    """One sighting, with the state that it met and what came of it."""

    match: Match
    memory: Any
    taps: tuple[Action, ...]
    """What people and other sensors added to `match` just before the sighting."""
    seen: Sighting
    claims: tuple[str, ...] = ()
    made: tuple[Action, ...] = ()
    """What the camera recorded."""


class Rereading(Struct, frozen=True):
    was: Token
    now: Token | None
    """`None` if it was nothing at all."""


class Revision(Struct, frozen=True):
    changes: tuple[Rereading, ...]
    moments: list[Moment]
    """The whole window, replayed with the changes."""
    end: Progress
    removed: tuple[Action, ...]
    """The last actions of the record, from the first that differs."""
    added: tuple[Action, ...]
    certain: bool = True
    """Whether it leads the record as it stands, and every other revision, by the margin."""


def reread(
    stepper: Stepper, moments: Sequence[Moment], changes: Sequence[Rereading]
) -> Revision | None:
    """`None` if those readings leave no trace, or if what people tapped in then makes no sense."""
    firsts = {change.was.id: _first_sight(moments, change.was) for change in changes}
    start = min(*firsts.values(), len(moments) - 1)
    match, memory = moments[start].match, moments[start].memory
    replayed, waiting, ahead = [*moments[:start]], list[Action](), list[Action]()
    for index, moment in enumerate(moments[start:], start):
        changed = {c.was.id: c.now for c in changes if firsts[c.was.id] <= index}
        seen = _with_readings(moment.seen, changed)
        over = seen is moment.seen and start < index < len(moments) - 1 and len(changes) == 1
        if over and (memory, match.position) == (moment.memory, moment.match.position):
            return None  # the piece has gone, and all is as it was without the change
        before, tapped = match, []
        for tap in moment.taps:  # one that the camera has now seen for itself is not made twice
            ahead.remove(tap) if tap in ahead else waiting.append(tap)
        while waiting and not match.check(waiting[0]):
            tapped.append(waiting.pop(0))
            match = match.apply(tapped[-1])
        end = stepper.advance(match, memory, seen, moment.claims)
        replayed.append(Moment(before, memory, (*tapped,), seen, moment.claims, end.actions))
        match, memory = end.match, end.memory
        ahead += end.actions
        for action in moment.made:
            if action in ahead:
                ahead.remove(action)
    if waiting:
        return None
    old, new = _actions(moments[start:]), _actions(replayed[start:])
    same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
    same = min(len(old), len(new)) if same is None else same
    return Revision((*changes,), replayed, end, old[same:], new[same:])


def search(
    stepper: Stepper,
    moments: Sequence[Moment],
    now: Progress,
    kinds: Collection[str],
    accused: bool,
    out_of_time: Callable[[], bool],
) -> Revision | None:
    """The likeliest single misreading that explains the last moment better than the record does.

    `kinds` are those of the pieces that are amiss. Against an accusation, a revision only has to
    come within the margin; it is then not `certain`.
    """
    model, seen = stepper.model, moments[-1].seen
    misfit = model.misfit(now.match.position, now.memory, seen)
    to_beat = misfit + (WORTH_TRYING if accused else -costs.MARGIN)
    found, steps = list[tuple[float, Revision]](), 0
    for cost, change in sorted(_suspects(moments, kinds), key=lambda pair: pair[0]):
        best = min((total for total, _ in found), default=to_beat - costs.MARGIN)
        if cost >= best + costs.MARGIN or out_of_time():
            break
        length = len(moments) - _first_sight(moments, change.was)
        if steps + length > MAX_STEPS:
            continue
        steps += length
        if revision := reread(stepper, moments, [change]):
            end, last = revision.end, revision.moments[-1].seen
            left = model.misfit(end.match.position, end.memory, last) if end.match.refereed else 0
            verdict = stepper.judge(end, last)
            explained = not (verdict.charge or verdict.rivals or verdict.differences)
            if explained and cost + left < to_beat:
                found.append((cost + left, revision))
    if not found:
        return None
    (total, best_one), *others = sorted(found, key=lambda pair: pair[0])
    rivals = [t for t, other in others if other.end.match.position != best_one.end.match.position]
    standing = costs.FOUL if accused else misfit
    return replace(best_one, certain=min([standing, *rivals]) - total >= costs.MARGIN)


def as_kind(token: Token, kind: str) -> Token:
    """The token as if the camera had no doubt that it is of this kind."""
    return replace(token, kind=kind, sure=True, odds=(Guess(kind, 1.0),))


def with_tokens(seen: Sighting, swaps: Mapping[int, Token | None]) -> Sighting:
    """The sighting with the tokens of these ids replaced, or for `None` left out."""
    tokens = (swaps.get(token.id, token) for token in seen.tokens)
    faces = ((face, swaps.get(face.token.id, face.token)) for face in seen.faces)
    return replace(
        seen,
        tokens=tuple(token for token in tokens if token),
        faces=tuple(replace(face, token=token) for face, token in faces if token),
    )


def _with_readings(seen: Sighting, readings: Mapping[int, Token | None]) -> Sighting:
    """Each token keeps its place, which a nudge may have changed since."""
    swaps: dict[int, Token | None] = {}
    for token in (token for token in seen.tokens if token.id in readings):
        now = readings[token.id]
        place = {"zone": token.zone, "x": token.x, "y": token.y, "beside": token.beside}
        swaps[token.id] = now and replace(now, **place)
    return with_tokens(seen, swaps) if swaps else seen


def _suspects(
    moments: Sequence[Moment], kinds: Collection[str]
) -> Iterator[tuple[float, Rereading]]:
    """Other readings that are worth trying, each with its cost. The latest pieces come first."""
    latest = {token.id: token for moment in moments for token in moment.seen.tokens}
    for token in reversed(latest.values()):
        in_sight = token.sure and token in moments[-1].seen.tokens  # so a fresh look has settled it
        if in_sight or not (token.zone or token.beside):
            continue
        listed = [guess.kind for guess in token.odds if guess.kind]
        amiss = token.kind in kinds or not token.sure
        as_read = costs.misread(token, token.kind) if token.kind else 0.0
        for kind in dict.fromkeys(
            (*listed, *kinds) if amiss else (k for k in listed if k in kinds)
        ):
            cost = max(0.0, costs.misread(token, kind) - as_read)
            if cost < WORTH_TRYING and not (kind == token.kind and token.sure):
                yield cost, Rereading(token, as_kind(token, kind))
        if amiss and (cost := costs.phantom(token) - as_read) < WORTH_TRYING:
            yield max(0.0, cost), Rereading(token, None)


def _first_sight(moments: Sequence[Moment], token: Token) -> int:
    """The index of the moment since which the token was last on the table without a break."""
    first = len(moments)
    for index in reversed(range(len(moments))):
        if any(t.id == token.id and t.kind == token.kind for t in moments[index].seen.tokens):
            first = index
        elif first < len(moments) and token.zone not in moments[index].seen.hidden:
            break
    return first


def _actions(moments: Sequence[Moment]) -> tuple[Action, ...]:
    return tuple(action for moment in moments for action in (*moment.taps, *moment.made))
