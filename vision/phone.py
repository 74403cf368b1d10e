"""Holds the newest frame from a phone's browser until the camera's process asks for it."""

import threading

from msgspec.structs import replace

from basics import clock
from basics.text import Text, t
from vision.orders import PhoneFrame

PHONE, DICE_PHONE = "phone", "phone:dice"
"""The sources that stand for the phone over the table, and the one over the dice."""
GONE = 4.0  # seconds without a word from the phone, which speaks several times a second


def is_phone(source: str) -> bool:
    return source.strip().lower() in (PHONE, DICE_PHONE)


class Inbox:
    def __init__(self, source: str) -> None:
        self._for_dice = source == DICE_PHONE
        self._newest: PhoneFrame | None = None
        self._handed: PhoneFrame | None = None
        self._heard = float("-inf")
        self._arrival = threading.Condition()

    def put(self, frame: PhoneFrame) -> bool:
        """False if the phone says that its picture is as it was, and there is none here.

        Only the phone's word makes a picture last. Repeating the last one while the Wi-Fi stalls
        would show a moving hand as lying still.
        """
        with self._arrival:
            newest = self._newest
            if newest and frame.taken <= newest.taken:  # the clocks' offset has been measured anew
                frame = replace(frame, taken=newest.taken + 0.001)
            if frame.jpeg:
                self._newest = frame
            elif newest:
                self._newest = replace(newest, taken=frame.taken)
            else:
                return False
            self._heard = clock.now()
            self._arrival.notify_all()
            return True

    def clear(self) -> None:
        with self._arrival:
            self._newest, self._handed, self._heard = None, None, float("-inf")

    def take(self, patience: float, with_picture: bool) -> PhoneFrame | None:
        """What has come since the last time. Each picture is handed on once, unless asked for."""
        with self._arrival:
            if not self._arrival.wait_for(lambda: self._newest is not self._handed, patience):
                return None
            before, newest = self._handed, self._newest
            self._handed = newest
        if before and newest and before.jpeg is newest.jpeg and not with_picture:
            return PhoneFrame(newest.taken)
        return newest

    def silence(self) -> Text | None:
        """What to tell the table, if the phone is not sending."""
        if clock.now() - self._heard < GONE:
            return None
        if self._for_dice:
            return t("Waiting for the phone over the dice: unlock it, and open its camera page.")
        return t("Waiting for the camera phone: unlock it, and open its camera page.")
