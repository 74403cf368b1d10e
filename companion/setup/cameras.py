"""The cameras in use, and a glance through each of the others while someone is choosing."""

import threading
from collections.abc import Callable

from msgspec.structs import replace

from basics.errors import BadInput
from basics.text import t
from companion.setup.settings import Role, Saved
from vision.camera import Camera
from vision.devices import Device, attached, is_local
from vision.phone import DICE_PHONE, PHONE, is_phone
from vision.streams import as_meant

GLANCE_FOR = 8.0  # seconds after the last picture was asked for


def phone_for(role: Role) -> str:
    return DICE_PHONE if role == "dice" else PHONE


class Cameras:
    def __init__(self, saved: Saved, make: Callable[[Role, Device], Camera]) -> None:
        self._saved, self._make = saved, make
        self.running: dict[Role, Camera] = {}
        self._listed: list[Device] = []
        self._glances: dict[str, Camera] = {}
        self._timer: threading.Timer | None = None
        self._lock = threading.RLock()

    def start(self, source: str | None) -> None:
        """A camera that is asked for must work. One that is merely remembered may come later."""
        if source is not None:
            self.choose("table", source, remember=False)
        for role, device in self._saved.now.cameras.items():
            if role not in self.running and self.role_of(device.source) is None:
                self._run(role, device)

    def stop(self) -> None:
        with self._lock:
            self._end_glances()
            while self.running:
                self.running.popitem()[1].stop()

    def listed(self) -> list[Device]:
        self._listed = attached()
        return self._listed

    def role_of(self, source: str) -> Role | None:
        return next((r for r, camera in self.running.items() if camera.source == source), None)

    def choose(self, role: Role, source: str | None, remember: bool = True, name: str = "") -> None:
        """If the new camera gives no picture, the old one stays. A phone may come later."""
        if source is not None:
            source = phone_for(role) if is_phone(source) else as_meant(source)
        with self._lock:
            self._end_glances()
            chosen = {r: d for r, d in self._saved.now.cameras.items() if r != role}
            old = self.running.get(role)
            if source is None:
                self.running.pop(role, None)
            else:
                if self.role_of(source) not in (None, role):
                    raise BadInput(t("That camera has another job already."))
                if old and old.source == source:
                    old.stop()  # a webcam opens only once
                chosen[role] = Device(source, name) if name else self._named(source)
                camera = self._make(role, chosen[role])
                camera.start()
                try:
                    if not is_phone(source):
                        camera.require_pictures()
                except BadInput:
                    if old and old.source == source:
                        self._run(role, Device(source, old.name))
                    raise
                self.running[role] = camera
            if old:
                old.stop()
            if remember:
                self._saved.change(lambda settings: replace(settings, cameras=chosen))

    def use_phone(self, role: Role, name: str) -> None:
        """Films with this phone, and stores that unless `--camera` overrides a stored camera."""
        saved = self._saved.now.cameras.get(role)
        self.choose(role, PHONE, remember=saved is None or is_phone(saved.source), name=name)

    def working(self, role: Role = "table") -> Camera:
        camera = self.running.get(role)
        if camera is None or not camera.working:
            raise BadInput((camera and camera.trouble) or t("No camera is running."))
        return camera

    def glance(self, source: str) -> bytes | None:
        """A picture from a camera in use, or from one that has just been listed."""
        with self._lock:
            role = self.role_of(source)
            camera = self.running[role] if role else self._glances.get(source)
            if camera is None and any(device.source == source for device in self._listed):
                camera = self._glances[source] = Camera(source, small=True)
                camera.start()
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(GLANCE_FOR, self._end_glances)
            self._timer.daemon = True
            self._timer.start()
        return camera.preview() if camera else None

    def _run(self, role: Role, device: Device) -> None:
        self.running[role] = self._make(role, device)
        self.running[role].start()

    def _named(self, source: str) -> Device:
        known = self._saved.now.cameras.values() if is_phone(source) else []
        listed = self.listed() if is_local(source) else known
        return next(
            (d for d in listed if source in (d.source, d.source.removesuffix(":0"))),
            Device(source, ""),
        )

    def _end_glances(self) -> None:
        with self._lock:
            while self._glances:
                self._glances.popitem()[1].stop()
