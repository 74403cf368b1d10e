"""What the owner does to a draft: adds a picture or a piece, and says what pieces are."""

from collections.abc import Collection
from functools import lru_cache
from statistics import median

import cv2
import numpy as np
from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from companion.engine.kit import Rows
from companion.engine.match import Match
from companion.setup.sets import colours_of
from companion.setup.teaching import guessing
from companion.setup.teaching.draft import NO_PIECE, Draft, Found, Moment, Shot
from companion.setup.teaching.plans import lots_of
from vision.networks import resized
from vision.pictures import Picture, decode_photo, to_jpeg
from vision.pieces.grouping import Apart, compared, look_of
from vision.pieces.lessons import MIN_PIECE
from vision.pieces.spotting import Outline, Spot, spot, unchanged
from vision.pieces.storage import LESSON_QUALITY
from vision.pieces.tapping import tapped

MOST_SHOTS = 8
MOST_PIECES = 600
MOST_IN_A_SHOT = 200
LARGEST_PHOTO = 2400  # pixels along its longer side
USUAL_PIECE = 1 / 30  # of a picture's width, until one has been found
CARD = 1.8  # times the usual piece: a tap on anything larger may be meant for its print
THUMBNAIL = 96  # pixels
THUMBNAILS_ACROSS = 16


@lru_cache(MOST_SHOTS)
def picture_in(jpeg: bytes) -> Picture:
    return decode_photo(jpeg)


def with_picture(
    draft: Draft,
    match: Match,
    picture: Picture,
    asked: Rows,
    is_own: bool,
    moment: Moment = (),
    before: Picture | None = None,
) -> Draft:
    """`before` is the camera's picture from before the pieces were laid out."""
    if len(draft.shots) >= MOST_SHOTS or len(draft.pieces) + MOST_IN_A_SHOT > MOST_PIECES:
        raise BadInput(t("That is plenty of pictures. Learn these first."))
    if not is_own:
        picture = resized(picture, min(1.0, LARGEST_PHOTO / max(picture.shape)))
    lots = [lot for shot in draft.shots for row in shot.asked for lot in row]
    lots += (new := [lot for row in asked for lot in row])
    sizes = [lot.size for lot in lots]
    count, laid = (sum(lot.copies for lot in each) for each in ({*lots}, new))
    spots = spot(picture, count, max(sizes) / min(sizes), before, laid)
    number, first = len(draft.shots), len(draft.pieces)
    spots = _without_print(picture, spots)[:MOST_IN_A_SHOT]
    last = [picture_in(jpeg) for s, jpeg in zip(draft.shots, draft.jpegs, strict=True) if s.is_own]
    if is_own and last:
        new_here = [s for s in spots if not s.on and not unchanged(last[-1], picture, s.box)]
        spots = [each for each in spots if (each.on or each) in new_here]
        if not spots:
            raise BadInput(t("I see nothing new on the table."))
    found = (
        Found(number, _corners(each.outline), first + spots.index(each.on) if each.on else None)
        for each in spots
    )
    draft = replace(
        draft,
        shots=(*draft.shots, Shot((picture.shape[1], picture.shape[0]), asked, is_own, moment)),
        jpegs=(*draft.jpegs, to_jpeg(picture, None, LESSON_QUALITY)),
        pieces=(*draft.pieces, *found),
    )
    return _guessed(guessing.placed(draft, number, _apart(draft)), match)


def without_picture(draft: Draft, match: Match, number: int) -> Draft:
    _require_shot(draft, number)
    kept = [n for n, piece in enumerate(draft.pieces) if piece.shot != number]
    pieces = (
        replace(p, shot=p.shot - (p.shot > number), on=None if p.on is None else kept.index(p.on))
        for p in map(draft.pieces.__getitem__, kept)
    )
    shots = *draft.shots[:number], *draft.shots[number + 1 :]
    jpegs = *draft.jpegs[:number], *draft.jpegs[number + 1 :]
    return _guessed(replace(draft, shots=shots, jpegs=jpegs, pieces=tuple(pieces)), match)


def with_tap(draft: Draft, match: Match, number: int, x: float, y: float) -> tuple[Draft, int]:
    """The piece at a place, in fractions of the picture. It is added if it was missed."""
    _require_shot(draft, number)
    width, height = draft.shots[number].size
    x, y, lots = x * width, y * height, lots_of(match)
    printed = {kind: lot.printed for kind, lot in lots.items()}
    own = {
        n: piece
        for n in draft.on_shot(number)
        if (piece := draft.pieces[n]).kind != NO_PIECE and draft.is_shown(piece, printed)
    }
    usual = median([piece.size for piece in own.values()] or [USUAL_PIECE * width])
    hit = min((n for n in own if own[n].holds(x, y)), key=lambda n: own[n].size, default=None)
    if hit is not None and not (printed.get(own[hit].kind) and own[hit].size > CARD * usual):
        return draft, hit
    if len(draft.pieces) >= MOST_PIECES:
        raise BadInput(t("That is plenty of pictures. Learn these first."))
    picture = picture_in(draft.jpegs[number])
    outline = tapped(picture, x, y, max(usual, 2 * MIN_PIECE), 4 if hit is None else 1)
    new = Found(number, _corners(outline.clip(0, (width - 1, height - 1))), hit)
    if not new.holds(x, y) or min(new.box[2:]) < MIN_PIECE:
        raise BadInput(t("I see no piece there."))
    draft = replace(draft, pieces=(*draft.pieces, new))
    if not any(piece.told for piece in own.values()):  # the gap may have shifted its neighbours
        draft = guessing.placed(draft, number, _apart(draft))
    return _guessed(draft, match), len(draft.pieces) - 1


