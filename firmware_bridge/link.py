"""Keeps one port open and read, on a thread, through unplugging and a new name."""

import logging
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

import serial

from basics.errors import BadInput
from basics.text import Text, t
from firmware_bridge import ports
from firmware_bridge.board import Board
from firmware_bridge.events import Event
from firmware_bridge.protocol import with_sum

# Seconds.
RETRY = 0.25
PROBE = 4.0  # opening resets a board, which then says nothing for up to two
SILENCE = 5.0  # after which a board with a steady heartbeat counts as gone
LEVELS_RENEWAL = 1.0

STEADY_BEATS = 20

_log = logging.getLogger(__name__)


class Link:
    """`named` ports are the user's choice and are kept for good. Others must prove themselves."""

    def __init__(
        self, port: str, named: bool, on_event: Callable[[Event], None], clock: Callable[[], float]
    ) -> None:
        self.port, self.named = port, named
        self.board = Board()
        self.trouble: Text | None = None
        self.stranger = False
        """It spoke no word of the protocol, and is left alone from then on."""
        self.levels_until = 0.0
        self.identity = ports.likely_ports().get(port)
        self._on_event, self._clock = on_event, clock
        self._serial: serial.Serial | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"serial {port}", daemon=True)

    @property
    def connected(self) -> bool:
        return self._serial is not None and (self.named or self.board.heard is not None)

    def start(self) -> None:
        """A named port is opened at once, so that the caller hears if it cannot be."""
        if self.named:
            self._serial = ports.open_port(self.port)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopped.is_set() and not self.stranger:
            try:
                self._serial = self._serial or ports.open_port(self.port)
                self.trouble = None
                self._read(self._serial)
            except BadInput as error:
                self.trouble = error.text
            except (OSError, TypeError):  # pyserial's own errors are OSErrors
                self.trouble = t("The board on {port} was unplugged.", port=self.port)
            if self._serial:
                with suppress(OSError):
                    self._serial.close()
            self._serial = None
            self._stopped.wait(RETRY)

    def _read(self, port: serial.Serial) -> None:
        board, opened, renewed = self.board, self._clock(), float("-inf")
        self._pass_on(board.connected(opened))
        while not self._stopped.is_set():
            chunk = port.read(max(1, port.in_waiting))
            now = self._clock()
            self._pass_on(board.feed(chunk, now))
            if board.heard is not None:
                self.named = True
            elif not self.named and now - opened > PROBE:
                self.stranger = True
                return
            if board.beats >= STEADY_BEATS and board.heard and now - board.heard > SILENCE:
                self.trouble = t("The board on {port} has gone silent.", port=self.port)
                return
            orders = board.orders()
            if board.listens and now < self.levels_until and now - renewed > LEVELS_RENEWAL:
                orders, renewed = orders + with_sum("LEVELS"), now
            if orders:
                with suppress(serial.SerialTimeoutException):
                    port.write(orders)

    def _pass_on(self, events: Iterable[Event]) -> None:
        for event in events:
            try:
                self._on_event(event)
            except Exception:
                _log.exception("An event from the board could not be handled")
