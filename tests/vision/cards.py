"""Rendered cards with printed dice, and shaded dice thrown among them."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFilter

FINE = 3
PIPS = ["4", "08", "048", "0268", "02468", "012678"]


def _face(pen, x, y, side, colour, value, outline=None):
    body, ink = ("#f4f2ea", "#201c24") if colour == "white" else ("#1e1c22", "#f4f2ea")
    corners = x - side / 2, y - side / 2, x + side / 2, y + side / 2
    pen.rounded_rectangle(corners, side / 6, body, outline, round(side / 22))
    for cell in map(int, PIPS[value - 1]):
        pen.circle((x + (cell % 3 - 1) * side / 4, y + (cell // 3 - 1) * side / 4), side / 11, ink)


def _lay(table, sprite, at, angle, lift):
    sprite = sprite.rotate(angle, Image.Resampling.BICUBIC, expand=True).reduce(FINE)
    left, top = round(at[0] - sprite.width / 2), round(at[1] - sprite.height / 2)
    shadow = Image.new("L", table.size)
    shadow.paste(100, (left + round(lift), top + round(lift)), sprite)
    table.paste("black", mask=shadow.filter(ImageFilter.GaussianBlur(lift / 2 + 0.5)))
    table.paste(sprite, (left, top), sprite)


def scene(seed, check=0):
    """A picture, each card's white and black value, and the thrown dice's.

    `check` is the width of a checked cloth's stripes.
    """
    rng = np.random.default_rng(seed)
    grain = cv2.resize(rng.normal(0, 8, (90, 7)), (720, 480))[..., None]
    if check:
        grain = 40 * (np.indices((480, 720)) // check % 2).sum(0)[..., None]
    table = Image.fromarray((grain + rng.uniform(40, 170, 3)).clip(0, 255).astype(np.uint8))
    side, cards = rng.uniform(24, 38), []
    width, paper = side * rng.uniform(2.8, 4), ("#fbf8f0", "#ffe9b0", "#cfe6fa")[seed % 3]
    for x in (130, 360, 590):
        w, h, values = width * FINE, 1.4 * width * FINE, rng.integers(1, 7, 2).tolist()
        card = Image.new("RGBA", (round(w), round(h)))
        pen = ImageDraw.Draw(card)
        pen.rounded_rectangle((0, 0, w - 1, h - 1), w / 14, paper)
        pen.ellipse((w * 0.2, h * 0.1, w * 0.8, h * 0.52), tuple(rng.integers(40, 220, 3).tolist()))
        for across, colour, value in zip((0.28, 0.72), ("white", "black"), values, strict=True):
            _face(pen, w * across, h * 0.77, side * FINE, colour, value, "#201c24")
        _lay(table, card, (x, 140), rng.uniform(0, 360), 1)
        cards.append(tuple(values))
    thrown = rng.integers(1, 7, 2).tolist()
    places = (360, 140 if seed % 2 else 380), (560, 380)
    for at, colour, value in zip(places, ("white", "black"), thrown, strict=True):
        die = Image.new("RGBA", (round(26 * FINE),) * 2)
        _face(ImageDraw.Draw(die), 13 * FINE, 13 * FINE, 26 * FINE - 1, colour, value)
        _lay(table, die, at, rng.uniform(0, 90), 0 if check else 4)
    picture = cv2.GaussianBlur(np.asarray(table)[..., ::-1], (0, 0), 0.6)
    noisy = picture + rng.normal(0, 3, picture.shape)
    return noisy.clip(0, 255).astype(np.uint8), cards, tuple(thrown)
