"""Trains the two dice networks on the CPU, on rendered scenes alone.

    python -m training.dice vision/dice --start vision/dice --steps 140 --rate 2e-4 --seed 8 \\
        --keep 0.5
    python -m training.dice_odds

The shipped networks were trained in stages, each from the weights of the one before, and that
command was the last. It needs `torch`, `onnx` and `pytorch_optimizer`, and 0.6 CPU seconds a step.

The finder marks dice of 20 to 56 pixels. The reader gives the value and colour of the die in the
middle of a crop, or says that there is none.
"""

import argparse
from collections import deque
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from pytorch_optimizer import SOAP
from torch import Tensor, nn
from torch.nn import functional

from training import dice_networks
from training.dice_scenes import MAX_DICE, SCENE, Scene, scenes
from vision.dice.faces import SAME_DIE, WORTH_A_LOOK, apart
from vision.dice.places import CROP, STRIDE, USUAL_SIZE, Place, crop, place_at
from vision.pictures import Picture

FOUND = (18, 58)  # sizes that the finder must mark
IGNORED = 76  # from here on it must not, so that a large die's pip is not taken for a 1
FALSE_ALARM = 2  # the weight of one, since a table has far more room for them than a scene

# In each step.
NEW_SCENES = 6
CROPS = 64
WARM_UP = 20  # steps
REPORT = 250  # steps

