"""Renders single dice by ray marching a rounded cube: any colour, gloss, pip size and slant."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import avg_pool2d, max_pool2d, normalize

SIDE = 112  # pixels
VIEW = 1.85  # half of the sprite's width, in half edges of the die
STEEP = math.radians(40)  # beyond this slant only "up" in the picture tells the top face

# Each value's pips on a 3 by 3 grid.
_PIPS = ["", "4", "08", "048", "0268", "02468", "012678"]
_SIDES = {1: (2, 3), 2: (1, 3), 3: (1, 2), 4: (1, 2), 5: (1, 3), 6: (2, 3)}


@dataclass
class Sprites:
    pictures: NDArray[np.uint8]
    """Blue, green, red and cover, premultiplied."""
    values: NDArray[np.int64]
    """0 is a blank cube, which is no die."""
    colours: NDArray[np.int64]
    """White, black or other."""
    upright: NDArray[np.bool_]


def render(count: int, device: str) -> Sprites:
    batches = [_batch(min(200, count), device) for _ in range(max(1, count // 200))]
    return Sprites(*(np.concatenate(parts) for parts in zip(*batches, strict=True)))


def _batch(n: int, device: str) -> tuple[NDArray[np.generic], ...]:
    def between(low: float, high: float, width: int = 1) -> Tensor:
        return low + (high - low) * torch.rand(n, 1, 1, width, device=device)

    def chance(p: float) -> Tensor:
        return between(0, 1) < p

    drawn = chance(0.1)  # flat, as in a drawing
    slant = torch.where(chance(0.15), between(0.7, 1.0), between(0, 1) ** 1.3 * STEEP) * ~drawn
    spin, rounding = between(0, 2 * math.pi), between(0.02, 0.4)
    ball = torch.where(chance(0.5), between(1.36, 1.6), 2.0)  # corners turned off on a lathe

    towards = torch.cat([slant.sin() * spin.cos(), slant.sin() * spin.sin(), slant.cos()], -1)
    right = torch.cat([-spin.sin(), spin.cos(), torch.zeros_like(spin)], -1)
    up = torch.linalg.cross(towards, right)
    line = torch.linspace(-VIEW, VIEW, 2 * SIDE, device=device)
    point = right * line.view(1, 1, -1, 1) - up * line.view(1, -1, 1, 1) + 2 * towards

    def distance(p: Tensor) -> Tensor:
        q = p.abs() - 1 + rounding
        box = q.clamp(min=0).norm(dim=-1, keepdim=True) + q.amax(-1, True).clamp(max=0) - rounding
        return torch.maximum(box, p.norm(dim=-1, keepdim=True) - ball)

    for _ in range(28):
        point = point - towards * distance(point).clamp(max=0.5)
    cover = (distance(point) < 0.02).float()
    steps = torch.eye(3, device=device) * 0.02
    normal = torch.cat([distance(point + d) - distance(point - d) for d in steps], -1)
    normal = normalize(normal, dim=-1)

    values = np.random.choice(7, n, p=[0.04] + [0.16] * 6)
    faces = torch.tensor([_faces(int(value)) for value in values], device=device)
    spacing = between(0.4, 0.6)
    radius = torch.minimum(between(0.13, 0.25), spacing * 0.46)
    big_one = torch.where(chance(0.3), between(1.1, 2.0), 1.0)
    pip, dent = torch.zeros_like(cover), torch.zeros_like(point)
    red = torch.zeros_like(cover)
    red_pips = chance(0.1)
    for face, (axis, sign) in enumerate((a, s) for a in (2, 0, 1) for s in (1, -1)):
        value = faces[:, face].view(n, 1, 1, 1)
        on_face = point[..., axis : axis + 1] * sign > 0.9
        size = torch.where(value == 1, radius * big_one, radius)
        for cell in range(9):
            has = torch.tensor([str(cell) in pips for pips in _PIPS], device=device)[value]
            place = [cell // 3 - 1.0, cell % 3 - 1.0]
            place.insert(axis, 0.0)
            offset = (point - torch.tensor(place, device=device) * spacing) / size
            offset[..., axis] = 0
            inside = ((offset.norm(dim=-1, keepdim=True) < 1) & has & on_face).float()
            pip, dent = pip + inside, dent - offset * inside
            red = red + inside * ((value == 1) | (value == 4)) * red_pips
    normal = normalize(normal + dent * between(0, 1.1), dim=-1)

    colours = torch.tensor(np.random.choice(3, n, p=[0.36, 0.24, 0.4]), device=device)
    kind = colours.view(n, 1, 1, 1)
    ivory = torch.cat([between(0.78, 1), between(0.94, 1), between(0.97, 1)], -1)
    hue = between(0, 1, 3)
    hue = (hue - hue.amin(-1, True)) / (hue.amax(-1, True) - hue.amin(-1, True) + 1e-3)
    wash = between(0, 0.4)
    coloured = (hue * (1 - wash) + wash) * between(0.35, 1)
    dark = between(0.02, 0.18) + between(0, 0.02, 3)
    body = torch.where(kind == 0, ivory * between(0.8, 1), torch.where(kind == 1, dark, coloured))
    bright = (body * torch.tensor([0.1, 0.6, 0.3], device=device)).sum(-1, True)
    dark_pips = (kind == 0) | (bright > 0.62) | ((bright > 0.4) & chance(0.3))
    ink = torch.where(dark_pips, between(0, 0.22), between(0.72, 1) * ivory)
    ink = torch.where((kind == 0) & chance(0.12), coloured * 0.6, ink)
    ink = torch.where((red > 0) & (kind == 0), torch.tensor([0.1, 0.1, 0.75], device=device), ink)
    paint = torch.where(pip > 0, ink, body)

    ambient = between(0.25, 0.85)
    light, shine = ambient.clone(), torch.zeros_like(cover)
    for _ in range(2):
        lamp = normalize(torch.cat([between(-1, 1, 2), between(0.25, 1.4)], -1), dim=-1)
        light = light + (1 - ambient) * between(0.3, 0.9) * (normal * lamp).sum(-1, True).clamp(0)
        mirror = (normal * normalize(lamp + towards, dim=-1)).sum(-1, True).clamp(0)
        flat = (normal[..., 2:] > 0.995).float()
        shine = shine + mirror ** between(15, 200) * between(0, 0.9) * (1 - 0.7 * flat)
    light = light * (1 - between(0, 0.45) * ((1 - point[..., 2:]) / 2).clamp(0, 1))
    picture = torch.where(drawn, paint, paint * light + shine * chance(0.8))

    rim = max_pool2d(1 - cover.permute(0, 3, 1, 2), 9, 1, 4).permute(0, 2, 3, 1)
    picture = torch.where((rim > 0) & drawn & chance(0.5), between(0, 0.6), picture)
    sprite = torch.cat([picture.clamp(0, 1) * cover, cover], -1).permute(0, 3, 1, 2)
    pictures = (avg_pool2d(sprite, 2).permute(0, 2, 3, 1) * 255).byte().cpu().numpy()
    return pictures, values, colours.cpu().numpy(), (slant > STEEP).view(n).cpu().numpy()


def _faces(top: int) -> list[int]:
    """Top, bottom, and the two opposite pairs of sides."""
    if top == 0:
        return [0] * 6
    a, b = np.random.permutation(_SIDES[top])
    a, b = (7 - side if np.random.rand() < 0.5 else side for side in (a, b))
    return [top, 7 - top, int(a), int(7 - a), int(b), int(7 - b)]
