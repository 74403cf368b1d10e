"""Measuring the table through its camera: corners, zones, lens, and what is wrong."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from calibration.plane import Lens, Plane, require_table
from calibration.zones import Polygon
from companion.journal import NotSaved
from companion.rules.match import Match
from companion.setup.cameras import Cameras
from companion.setup.kit.contents import DIE_MM, kit_of
from companion.setup.layout import SIDES, laid_out, slots_of
from companion.setup.settings import CameraSettings, Layout, Saved
from vision.orders import Mended

if TYPE_CHECKING:
    from calibration.checks import Problem
    from calibration.lens import View
    from vision.pictures import Picture

LENS_VIEWS = 10
MOST_LENS_VIEWS = 30


class Survey:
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
        """Whether the plane is true of the camera in use."""
        camera = self._cameras.running.get("table")
        return not (camera and camera.size) or self.plane.fits(camera.identity, camera.size)

    @property
    def marked(self) -> bool:
        return self.plane.marked and self.holds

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
        from calibration.tags import marked_by_tags

        picture = self.picture()
        self._move_to(marked_by_tags(self._own_plane(), picture))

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
        """The game's zones on the table, as far as they have been drawn."""
        zones = self._saved.now.zones
        return zones.get(_key(match), zones.get(match.game.id, {}))

    def proposals(self, match: Match) -> list[Layout]:
        """The usual layout, with the first player at each side in turn."""
        names = [slot.stored for slot in slots_of(match.game, match.players)]
        plane = self._own_plane()
        return [
            {name: plane.in_picture(zone) for name, zone in laid_out(names, turns).items()}
            for turns in range(SIDES)
        ]

    def draw(self, match: Match, drawn: Layout) -> None:
        if unknown := drawn.keys() - {s.stored for s in slots_of(match.game, match.players)}:
            raise BadInput(t("This game has no zone “{name}”.", name=min(unknown)))
        if not self.holds:
            self._move_to(self._own_plane())
        layout = self.layout(match) | {n: self.plane.on_table(zone) for n, zone in drawn.items()}
        self._saved.change(lambda s: replace(s, zones=s.zones | {_key(match): layout}))
        self.edits += 1

    def problems(self, match: Match) -> list[Problem]:
        from calibration.checks import picture_problems, size_problems

        picture, game = self.picture(), match.game
        problems = list(picture_problems(picture, self.corners))
        if scale := self.pixels_per_mm:
            piece = kit_of(game).piece_mm if game.eyes else None
            die = DIE_MM if game.race and "dice" not in self._cameras.running else None
            problems += size_problems(scale, piece, die)
        return problems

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

    def _own_plane(self) -> Plane:
        """The plane, or a blank one if it is another camera's."""
        plane, camera = self.plane if self.holds else Plane(), self._cameras.running.get("table")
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


def _key(match: Match) -> str:
    return f"{match.game.id}/{len(match.players)}"
