"""Cuts the feature network for taught pieces out of a pretrained ResNet-18.

    python -m training.backbone vision/pieces/features.onnx

The weights are timm's `resnet18.a1_in1k` (Apache-2.0), up to the end of the second stage.
"""

import sys
from io import BytesIO
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import conv2d, max_pool2d

MEAN, DEVIATION = (0.406, 0.456, 0.485), (0.225, 0.224, 0.229)  # blue, green, red


class Features(nn.Module):
    """A BGR picture from 0 to 1 in; features at strides 4 and 8 out."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
        self.weights["conv1.weight"] = self.weights["conv1.weight"].flip(1)  # from RGB
        self.folded: dict[str, tuple[Tensor, Tensor]] = {}

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        mean, deviation = (torch.tensor(v).view(1, 3, 1, 1) for v in (MEAN, DEVIATION))
        stem = self._layer((picture - mean) / deviation, "conv1", "bn1", 2).relu()
        fine = self._block(self._block(max_pool2d(stem, 3, 2, 1), "layer1.0"), "layer1.1")
        return fine, self._block(self._block(fine, "layer2.0", 2), "layer2.1")

    def _block(self, x: Tensor, name: str, stride: int = 1) -> Tensor:
        y = self._layer(x, f"{name}.conv1", f"{name}.bn1", stride).relu()
        if stride > 1:
            x = self._layer(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return (x + self._layer(y, f"{name}.conv2", f"{name}.bn2", 1)).relu()

    def _layer(self, x: Tensor, convolution: str, norm: str, stride: int) -> Tensor:
        if convolution not in self.folded:
            gain, bias, mean, variance = (
                self.weights[f"{norm}.{part}"]
                for part in ("weight", "bias", "running_mean", "running_var")
            )
            gain = gain / (variance + 1e-5).sqrt()
            kernel = self.weights[f"{convolution}.weight"] * gain.view(-1, 1, 1, 1)
            self.folded[convolution] = kernel, bias - mean * gain
        kernel, bias = self.folded[convolution]
        return conv2d(x, kernel, bias, stride, int(kernel.shape[-1]) // 2)


def main(path: str) -> None:
    saved, network, example = BytesIO(), Features().eval(), torch.zeros(1, 3, 128, 128)
    network(example)  # folds the normalisations into plain weights
    torch.onnx.export(
        network,
        (example,),
        saved,
        input_names=["picture"],
        output_names=["fine", "middle"],
        dynamic_axes={"picture": {0: "pictures", 2: "rows", 3: "columns"}},
        opset_version=13,
        dynamo=False,
    )
    Path(path).write_bytes(saved.getvalue())


if __name__ == "__main__":
    main(sys.argv[1])
