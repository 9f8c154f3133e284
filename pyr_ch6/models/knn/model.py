"""Fitted k nearest neighbours."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.knn.space import Space
from pyr_ch6.algorithms.knn.votes import Verdicts, classify
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.core.text import Text
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.values import MISSING_CODE, Numbers, Value
from pyr_ch6.models.knn.plots import plot_training_rows
from pyr_ch6.nearest.approximate import make_approximate
from pyr_ch6.nearest.metrics import LARGEST_VALUE, Metric
from pyr_ch6.nearest.results import Neighbors, neighbors_of
from pyr_ch6.nearest.searcher import Searcher
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.runtime.errors import InputError, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.knn.spec import Knn  # noqa: F401 (named in the base class below)


@dataclass(frozen=True, eq=False, repr=False)
class KnnModel(Model["Knn"]):
    """The training rows, ready to vote. Without new data, predictions leave each row out, as R's ``knn.cv``.

    Parameters
    ----------
    rows
        The training rows, after any scaling and reduction.
    codes
        Their classes, as positions in ``levels``.
    space
        The scaling and reduction.
    """

    rows: Floats
    codes: Codes
    space: Space

    def neighbors(self, new: Any = None, k: int | None = None) -> Neighbors:
        """The distances and positions of each row's nearest training rows, counted from 0 among the rows in use."""
        blueprint = self.blueprint
        placed, complete = (None, None) if new is None else self.placed(blueprint.encode(blueprint.read(new)))
        if complete is not None:
            raise InputError(f"Row {complete.argmin()} (from 0) of the new data has a missing value, so no neighbours.")
        return neighbors_of(self.searcher, placed, self.spec.k if k is None else k)

    @property
    def measured_recall(self) -> float:
        """The share of the true neighbours that the search found for held-out training rows: 1 if it is exact."""
        return self._searcher_and_recall[1]

    def summary(self) -> Text:
        """The printed model and the size of each class. R has no fitted object to sum up."""
        sizes = zip(self.levels, self._tidy()["n"], strict=True)
        return Text("\n".join([str(self), "", "Rows per class:", *(f"  {level}: {size}" for level, size in sizes)]))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the training rows: with two dimensions over the regions of the classes, else on principal axes."""
        return plot_training_rows(self, ax)

    @functools.cached_property
    def _searcher_and_recall(self) -> tuple[Searcher, float]:
        searcher = Searcher(np.require(self.rows, requirements=["C", "W"]), self.spec.metric)
        trial = make_approximate(searcher, self.spec.search, self.spec.k, self.spec.recall)
        return searcher, 1.0 if trial is None else trial.recall

    @property
    def searcher(self) -> Searcher:
        return self._searcher_and_recall[0]

    @functools.cached_property
    def _reaches(self) -> dict[int, Floats]:
        """By k, the key of each training row's k-th nearest other."""
        return {}

    def placed(self, x: Design) -> tuple[Floats, Bools | None]:
        """The complete new rows in the space of the training rows, and which they are unless that is all."""
        rows, names, complete = x.values.by_rows(), self.blueprint.names, None
        if rows.size and np.isnan(rows.min()):
            gaps = np.isnan(rows)
            complete = ~gaps.any(axis=1)
            if self.origin.na_action == "fail":
                raise InputError(
                    f"The new data has a missing value in row {complete.argmin()} (from 0), column "
                    f"{names[gaps[complete.argmin()].argmax()]}. A distance needs them all: fill it in, or fit with "
                    "na_action='omit', which predicts nothing for such rows."
                )
            rows[~complete] = 1  # So that messages count the rows as the user does.
        rows = self.spec.moved(rows, self.space, "The new data", names)
        return rows if complete is None else rows[complete], complete

    def verdicts(
        self, placed: Floats | None, streams: Mapping[int, RRandom], with_all_shares: bool = False
    ) -> Sequence[Verdicts]:
        """From one search, the vote for each k among the keys of ``streams``."""
        searcher, most = self.searcher, max(streams)
        self.spec.check_k(most, len(self.rows) - (placed is None or self.spec.mutual))
        if placed is None and self.spec.reduce == "nca":
            warn("The components were learnt from all rows' classes, so leaving one out flatters. Use pr.choose_k.")
        if self.spec.mutual and not streams.keys() <= self._reaches.keys():
            keys = searcher.nearest(searcher.queries(None), most)[0]
            self._reaches.update({k: keys[:, k - 1].copy() for k in streams})
        ballots = [(self.spec.rules(k), self._reaches.get(k), rng) for k, rng in streams.items()]
        codes = np.require(self.codes, requirements=["C", "W"])
        return classify(searcher, searcher.queries(placed), codes, len(self.levels), ballots, with_all_shares)

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(
            ("class", "prob", "share"), "class", "prob", labels_are_likeliest=not (self.spec.l or self.spec.mutual)
        )

    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        placed, complete = (None, None) if x is None else self.placed(x)
        (verdicts,) = self.verdicts(placed, {self.spec.k: rng}, with_all_shares=type == "prob")
        values: Array = getattr(verdicts, {"class": "winners", "share": "shares", "prob": "all_shares"}[type])
        if complete is not None:
            padded = np.full((len(complete), *values.shape[1:]), MISSING_CODE if type == "class" else np.nan)
            padded[complete] = values
            values = padded
        assert self.classes is not None
        if type == "class":
            return replace(self.classes, codes=values.astype(np.int32))
        return Numbers(np.asarray(values, np.float64), column_names=self.levels if type == "prob" else ())

    def facts(self) -> Mapping[str, Any]:
        return {"centre": self.space.centre, "spread": self.space.spread}

    def validate(self) -> None:
        n_rows, n_columns, (centre, spread, axes) = self.origin.n_rows, len(self.blueprint.columns), self.space
        for part in (centre, spread):
            if part is not None:
                require_shape(part, (n_columns,), "the scaling")
        if axes is not None:
            require_shape(axes, (n_columns, None), "the components")
        require_shape(self.rows, (n_rows, n_columns if axes is None else axes.shape[1]), "the training rows")
        require(self.rows.size and np.abs(self.rows).max() <= LARGEST_VALUE, "the training rows")
        self.spec.metric.check(self.rows, "The saved training data")
        require_shape(self.codes, (n_rows,), "the classes")
        require_positions(self.codes, len(self.levels), "the classes")

    def _text(self, function: str, **options: Any) -> list[str]:
        spec, metric = self.spec, self.spec.metric
        reduction = {"pca": "principal", "nca": "neighbourhood", "random": "random", None: ""}[spec.reduce]
        further = {
            f"Distance: {metric.name}{f', p = {metric.p:g}' if metric.name == 'minkowski' else ''}": metric != Metric(),
            f"Reduced to {reduction} components: {self.rows.shape[1]}": spec.reduce,
            "Only mutual neighbours vote" + (", if there are any" if spec.fallback else ""): spec.mutual,
            f"Approximate search: {spec.search}, for a recall of {spec.recall:g}": spec.search != "exact",
        }
        return [
            f"Nearest-neighbour classifier: k = {spec.k}, l = {spec.l}, use.all = {str(spec.use_all).upper()}",
            f"Training rows: {len(self.rows)}",
            f"Columns: {len(self.blueprint.columns)}{', standardised' if spec.scale else ''}",
            f"Classes: {len(self.levels)}",
            *(line for line, applies in further.items() if applies),
        ]

    def _tidy(self) -> Mapping[str, Any]:
        sizes = np.bincount(self.codes, minlength=len(self.levels))
        return {"class": list(self.levels), "n": sizes, "share": sizes / len(self.codes)}

    def _glance(self) -> Mapping[str, Any]:
        n_rows, n_dimensions = self.rows.shape
        return {"nobs": n_rows, "k": self.spec.k, "distance": self.spec.metric.name, "dimensions": n_dimensions}
