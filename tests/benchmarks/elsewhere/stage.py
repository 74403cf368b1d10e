"""A table with things on it and arms over it, seen from straight above. In millimetres."""

from dataclasses import dataclass

import cv2
import numpy as np

from tests.benchmarks.elsewhere import art

WIDTH = 1000


@dataclass(eq=False)
class Thing:
    kind: str
    at: tuple
    angle: float = 0


class Stage:
    def __init__(self, look, chance):
        self.size = look.height * 16 // 9, look.height
        self.scale, self._look = self.size[0] / WIDTH, look
        self.top = art.table(look.table, self.size, chance)
        self.sprites = {}
        """By kind, each with its height."""
        self.things, self.arms = [], []
        pick = chance.randint
        self._skins = [art.hsv(pick(6, 14), pick(70, 150), pick(110, 235)) for _ in range(4)]
        self._sleeves = [art.hsv(pick(0, 179), pick(30, 220), pick(50, 220)) for _ in range(4)]
        self._turned, self._still, self._whole = {}, (None, None), (None, None)

    def mat(self, box, hue, filled=False):
        if self._look.mats:
            left, top, right, bottom = self._pixels(box)
            cv2.rectangle(
                self.top, (left, top), (right, bottom), art.hsv(hue, 90, 170), 2 - 3 * filled
            )

    def bounds(self, thing):
        """Its top left and bottom right."""
        sprite, _ = self._sprite(thing)
        x, y, w, h = cv2.boundingRect(np.uint8(sprite[..., 3] > 128))
        return (np.array([(x, y), (x + w, y + h)]) - len(sprite) / 2) / self.scale + thing.at

    def picture(self, carried=()):
        """The very same array for as long as nothing changes."""
        resting = [thing for thing in self.things if thing not in carried]
        still = id(self.top), [(thing.kind, thing.at, thing.angle) for thing in resting]
        if still != self._still[0]:
            self._still = still, self._with(self.top, resting)
        whole = still, [thing.at for thing in carried], [*self.arms]
        if whole != self._whole[0]:
            picture = self._with(self._still[1], carried)
            for arm in self.arms:
                self._draw_arm(picture, *arm)
            self._whole = whole, picture
        return self._whole[1]

    def _with(self, picture, things):
        picture = picture.copy()
        for thing in things:
            (sprite, shadow), at = self._sprite(thing), np.multiply(thing.at, self.scale)
            art.paste(picture, shadow, *at + (4 if thing.kind == "ship" else 1.5) * self.scale)
            art.paste(picture, sprite, *at)
        return picture

    def _sprite(self, thing):
        if (key := (thing.kind, int(thing.angle))) not in self._turned:
            upright, millimetres = self.sprites[thing.kind]
            (h, w), side = upright.shape[:2], round(len(upright) * 1.42)
            turn = cv2.getRotationMatrix2D((w / 2, h / 2), thing.angle, 1)
            turn[:, 2] += (side - w) / 2, (side - h) / 2
            size = (round(millimetres * self.scale * 1.42),) * 2
            turned = cv2.warpAffine(upright, turn, (side, side))
            sprite = cv2.resize(turned, size, interpolation=cv2.INTER_AREA)
            shadow = cv2.GaussianBlur(sprite, (0, 0), 1.5 * self.scale) * (
                0,
                0,
                0,
                self._look.shadow,
            )
            self._turned[key] = sprite, np.uint8(shadow)
        return self._turned[key]

    def _draw_arm(self, picture, seat, shoulder, fingertips):
        def stroke(target, start, end, colour, width):
            ends = (self._pixels((at.real, at.imag)) for at in (start, end))
            cv2.line(target, *ends, colour, round(width * self.scale), cv2.LINE_AA)

        start, end = complex(*shoulder), complex(*fingertips)
        way = (end - start) / (abs(end - start) + 1e-6)
        palm, light = end - 30 * way, np.full_like(picture, 255)
        stroke(light, start + 22 + 18j, end + 22 + 18j, (255 * (1 - self._look.shadow),) * 3, 70)
        cv2.multiply(picture, cv2.blur(light, (round(18 * self.scale),) * 2), picture, 1 / 255)
        stroke(picture, start, palm, self._skins[seat], 52)
        stroke(picture, palm, palm, self._skins[seat], 76)
        for spread in (-0.6j, -0.2j, 0.2j, 0.6j):
            stroke(picture, palm, palm + 62 * way * np.exp(spread), self._skins[seat], 14)
        if self._look.sleeves and abs(end - start) > 130:
            stroke(picture, start, end - 130 * way, self._sleeves[seat], 72)

    def _pixels(self, lengths):
        return [round(length * self.scale) for length in lengths]
