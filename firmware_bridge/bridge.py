"""All the boards on this machine, as one source of timed events."""

import threading
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from basics.text import Text, t
from calibration.pads import Threshold
from firmware_bridge import ports
from firmware_bridge.board import Levels
from firmware_bridge.events import Event
from firmware_bridge.link import Link
from firmware_bridge.protocol import VERSION

SCAN = 1.0  # seconds between looks for a board
LEVELS_WANTED = 3.0  # seconds for which one call keeps the levels coming


class PortStatus(Struct, frozen=True):
    port: str
    connected: bool
    trouble: Text | None
    dropped: int
    lost: int


class Bridge:
    """Reads the named ports, or with none named finds boards by itself."""

    def __init__(
        self, named: Sequence[str], on_event: Callable[[Event], None], clock: Callable[[], float]
    ) -> None:
        self._on_event, self._clock = on_event, clock
        self._finds = not named
        self._links = [Link(port, True, on_event, clock) for port in dict.fromkeys(named)]
        self._thresholds: Mapping[int, Threshold] = {}
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="board finder", daemon=True)

    def start(self) -> None:
        for link in self._links:
            link.start()
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()
        for link in self._links:
            link.stop()

    def status(self) -> list[PortStatus]:
        return [
            PortStatus(
                link.port, link.connected, _trouble(link), link.board.dropped, link.board.lost
            )
            for link in self._links
            if link.named or link.trouble
        ]

    def set_thresholds(self, thresholds: Mapping[int, Threshold]) -> None:
        self._thresholds = dict(thresholds)
        for link in self._links:
            link.board.thresholds = self._thresholds

    def levels(self) -> list[Levels]:
        """The last second of pad levels. Boards send them only while someone keeps asking."""
        now = self._clock()
        for link in self._links:
            link.levels_until = now + LEVELS_WANTED
        recent = ([x for x in link.board.levels.copy() if now - x.at < 1] for link in self._links)
        return next(filter(None, recent), [])

    def _run(self) -> None:
        while True:
            self._scan(ports.likely_ports())
            if self._stopped.wait(SCAN):
                return

    def _scan(self, present: dict[str, str]) -> None:
        unplugged = [link for link in self._links if link.port not in present]
        for link in unplugged:
            if not link.named:
                link.stop()
                self._links = [other for other in self._links if other is not link]
        for port in present.keys() - {link.port for link in self._links}:
            moved = (
                x for x in unplugged if x.named and x.identity == present[port] and not x.connected
            )
            if same_board := next(moved, None):
                same_board.port = port
                unplugged.remove(same_board)
            elif self._finds:
                link = Link(port, False, self._on_event, self._clock)
                link.board.thresholds = self._thresholds
                self._links = [*self._links, link]
                link.start()


def _trouble(link: Link) -> Text | None:
    board = link.board
    if link.trouble is None and (board.version or VERSION) > VERSION:
        return t("The board speaks a newer protocol: update Table Referee.")
    if link.trouble is None and board.stuck:
        return t("Buzzer {n} seems to be stuck down.", n=tuple(sorted(board.stuck)))
    return link.trouble