def with_size(draft: Draft, match: Match, number: int, times: float) -> Draft:
    _require_pieces(draft, [number])
    piece = draft.pieces[number]
    outline = (np.array(piece.outline) - piece.centre) * times + piece.centre
    corner = np.array(draft.shots[piece.shot].size) - 1
    new = replace(piece, outline=_corners(outline.round().clip(0, corner).astype(np.int32)))
    if min(new.box[2:]) < MIN_PIECE:
        return draft
    pieces = *draft.pieces[:number], new, *draft.pieces[number + 1 :]
    return _guessed(replace(draft, pieces=pieces), match)


def with_kind(draft: Draft, match: Match, numbers: Collection[int], kind: str) -> Draft:
    """Naming part of a group splits it, and giving two groups one name merges them.

    If a whole group had a wrong guess, the group that was guessed to be this kind takes that guess,
    unless the two look alike: most likely they were laid in each other's places.
    """
    if kind != NO_PIECE and kind not in (known := tuple(lots_of(match))):
        raise BadInput(t("“{word}” is not one of: {known}.", word=kind[:60], known=known))
    _require_pieces(draft, numbers)
    pieces, looks = [*draft.pieces], _apart(draft).looks
    were = {pieces[n].kind for n in numbers} - {"", NO_PIECE, kind}
    rest = [n for n, piece in enumerate(pieces) if n not in numbers and piece.on is None]
    holders = [n for n in rest if pieces[n].kind == kind != NO_PIECE]
    whole = were and not any(pieces[n].kind in were for n in rest)
    swapped = whole and holders and looks[np.ix_([*numbers], holders)].min() > guessing.UNTURNED
    for n in holders:
        pieces[n] = replace(pieces[n], placed=min(were) if swapped else kind)
    for n in numbers:
        pieces[n] = replace(pieces[n], told=kind)
    return _guessed(replace(draft, pieces=tuple(pieces)), match)


def thumbnails(draft: Draft) -> Picture:
    """Every piece in a square of its own, row by row in the order of their numbers."""
    rows = len(draft.pieces) // THUMBNAILS_ACROSS + 1
    sheet = np.zeros((rows * THUMBNAIL, THUMBNAILS_ACROSS * THUMBNAIL, 3), np.uint8)
    for number, piece in enumerate(draft.pieces):
        side = round(1.15 * max(piece.box[2:]))
        crop = cv2.getRectSubPix(picture_in(draft.jpegs[piece.shot]), (side, side), piece.centre)
        top, left = (THUMBNAIL * each for each in divmod(number, THUMBNAILS_ACROSS))
        square = resized(np.asarray(crop, np.uint8), THUMBNAIL / side)
        sheet[top : top + THUMBNAIL, left : left + THUMBNAIL] = square
    return sheet


def _without_print(picture: Picture, spots: list[Spot]) -> list[Spot]:
    """Drops what was on the table before the pieces came, unless it looks like one of them."""
    if not any(each.old for each in spots):
        return spots
    looks = compared([look_of(picture, each.outline) for each in spots]).looks
    nearest = looks[:, [not each.old for each in spots]].min(1)
    return [each for each, off in zip(spots, nearest, strict=True) if off < guessing.A_COPY]


def _guessed(draft: Draft, match: Match) -> Draft:
    draft = replace(draft, shots=tuple(_with_stayed(draft, n) for n in range(len(draft.shots))))
    if not draft.pieces:
        return draft
    colours = [own for _, own in colours_of(match)]
    return guessing.guessed(draft, _apart(draft), lots_of(match), colours)


def _with_stayed(draft: Draft, number: int) -> Shot:
    shots, pictures = draft.shots, [*map(picture_in, draft.jpegs)]
    stayed = (
        n
        for n, piece in enumerate(draft.pieces)
        if piece.shot < number and shots[piece.shot].is_own and shots[number].is_own
        if unchanged(pictures[piece.shot], pictures[number], piece.box)
    )
    return replace(shots[number], stayed=tuple(stayed))


def _apart(draft: Draft) -> Apart:
    pieces = tuple(Found(piece.shot, piece.outline) for piece in draft.pieces)
    return _compared(draft.jpegs, tuple(shot.is_own for shot in draft.shots), pieces)


@lru_cache(2)
def _compared(jpegs: tuple[bytes, ...], own: tuple[bool, ...], pieces: tuple[Found, ...]) -> Apart:
    """Photos are taken from any distance, so sizes count against each one's usual piece."""
    views = [-1 if own[piece.shot] else piece.shot for piece in pieces]
    sizes = {
        view: median(p.size for p, each in zip(pieces, views, strict=True) if each == view)
        for view in set(views)
    }
    return compared(
        [
            look_of(picture_in(jpegs[p.shot]), np.array(p.outline, np.int32), 1 / sizes[view])
            for p, view in zip(pieces, views, strict=True)
        ]
    )


def _corners(outline: Outline) -> tuple[tuple[int, int], ...]:
    return tuple((x, y) for x, y in outline.tolist())


def _require_shot(draft: Draft, number: int) -> None:
    if not 0 <= number < len(draft.shots):
        raise BadInput(t("Take or choose a photo first."))


def _require_pieces(draft: Draft, numbers: Collection[int]) -> None:
    if not numbers or not all(0 <= number < len(draft.pieces) for number in numbers):
        raise BadInput(t("I see no piece there."))
