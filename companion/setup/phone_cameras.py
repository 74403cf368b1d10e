"""Decides which phone may film, makes it the camera, and hands its frames on."""

import secrets
import threading
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from basics import clock
from basics.errors import BadInput
from basics.text import t
from calibration.plane import Size
from companion.referee import Referee
from companion.setup.cameras import phone_for
from companion.setup.phone_links import Phone, PhoneLinks
from companion.setup.settings import Role
from vision.camera import Camera
from vision.orders import PhoneFrame
from vision.phone import GONE
from vision.turning import Turner

ROLES: tuple[Role, ...] = get_args(Role)


class NotWanted(BadInput):
    """This phone may not film now."""


class Sender(Struct, frozen=True):
    secret: str
    browser: str
    address: str


class PhoneCameras:
    def __init__(self, referee: Referee) -> None:
        self.links, self._referee = PhoneLinks(referee.folder), referee
        self._lock = threading.RLock()
        self._heard: dict[Role, float] = {}
        self._turners: dict[Role, Turner] = {}

    def camera(self, role: Role) -> Camera | None:
        """The one that has this job, if it is a phone."""
        camera = self._referee.camera_feed.cameras.running.get(role)
        return camera if camera and camera.source == phone_for(role) else None

    def offer(self, role: Role) -> str:
        """The secret for the phone's link. It is a new one if the last phone was put out of use."""
        with self._lock:
            if self.links.of(role).taken and not self.camera(role):
                self.links.withdraw(role)
            return self.links.offer(role).secret

    def withdraw(self, role: Role) -> None:
        with self._lock:
            self.links.withdraw(role)
            self._heard.pop(role, None)
            if (camera := self.camera(role)) and camera.inbox:
                camera.inbox.clear()

    def admit(self, sender: Sender) -> Role:
        """Raises `NotWanted` unless this phone may film. It changes nothing."""
        if (role := self.links.role_of(sender.secret)) is None:
            raise NotWanted(t("This link has been withdrawn. Scan the code on the camera page."))
        link = self.links.of(role)
        if link.taken and link.phone and link.phone.browser != sender.browser:
            # A private tab or a code scanner forgets its name, but the phone keeps its address.
            is_away = clock.now() - self._heard.get(role, float("-inf")) > GONE
            if not (is_away and link.phone.address == sender.address):
                raise NotWanted(t("Another phone has this link. Ask the host for a new code."))
        if not self.camera(role) and (
            link.taken or role in self._referee.camera_feed.cameras.running
        ):
            raise NotWanted(t("The referee is not using this phone as its camera."))
        return role

    def receive(self, sender: Sender, jpeg: bytes, taken: float, screen: int) -> bool:
        """No `jpeg` says that nothing has changed. False if a picture is needed all the same."""
        with self._lock:
            role = self.admit(sender)
            link = self.links.of(role)
            phone = self._recognised(sender, link.phone)
            if not (link.phone and link.phone.name == phone.name and role in self._turners):
                self._turners[role] = Turner(phone.attitude)
            turns, turner = 0, self._turners[role]
            if jpeg:
                turns = turner.turns_for(jpeg, screen, self._shape_to_keep(role, phone))
                if not ((camera := self.camera(role)) and camera.name == phone.name):
                    self._referee.camera_feed.cameras.use_phone(role, phone.name)
                self.links.change(role, taken=True, phone=replace(phone, attitude=turner.attitude))
            elif not (link.taken and link.phone and link.phone.browser == sender.browser):
                return False
            self._heard[role], camera = clock.now(), self.camera(role)
            return bool(
                camera and camera.inbox and camera.inbox.put(PhoneFrame(taken, jpeg, turns))
            )

    def _recognised(self, sender: Sender, last: Phone | None) -> Phone:
        if last and (last.browser == sender.browser or last.address == sender.address):
            return replace(last, browser=sender.browser, address=sender.address)
        return Phone(sender.browser, sender.address, f"phone {secrets.token_hex(2)}")

    def _shape_to_keep(self, role: Role, phone: Phone) -> Size | None:
        """Until the table has been set up with this phone, it may be turned freely."""
        if role == "dice":  # it has no set-up, but dice that turn over would count as thrown
            camera = self.camera(role)
            return camera.size if camera else None
        plane = self._referee.camera_feed.calibrator.plane
        return plane.size if plane.camera == phone.name else None
