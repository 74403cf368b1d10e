"""The two dice networks in PyTorch, and their way from and to ONNX files."""

from pathlib import Path

import onnx
import torch
from torch import nn
from torch.nn import functional

from vision.dice.places import CROP

READER_CELLS = CROP // 16  # across the last of the reader's convolutions


def finder() -> nn.Module:
    """For each cell: the score of a centre, its offset, and the log of width and height."""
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


def reader() -> nn.Module:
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
    head = nn.Flatten(), nn.Linear(128 * READER_CELLS**2, 96), nn.ReLU(), nn.Linear(96, 10)
    return nn.Sequential(*body, *head)


def load(network: nn.Module, path: Path) -> None:
    """Takes the weights of an exported network. A reader may have had crops of another size."""
    graph = onnx.load(path).graph
    stored = {x.name: torch.tensor(onnx.numpy_helper.to_array(x)) for x in graph.initializer}
    names = [name for node in graph.node for name in node.input if name in stored]
    for parameter, name in zip(network.parameters(), names, strict=True):
        weights = stored[name]
        if weights.shape != parameter.shape:
            side = round((weights.shape[1] / 128) ** 0.5)
            cells = weights.view(len(weights), 128, side, side)
            weights = functional.adaptive_avg_pool2d(cells, READER_CELLS).flatten(1)
            weights *= (side / READER_CELLS) ** 2
        parameter.data.copy_(weights)


def export(network: nn.Module, path: Path, side: int, free_axes: dict[int, str]) -> None:
    torch.onnx.export(
        network,
        (torch.zeros(1, 3, side, side),),
        path,
        input_names=["picture"],
        dynamic_axes={"picture": free_axes},
        opset_version=13,
        dynamo=False,
    )


def _layers(*plan: tuple[int, int, int]) -> list[nn.Module]:
    """Convolutions, each given as its channels, stride and dilation."""
    layers: list[nn.Module] = []
    before = 3
    for channels, stride, dilation in plan:
        convolution = nn.Conv2d(before, channels, 3, stride, dilation, dilation)
        nn.init.kaiming_normal_(convolution.weight)
        layers += [convolution, nn.ReLU(inplace=True)]
        before = channels
    return layers
