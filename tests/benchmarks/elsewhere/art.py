"""Tables and sprites, drawn with OpenCV. Sprites are BGRA. Emoji need Noto Color Emoji."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

ANIMALS = "horse", "sheep", "rabbit", "cow", "wolf", "pig", "hen", "dog", "cat"
EMOJI = dict(zip(ANIMALS, "🐴🐑🐇🐄🐺🐖🐓🐕🐈", strict=True))
PIPS = "4", "08", "048", "0268", "02468", "023568"
SIDE = 160  # pixels
MIDDLE = SIDE // 2, SIDE // 2
WHITE, BLACK, GREY = (245, 245, 245, 255), (20, 20, 20, 255), (70, 70, 70, 255)


def hsv(hue, saturation, value):
    pixel = np.uint8([[[hue % 180, saturation, value]]])
    return (*cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0].tolist(), 255)


def paste(picture, sprite, x, y):
    h, w = sprite.shape[:2]
    x, y = round(x - w / 2), round(y - h / 2)
    left, top = max(0, x), max(0, y)
    right, bottom = min(picture.shape[1], x + w), min(picture.shape[0], y + h)
    if left < right and top < bottom:
        part = sprite[top - y : bottom - y, left - x : right - x]
        under, alpha = picture[top:bottom, left:right, :3], part[..., 3:] / np.float32(255)
        under[:] = under * (1 - alpha) + part[..., :3] * alpha


def table(kind, size, chance):
    noise = np.random.default_rng(chance.randrange(1000))

    def mottle(*shape):
        return cv2.resize(noise.normal(0, 1, shape), size, interpolation=cv2.INTER_CUBIC)[..., None]

    if kind == "wood":
        colour = hsv(14, chance.randint(90, 160), chance.randint(130, 200))
        top = colour[:3] * (1 + 0.06 * mottle(160, 6) + 0.03 * mottle(12, 5))
    elif kind == "felt":
        top = hsv(chance.choice((60, 105, 175)), 150, 110)[:3] * (1 + 0.04 * mottle(300, 500))
    elif kind == "plain":
        colour = hsv(chance.randrange(180), 30, chance.choice((70, 150, 215)))
        top = np.full((*size[::-1], 3), colour[:3])
    else:
        top = 215 - (np.indices(size[::-1]) * 45 // size[0] % 2).sum(0)[..., None] * (28, 22, 6)
    return top.clip(0, 255).astype(np.uint8)


def emoji(kind, side=SIDE):
    font, glyph = ImageFont.truetype("NotoColorEmoji.ttf", 109), Image.new("RGBA", (136, 136))
    ImageDraw.Draw(glyph).text((0, 4), EMOJI[kind], font=font, embedded_color=True)
    return cv2.cvtColor(np.array(glyph.resize((side, side))), cv2.COLOR_RGBA2BGRA)


def token(kind, number, hue, look):
    sprite = np.zeros((SIDE, SIDE, 4), np.uint8)
    face = WHITE if look.art == "emoji on white" else hsv(hue, 140, 225)
    for radius, colour in ((79, GREY), (74, face)):
        cv2.fillPoly(sprite, [_ring([radius] * (look.corners or 60))], colour, cv2.LINE_AA)
    if look.art == "letter":
        cv2.putText(sprite, kind[0].upper(), (52, 106), 0, 2.6, BLACK, 8, cv2.LINE_AA)
    elif look.art == "star":
        cv2.fillPoly(sprite, [_ring([20, 44] * (3 + number))], hsv(hue + 90, 200, 90), cv2.LINE_AA)
    else:
        paste(sprite, emoji(kind, 88 if look.corners == 4 else 108), *MIDDLE)
    return sprite


def ship(chance):
    sprite = np.zeros((SIDE, SIDE, 4), np.uint8)
    hue, saturation, value = chance.choice(((0, 0, 170), (60, 170, 170), (110, 60, 70)))
    for radius, lighter in ((79, -40), (74, 0), (38, 45)):
        cv2.circle(sprite, MIDDLE, radius, hsv(hue, saturation, value + lighter), -1, cv2.LINE_AA)
    for light in _ring([56] * chance.choice((0, 6, 8))).tolist():
        cv2.circle(sprite, light, 6, (80, 230, 250, 255), -1, cv2.LINE_AA)
    return cv2.circle(sprite, (68, 68), 8, WHITE, -1, cv2.LINE_AA)


def die(colour, value, side=SIDE):
    sprite, corner = np.zeros((SIDE, SIDE, 4), np.uint8), 24
    body, ink = (WHITE, BLACK) if colour == "white" else (BLACK, WHITE)
    for edge, paint in ((0, GREY), (8, body)):
        cv2.rectangle(sprite, (corner,) * 2, (SIDE - corner,) * 2, paint, 2 * corner - edge)
    cv2.rectangle(sprite, (corner,) * 2, (SIDE - corner,) * 2, body, -1)
    for cell in map(int, PIPS[value - 1]):
        cv2.circle(sprite, (40 + 40 * (cell % 3), 40 + 40 * (cell // 3)), 15, ink, -1, cv2.LINE_AA)
    return cv2.resize(sprite, (side, side), interpolation=cv2.INTER_AREA)


def card(paper, face=None, dice=0, dice_below=True):
    """`dice` is their width in pixels, of the card's 150."""
    sprite = np.full((210, 150, 4), GREY, np.uint8)
    sprite[2:-2, 2:-2] = paper
    if face:
        paste(sprite, emoji(face.animal, 112), 75, 70 if dice_below else 140)
        for x, colour, value in ((40, "white", face.white), (110, "black", face.black)):
            paste(sprite, die(colour, value, dice), x, 170 if dice_below else 42)
    return sprite


def _ring(radii):
    turns = (np.arange(len(radii)) + 0.5) * 2 * np.pi / max(1, len(radii))
    return np.int32(np.column_stack([np.cos(turns), np.sin(turns)]) * np.c_[radii] + MIDDLE)
