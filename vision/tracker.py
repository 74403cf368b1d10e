"""Follows taught pieces from frame to frame, and recognises only what has changed."""

from collections.abc import Iterable
from math import inf

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from calibration.zones import Point, Zones
from vision.bumps import Move, bump, may_be_bumped, moved
from vision.drift import LEAST, Drift
from vision.looking_again import AT_ONCE, Requests, doubtful
from vision.motion import (
    SETTLE,
    Mask,
    Motion,
    Sentry,
    changed,
    exposed_like,
    grown,
    regions,
    thumbnail,
)
from vision.networks import Floats
from vision.pictures import Picture
from vision.pieces.piece_set import PieceSet
from vision.settled import CELLS, Settled
from vision.sighting import Sighting, Token

SPECK = 2  # cells: no piece changes so few
RIM = 0.1  # of the picture, in which a dark sleeve may not show against the floor

# In seconds.
REPEAT = 0.25
ROUNDS = 0.5  # between proper looks at a table on which the sentry sees nothing
REFRESH = 2.0  # between allowances for drifting light
SWAYING = 2.0  # after which a camera that does not come to rest is searched for anyway
REFOCUS = 2.0  # for which a blurred picture is left unread
LINGER = 0.8  # for which a large change at the picture's edge is left unread: it may be an arm
FURNITURE = 3.0  # after which a thing that stands by itself, such as a mug, is part of the table
ARM = 20.0  # the same for a thing that reaches in from the picture's edge
COVER = 90.0  # and for one that seems to lie over pieces


class _Obstacle(Struct):
    cells: Mask
    until: float
    judged: bool = True


def _reaches_in(change: Mask, rim: float = 0.0) -> bool:
    rows, columns = (1 + int(rim * side) for side in change.shape)
    return bool(change.sum() > change[rows:-rows, columns:-columns].sum())


def _oddless(tokens: Iterable[Token]) -> list[Token]:
    return [replace(token, odds=(), looks=1) for token in tokens]


