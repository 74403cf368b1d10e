"""A simulated camera and board, each behind a socket on this machine alone."""

import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO

from basics import clock
from companion.simulator.film import Film
from companion.simulator.scene import Scene
from firmware_bridge.protocol import WRAP, with_sum

FRAME = 1 / 20  # seconds
HEARTBEAT = 0.25  # seconds


class _Device(ABC):
    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._closed = threading.Event()
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with client, suppress(OSError):
                    self._serve(client)

    @abstractmethod
    def _serve(self, client: socket.socket) -> None: ...


class SimulatedCamera(_Device):
    """An MJPEG stream, as a network camera sends."""

    def __init__(self, scene: Scene, film: Film | None = None) -> None:
        self._film = film
        self.show(scene)
        super().__init__()
        self.url = f"http://{self._address}/table.mjpg"

    def show(self, scene: Scene) -> None:
        jpeg = BytesIO()
        if self._film:
            self._film.aim(scene)
        picture = self._film.frame(clock.now()) if self._film else scene.picture()
        picture.save(jpeg, "JPEG", quality=85)
        self._jpeg = jpeg.getvalue()

    def _serve(self, client: socket.socket) -> None:
        client.recv(4096)
        client.sendall(
            b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=f\r\n\r\n"
        )
        while not self._closed.wait(FRAME):
            jpeg = self._jpeg
            head = b"--f\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg)
            client.sendall(head + jpeg + b"\r\n")


class SimulatedBoard(_Device):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._client: socket.socket | None = None
        self._events = 0
        super().__init__()
        self.url = f"socket://{self._address}"

    def send(self, lines: Iterable[tuple[str, float]]) -> None:
        now = clock.now()
        with self._lock, suppress(OSError):
            for line, ago in lines:
                self._events += 1
                if self._client:
                    self._client.sendall(with_sum(f"{line} {_micros(now - ago)}"))

    def _serve(self, client: socket.socket) -> None:
        self._client = client
        while not self._closed.wait(HEARTBEAT):
            with self._lock:
                client.sendall(with_sum(f"TICK {_micros(clock.now())} {self._events}"))


def _micros(seconds: float) -> int:
    return round(seconds * 1e6) % WRAP
