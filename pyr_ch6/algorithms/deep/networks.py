"""The networks. The names of their parts are the keys of a saved model's weights."""

import copy
import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from pyr_ch6.algorithms.deep.isolation import Draws
from pyr_ch6.algorithms.deep.records import Domain, Layout, Weights
from pyr_ch6.runtime.errors import SettingError

_SHORTEST_POOLED, _SHORTEST_POOLED_SEQUENCE = 4, 16


class Dense(nn.Linear):
    def reset_parameters(self) -> None:
        """PyTorch's would draw from the global stream. See ``initialised``."""


class Convolution(nn.Conv2d):
    def reset_parameters(self) -> None:
        """As for ``Dense``."""


class ChannelsLast(nn.Module):
    """Images, or sequences as images of one line, in the memory order that is fastest to convolve and pool."""

    def forward(self, rows: Tensor) -> Tensor:
        images = rows if rows.ndim == 4 else rows.unsqueeze(2)
        return torch.empty_like(images, memory_format=torch.channels_last).copy_(images)


class OverTime(nn.Module):
    """Each channel's mean and largest value."""

    def forward(self, maps: Tensor) -> Tensor:
        largest = nn.functional.max_pool2d(maps, (1, maps.shape[3]))
        return torch.cat([maps.mean((2, 3)), largest.flatten(1)], 1)


def initialised(module: nn.Module, draws: Draws) -> nn.Module:
    """Move a module to the device, and give our layers in it PyTorch's usual starting weights."""
    module.to(draws.device, torch.float32)
    for layer in module.modules():
        if isinstance(layer, Dense | Convolution):
            bound = layer.weight[0].numel() ** -0.5
            for parameter in layer.parameters():
                parameter.detach().copy_(draws.uniform(*parameter.shape, low=-bound, high=bound))
    return module


def perceptron(n_inputs: int, hidden: Sequence[int], n_outputs: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for width in hidden:
        layers += [Dense(n_inputs, width), nn.ReLU(inplace=True)]
        n_inputs = width
    return nn.Sequential(*layers, Dense(n_inputs, n_outputs))


def _dense_blocks(n_inputs: int, hidden: Sequence[int]) -> list[nn.Module]:
    layers: list[nn.Module] = []
    for width in hidden:
        layers += [Dense(n_inputs, width, bias=False), nn.BatchNorm1d(width), nn.ReLU(inplace=True)]
        n_inputs = width
    return layers


def _convolution_blocks(layout: Layout) -> tuple[list[nn.Module], int]:
    """The layers, and how many numbers they make of a row."""
    (channels, *sides), size = layout.shape, layout.kernel_size
    is_sequence = len(sides) == 1
    sides, kernel = ([1, *sides], (1, size)) if is_sequence else (sides, (size, size))
    layers: list[nn.Module] = [ChannelsLast()]
    for n_filters in layout.filters:
        layers.append(Convolution(channels, n_filters, kernel, padding=(kernel[0] // 2, size // 2), bias=False))
        # Pooling first leaves the next two layers a fraction of the work.
        down, across = (
            1 + (side >= (_SHORTEST_POOLED_SEQUENCE if is_sequence else _SHORTEST_POOLED)) for side in sides
        )
        layers += [nn.MaxPool2d((down, across), ceil_mode=True), nn.BatchNorm2d(n_filters), nn.ReLU(inplace=True)]
        channels, sides = n_filters, [math.ceil(sides[0] / down), math.ceil(sides[1] / across)]
    if is_sequence:
        return [*layers, OverTime()], 2 * channels
    return [*layers, nn.Flatten()], channels * math.prod(sides)


def count_own_features(encoder: nn.Module, shape: tuple[int, ...]) -> int:
    """Try a user's encoder on two rows."""
    try:
        with torch.no_grad():
            features = encoder.eval()(torch.zeros(2, *shape, dtype=torch.float32, device="cpu"))
    except (RuntimeError, ValueError, TypeError, IndexError) as error:
        raise SettingError(f"encoder fails on a batch of shape {(2, *shape)}: {error}") from error
    if not isinstance(features, Tensor) or features.ndim < 2 or len(features) != 2:
        raise SettingError("encoder must return one tensor, with a row of features for each row that it is given.")
    return features[0].numel()


def own_copy(encoder: object) -> nn.Module:
    if not isinstance(encoder, nn.Module):
        raise SettingError(f"encoder must be a torch.nn.Module, or be left out; got {encoder!r:.80}.")
    return copy.deepcopy(encoder).to("cpu", torch.float32)


class Network(nn.Module):
    """An input layer per domain if their columns differ, an encoder that makes features, and classifying heads."""

    def __init__(self, layout: Layout, own_encoder: nn.Module | None = None) -> None:
        super().__init__()
        self.layout, width = layout, math.prod(layout.shape)
        self.entries = nn.ModuleDict()
        if layout.n_target_columns is not None:
            n_columns = {"source": width, "target": layout.n_target_columns}
            width = layout.hidden[0] if own_encoder is None else width
            self.entries.update({name: nn.Sequential(*_dense_blocks(n, [width])) for name, n in n_columns.items()})
        if own_encoder is None:
            layers, width = _convolution_blocks(layout) if len(layout.shape) > 1 else ([], width)
            self.encoder = nn.Sequential(*layers, *_dense_blocks(width, layout.hidden))
        else:
            self.encoder = nn.Sequential(own_encoder, nn.Flatten())
        self.n_features = layout.n_own_features or (width, *layout.hidden)[-1]
        self.heads = nn.ModuleList(Dense(self.n_features, layout.n_classes) for _ in range(layout.n_heads))
        self.target_encoder = copy.deepcopy(self.encoder) if layout.has_target_encoder else None

    def features(self, rows: Tensor, domain: Domain = "source") -> Tensor:
        encoder = self.encoder if domain == "source" or self.target_encoder is None else self.target_encoder
        features: Tensor = encoder(self.entries[domain](rows) if self.entries else rows)
        return features

    def joint_features(self, source: Tensor, target: Tensor) -> Tensor:
        """The source's, then the target's, from one batch: so both are normalised alike, as they are in prediction."""
        if self.entries:
            source, target = self.entries["source"](source), self.entries["target"](target)
        features: Tensor = self.encoder(torch.cat([source, target]))
        return features

    def logits(self, features: Tensor, head: int = 0) -> Tensor:
        logits: Tensor = self.heads[head](features)
        return logits

    def weights(self) -> Weights:
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def misfit(self, weights: Weights) -> str | None:
        """Why these cannot be the network's weights. PyTorch itself would convert a wrong type, and fill some gaps."""
        wanted = self.state_dict()
        for name, own in wanted.items():
            if name not in weights:
                return f"the weight {name} is missing"
            if isinstance(own, nn.UninitializedParameter | nn.UninitializedBuffer):  # A lazy layer takes any shape.
                continue
            shape, dtype = tuple(own.shape), str(own.dtype).removeprefix("torch.")
            if (weights[name].shape, weights[name].dtype.name) != (shape, dtype):
                return f"{name} is {weights[name].dtype} of shape {weights[name].shape}, not {dtype} of shape {shape}"
        return next((f"the weight {name!r:.80} has no place" for name in weights if name not in wanted), None)

    def load_weights(self, weights: Weights) -> None:
        tensors = {name: torch.from_numpy(value.copy()) for name, value in weights.items()}
        self.load_state_dict(tensors, assign=next(self.heads.parameters()).is_meta)
