"""The declarations of the six adaptation methods and of the 1D CNN."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from pyr_ch6.algorithms.deep.records import Layout, Sample
from pyr_ch6.core.settings import AtLeast, Within
from pyr_ch6.core.training import Training
from pyr_ch6.models.deep.base import Adaptation, NetworkSpec, Strength, Widths, as_widths
from pyr_ch6.models.deep.model import Cnn1dModel
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Bools, Codes
from pyr_ch6.runtime.errors import InputError, SettingError, warn

_ROWS_TO_SPARE_SOME = 500


@dataclass(frozen=True, kw_only=True)
class Mmd(Adaptation):
    """Adapt by shrinking the maximum mean discrepancy between the domains' features, under five Gaussian kernels.

    Parameters
    ----------
    strength
        The weight of the squared discrepancy, which grows to this from 0.
    """

    strength: Strength = 3.0

    name = "mmd"
    bytes_per_pair = 240
    title = "Adaptation by maximum mean discrepancy"


@dataclass(frozen=True, kw_only=True)
class Dann(Adaptation):
    """Adapt by gradient reversal: the features learn to defeat a network that tells the domains apart.

    Parameters
    ----------
    strength
        The weight of the reversed gradient, which grows to this from 0.
    """

    strength: Strength = 0.3

    name = "dann"
    title = "Domain-adversarial network"


@dataclass(frozen=True, kw_only=True)
class Mcd(Adaptation):
    """Adapt by maximum classifier discrepancy: two classifiers disagree on the target, and the features reconcile them.

    Parameters
    ----------
    strength
        The weight of the discrepancy, which grows to this from 0.
    generator_steps
        How often the features are updated against the two classifiers on each batch.
    """

    strength: Strength = 5.0
    generator_steps: Annotated[int, AtLeast(1)] = 1

    name = "mcd"
    title = "Adaptation by maximum classifier discrepancy"
    own_settings = ("strength", "generator_steps")
    n_heads = 2


@dataclass(frozen=True, kw_only=True)
class Adda(Adaptation):
    """Train on the source; then for as many epochs a copy of the encoder learns to pass the target off as the source.

    Parameters
    ----------
    strength
        The share of learning_rate at which the copy plays. More bridges a wider shift, and costs where there is none.
    """

    strength: Strength = 0.005

    name = "adda"
    title = "Adversarial discriminative adaptation"
    has_target_encoder = True


@dataclass(frozen=True, kw_only=True)
class Drcn(Adaptation):
    """Adapt by reconstruction: the features that classify the source must also rebuild the target's rows.

    Parameters
    ----------
    strength
        The weight of the squared error per cell.
    noise
        The share of a target row's cells that are blanked before it is encoded.
    """

    strength: Strength = 1.0
    noise: Annotated[float, Within(0, 0.9)] = 0.0

    name = "drcn"
    title = "Deep reconstruction-classification network"
    own_settings = ("strength", "noise")


@dataclass(frozen=True, kw_only=True)
class AdaMatch(Adaptation):
    """Adapt by pseudo-labels: a confident guess for a target row becomes the label of a heavily altered copy.

    Parameters
    ----------
    strength
        The weight of the pseudo-labels, which grows to this from 0 over the first half of training.
    threshold
        A guess counts if it is at least this share as confident as the average on the source.
    """

    strength: Strength = 1.0
    threshold: Annotated[float, Within(0, 1)] = 0.9

    name = "adamatch"
    bytes_per_pair = 8
    title = "AdaMatch"
    own_settings = ("strength", "threshold")


@dataclass(frozen=True, kw_only=True)
class Cnn1d(NetworkSpec[Cnn1dModel]):
    """Classify sequences, laid out in columns or as an array of (rows, channels, length), by convolutions over time.

    Parameters
    ----------
    channels
        For columns: how many sequences of equal length each row holds, one after the other. By default 1.
    filters
        How many each convolution has. Each is followed by pooling that halves the length, while that is 16 or more.
    kernel_size
        How many points each filter spans.
    epochs
        The most passes over the rows.
    validation
        The share of each class that is held out to decide when to stop. By default 0.1, but 0 below 500 rows, where so
        few would mislead. With 0, the training loss decides.
    patience
        Stop once that loss has not fallen for this many epochs. With held-out rows, the weights of its lowest are kept.
    batch_size
        The rows in one step.
    """

    channels: Annotated[int | None, AtLeast(1)] = None
    filters: Widths = (32, 32, 64, 64)
    kernel_size: Annotated[int, Within(1, 1001)] = 7
    epochs: Annotated[int, AtLeast(1)] = 200
    validation: Annotated[float | None, Within(0, 0.5)] = None
    patience: Annotated[int, AtLeast(1)] = 30
    batch_size: Annotated[int, AtLeast(2)] = 16

    name = "cnn1d"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.kernel_size % 2 == 0:
            raise SettingError(f"kernel_size must be odd, so that a filter has a centre; got {self.kernel_size}.")

    def row_shape(self, data: Training) -> tuple[int, ...]:
        grid, n_columns = self.grid_of(data), len(data.x.columns)
        if grid is not None and len(grid) != 2:
            raise InputError(f"x must be (rows, length) or (rows, channels, length); each of its rows is {grid}.")
        if grid is not None and self.channels not in (None, grid[0]):
            raise SettingError(f"channels is {self.channels}, but x has {grid[0]} on its second axis. Leave it out.")
        channels = grid[0] if grid else self.channels or 1
        if n_columns % channels:
            raise SettingError(
                f"{n_columns:,} predictors do not divide into {channels} channels of equal length. "
                "Leave out any column that is not part of a sequence."
            )
        return channels, n_columns // channels

    def check(self, data: Training) -> None:
        super().check(data)
        channels, length = self.row_shape(data)
        if self.channels is None and channels > length:
            warn(
                f"x has {channels:,} channels of length {length:,}. If time is its second axis, pass "
                f"x.swapaxes(1, 2); if not, say so with channels={channels}."
            )

    def train(self, data: Training, rng: RRandom) -> Cnn1dModel:
        from pyr_ch6.algorithms.deep.methods import Method
        from pyr_ch6.algorithms.deep.training import EarlyStopping, train_network

        (rows, labels), scaling = self.source_of(data)
        n_classes = len(data.class_response().levels)
        layout = Layout(self.row_shape(data), n_classes, as_widths(self.filters), self.kernel_size)
        plan, held = self.plan(self.epochs, rng), self._held_out(labels, rng)
        stopping = EarlyStopping(Sample(rows[held], labels[held]), self.patience)
        trained = train_network(layout, plan, Method, Sample(rows[~held], labels[~held]), stopping=stopping)
        model = Cnn1dModel(self, data.origin, trained, scaling, np.empty(0), int(held.sum()))
        return replace(model, fitted=model.predictor.run(rows, "source", "prob"))

    def _held_out(self, labels: Codes, rng: RRandom) -> Bools:
        share = 0.1 * (len(labels) >= _ROWS_TO_SPARE_SOME) if self.validation is None else self.validation
        held = np.zeros(len(labels), dtype=np.bool_)
        for rows in np.split(labels.argsort(kind="stable"), np.bincount(labels).cumsum()[:-1]):
            held[rows[rng.indices(len(rows), round(share * len(rows)))]] = True
        return held
