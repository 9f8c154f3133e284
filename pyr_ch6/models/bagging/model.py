"""Fitted bagged trees."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from pyr_ch6.algorithms import bagging
from pyr_ch6.algorithms.rpart.checks import check_rpart
from pyr_ch6.algorithms.rpart.ensemble import Ensemble
from pyr_ch6.algorithms.rpart.fitted import RpartTree
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.core.r_script import echo, shown_call
from pyr_ch6.core.text import Text
from pyr_ch6.core.twin import Defect
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import Series, named_vector
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.models.rpart import r_shape
from pyr_ch6.models.rpart.members import member_facts
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.models.trees.checks import tree_position
from pyr_ch6.rmath.numbers import format_number, round_as_r
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Codes
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.runtime.errors import InputError, SettingError, suggestion
from pyr_ch6.runtime.figures import axes_or_new, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.bagging.spec import Bagging  # noqa: F401 (named in the base class below)

FEWEST_TREES_OUT_OF_BAG = 10
_MOST_BARS = 30


@dataclass(frozen=True, eq=False, repr=False)
class BaggingModel(Model["Bagging"]):
    """Bagged trees. Without new data, predictions are out of bag.

    Parameters
    ----------
    samples
        The rows that each tree drew, counted from 0 among the rows in use: R's ``bindx``.
    oob_nodes
        For each tree and training row, the node where the row ends, or -1 if the tree drew it.
    err
        With ``coob``, the out-of-bag share of wrong labels, or root mean squared error.
    """

    trees: tuple[RpartTree, ...]
    samples: Codes
    oob_nodes: Codes
    err: float | None = None
    # Of the training rows. With them, the trees need not hold their tables by node and class.
    class_codes: Codes | None = None

    @functools.cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble(self.trees, len(self.levels))

    def _whole_tree(self, k: int) -> RpartTree:
        tree, codes = self.trees[k], self.class_codes
        return tree if codes is None else bagging.with_classes(tree, codes[self.samples[k]])

    def get_tree(self, k: int) -> RpartModel:
        """Tree ``k``, counted from 0, as an rpart model of its own sample."""
        k = tree_position(k, len(self.trees))
        origin, rows = self.origin, self.samples[k]
        in_output = rows if origin.padding is None else np.flatnonzero(origin.padding)[rows]
        origin = replace(origin, output=origin.output.take(in_output), n_rows=len(rows), n_omitted=0, padding=None)
        return RpartModel(self.spec.tree_spec(origin), origin, self._whole_tree(k))

    @property
    def variable_importance(self) -> Series:
        """rpart's importance, averaged over the trees."""
        names = self.origin.blueprint.names
        by_tree = [r_shape.importance(tree, names) for tree in self.trees]
        means = np.array([np.mean([earned.get(name, 0.0) for earned in by_tree]) for name in names])
        return named_vector(means, names, "importance").sort_values(ascending=False, kind="stable")

    def summary(self) -> Text:
        """The printed model and the sizes of its trees. R's ``summary`` lists the whole object, data included."""
        leaves = self._tidy()["leaves"]
        return Text(f"{self}\nLeaves per tree: {min(leaves)} to {max(leaves)}, median {np.median(leaves):g}")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the importance of the predictors."""
        shown = self.variable_importance.iloc[:_MOST_BARS].iloc[::-1]
        ax = axes_or_new(ax, (6.4, 1.2 + 0.28 * len(shown)))
        ax.barh(range(len(shown)), shown.to_numpy(), tick_label=[plain(name) for name in shown.index])
        ax.set_xlabel(f"Importance, mean of {len(self.trees)} trees")
        return ax

    @property
    def prediction_types(self) -> PredictionTypes:
        if self.classes is None:
            return PredictionTypes(("response",), "response")
        return PredictionTypes(("class", "prob"), "class", "prob", options=("aggregation",))

    def facts(self) -> Mapping[str, Any]:
        return member_facts(self.trees, self.origin.blueprint.names) | {"samples": self.samples, "err": self.err}

    def r_defects_on(self, x: Design) -> list[Defect]:
        shifts = Defect("A new row of NAs shifts R's later predictions.", ("predict", "random stream after predict"))
        defects = [shifts] if np.isnan(x.values.matrix()).all(axis=1).any() else []
        if self.spec.coob and self.classes is not None and ((self.oob_nodes >= 0).sum(axis=1) == 1).any():
            misplaced = "If a tree leaves just one row out of bag, R gives its vote to the first class and other rows."
            defects.append(Defect(misplaced, ("err", "print", "predict class", "random stream")))
        return defects

    def validate(self) -> None:
        n_rows, n_trees = self.origin.n_rows, len(self.trees)
        require(n_trees > 0, "the number of trees")
        require_shape(self.samples, (n_trees, None), "the samples")
        require_positions(self.samples, n_rows, "the samples")
        require_shape(self.oob_nodes, (n_trees, n_rows), "the out-of-bag nodes")
        if self.class_codes is not None:
            require_shape(self.class_codes, (n_rows,), "the classes")
            require_positions(self.class_codes, len(self.levels), "the classes")
        for tree, ends in zip(self.trees, self.oob_nodes, strict=True):
            has_tables = self.class_codes is None
            check_rpart(tree, self.blueprint.n_levels, len(self.levels), self.samples.shape[1], has_tables)
            require_positions(ends, len(tree.nodes.number), "the out-of-bag nodes", lowest=-1)

    def _predict(self, x: Design | None, type: str, rng: RRandom, aggregation: Any = "majority") -> Value:
        choices = get_args(bagging.Aggregation)
        if aggregation not in choices:
            raise SettingError(
                f"There is no aggregation {aggregation!r}. {suggestion(str(aggregation), choices, 'choices')}"
            )
        if x is None and len(self.trees) < FEWEST_TREES_OUT_OF_BAG:
            raise InputError(
                f"Out-of-bag predictions need {FEWEST_TREES_OUT_OF_BAG} trees. Raise nbagg, or pass new data."
            )
        rows, n_rows = (self.oob_nodes, self.origin.n_rows) if x is None else (x.values, x.values.n_rows)
        if self.classes is not None and aggregation != "majority":
            totals = np.zeros((n_rows, len(self.levels)))
            ends = self.oob_nodes if x is None else self.ensemble.ends(x.values)
            bagging.add_up(map(self._whole_tree, range(len(self.trees))), ends, totals, aggregation)
            if type == "class":
                return replace(self.classes, codes=bagging.winners(totals, rng))
        elif self.classes is not None and type == "class":
            return replace(self.classes, codes=bagging.majorities(self.ensemble, rows, n_rows, rng))
        else:
            totals = self.ensemble.votes(rows)
        n_trees = (self.oob_nodes >= 0).sum(axis=0) if x is None else np.array([len(self.trees)])
        with np.errstate(invalid="ignore"):  # A row that every tree drew has no out-of-bag value.
            totals /= (totals.sum(axis=1) if aggregation == "weighted" else n_trees)[:, np.newaxis]
        return Numbers(totals[:, 0]) if self.classes is None else Numbers(totals, column_names=self.levels)

    def _text(self, function: str, **options: Any) -> list[str]:
        kind, measure = (
            ("regression", "root mean squared") if self.classes is None else ("classification", "misclassification")
        )
        title = f"Bagging {kind} trees with {len(self.trees)} bootstrap replications "
        call = echo(shown_call(self.spec, self.origin, "bagging.data.frame"))
        lines = ["", title if len(self.trees) > 1 else f"{kind.title()} tree ", "", f"Call: {call}", ""]
        if self.err is not None:
            lines.append(f"Out-of-bag estimate of {measure} error:  {format_number(float(round_as_r(self.err, 4)))} ")
        return [*lines, ""]

    def _tidy(self) -> Mapping[str, Any]:
        return {
            "tree": np.arange(len(self.trees)),
            "leaves": [tree.n_leaves for tree in self.trees],
            "depth": [tree.depth for tree in self.trees],
            "rows_out_of_bag": (self.oob_nodes >= 0).sum(axis=1),
        }

    def _glance(self) -> Mapping[str, Any]:
        return {
            "nobs": self.origin.n_rows,
            "nbagg": len(self.trees),
            "oob_error": np.nan if self.err is None else self.err,
        }
