"""Turns a picture of the table from straight above into a webcam's frame."""

import cv2
import numpy as np

FLOOR = 50, 55, 60
REFOCUS = 17, 0.7  # seconds: how often, and for how long


class Webcam:
    def __init__(self, look, size, scale, chance):
        self._look, self._size, self._scale, self._chance = look, size, scale, chance
        (w, h), slant, margin = size, look.slant * scale, look.margin * scale
        corners = np.float32([(0, 0), (w, 0), (w, h), (0, h)])
        inward = np.sign(corners.mean(0) - corners) * margin
        seen = corners + inward + slant * np.array([(1, 0.2), (-1, 0), (0, -0.1), (0, 0)])
        self._first = self._view = cv2.getPerspectiveTransform(corners, np.float32(seen))
        noise = np.random.default_rng(0).normal(0, 1, (5, h, w, 3)) * look.noise
        self._grains, self._tint, self._exposure = noise.astype(np.int8), np.ones(3), 1.0
        self._shown = self._usual = None
        self._light_from(0.5, 0.5, look.falloff)

    def where(self, places):
        """In the picture from before any bump."""
        pixels = np.float32([places]) * self._scale
        return cv2.perspectiveTransform(pixels, self._first)[0].round().tolist()

    def bump(self):
        if self._look.bumped:
            shake = self._chance.uniform
            move = cv2.getRotationMatrix2D(np.divide(self._size, 2), shake(-1, 1), 1)
            move[:, 2] += shake(-9, 9) * self._scale, shake(-7, 7) * self._scale
            self._view, self._shown = np.vstack([move, (0, 0, 1)]) @ self._view, None

    def switch_on_the_lamp(self):
        if self._look.lamp:
            self._tint = np.array([0.9, 1.1, 1.25])
            self._light_from(0.25, 0.3, 0.25)

    def frame(self, picture, seconds):
        look = self._look
        if picture is not self._shown or look.tremble:
            self._shown, self._lit = picture, self._projected(picture)
        frame, hunting = self._lit, (seconds + REFOCUS[0] / 2) % REFOCUS[0] / REFOCUS[1]
        if look.refocuses and hunting < 1:
            frame = cv2.GaussianBlur(frame, (0, 0), 0.1 + 3 * self._scale * np.sin(np.pi * hunting))
        if look.auto_exposure:
            level = (frame[::16, ::16] * self._tint).mean()
            self._usual = self._usual or level
            self._exposure += (self._usual / level - self._exposure) * min(1, 3 / look.fps)
        if look.bands:
            rows = np.sin(np.linspace(0, 25, len(frame)) + 7 * seconds)[:, None, None]
            frame = frame * np.float32(1 + look.bands * rows)
        gain = self._tint * self._exposure * (1 + look.drift * np.sin(seconds / 6))
        grain = self._grains[self._chance.randrange(len(self._grains))]
        return cv2.add(cv2.transform(frame, np.diag(gain)), grain, dtype=cv2.CV_8U)

    def _projected(self, picture):
        tremble = np.eye(3)
        tremble[:2, 2] = [self._chance.gauss(0, self._look.tremble) for _ in "xy"]
        seen = cv2.warpPerspective(picture, tremble @ self._view, self._size, borderValue=FLOOR)
        seen = cv2.GaussianBlur(seen, (0, 0), self._look.blur) if self._look.blur else seen
        return cv2.multiply(seen, self._light, scale=1 / 255)

    def _light_from(self, x, y, loss):
        rows, columns = np.mgrid[0 : 1 : self._size[1] * 1j, 0 : 1 : self._size[0] * 1j]
        light = 255 * (1 - 2 * loss * ((columns - x) ** 2 + (rows - y) ** 2))
        self._light, self._shown = cv2.merge([light.astype(np.uint8)] * 3), None
