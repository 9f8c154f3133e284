"""A trained network, and the classifier of sequences."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.deep import require_torch
from pyr_ch6.algorithms.deep.records import Domain, Trained
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.values import MISSING_CODE, Numbers, Value
from pyr_ch6.models.class_inputs import refuse_infinite, refuse_overflow, require_room_for_probabilities
from pyr_ch6.models.deep.plots import plot_learning_curves
from pyr_ch6.models.deep.scaling import Scaling
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.checks import require, require_shape
from pyr_ch6.runtime.errors import InputError, ModelFileError
from pyr_ch6.runtime.memory import require_memory

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.algorithms.deep.prediction import Predictor

_NOT_LEARNT = ("running_mean", "running_var", "num_batches_tracked")


def require_room_for_inputs(x: Design) -> None:
    """The rows are held about three times: by column, by row, and while they are scaled or in PyTorch."""
    n_rows, n_inputs = x.values.n_rows, len(x.values)
    advice = "Each level of a factor is an input: merge rare levels, or use fewer rows."
    require_memory(24 * n_rows * n_inputs, f"A network's {n_inputs:,} inputs for {n_rows:,} rows", advice)


@dataclass(frozen=True, eq=False, repr=False)
class NetworkModel(Model[Any]):
    """A network's weights as arrays. Only predicting new rows needs PyTorch.

    Parameters
    ----------
    fitted
        The class probabilities of the training rows.
    """

    trained: Trained
    scaling: Scaling
    fitted: Floats

    @property
    def n_parameters(self) -> int:
        return sum(values.size for name, values in self.trained.weights.items() if not name.endswith(_NOT_LEARNT))

    @property
    def n_epochs(self) -> int:
        return len(self.trained.history["class loss"])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each loss by epoch."""
        return plot_learning_curves(self.trained, self.spec.name, ax)

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "prob", "features"), "class", "prob")

    @functools.cached_property
    def predictor(self) -> "Predictor":
        require_torch(self.spec.name)
        from pyr_ch6.algorithms.deep.prediction import Predictor

        return Predictor(self.trained, self._own_encoder(), self.spec.threads)

    def _own_encoder(self) -> Any:
        return None

    def _way_for(self, x: Design) -> tuple[Domain, Scaling]:
        return "source", self.scaling

    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        if x is None and type == "features":
            raise InputError("The model does not keep its training rows. Pass the rows whose features you want.")
        values = self.fitted if x is None else self._outputs(x, type)
        if type == "features":
            return Numbers(values, column_names=tuple(f"feature{k + 1}" for k in range(values.shape[1])))
        if type == "prob":
            return Numbers(values.copy() if x is None else values, column_names=self.levels)
        assert self.classes is not None
        codes = values.argmax(axis=1) if x is None else np.nan_to_num(values[:, 0], nan=MISSING_CODE)
        return replace(self.classes, codes=codes.astype(np.int32))

    def _outputs(self, x: Design, type: str) -> Floats:
        require_room_for_inputs(x)
        require_room_for_probabilities(x.values.n_rows, len(self.levels) if type == "prob" else 1)
        domain, scaling = self._way_for(x)
        if len(x.values) != math.prod(self.trained.layout.shape_in(domain)):
            raise ModelFileError("The model's file is damaged: its formula does not give the network's inputs.")
        rows = x.values.by_rows()
        incomplete = ~np.isfinite(rows).all(axis=1)
        if incomplete.any():
            refuse_infinite(x)
            rows[incomplete] = 0
        values = self.predictor.run(scaling.apply(rows), domain, type)
        values[incomplete] = np.nan
        refuse_overflow(x, np.isnan(values[:, 0]))
        return values

    def validate(self) -> None:
        layout, history = self.trained.layout, self.trained.history
        sizes = (*layout.shape, *layout.filters, *layout.hidden, layout.kernel_size)
        require(1 <= len(layout.shape) <= 3 and min(sizes) >= 1 and layout.n_heads in (1, 2), "the network's layout")
        require(math.prod(layout.shape) == len(self.origin.blueprint.columns), "the network's inputs")
        require(layout.n_classes == len(self.levels), "the network's classes")
        require(len(layout.filters) + len(layout.hidden) <= len(self.trained.weights), "the network's depth")
        require(max((*layout.filters, *layout.hidden, layout.kernel_size)) <= self.n_parameters, "the network's widths")
        # Their names and shapes are checked by the first prediction, since that takes PyTorch.
        for name, values in self.trained.weights.items():
            require(values.dtype.kind in "biuf" and np.isfinite(values).all(), f"the weight {name!r:.80}")
            require(not name.endswith("running_var") or (values >= 0).all(), f"the weight {name!r:.80}")
        require_shape(self.fitted, (self.origin.n_rows, layout.n_classes), "the fitted probabilities")
        require(((self.fitted >= 0) & (self.fitted <= 1)).all(), "the fitted probabilities")
        self.scaling.validate(layout.shape[0])
        require("class loss" in history, "the losses")
        for losses in history.values():
            require_shape(losses, (self.n_epochs,), "the losses")
        require(1 <= self.trained.kept_epoch <= self.n_epochs, "the kept epoch")

    def _heading(self) -> list[str]:
        raise NotImplementedError

    def _text(self, function: str, **options: Any) -> list[str]:
        layout, kept = self.trained.layout, self.trained.kept_epoch
        parts = {"convolutions": layout.filters, "dense layers": layout.hidden}
        layers = [f"{kind} of {', '.join(map(str, widths))}" for kind, widths in parts.items() if widths]
        lines = [
            *self._heading(),
            f"Classes: {layout.n_classes}",
            f"Network: {'; '.join(layers) or 'your own encoder'}; {self.n_parameters:,} parameters",
            f"Epochs: {self.n_epochs}" + (f"; the weights are those of epoch {kept}" * (kept < self.n_epochs)),
        ]
        if function == "summary":
            lines += ["", "Losses, first and last:"]
            for name, losses in self.trained.history.items():
                known = losses[~np.isnan(losses)].tolist() or [math.nan]
                lines.append(f"  {name:20}{known[0]:10.4f}{known[-1]:10.4f}")
        return lines

    def _tidy(self) -> Mapping[str, Any]:
        losses = {name.replace(" ", "_").replace("-", "_").lower(): each for name, each in self.trained.history.items()}
        return {"epoch": np.arange(1, self.n_epochs + 1), **losses}

    def _glance(self) -> Mapping[str, Any]:
        kept = self.trained.kept_epoch
        losses = {name: float(values[kept - 1]) for name, values in self._tidy().items() if name != "epoch"}
        return {"nobs": self.origin.n_rows, "parameters": self.n_parameters, "epochs": kept, **losses}


@dataclass(frozen=True, eq=False, repr=False)
class Cnn1dModel(NetworkModel):
    """A trained classifier of sequences. ``n_held_out`` of the rows decided when to stop, and did not train it."""

    n_held_out: int

    def validate(self) -> None:
        super().validate()
        require(len(self.trained.layout.shape) == 2, "the network's inputs")

    def _heading(self) -> list[str]:
        channels, length = self.trained.layout.shape
        return [
            "1D convolutional network",
            f"Sequences: {self.origin.n_rows:,} of length {length:,}, in {channels} channel{'s' * (channels > 1)}",
            f"Held out for early stopping: {self.n_held_out:,}",
        ]