class Tracker:
    """Starts from a first picture; `see` takes each later one.

    Places are reported as in the first picture, even after the camera has drifted or been bumped.
    """

    def __init__(
        self,
        zones: Zones,
        pieces: PieceSet,
        first: Picture,
        seconds: float,
        bumps: Move | None = None,
    ) -> None:
        self._zones, self._table = zones, Settled(pieces, first)
        self._bumps = bumps
        self._drift = Drift(first, self._table.cell)
        self._landmarked = self._table.tokens
        """The tokens that lay there when the landmarks were chosen."""
        self._masks = self._zone_masks()
        self._motion = Motion(self._table.small)
        self._obstacles: list[_Obstacle] = []
        self._sentry: Sentry | None = None
        """Posted while nothing moves."""
        self._looked = self._refreshed = seconds
        self._blurred_at = self._shaken_at = inf
        self._bump_ruled_out = False
        self._requests = Requests()
        self._requests.put_off(seconds)
        self._answered: tuple[Point, ...] = ()
        """The asked places that were looked at in the latest picture."""
        self._last = Sighting(-inf, seconds, self._tokens())

    @property
    def pieces(self) -> PieceSet:
        return self._table.pieces

    @pieces.setter
    def pieces(self, pieces: PieceSet) -> None:
        self._table.pieces = pieces

    def afresh(self, picture: Picture, seconds: float) -> "Tracker":
        """One that starts from the latest picture, and knows how far the camera has moved."""
        move = self._drift.move if self._bumps is None else self._drift.move @ self._bumps
        still = self._bumps is None and self._drift.distance < LEAST
        tracker = Tracker(self._zones, self.pieces, picture, seconds, None if still else move)
        tracker._requests = self._requests
        return tracker

    def look_again(self, places: Iterable[Point]) -> None:
        """Look afresh at each place in a later picture, as soon as nothing hides it."""
        self._requests.ask(places)

    def steadied(self, picture: Picture) -> Picture:
        """As the camera would have taken it before any bump or drift, and with no tremble."""
        picture = self._drift.undone(picture, self._table.picture)
        if self._bumps is None:
            return picture
        size, back = (picture.shape[1], picture.shape[0]), cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
        return np.asarray(cv2.warpPerspective(picture, self._bumps, size, flags=back), np.uint8)

    def place_now(self, token: Token) -> tuple[float, float]:
        """Where a reported token is in the camera's picture, after any bumps and drift."""
        place = token.x, token.y
        place = place if self._bumps is None else moved(place, self._bumps)
        return place if self._drift.slight else moved(place, self._drift.move)

    def see(self, picture: Picture, seconds: float) -> Sighting | None:
        """A sighting whenever the table looks different, and every so often while it does not."""
        last = self._last
        tokens, hidden, self._answered = last.tokens, last.hidden, ()
        due = seconds - self._looked >= ROUNDS or self._requests.due(tokens, seconds)
        if not self._sentry or due or self._sentry.stirred(picture):
            known, unsettled = self._table.tokens, self._look(picture, seconds)
            hidden = frozenset(n for n, m in self._masks.items() if (m & unsettled).sum() > CELLS)
            tokens = tokens if self._table.tokens is known else self._tokens()
        revised, since = tokens != last.tokens, last.since
        if hidden != last.hidden or (revised and _oddless(tokens) != _oddless(last.tokens)):
            since = max(seconds - SETTLE, last.seconds)
        elif not (revised or self._answered or seconds - last.seconds >= REPEAT):
            return None
        self._last = Sighting(seconds, since, tokens, hidden, looked=self._answered)
        return self._last

    def _look(self, shaky: Picture, seconds: float) -> Mask:
        """Takes in what has come to rest, and returns the cells that are moving or hidden."""
        table, self._looked = self._table, seconds
        blurred = self._drift.follow(shaky, seconds)
        self._blurred_at = min(self._blurred_at, seconds) if blurred else inf
        if blurred and seconds - self._blurred_at < REFOCUS:
            self._sentry = None
            return np.ones(table.small.shape[:2], bool)
        picture, in_view = self._drift.undone(shaky, table.picture), self._drift.in_view()
        raw = thumbnail(picture, table.cell)
        small = exposed_like(raw, table.small)
        small[~in_view] = table.small[~in_view]
        moving = self._motion.moving(raw, seconds) & in_view
        different = changed(small, table.small)
        bumped = different.any() and may_be_bumped(table.small, different)
        shaking = bumped and moving.sum() > different.sum() / 5
        self._shaken_at = min(self._shaken_at, seconds) if shaking else inf
        if shaking:
            if seconds - self._shaken_at >= SWAYING:
                self._shaken_at = seconds
                self._follow_bump(shaky, picture)
            self._sentry, self._bump_ruled_out = None, False
            return different | moving
        if bumped and not self._bump_ruled_out and self._follow_bump(shaky, picture):
            return np.ones_like(moving)
        self._obstacles = [o for o in self._obstacles if not (o.cells & moving).any()]
        waiting = np.zeros_like(moving)
        for obstacle in (obstacle for obstacle in self._obstacles if seconds < obstacle.until):
            waiting |= obstacle.cells
        unsettled, rest = different & waiting, (different | moving) & ~waiting
        known = table.tokens
        for patch in regions(grown(rest, 2) & ~waiting) if rest.any() else ():
            if (patch & moving).any() or not self._settle(picture, small, patch, seconds):
                unsettled |= patch & (different | moving)
        if table.tokens is not known:
            self._requests.put_off(seconds)
        elif self._requests.due(known, seconds):
            self._look_again(picture, unsettled | ~in_view, seconds)
        self._sentry = None if moving.any() else Sentry(shaky, 2 * table.cell)
        if not unsettled.any() and seconds - self._refreshed >= REFRESH:
            self._refresh(shaky, picture, raw)
            self._refreshed = seconds
        return unsettled

    def _look_again(self, picture: Picture, unsettled: Mask, seconds: float) -> None:
        """At a few places that were asked for or are in doubt, where nothing is in the way."""
        table, near = self._table, grown(unsettled, CELLS // 2)
        move = np.eye(3) if self._bumps is None else self._bumps

        def in_picture(x: float, y: float) -> bool:
            return 0 <= x < picture.shape[1] and 0 <= y < picture.shape[0]

        def clear(x: float, y: float) -> bool:
            """A place outside the picture is not waited for: there is nothing to see."""
            return not (in_picture(x, y) and table.within(x, y, near))

        self._requests.put_off(seconds)
        self._answered = (*self._requests.take(lambda place: clear(*moved(place, move))),)
        owed = [token for token in doubtful(table.tokens) if clear(token.x, token.y)]
        for place in (moved(place, move) for place in self._answered):
            if in_picture(*place):
                table.look_again(picture, place, asked=True)
        for token in owed[: AT_ONCE - len(self._answered)]:
            if token in table.tokens:  # or an asked look has just been at it
                table.look_again(picture, (token.x, token.y), asked=False)

    def _refresh(self, shaky: Picture, picture: Picture, raw: Floats) -> None:
        """With nothing in the way, allow for the light and for where the camera has drifted to."""
        table, drift = self._table, self._drift
        table.refresh(picture, raw)
        self._motion = Motion(raw)
        if not drift.slight:
            self._change_view(drift.move, shaky)
            # Or the table's pictures would blur a little more with each change of view.
            whole = np.ones(raw.shape[:2], bool)
            table.take(shaky, thumbnail(shaky, table.cell), whole, table.tokens)
        elif drift.worn or table.tokens != self._landmarked:
            drift.renew(shaky)
        self._landmarked = table.tokens

    def _settle(self, picture: Picture, small: Floats, patch: Mask, seconds: float) -> bool:
        """Take in a change that has come to rest, unless something that is no piece made it."""
        table = self._table
        earlier = [other for other in self._obstacles if (other.cells & patch).any()]
        self._obstacles = [o for o in self._obstacles if not (o.cells & patch).any()]
        change = patch & changed(small, table.small)
        # An arm that has since come to rest beside a mug has not waited as long.
        waited = np.any([np.zeros_like(patch), *(o.cells for o in earlier if o.judged)], axis=0)
        expired = 2 * (waited & change).sum() > change.sum()
        if change.sum() <= SPECK:
            table.take(picture, small, patch, table.tokens)
            return True
        if not expired and _reaches_in(change, RIM):
            match table.at_a_glance(picture, small, change):  # to search an arm takes seconds
                case "sleeve" | "cover" as thing:
                    wait = COVER if thing == "cover" else ARM
                    self._obstacles.append(_Obstacle(patch, seconds + wait))
                    return False
                case "unclear" if not earlier:
                    self._obstacles.append(_Obstacle(patch, seconds + LINGER, judged=False))
                    return False
        reading = table.read(picture, small, patch)
        if expired or not reading.foreign.any():
            table.take(picture, small, patch, reading.tokens)
            return True
        foreign = grown(reading.foreign, 1) & patch
        if reading.covers or _reaches_in(change):
            self._obstacles.append(_Obstacle(patch, seconds + (COVER if reading.covers else ARM)))
        else:  # what has happened beside it need not wait
            self._obstacles.append(_Obstacle(foreign, seconds + FURNITURE))
            table.take(picture, small, patch & ~foreign, table.beside(reading, foreign))
        return False

    def _follow_bump(self, shaky: Picture, picture: Picture) -> bool:
        move = bump(self._table.picture, picture)
        self._bump_ruled_out = True
        if move is not None:
            self._change_view(self._drift.move @ move, shaky)
        return move is not None

    def _change_view(self, move: Move, picture: Picture) -> None:
        """Work in this picture's view from now on."""
        raw = thumbnail(picture, self._table.cell)
        self._table.follow(move, picture, raw)
        self._drift.restart(picture)
        self._bumps = move if self._bumps is None else move @ self._bumps
        self._masks, self._obstacles, self._sentry = self._zone_masks(), [], None
        self._motion = Motion(raw)

    def _tokens(self) -> tuple[Token, ...]:
        back = np.asarray(np.eye(3) if self._bumps is None else np.linalg.inv(self._bumps), float)
        places = [[round(v, 1) for v in moved((t.x, t.y), back)] for t in self._table.tokens]
        return tuple(
            replace(token, x=x, y=y, zone=self._zones.at(x, y))
            for token, (x, y) in zip(self._table.tokens, places, strict=True)
        )

    def _zone_masks(self) -> dict[str, Mask]:
        masks, move = {}, np.eye(3) if self._bumps is None else self._bumps
        for name, polygon in self._zones.zones.items():
            corners = np.array([moved(corner, move) for corner in polygon]) // self._table.cell
            mask = np.zeros(self._table.small.shape[:2], np.uint8)
            masks[name] = cv2.fillPoly(mask, [corners.astype(np.int32)], 1) > 0
        return masks
