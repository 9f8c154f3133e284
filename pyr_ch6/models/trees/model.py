"""The base of the classification trees other than rpart."""

import functools
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from pyr_ch6.algorithms.quinlan.classify import spans_of
from pyr_ch6.core.model import Model, PredictionTypes, S
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.models.class_inputs import require_room_for_probabilities
from pyr_ch6.models.trees.looks import class_caption, class_look
from pyr_ch6.models.trees.rules import Rules, rules_of, weight_text
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.tree.class_tree import ClassTree
from pyr_ch6.tree.conditions import Wording
from pyr_ch6.tree.plot import NodeLook
from pyr_ch6.tree.plot_wide import plot_any_tree
from pyr_ch6.tree.routing import route

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class ClassTreeModel(Model[S]):
    """Prints, draws, lists and checks one ``ClassTree``. A subclass adds how it predicts."""

    tree: ClassTree

    title: ClassVar[str]
    names_missing: ClassVar[bool] = False  # See ``Wording``.

    def rules(self) -> Rules:
        """The tree as one rule per leaf."""
        tree = self.tree
        return rules_of(self.wording, self.origin, tree.weights, tree.predicted, tree.shares)

    def plot(self, ax: "Axes | None" = None, max_depth: int | None = None) -> "Axes":
        """Draw the tree down to ``max_depth``, by default as much of it as stays legible."""
        tree, wording = self.tree, self.wording
        weights, shares, parents = tree.weights, tree.shares, tree.parents

        conditions = functools.cache(lambda parent: dict(wording.branches(parent)))

        def look(node: int) -> NodeLook:
            test = wording.text(conditions(parents[node])[node]) if node else ""
            code, rows = int(tree.predicted[node]), f"n={weight_text(weights[node])}  {weights[node] / weights[0]:.0%}"
            return class_look(self.levels[code], code, shares[node], rows, test)

        return plot_any_tree(tree.routing, look, weights, ax, max_depth, class_caption(self.origin, self.levels))

    @property
    def wording(self) -> Wording:
        return Wording(self.tree.routing, self.origin.blueprint.columns, self.names_missing)

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "prob"), "class", "prob")

    def validate(self) -> None:
        require(self.classes is not None, "the classes")
        self.tree.check(self.blueprint.n_levels, len(self.levels))

    @abstractmethod
    def _codes(self, x: Design | None) -> Codes:
        """The class of each row of ``x`` or, if that is None, of each training row."""

    @abstractmethod
    def _shares(self, x: Design | None) -> Floats:
        """Likewise, the probabilities."""

    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        assert self.classes is not None
        if type == "class":
            return replace(self.classes, codes=self._codes(x))
        require_room_for_probabilities(self.origin.n_rows if x is None else x.values.n_rows, len(self.levels))
        return Numbers(self._shares(x), column_names=self.levels)

    def _node_columns(self) -> Mapping[str, Any]:
        """A grower's own columns for ``tidy``, with one entry per node."""
        return {}

    def _details(self) -> list[str]:
        """A grower's own lines for ``summary``."""
        return []

    def _text(self, function: str, **options: Any) -> list[str]:
        tree, wording = self.tree, self.wording
        weights, errors, is_leaf = tree.weights, tree.errors, tree.is_leaf
        lines = [f"{self.title} for {self.origin.response_name}", "", "split: class (rows/errors)", ""]
        for node, depth, condition in wording.walk():
            test = "root" if condition is None else wording.text(condition)
            wrong = f"/{weight_text(errors[node])}" if errors[node] > 1e-9 * weights[node] else ""
            outcome = f": {self.levels[tree.predicted[node]]} ({weight_text(weights[node])}{wrong})"
            if node or is_leaf[node]:
                lines.append("|   " * (depth - 1) + test + outcome * bool(is_leaf[node]))
        lines += ["", f"Leaves: {np.count_nonzero(is_leaf)}  Depth: {tree.depths.max()}  Rows: {self.origin.n_rows}"]
        if function == "summary":
            wrong_in_leaves = errors[is_leaf].sum()
            share = wrong_in_leaves / weights[0]
            lines += [f"Errors in the leaves: {weight_text(wrong_in_leaves)} ({share:.1%})", *self._details()]
        return lines

    def _tidy(self) -> Mapping[str, Any]:
        tree, wording = self.tree, self.wording
        splits = ["root"] * tree.routing.n_nodes
        for node, _, condition in wording.walk():
            if condition is not None:
                splits[node] = wording.text(condition)
        return {
            "node": np.arange(len(splits)),
            "parent": np.concatenate([[-1], tree.parents[1:]]),
            "depth": tree.depths,
            "split": splits,
            "is_leaf": tree.is_leaf,
            "n": tree.weights,
            "errors": tree.errors,
            "prediction": [self.levels[code] for code in tree.predicted.tolist()],
            **{f"prob.{level}": column for level, column in zip(self.levels, tree.shares.T, strict=True)},
            **self._node_columns(),
        }

    def _glance(self) -> Mapping[str, Any]:
        tree = self.tree
        return {
            "nobs": self.origin.n_rows,
            "leaves": int(np.count_nonzero(tree.is_leaf)),
            "depth": int(tree.depths.max()),
            "leaf_error": float(tree.errors[tree.is_leaf].sum() / tree.weights[0]),
        }


@dataclass(frozen=True, eq=False, repr=False)
class RoutedTreeModel(ClassTreeModel[S]):
    """A tree in which a row ends at one node, and gets its class and shares. ``where`` is each training row's."""

    where: Codes

    def validate(self) -> None:
        super().validate()
        require_shape(self.where, (self.origin.n_rows,), "the training rows' nodes")
        require_positions(self.where, self.tree.routing.n_nodes, "the training rows' nodes")

    def _ends(self, x: Design | None) -> Codes:
        return self.where if x is None else route(self.tree.routing, x.values)

    def _codes(self, x: Design | None) -> Codes:
        return self.tree.predicted[self._ends(x)]

    def _shares(self, x: Design | None) -> Floats:
        return self.tree.shares.take(self._ends(x), axis=0)


@dataclass(frozen=True, eq=False, repr=False)
class FractionalTreeModel(ClassTreeModel[S]):
    """A tree in which a row may end at several leaves. So it keeps its answers for the training rows."""

    fitted_classes: Codes
    fitted_shares: Floats

    def validate(self) -> None:
        super().validate()
        require_shape(self.fitted_classes, (self.origin.n_kept_rows,), "the training rows' classes")
        require_positions(self.fitted_classes, len(self.levels), "the training rows' classes")
        shape = self.origin.n_kept_rows, len(self.levels)
        require_shape(self.fitted_shares, shape, "the training rows' probabilities")

    @abstractmethod
    def _classify_new(self, x: Columns) -> tuple[Codes, Floats]: ...

    def _codes(self, x: Design | None) -> Codes:
        if x is None:
            return self.fitted_classes.copy()
        spans = spans_of(x.values.n_rows, len(self.levels))
        return np.concatenate([self._classify_new(x.values.take(span))[0] for span in spans])

    def _shares(self, x: Design | None) -> Floats:
        return self.fitted_shares.copy() if x is None else self._classify_new(x.values)[1]
