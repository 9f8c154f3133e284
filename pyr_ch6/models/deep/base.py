"""The settings that all networks share, and those of all adaptation methods."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

import numpy as np

from pyr_ch6.algorithms.deep import require_torch
from pyr_ch6.algorithms.deep.records import Domain, Layout, Plan, Sample
from pyr_ch6.core.settings import Above, AtLeast, OtherRows, Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Training
from pyr_ch6.models.class_inputs import (
    KEPT_PROBABILITIES,
    class_counts,
    require_room_for_probabilities,
    require_usable_predictors,
)
from pyr_ch6.models.deep.adapted import AdaptedModel, TargetSummary
from pyr_ch6.models.deep.model import NetworkModel, require_room_for_inputs
from pyr_ch6.models.deep.scaling import Scaling
from pyr_ch6.models.deep.target import INPUTS, read_target
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.errors import InputError, SettingError, warn
from pyr_ch6.runtime.memory import require_memory

N = TypeVar("N", bound=NetworkModel, covariant=True)
Widths: TypeAlias = Annotated[int | Sequence[int], Within(1, 16_384)]
Strength: TypeAlias = Annotated[float, AtLeast(0)]

MOST_LAYERS = 64
_SEEDS = 2**31 - 1
_MOST_COLOURS = 4
_USUAL_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 1200, 5, 200


def as_widths(given: int | Sequence[int]) -> tuple[int, ...]:
    return (given,) if isinstance(given, int) else tuple(given)


@dataclass(frozen=True, kw_only=True)
class NetworkSpec(Spec[N]):
    """A neural network.

    Parameters
    ----------
    batch_size
        The rows in one step, of each domain if there are two.
    learning_rate, weight_decay
        AdamW's. The rate falls to 0 along a cosine.
    scale
        Standardise each column, or each channel of an image or sequence, by the training rows' mean and spread.
    device
        Where PyTorch trains, such as "cuda" or "mps". Prediction is on the CPU.
    threads
        How many PyTorch uses. More help a large network. A seed repeats a fit only with the same number.
    """

    batch_size: Annotated[int, AtLeast(2)] = 64
    learning_rate: Annotated[float, Above(0)] = 0.003
    weight_decay: Annotated[float, AtLeast(0)] = 0.01
    scale: bool = True
    device: str = "cpu"
    threads: Annotated[int, Within(1, 256)] = 1

    inputs = INPUTS

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("filters", "hidden"):
            widths = getattr(self, name, None)
            if isinstance(widths, tuple) and not 1 <= len(widths) <= MOST_LAYERS:
                raise SettingError(f"{name} must list from 1 to {MOST_LAYERS} widths, one for each layer.")

    def check(self, data: Training) -> None:
        require_room_for_probabilities(data.origin.n_rows, len(class_counts(data)), KEPT_PROBABILITIES)
        require_room_for_inputs(data.x)
        require_usable_predictors(data, self.name)
        self.row_shape(data)
        require_torch(self.name)

    def row_shape(self, data: Training) -> tuple[int, ...]:
        raise NotImplementedError

    @staticmethod
    def grid_of(data: Training) -> tuple[int, ...] | None:
        """The shape of each row, if they came as an array of sequences or images."""
        return (data.enclosing[0].blueprint if data.enclosing else data.origin.blueprint).grid

    def source_of(self, data: Training) -> tuple[Sample, Scaling]:
        rows = data.x.values.by_rows()
        scaling = Scaling.learn(rows, self.row_shape(data)[0], self.scale)
        return Sample(scaling.apply(rows), data.class_response().codes), scaling

    def plan(self, epochs: int, rng: RRandom) -> Plan:
        seed = int(rng.uniforms(1)[0] * _SEEDS)
        return Plan(
            self.name, seed, epochs, self.batch_size, self.learning_rate, self.weight_decay, self.device, self.threads
        )


@dataclass(frozen=True, kw_only=True)
class Adaptation(NetworkSpec[AdaptedModel]):
    """A classifier for a target domain, trained on the labels of a source domain.

    Parameters
    ----------
    target
        The rows to adapt to. If they have the response's column, training uses every label that is not missing.
    target_y
        The target's labels, missing where unknown, in place of such a column.
    target_formula
        For a target with other columns than the source: its predictors, as in "~ a + b". By default all of them.
    adapt
        False ignores the target, and trains the same network on the source alone, for comparison.
    image_shape
        Read each row as an image of (height, width) or (channels, height, width), line by line.
    filters
        For images: how many each convolution has.
    hidden
        The widths of the dense layers. By default 128 and 64 for a table, and 128 for images.
    encoder
        A torch.nn.Module of your own, in place of those layers. A copy is trained.
    epochs
        Passes over the larger domain. By default enough for 1,200 steps, but from 5 to 200.
    """

    target: OtherRows = None
    target_y: Any = None
    target_formula: str | None = None
    adapt: bool = True
    image_shape: Annotated[Sequence[int] | None, AtLeast(1)] = None
    filters: Widths = (16, 32)
    hidden: Annotated[int | Sequence[int] | None, Within(1, 16_384)] = None
    encoder: Any = None
    epochs: Annotated[int | None, AtLeast(1)] = None

    unkept = ("target", "target_y", "encoder")
    title: ClassVar[str]
    own_settings: ClassVar[tuple[str, ...]] = ("strength",)
    n_heads: ClassVar[int] = 1
    bytes_per_pair: ClassVar[int] = 0  # For a method that compares all the rows of a batch.
    has_target_encoder: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.image_shape is not None and len(self.image_shape) not in (2, 3):
            raise SettingError(
                f"image_shape must be (height, width) or (channels, height, width); got {self.image_shape!r:.80}."
            )

    def row_shape(self, data: Training) -> tuple[int, ...]:
        shape, n_columns = self.image_shape or self.grid_of(data), len(data.x.columns)
        if shape is None:
            return (n_columns,)
        if len(shape) > 3:
            raise InputError(f"x must be (rows, height, width) or (rows, channels, height, width); a row is {shape}.")
        if math.prod(shape) != n_columns:
            raise SettingError(
                f"image_shape={tuple(shape)} needs {math.prod(shape):,} predictors, but there are {n_columns:,}. "
                "Leave out any column that is not a pixel."
            )
        if len(shape) == 3 and shape[2] <= _MOST_COLOURS < shape[0]:
            if shape[2] == 1:
                return (1, *shape[:2])
            raise InputError(
                f"Images of shape {tuple(shape)} seem to have their channels last, but must have them first. "
                "Pass np.moveaxis(images, -1, 1)."
            )
        return (1, *shape)[-3:]

    def check(self, data: Training) -> None:
        super().check(data)
        if self.target is None and self.adapt:
            if self.target_y is not None:
                raise SettingError("target_y labels the rows of target, which is missing. Pass both.")
            warn(
                f"{self.name} has no target to adapt to, so it trains on the source alone. "
                "Pass target=, or adapt=False if that is meant."
            )

    def train(self, data: Training, rng: RRandom) -> AdaptedModel:
        from pyr_ch6.algorithms.deep import methods
        from pyr_ch6.algorithms.deep.training import train_network

        source, scaling = self.source_of(data)
        layout, target, summary, method = self._layout(data), None, None, methods.Method
        if self.adapt and self.target is not None:
            target, summary = self._target_of(data, scaling)
            n_own_columns = None if summary.blueprint is None else target.rows.shape[1]
            layout = layout._replace(n_target_columns=n_own_columns, has_target_encoder=self.has_target_encoder)
            method = getattr(methods, type(self).__name__)
        n_rows = max(len(source.rows), summary.n_rows if summary else 0)
        per_epoch, pair_bytes = math.ceil(n_rows / self.batch_size), self.bytes_per_pair * bool(target)
        require_memory(pair_bytes * min(n_rows, self.batch_size) ** 2, "One batch", "Lower batch_size.")
        epochs = self.epochs or min(max(math.ceil(_USUAL_STEPS / per_epoch), _FEWEST_EPOCHS), _MOST_EPOCHS)
        epochs *= 1 + layout.has_target_encoder  # It trains after the source's, and for as long.
        own = {name: getattr(self, name) for name in self.own_settings if target}
        plan = self.plan(epochs, rng)._replace(encoder=self.encoder)
        trained = train_network(layout, plan, functools.partial(method, **own), source, target)
        # The rows that a fold holds out are the source's.
        domain: Domain = "source" if not target or any(outer.holds_rows_out for outer in data.enclosing) else "target"
        model = AdaptedModel(self.as_kept(), data.origin, trained, scaling, np.empty(0), summary, domain)
        model = model if self.encoder is None else model.with_encoder(self.encoder)
        return replace(model, fitted=model.predictor.run(source.rows, "source", "prob"))

    def _layout(self, data: Training) -> Layout:
        shape = self.row_shape(data)
        layout = Layout(shape, len(data.class_response().levels), n_heads=self.n_heads)
        if self.encoder is not None:
            return layout
        if len(shape) == 1:
            return layout._replace(hidden=as_widths(self.hidden or (128, 64)))
        return layout._replace(filters=as_widths(self.filters), hidden=as_widths(self.hidden or 128))

    def _target_of(self, data: Training, scaling: Scaling) -> tuple[Sample, TargetSummary]:
        are_images = len(self.row_shape(data)) > 1
        rows, labels, blueprint, n_omitted = read_target(
            data, self.target, self.target_y, self.target_formula, are_images
        )
        if blueprint is not None:
            scaling = Scaling.learn(rows, rows.shape[1], self.scale)
        summary = TargetSummary(len(rows), int(np.count_nonzero(labels >= 0)), n_omitted, scaling, blueprint)
        return Sample(scaling.apply(rows), labels), summary
