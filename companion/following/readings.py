"""Keeps each piece's reading up to date: asks for fresh looks, and notes what they change."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from companion.engine.places import Place, apart
from companion.following.revision import Rereading, as_kind, with_tokens
from vision.sighting import Sighting, Token

LookAgain: TypeAlias = Callable[[Sequence[Place]], object]
"""Asks the camera for a fresh look. It returns `False` if there is no camera to ask."""

# In seconds.
LOOK_WITHIN = 1.0  # after which a look is no longer waited for
PACE = 0.3  # after which further second looks are asked for, though some are outstanding

AT_ONCE = 2  # second looks, so that they never hold up the next move by much
MAX_SUSPECTS = 12  # places that are looked at for one doubt
IN_PLACE = 0.25  # piece widths, within which a token is the same piece read again


def no_camera(places: Sequence[Place]) -> bool:
    return False


class FreshLooks:
    """Every piece gets a second look, and another before anything is said because of it."""

    def __init__(self, look_again: LookAgain) -> None:
        self._look_again = look_again
        self._routine: dict[int, float] = {}
        """By token id, when its second look was asked for."""
        self._checks: dict[Place, float] = {}
        """For each place in doubt, until when its look is waited for."""

    def see(self, seen: Sighting) -> None:
        for place in self._checks.keys() & seen.looked:
            self._checks[place] = seen.seconds
        once = [t for t in seen.tokens if t.looks == 1 and t.sure and (t.zone or t.beside)]
        asked = self._routine = {t.id: self._routine[t.id] for t in once if t.id in self._routine}
        room = AT_ONCE - sum(seen.seconds - at < PACE for at in asked.values())
        newest = sorted((t for t in once if t.id not in asked), key=lambda token: -token.id)
        if due := newest[: max(0, room)]:
            asked.update((token.id, seen.seconds) for token in due)
            self._look_again([(token.x, token.y) for token in due])

    def checked(self, suspects: Iterable[Token], seconds: float) -> bool:
        """Asks for a fresh look at each suspect. True once all have had one, or timed out."""
        places = [*dict.fromkeys((token.x, token.y) for token in suspects)][:MAX_SUSPECTS]
        if new := [place for place in places if place not in self._checks]:
            wait = 0.0 if self._look_again(new) is False else LOOK_WITHIN
            self._checks |= dict.fromkeys(new, seconds + wait)
        return all(self._checks[place] <= seconds for place in places)

    def all_is_well(self) -> None:
        self._checks.clear()


class Readings:
    """Turns a piece's changed reading into a `Rereading`, so that no game takes it for a move."""

    def __init__(self) -> None:
        self._shown: dict[int, Token] = {}
        """The tokens that the game was last given, by id."""
        self._vouched: dict[int, str | None] = {}
        """By token id, the kind that it has been found to be, or `None` for a phantom."""
        self._contested: dict[int, float] = {}
        """By token id, since when a further look has cast doubt on a sure token."""

    @property
    def contested(self) -> bool:
        """True while the game is given a reading that the camera is no longer sure of."""
        return bool(self._contested)

    def vouch(self, token: Token, kind: str | None) -> None:
        """For as long as the token lies there, the game is given it as this kind, or not at all."""
        self._vouched[token.id] = kind

    def see(self, seen: Sighting) -> tuple[Sighting, list[Rereading]]:
        """The sighting for the game, and the pieces that a further look has read otherwise."""
        ids = {token.id for token in seen.tokens}
        gone = [token for token in self._shown.values() if token.id not in ids]
        swaps: dict[int, Token | None] = {}
        changes, contested, vouched = [], {}, {}
        for token in seen.tokens:
            was = self._shown.get(token.id) or next((t for t in gone if _reread(t, token)), None)
            was = was or token
            if was is token and token.id not in self._vouched:
                continue
            if was.id in self._vouched and apart(was, token) <= IN_PLACE:
                vouched[token.id] = kind = self._vouched[was.id]
                swaps[token.id] = as_kind(token, kind) if kind else None
                continue
            since = self._contested.get(was.id, seen.seconds)
            doubted = was.sure and not token.sure and _reread(was, token)
            if doubted and seen.seconds - since < LOOK_WITHIN:
                contested[was.id], swaps[token.id] = since, was
            elif was.kind != token.kind and _reread(was, token):
                changes.append(Rereading(was, token))
        seen = with_tokens(seen, swaps) if swaps else seen
        self._shown = {token.id: token for token in seen.tokens}
        self._contested, self._vouched = contested, vouched
        return seen, changes


def _reread(was: Token, now: Token) -> bool:
    return now.looks > was.looks and apart(was, now) <= IN_PLACE
