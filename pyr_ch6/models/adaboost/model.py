"""Fitted boosted trees."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms import adaboost
from pyr_ch6.algorithms.adaboost import Boosted
from pyr_ch6.algorithms.rpart.checks import check_rpart
from pyr_ch6.algorithms.rpart.ensemble import Ensemble
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.evaluate import evaluate
from pyr_ch6.frames.labelled import Series, named_vector
from pyr_ch6.frames.values import Numbers, Value, conform
from pyr_ch6.models.rpart.members import member_facts
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.models.trees.checks import tree_position
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.nodes import names_in
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.checks import require, require_shape
from pyr_ch6.runtime.errors import InputError, SettingError, listing
from pyr_ch6.runtime.figures import axes_or_new
from pyr_ch6.tree.routing import vote_blocks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.adaboost.spec import Adaboost  # noqa: F401 (named in the base class below)

_MOST_LISTED = 10


@dataclass(frozen=True, eq=False, repr=False)
class AdaboostModel(Model["Adaboost"]):
    """Boosted trees. Its parts have R's names. ``class_sizes`` are those of training, and break ties."""

    fitted: Boosted
    class_sizes: Ints

    @property
    def weights(self) -> Floats:
        """Each tree's vote."""
        return self.fitted.weights.copy()

    @property
    def votes(self) -> Any:
        """By training row and class: the summed weights of the trees that predict it."""
        return self.predict_as_r(None, "votes", self.own_stream())

    @property
    def prob(self) -> Any:
        """The same as ``predict_proba()``."""
        return self.predict_proba()

    @property
    def importance(self) -> Series:
        """Each predictor's percentage of the weighted fall in impurity. As in R, the names are sorted."""
        return named_vector(self._importance, self.blueprint.names, "importance")[sorted_as_r(self.blueprint.names)]

    def get_tree(self, k: int) -> RpartModel:
        """Tree ``k``, counted from 0, as an rpart model of its own sample."""
        tree = self.fitted.trees[tree_position(k, len(self.fitted.trees))]
        unlabelled = type(self.origin.output)()
        origin = replace(self.origin, output=unlabelled, n_rows=len(tree.where), n_omitted=0, padding=None)
        return RpartModel(self.spec.tree_spec, origin, tree)

    def errorevol(self, new: Any = None) -> Floats:
        """The share of wrong labels after each round: of ``new``, which needs the response, or of the training rows."""
        if new is None:
            if not self.fitted.errors.size:
                raise InputError("R's object does not keep its training error by round. Pass the rows.")
            return self.fitted.errors.copy()
        table, terms = self.blueprint.read(new), self.blueprint.terms
        response = terms.variables[0]
        if absent := [name.name for name in names_in(response.expression) if name.name not in table]:
            raise InputError(f"The error needs the true classes, but the new data lacks {listing(absent)}.")
        assert self.classes is not None
        y = conform(evaluate(response.expression, table, terms.source), self.classes, response.label)
        known = np.flatnonzero(~y.missing())
        if not known.size:
            raise InputError(f"No row of the new data has a value of {response.label}.")
        x, codes = self.blueprint.encode(table).values.take(known), y.codes[known]
        rounds = adaboost.tallies(self._ensemble, self.fitted.weights, self.class_sizes, x)
        return np.array([tally.error(codes) for tally in rounds])

    def plot(self, ax: "Axes | None" = None, new: Any = None) -> "Axes":
        """Draw the error after each round, of the training rows and of any ``new`` ones."""
        curves = {"Training": self.errorevol()} if self.fitted.errors.size or new is None else {}
        curves |= {} if new is None else {"New data": self.errorevol(new)}
        ax = axes_or_new(ax)
        for title, errors in curves.items():
            ax.plot(np.arange(1, len(errors) + 1), errors, marker="." if len(errors) <= 30 else "", label=title)
        ax.set(xlabel="Trees", ylabel="Error")
        ax.set_ylim(bottom=-0.03 * ax.get_ylim()[1])  # An error of 0 would hide in the axis.
        ax.locator_params(axis="x", integer=True)
        ax.legend()
        return ax

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "prob", "votes"), "class", "prob", options=("newmfinal",))

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        if "newmfinal" in options:
            count, n_trees = options["newmfinal"], len(self.fitted.trees)
            if not isinstance(count, Integral) or not 1 <= int(count) <= n_trees:
                raise SettingError(f"newmfinal must be a whole number from 1 to {n_trees}; got {count!r:.80}.")
            if new is None:
                raise SettingError("The training rows are not kept, so newmfinal needs new data. Pass it.")
        if type is not None:
            return super().predict_as_r(new, type, rng, **options)
        return {part: self.predict_as_r(new, part, rng, **options) for part in self.prediction_types.offered}

    def facts(self) -> Mapping[str, Any]:
        return member_facts(self.fitted.trees, self.blueprint.names) | {
            "weights": self.fitted.weights,
            "votes": self.fitted.votes,
            "importance": self._importance,
            "error by round": self.fitted.errors,
        }

    def validate(self) -> None:
        trees, weights, votes, errors = self.fitted
        require(trees and self.levels, "the number of trees")
        require_shape(weights, (len(trees),), "the trees' weights")
        require_shape(errors, (len(trees) if errors.size else 0,), "the errors by round")
        require_shape(votes, (self.origin.n_rows, len(self.levels)), "the votes")
        require_shape(self.class_sizes, (len(self.levels),), "the class sizes")
        for tree in trees:
            check_rpart(tree, self.blueprint.n_levels, len(self.levels), tree.where.size)

    @functools.cached_property
    def _ensemble(self) -> Ensemble:
        return Ensemble(self.fitted.trees, len(self.levels))

    @property
    def _importance(self) -> Floats:
        return adaboost.importance(self.fitted.trees, self.fitted.weights, len(self.blueprint.columns))

    def _predict(self, x: Design | None, type: str, rng: RRandom, newmfinal: int | None = None) -> Value:
        assert self.classes is not None
        weights, n_rows = self.fitted.weights[:newmfinal], self.origin.n_rows if x is None else x.values.n_rows

        def votes_of(rows: tuple[int, int]) -> Floats:
            return self.fitted.votes[slice(*rows)] if x is None else self._ensemble.votes(x.values, weights, rows)

        if type == "class":
            blocks = vote_blocks(n_rows, len(self.levels))
            codes = np.concatenate([adaboost.winners(votes_of(rows), self.class_sizes) for rows in blocks])
            return replace(self.classes, codes=codes)
        votes = votes_of((0, n_rows))
        return Numbers(votes / (votes.sum(axis=1, keepdims=True) if type == "prob" else 1), column_names=self.levels)

    def _text(self, function: str, **options: Any) -> list[str]:
        """R prints every tree and every row's votes. Its wrapper here prints these lines instead."""
        lines = [
            f"AdaBoost with {len(self.fitted.trees)} trees",
            f"Training rows: {self.origin.n_rows}",
            f"Classes: {len(self.levels)}",
            *([f"Training error: {self.fitted.errors[-1]:.4f}"] if self.fitted.errors.size else []),
        ]
        if function == "print":
            return lines
        leaves, leading = self._tidy()["leaves"], self.importance.nlargest(_MOST_LISTED)
        width = max(map(len, leading.index))
        return [
            *lines,
            f"Rule: {self.spec.coeflearn}, on {'weighted samples' if self.spec.boos else 'weighted rows'}",
            f"Leaves per tree: {min(leaves)} to {max(leaves)}, median {np.median(leaves):g}",
            "",
            "Importance:",
            *(f"  {name:{width}} {share:6.2f}" for name, share in leading.items()),
        ]

    def _tidy(self) -> Mapping[str, Any]:
        trees, _, _, errors = self.fitted
        return {
            "tree": np.arange(len(trees)),
            "weight": self.weights,
            "leaves": [tree.n_leaves for tree in trees],
            "depth": [tree.depth for tree in trees],
            "training_error": errors.copy() if errors.size else np.full(len(trees), np.nan),
        }

    def _glance(self) -> Mapping[str, Any]:
        return {
            "nobs": self.origin.n_rows,
            "mfinal": len(self.fitted.trees),
            "coeflearn": self.spec.coeflearn,
            "training_error": float(self._tidy()["training_error"][-1]),
        }


def errorevol(model: AdaboostModel, newdata: Any = None) -> Floats:
    """R's ``errorevol``: the same as ``model.errorevol(newdata)``."""
    return model.errorevol(newdata)