Example = tuple[Picture, Place, int, int]
"""For the reader: a place in a scene, its value or 0 for no die, and its colour or -1."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("out", type=Path, help="the folder for finder.onnx and reader.onnx")
    options.add_argument("--start", type=Path, help="a folder with the networks to go on from")
    options.add_argument("--steps", type=int, default=4_000)
    options.add_argument("--rate", type=float, default=1e-3, help="the learning rate at first")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--keep", type=float, default=0, help="the share of the first weights")
    given = options.parse_args()
    torch.manual_seed(given.seed)
    torch.set_flush_denormal(True)
    given.out.mkdir(parents=True, exist_ok=True)
    finder, reader = dice_networks.finder(), dice_networks.reader()
    if given.start:
        dice_networks.load(finder, given.start / "finder.onnx")
        dice_networks.load(reader, given.start / "reader.onnx")
    first = [(p, p.detach().clone()) for net in (finder, reader) for p in net.parameters()]
    finding, reading = (Learner(network, given.rate, given.steps) for network in (finder, reader))

    rng, supply = np.random.default_rng(given.seed), scenes(given.seed)
    examples: deque[Example] = deque(maxlen=4_000)
    for step in range(1, given.steps + 1):
        batch = list(islice(supply, NEW_SCENES))
        cells = finder(_tensor([picture for picture, _ in batch]))
        labels = [np.pad(dice, ((0, MAX_DICE - len(dice)), (0, 0))) for _, dice in batch]
        finding.learn(_finder_loss(cells, torch.from_numpy(np.stack(labels))))
        for scene, marked in zip(batch, cells.detach().numpy(), strict=True):
            examples += _examples(scene, marked, rng)
        picked = [examples[n] for n in rng.integers(len(examples), size=CROPS)]
        reading.learn(_reader_loss(reader, picked, rng))
        if step == given.steps:  # a blend forgets less of what the first weights knew
            for parameter, was in first:
                parameter.data.lerp_(was, given.keep)
        if step % REPORT == 0 or step == given.steps:
            print(
                step, "finder", finding.recent_loss(), "reader", reading.recent_loss(), flush=True
            )
            dice_networks.export(
                finder, given.out / "finder.onnx", SCENE, {2: "rows", 3: "columns"}
            )
            dice_networks.export(reader, given.out / "reader.onnx", CROP, {0: "crops"})


class Learner:
    """Updates one network with SOAP, at a rate that falls in a straight line to nothing."""

    def __init__(self, network: nn.Module, rate: float, steps: int) -> None:
        self._network = network.to(memory_format=torch.channels_last)
        self._optimiser = SOAP(
            network.parameters(),
            rate,
            betas=(0.9, 0.99),
            precondition_frequency=20,
            max_precondition_dim=256,
        )
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimiser, lambda step: min((step + 1) / WARM_UP, 1 - step / steps)
        )
        self._losses: deque[float] = deque(maxlen=REPORT)

    def learn(self, loss: Tensor) -> None:
        self._optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._network.parameters(), 5)
        self._optimiser.step()
        self._schedule.step()
        self._losses.append(loss.item())

    def recent_loss(self) -> float:
        return round(float(np.mean(self._losses)), 3)


def _tensor(pictures: Sequence[Picture]) -> Tensor:
    return torch.from_numpy(np.stack(pictures)).permute(0, 3, 1, 2) / 255


def _finder_loss(out: Tensor, dice: Tensor) -> Tensor:
    """A focal loss on the centres of dice, and the error of the boxes near them."""
    cells = (torch.arange(SCENE // STRIDE) + 0.5) * STRIDE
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
    shape = [(side.clamp(min=1) / USUAL_SIZE).log().expand_as(dx) for side in (w, h)]
    nearest = (near * wanted).argmax(1, keepdim=True)
    target = torch.cat([v.gather(1, nearest) for v in (dx / STRIDE, dy / STRIDE, *shape)], 1)
    boxes = (out[:, 1:] - target).abs().sum(1) * ((heat > 0.4) | centre)
    return (hits.sum() + FALSE_ALARM * misses.sum() + 0.35 * boxes.sum()) / centre.sum().clamp(
        min=1
    )


def _examples(scene: Scene, cells: NDArray[np.float32], rng: Generator) -> list[Example]:
    """Every whole die, the false places that the finder likes best, and some badly framed dice."""
    picture, dice = scene
    whole = [(Place(0, *die[:4]), int(die[4]), int(die[5])) for die in dice.tolist() if die[4] >= 0]
    best = np.argsort(-(cells[0] + rng.normal(0, 0.3, cells[0].shape)), axis=None)[:40]
    marked = (
        place_at(cells[:, row, column].tolist(), row, column)
        for row, column in zip(*np.unravel_index(best, cells[0].shape), strict=True)
    )
    lures = apart([place for place in marked if not _frames_a_die(place, dice)], SAME_DIE)
    false = lures[:1] + [place for place in lures[1:4] if place.score >= WORTH_A_LOOK]
    if whole and rng.random() < 0.3:  # part of a die, or several dice
        _, x, y, width, height = whole[0][0]
        zoom, (dx, dy) = rng.choice([0.4, 0.5, 1.0, 2.2]), rng.normal(0, 0.3, 2)
        false.append(Place(0, x + dx * width, y + dy * height, width * zoom, height * zoom))
    return [
        *((picture, place, value, colour if value else -1) for place, value, colour in whole),
        *((picture, place, 0, -1) for place in false if not _frames_a_die(place, dice)),
    ]


def _frames_a_die(place: Place, dice: NDArray[np.float32]) -> bool:
    x, y, width, height, value, _ = dice.T
    close = np.hypot((place.x - x) / width, (place.y - y) / height) < 0.35
    zoom = place.size / ((width + height) / 2)
    return bool((close & (zoom > 0.6) & (zoom < 1.8) & (value != 0)).any())


def _reader_loss(reader: nn.Module, examples: list[Example], rng: Generator) -> Tensor:
    """On crops that are framed about as loosely as the finder frames them."""
    crops = []
    for picture, (_, x, y, width, height), *_ in examples:
        dx, dy = rng.normal(0, 0.04, 2)
        across, down = np.exp(rng.normal(0, 0.06) + rng.normal(0, 0.05, 2))
        place = Place(0, x + dx * width, y + dy * height, width * across, height * down)
        crops.append(crop(picture, place)[:, :: rng.choice([-1, 1])])
    scores = reader(_tensor(crops))
    values, colours = torch.tensor([example[2:] for example in examples]).T
    colour_loss = functional.cross_entropy(scores[:, 7:], colours, ignore_index=-1)
    return functional.cross_entropy(scores[:, :7], values) + 0.3 * colour_loss.nan_to_num()


if __name__ == "__main__":
    main()
