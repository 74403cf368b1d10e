"""Trains the two dice networks on rendered scenes alone. About six minutes on one large GPU.

    python -m training.dice vision/dice

The finder marks dice of 20 to 56 pixels. The reader gives the value and colour of the die in the
middle of a crop, or says that there is none.
"""

import argparse
import multiprocessing
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from training import dice_scenes, dice_sprites
from training.dice_scenes import SCENE

STRIDE = 8
FOUND = (18, 58)  # sizes that the finder must mark
IGNORED = 76  # from here on it must not, so that a large die's pip is not taken for a 1
CROP = 64
CONTEXT = 1.45  # the crop's width, in die sizes

_sprites: dice_sprites.Sprites


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("out", type=Path)
    options.add_argument("--scenes", type=int, default=100_000)
    options.add_argument("--steps", type=int, default=9_000)
    given = options.parse_args()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    np.random.seed(0)
    torch.backends.cudnn.benchmark = True
    batch = 96 if device == "cuda" else 4

    global _sprites  # forked workers share it
    _sprites = dice_sprites.render(max(8, given.scenes // 4), device)
    cv2.setNumThreads(0)
    pictures = torch.empty((given.scenes, SCENE, SCENE, 3), dtype=torch.uint8, device=device)
    labels = torch.empty((given.scenes, dice_scenes.MAX_DICE, 6), device=device)
    with multiprocessing.get_context("fork").Pool(16 if device == "cuda" else 1) as pool:
        for index, (picture, dice) in enumerate(pool.imap(_scene, range(given.scenes), 32)):
            pictures[index], labels[index] = torch.from_numpy(picture), torch.from_numpy(dice)

    def sample() -> tuple[Tensor, Tensor]:
        picks = torch.randint(given.scenes, (batch,), device=device)
        return _exposed(pictures[picks].permute(0, 3, 1, 2) / 255), labels[picks]

    finder, reader = _finder().to(device), _reader().to(device)
    _fit(finder, given.steps, lambda: _finder_loss(finder, *sample()))
    _export(finder, given.out / "finder.onnx", SCENE, {2: "rows", 3: "columns"})
    finder.to(device)
    _fit(reader, given.steps, lambda: _reader_loss(reader, finder, *sample()))
    _export(reader, given.out / "reader.onnx", CROP, {0: "crops"})


def _scene(seed: int) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    return dice_scenes.scene(seed, _sprites)


def _layers(*plan: tuple[int, int, int]) -> list[nn.Module]:
    """Convolutions, each given as its channels, stride and dilation."""
    layers: list[nn.Module] = []
    before = 3
    for channels, stride, dilation in plan:
        convolution = nn.Conv2d(before, channels, 3, stride, dilation, dilation, bias=False)
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
        before = channels
    return layers


def _finder() -> nn.Module:
    """For each cell: the odds of a centre, its offset, and the log of width and height."""
    body = _layers(
        (16, 2, 1),
        (32, 2, 1),
        (32, 1, 1),
        (64, 2, 1),
        (64, 1, 1),
        (64, 1, 2),
        (64, 1, 2),
        (64, 1, 1),
    )
    head = nn.Conv2d(64, 5, 1)
    head.bias.data[0] = -4
    return nn.Sequential(*body, head)


def _reader() -> nn.Module:
    """Seven scores for no die and each value, then three for the colours."""
    body = _layers(
        (24, 1, 1),
        (48, 2, 1),
        (48, 1, 1),
        (80, 2, 1),
        (80, 1, 1),
        (96, 2, 1),
        (96, 1, 1),
        (128, 2, 1),
    )
    return nn.Sequential(*body, nn.Flatten(), nn.Linear(2048, 96), nn.ReLU(), nn.Linear(96, 10))


def _exposed(pictures: Tensor) -> Tensor:
    def between(low: float, high: float, channels: int = 1) -> Tensor:
        return low + (high - low) * torch.rand(
            len(pictures), channels, 1, 1, device=pictures.device
        )

    cast = 1 + between(-0.25, 0.25, 3) * between(0, 1)
    gain = 1.35 - between(0, 1) ** 1.5 * 1.05
    lit = (pictures * cast * gain).clamp(0, 1) ** between(0.7, 1.4) + between(0, 1) ** 3 * 0.2
    return (lit + torch.randn_like(lit) * between(0, 1) ** 2 * 0.025).clamp(0, 1)


def _sizes(dice: Tensor) -> Tensor:
    return (dice[..., 2] + dice[..., 3]) / 2


def _finder_loss(finder: nn.Module, pictures: Tensor, dice: Tensor) -> Tensor:
    out = finder(pictures).float()
    cells = (torch.arange(SCENE // STRIDE, device=out.device) + 0.5) * STRIDE
    x, y, w, h, value, _ = dice[..., None, None].unbind(2)
    size = ((w + h) / 2).clamp(min=1)
    dx, dy = (x - cells).expand(-1, -1, len(cells), -1), y - cells[:, None]
    dy = dy.expand_as(dx)
    wanted = (value > 0) & (size >= FOUND[0]) & (size <= FOUND[1])
    free = (value != 0) & ~wanted & ((size < IGNORED) | (value < 0))
    near = torch.exp(-(dx**2 + dy**2) / (2 * (size / 6) ** 2))
    own_cell = (dx.abs() <= STRIDE / 2) & (dy.abs() <= STRIDE / 2) & wanted
    centre, heat = own_cell.any(1), (near * wanted).amax(1)
    counted = ~((near > 0.05) & free).any(1)
    odds = out[:, 0].sigmoid()
    hits = -functional.logsigmoid(out[:, 0]) * (1 - odds) ** 2 * centre
    misses = -functional.logsigmoid(-out[:, 0]) * odds**2 * (1 - heat) ** 4 * ~centre * counted
    shape = [(side.clamp(min=1) / 32).log().expand_as(dx) for side in (w, h)]
    nearest = (near * wanted).argmax(1, keepdim=True)
    target = torch.cat([v.gather(1, nearest) for v in (dx / STRIDE, dy / STRIDE, *shape)], 1)
    boxes = (out[:, 1:] - target).abs().sum(1) * ((heat > 0.4) | centre)
    return (hits.sum() + misses.sum() + 0.25 * boxes.sum()) / centre.sum().clamp(min=1)


def _reader_loss(reader: nn.Module, finder: nn.Module, pictures: Tensor, dice: Tensor) -> Tensor:
    """Crops of three dice from each scene, and of two places that the finder nearly fell for."""
    count, device = len(pictures), pictures.device
    order = ((dice[..., 4] > 0) + torch.rand_like(dice[..., 4])).topk(3).indices
    picked = dice.gather(1, order[..., None].expand(-1, -1, 6))
    size = (
        _sizes(picked).where(picked[..., 2] > 0, 32)
        * (torch.randn(count, 3, device=device) * 0.1).exp()
    )
    centre = picked[..., :2].where(
        picked[..., 2:3] > 0, torch.rand(count, 3, 2, device=device) * SCENE
    )
    centre = centre + torch.randn_like(centre) * size[..., None] * 0.05
    with torch.no_grad():
        out = finder(pictures).float().flatten(2)
    side = SCENE // STRIDE
    cell = torch.arange(side**2, device=device)
    spots = (torch.stack([cell % side, cell // side]) + 0.5 + out[:, 1:3]).transpose(1, 2) * STRIDE
    guess = out[:, 3:].exp().mean(1).clamp(0.5, 2) * 32
    false = ~_on_a_die(spots, guess, dice)
    lures = (out[:, 0] + torch.randn_like(guess) * 0.7 - 99 * ~false).topk(2).indices
    centre = torch.cat([centre, spots.gather(1, lures[..., None].expand(-1, -1, 2))], 1)
    size = torch.cat([size, guess.gather(1, lures)], 1)
    values = torch.cat([picked[..., 4], torch.zeros(count, 2, device=device)], 1).long()
    values[(values == 0) & _on_a_die(centre, size, dice)] = -1
    colours = functional.pad(picked[..., 5].long(), (0, 2)).where(values > 0, -1)

    line = torch.linspace(-0.5, 0.5, 2 * CROP, device=device)
    square = torch.stack(torch.meshgrid(line, line, indexing="xy"), -1)
    square = square * torch.tensor([np.random.choice([-1, 1]), 1], device=device)
    grid = centre[:, :, None, None] + square * (size * CONTEXT)[..., None, None, None]
    crops = functional.grid_sample(
        pictures, grid.flatten(1, 2) / SCENE * 2 - 1, padding_mode="border", align_corners=False
    )
    crops = crops.view(count, 3, 5, 2 * CROP, 2 * CROP).transpose(1, 2).flatten(0, 1)
    scores = reader(functional.avg_pool2d(crops, 2)).float()
    value_loss = functional.cross_entropy(scores[:, :7], values.flatten(), ignore_index=-1)
    colour_loss = functional.cross_entropy(scores[:, 7:], colours.flatten(), ignore_index=-1)
    return value_loss + 0.3 * colour_loss.nan_to_num()


def _on_a_die(centres: Tensor, sizes: Tensor, dice: Tensor) -> Tensor:
    """Whether each crop is framed well enough on some die to count as a crop of it."""
    real = _sizes(dice)[:, None]
    close = torch.cdist(centres, dice[..., :2]) < real * 0.35
    return (close & (sizes[..., None] > real * 0.6) & (dice[:, None, :, 4] != 0)).any(-1)


def _fit(network: nn.Module, steps: int, loss: Callable[[], Tensor]) -> None:
    network.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps)
    for step in range(steps):
        error = loss()
        optimiser.zero_grad()
        error.backward()
        optimiser.step()
        schedule.step()
        if step % 1000 == 0 or step == steps - 1:
            print(step, round(error.item(), 3), flush=True)
    network.eval()


def _export(network: nn.Module, path: Path, side: int, free_axes: dict[int, str]) -> None:
    torch.onnx.export(
        network.cpu(),
        (torch.zeros(1, 3, side, side),),
        path,
        input_names=["picture"],
        dynamic_axes={"picture": free_axes},
        opset_version=13,
        dynamo=False,
    )


if __name__ == "__main__":
    main()
