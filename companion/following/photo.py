"""Scores a final table from one photo. The photo is kept nowhere."""

from collections import Counter

import cv2
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from calibration.plane import WHOLE, Plane
from calibration.tags import marked_by_tags
from calibration.zones import Zones, middle
from companion.engine.match import Match
from companion.engine.photo_counts import Counted, Doubt
from companion.following.feed import CameraFeed
from companion.setup.layout import LayoutDraft, ZoneSlot, drafted, slots_of
from companion.setup.sets import kinds_of, require_all
from companion.setup.settings import Layout
from vision.pictures import Picture
from vision.pieces import kept
from vision.sighting import Sighting, Token
from vision.watcher import Watcher


class Read(Struct, frozen=True):
    counted: Counted
    tokens: tuple[Token, ...]
    """Those in the marked zones."""


def slots(match: Match) -> list[ZoneSlot]:
    count = match.game.photo_count
    return [s for s in slots_of(match.game, match.players) if count and count.needs(s.stored)]


def untaught(feed: CameraFeed, match: Match) -> list[str]:
    count = match.game.photo_count
    return [kind for kind in feed.sets.missing(match) if count and count.reads(kind)]


def draft(feed: CameraFeed, match: Match, picture: Picture) -> LayoutDraft:
    """Where the zones may lie in the photo.

    They are placed if it shows the corner tags by which the table's camera was set up.
    """
    try:
        plane = marked_by_tags(Plane(), picture)
    except BadInput:
        plane = Plane()
    needed, saved, drawn = slots(match), feed.calibrator.plane, feed.calibrator.layout(match)
    if plane.tags and saved.tags:
        return drafted(match, needed, drawn, _seen_like(saved, plane))
    guess = drafted(match, needed, drawn, plane)
    likely = [guess.placed] if len(guess.placed) == len(needed) else []
    return replace(guess, placed={}, proposals=[*likely, *guess.proposals])


def read(feed: CameraFeed, match: Match, picture: Picture, layout: Layout) -> Read:
    game, needed = match.game, slots(match)
    assert game.photo_count, "routes refuse a game that has none"
    if missing := tuple(slot.label for slot in needed if slot.stored not in layout):
        raise BadInput(t("These zones are missing: {names}.", names=missing))
    require_all(untaught(feed, match), ())
    pieces = kept.opened(feed.sets.file(game))
    zones = Zones({slot.name: layout[slot.stored] for slot in needed})
    watcher = Watcher(zones.stretched(picture.shape[1], picture.shape[0]), pieces, game.readers)
    seen = next((s for s in watcher.see(picture, 0) if isinstance(s, Sighting)), None)
    tokens = tuple(token for token in seen.tokens if token.zone) if seen else ()
    if seen is None or not tokens:
        raise BadInput(
            t("I see no pieces in those places. Take the photo from above, in good light.")
        )
    return Read(game.photo_count.read(match.position, seen), tokens)


def upshots(match: Match, counted: Counted, doubt: Doubt) -> list[Text]:
    """What a doubt's pieces were counted as: a line for those of one kind in one zone."""
    kinds = kinds_of(match)
    zones = {slot.name: slot.label for slot in slots(match)}
    alike = Counter((p.kind, p.zone or p.beside, p in counted.credited) for p in doubt.pieces)
    lines = []
    for (kind, zone, was_counted), n in alike.items():
        name = kinds.get(kind, t("a piece that I do not know"))
        words = (
            t("Counted as {n} × {kind}.", n=n, kind=name)
            if was_counted
            else t("Not counted. I took it for {n} × {kind}.", n=n, kind=name)
        )
        lines.append(
            t("{place}: {what}", place=zones[zone], what=words) if zone in zones else words
        )
    return lines


def _seen_like(saved: Plane, plane: Plane) -> Plane:
    """The photo's plane with the saved one's corners, wherever the photographer stood."""
    places = {number: middle(outline) for number, outline in saved.tags}
    on_table = saved.on_table(tuple(places[number] for number, _ in plane.tags))
    in_photo = [middle(outline) for _, outline in plane.tags]
    matrix = cv2.getPerspectiveTransform(
        np.array(on_table, np.float32), np.array(in_photo, np.float32)
    )
    (corners,) = cv2.perspectiveTransform(np.array([WHOLE], np.float32), matrix).tolist()
    return replace(plane, corners=tuple((x, y) for x, y in corners))
