"""Measuring the table through its camera: corners, zones, lens, and what is wrong."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import Text, t
from calibration.plane import USUAL_WIDTH, Lens, Plane, in_mirror, require_table
from calibration.zones import Polygon
from companion.engine.match import Match
from companion.setup.cameras import Cameras
from companion.setup.kit.contents import DIE_MM, kit_of
from companion.setup.layout import LayoutDraft, drafted, has_boards, is_seated, slots_of
from companion.setup.settings import CameraSettings, Layout, Saved
from companion.storage.journal import NotSaved
from vision.orders import Mended
from vision.sighting import DICE_ZONE

if TYPE_CHECKING:
    from calibration.checks import Problem
    from calibration.lens import View
    from vision.pictures import Picture

LENS_VIEWS = 10
MOST_LENS_VIEWS = 30


class Calibrator:
    """Outlines come and go in fractions of the picture. OpenCV is loaded only to look at one."""

    def __init__(self, saved: Saved, cameras: Cameras) -> None:
        self._saved, self._cameras = saved, cameras
        self._views: list[View] = []
        self.edits = 0
        """How often someone has moved the corners or the zones."""

    @property
    def plane(self) -> Plane:
        return self._saved.now.plane

    @property
    def holds(self) -> bool:
        """Whether the stored plane was measured with the camera in use."""
        camera = self._cameras.running.get("table")
        return not (camera and camera.size) or self.plane.fits(camera.identity, camera.size)

    @property
    def marked(self) -> bool:
        return self.plane.marked and self.holds

    @property
    def mirrored(self) -> bool:
        """Whether the picture is mirrored. A new camera is taken not to be, unless tags show it."""
        return self.plane.mirrored and (self.holds or bool(self.plane.tags))

    @property
    def corners(self) -> Polygon:
        return self._own_plane().corners

    @property
    def pixels_per_mm(self) -> float | None:
        size = self._own_plane().size
        return self.plane.pixels_per_mm(size) if size and self.marked else None

    def picture(self) -> Picture:
        from vision.pictures import decode_photo

        return decode_photo(self._cameras.working().snapshot())

    def find_tags(self) -> None:
        from calibration.tags import corner_tags, is_mirrored, marked_by_tags, turned_back

        was, picture = self.mirrored, self.picture()
        if is_mirrored(picture, corner_tags(picture)):
            self.mirror(not was)
            picture = turned_back(picture)
        self._move_to(marked_by_tags(self._own_plane(), picture))

    def mirror(self, mirrored: bool) -> None:
        """Corners and zones stay on what they were drawn around."""
        if not self.holds:
            self._move_to(self._own_plane())
        own = self._own_plane()

        def flipped(settings: CameraSettings) -> CameraSettings:
            if settings.plane.mirrored == mirrored:
                return settings
            corners, lens = in_mirror(own.corners), own.lens and own.lens.in_mirror()
            plane = replace(own, mirrored=mirrored, corners=corners, tags=(), lens=lens)
            zones = {
                key: {name: in_mirror(zone) for name, zone in layout.items()}
                for key, layout in settings.zones.items()
            }
            return replace(settings, plane=plane, zones=zones)

        self._saved.change(flipped)
        self.edits += 1

    def mark(self, corners: Polygon, width: float) -> None:
        require_table(corners)
        self._cameras.working()
        plane = replace(self._own_plane(), corners=corners, width=width, marked=True)
        if plane.tags:  # they still serve to notice a bump, if they are still there
            from calibration.tags import CORNER_TAGS, corner_tags

            tags = corner_tags(self.picture())
            plane = replace(
                plane, tags=tuple(tags.items()) if len(tags) == len(CORNER_TAGS) else ()
            )
        self._move_to(plane)

    def mend(self, mended: Mended) -> None:
        with suppress(NotSaved):  # it is offered again
            self._saved.change(
                lambda s: replace(s, plane=mended.new) if s.plane == mended.old else s
            )

    def layout(self, match: Match) -> Layout:
        """The game's zones on the table, as far as they have been placed.

        Those that belong to no seat are taken over from another number of players.
        """
        zones = self._saved.now.zones
        shared = {n: zone for n, zone in self._of_other_counts(match).items() if not is_seated(n)}
        return shared | zones.get(_key(match), zones.get(match.game.id, {}))

    def draft(self, match: Match) -> LayoutDraft:
        """Players' boards are taken to lie where they did for another number of players."""
        likely = (self._of_other_counts(match) if has_boards(match) else {}) | self.layout(match)
        slots = slots_of(match.game, match.players)
        return drafted(match, slots, likely if self.holds else {}, self._own_plane())

    def draw(self, match: Match, drawn: Layout) -> None:
        if unknown := drawn.keys() - {s.stored for s in slots_of(match.game, match.players)}:
            raise BadInput(t("This game has no zone “{name}”.", name=min(unknown)))
        if not self.holds:
            self._move_to(self._own_plane())
        placed = {name: self.plane.on_table(zone) for name, zone in drawn.items()}
        board = {n: zone for n, zone in placed.items() if has_boards(match) and not is_seated(n)}

        def redrawn(settings: CameraSettings) -> CameraSettings:
            zones = {
                key: layout | board if _is_of(key, match) else layout
                for key, layout in settings.zones.items()
            }
            own = zones[_key(match)] = self.layout(match) | placed
            if match.game.readers.cards in placed:
                own.pop(DICE_ZONE, None)  # from now on dice count among the cards
            return replace(settings, zones=zones)

        self._saved.change(redrawn)
        self.edits += 1

    def problems(self, match: Match) -> list[Problem]:
        from calibration.checks import Problem, picture_problems, size_problems

        problems = list(picture_problems(self.picture(), self.corners))
        if self.marked and (size := self._own_plane().size):
            problems += size_problems(self.plane.least_pixels_per_mm(size), *self._smallest(match))
        elif (widest := self._widest_view(match)) and widest < USUAL_WIDTH:
            text = t(
                "This camera’s picture is coarse: if it shows more than {n} cm from left to right, "
                "this game’s pieces will be too small. Bring it close, or use a sharper camera.",
                n=int(widest / 10),
            )
            problems.append(Problem("small", text))
        return problems

    def advice(self, match: Match) -> Text | None:
        """How much the picture may show, where no corners say how much it does."""
        widest = None if self.marked else self._widest_view(match)
        if widest is None or widest < USUAL_WIDTH:
            return None
        return t(
            "Let it show at most {n} cm from left to right, or the pieces will be too small.",
            n=int(widest / 10),
        )

    def look_for_board(self) -> tuple[bool, int]:
        """Whether a board is in sight, and the views so far. With enough, the lens is corrected."""
        from calibration.lens import any_view, is_another, lens_from

        view = any_view(self.picture())
        if view is None:
            return False, len(self._views)
        views = [other for other in self._views if other.size == view.size]
        if is_another(view, views):
            self._views = views = [*views[1 - MOST_LENS_VIEWS :], view]
            if len(views) >= LENS_VIEWS:
                self.use_lens(lens_from(views))
                return True, LENS_VIEWS
        return True, min(len(views), LENS_VIEWS - 1)

    def use_lens(self, lens: Lens | None) -> None:
        self._views = []
        self._move_to(replace(self._own_plane(), lens=lens))

    def _of_other_counts(self, match: Match) -> Layout:
        """Each zone as it lies for the nearest number of players that has it."""
        layouts = {k: z for k, z in self._saved.now.zones.items() if _is_of(k, match)}
        counts = {key: int(key.partition("/")[2] or 0) for key in layouts}
        furthest_first = sorted(layouts, key=lambda key: -abs(counts[key] - len(match.players)))
        return {name: zone for key in furthest_first for name, zone in layouts[key].items()}

    def _smallest(self, match: Match) -> tuple[float | None, float | None]:
        """The widths in mm of a piece and of a die, where this camera has any to read."""
        game = match.game
        piece = kit_of(game).piece_mm if game.camera_model else None
        return piece, DIE_MM if game.race and "dice" not in self._cameras.running else None

    def _widest_view(self, match: Match) -> float | None:
        from calibration.checks import widest_view

        size = self._own_plane().size
        return widest_view(size[0], *self._smallest(match)) if size else None

    def _own_plane(self) -> Plane:
        """The plane, or a blank one if it is another camera's."""
        plane = self.plane if self.holds else Plane(mirrored=self.mirrored)
        camera = self._cameras.running.get("table")
        return replace(plane, camera=camera.identity, size=camera.size) if camera else plane

    def _move_to(self, plane: Plane) -> None:
        """Zones on a marked table go with its corners. Others stay where the picture has them."""
        holds = self.holds

        def moved(settings: CameraSettings) -> CameraSettings:
            old, zones = settings.plane, settings.zones
            if not holds and not (old.marked and plane.marked):
                zones = {}  # nothing says where they are in this camera's picture
            elif holds and (not old.marked or old.lens != plane.lens):
                zones = {
                    key: {name: plane.on_table(old.in_picture(z)) for name, z in layout.items()}
                    for key, layout in zones.items()
                }
            return replace(settings, plane=plane, zones=zones)

        self._saved.change(moved)
        self.edits += 1


def _is_of(key: str, match: Match) -> bool:
    return key.partition("/")[0] == match.game.id


def _key(match: Match) -> str:
    return f"{match.game.id}/{len(match.players)}"
