"""A fitted random forest."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pyr_ch6.algorithms.forest.fit import Forest, LeftOut
from pyr_ch6.algorithms.forest.predict import Routes, proximity, winners
from pyr_ch6.algorithms.forest.trees import Trees
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.core.settings import in_order, settings_of
from pyr_ch6.core.text import Text
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame
from pyr_ch6.frames.values import MISSING_CODE, Numbers, Value
from pyr_ch6.models.random_forest import partial, plots, r_code, tables, text
from pyr_ch6.models.random_forest.checks import check_forest
from pyr_ch6.models.random_forest.limits import check_proximity_fits
from pyr_ch6.models.random_forest.parts import MissingPartError, frame_of, kept_part
from pyr_ch6.models.random_forest.predictors import coded, complete_rows, level_counts, recoded_as_r
from pyr_ch6.models.random_forest.r_shape import explained_variance, forest_to_r
from pyr_ch6.models.trees.checks import tree_position
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.checks import require
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.errors import InputError, SettingError
from pyr_ch6.runtime.views import read_only
from pyr_ch6.tree.routing import vote_blocks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.random_forest.spec import RandomForest  # noqa: F401 (named in the base class below)

PerLevel = Mapping[Any, float] | Sequence[float]
UNSUPERVISED_CLASSES = ("1", "2")  # Real rows, and synthetic ones.


def checked_cutoff(cutoff: PerLevel | None, classes: Sequence[str]) -> Floats:
    if cutoff is None:
        return np.ones(len(classes)) / len(classes)
    shares = in_order("cutoff", cutoff, classes)
    if shares.sum() > 1 + 1e-9:
        raise SettingError(f"cutoff may sum to at most 1, but sums to {shares.sum():g}. Divide it by its sum.")
    return shares


@dataclass(frozen=True, eq=False, repr=False)
class RandomForestModel(Model["RandomForest"]):
    """A fitted forest. Its parts have R's names; positions count from 0.

    ``seen`` lists the response's levels that had rows. They are the classes of ``fitted``.
    """

    fitted: Forest
    seen: tuple[int, ...]

    @property
    def type(self) -> Literal["classification", "regression", "unsupervised"]:
        if not self.origin.blueprint.terms.has_response:
            return "unsupervised"
        return "regression" if self.classes is None else "classification"

    @property
    def ntree(self) -> int:
        return self.fitted.n_trees

    @property
    def mtry(self) -> int:
        return self.fitted.mtry

    @property
    def seen_levels(self) -> tuple[str, ...]:
        return UNSUPERVISED_CLASSES if self.type == "unsupervised" else tuple(self.levels[k] for k in self.seen)

    # Out of bag

    @property
    def votes(self) -> Any:
        """By training row and class: the share of the votes of the trees that did not see the row, or their number."""
        self._require("votes", "classification", "unsupervised")
        votes = self._left_out.votes
        shares = _shares(votes) if self.spec.norm_votes else votes.astype(np.float64)
        return self._training_output().matrix(shares, self.seen_levels)

    @property
    def oob_times(self) -> Codes:
        """By training row: how many trees did not see it."""
        return self._left_out.times.copy()

    @property
    def predicted(self) -> Any:
        """The out-of-bag predictions: the same as ``predict()`` without new data."""
        return self.predict()

    @property
    def err_rate(self) -> DataFrame:
        """By tree: the out-of-bag error rate of the forest up to it, overall and by true class."""
        self._require("err_rate", "classification")
        return frame_of(("OOB", *self.seen_levels), self._errors.T)

    @property
    def confusion(self) -> DataFrame:
        """True classes by out-of-bag predictions, and each class's error rate."""
        self._require("confusion", "classification")
        names, columns = zip(*self.confusion_columns(), strict=True)
        return frame_of(names, columns, self.seen_levels)

    @property
    def mse(self) -> Floats:
        """By tree: the out-of-bag mean squared error of the forest up to it."""
        self._require("mse", "regression")
        return self._errors[:, 0].copy()

    @property
    def rsq(self) -> Floats:
        """By tree: the share of the response's variance that ``mse`` leaves explained."""
        return explained_variance(self._left_out.y.astype(np.float64), self.mse)

    @property
    def inbag(self) -> Codes:
        """By training row and tree: how often the row was drawn."""
        return read_only(kept_part(self.fitted.inbag, "inbag", "keep_inbag=True"))

    @property
    def proximity(self) -> Floats:
        """By pair of training rows: the share of trees in which they end in the same leaf."""
        return read_only(kept_part(self.fitted.proximity, "proximity", "proximity=True"))

    @property
    def block_seeds(self) -> Ints:
        """Of a parallel forest: trees 5k to 5k + 4 are those that R grows after ``set.seed(block_seeds[k])``."""
        return kept_part(self.fitted.block_seeds, "block_seeds", "parallel=True").copy()

    # Importance

    def importance(self, type: int | None = None, class_: Any = None, scale: bool = True) -> DataFrame:
        """R's ``importance``: one row per predictor.

        Parameters
        ----------
        type
            1 for permutation importance alone, 2 for the decrease in impurity alone. By default all that was measured.
        class_
            With type 1: the class whose permutation importance to give.
        scale
            Divide permutation importance by its standard error.
        """
        return tables.importance(self, type, class_, scale)

    @property
    def importance_sd(self) -> DataFrame:
        """The standard errors of permutation importance."""
        errors = kept_part(self.fitted.loss_errors, "permutation importance", "importance=True")
        return frame_of(tables.importance_names(self)[:-1], errors.T, self._names)

    @property
    def local_importance(self) -> DataFrame:
        """Permutation importance by predictor and training row."""
        local = kept_part(self.fitted.local, "local importance", "local_imp=True")
        return frame_of(self._names, local.T).T

    # The trees

    def get_tree(self, k: int = 0, label_var: bool = False) -> DataFrame:
        """R's ``getTree``, with trees, nodes, predictors and classes counted from 0, and -1 for none.

        Values up to the split point go left; for a factor, bit j of it sends level j left. ``label_var`` gives
        predictors and classes by name.
        """
        return tables.tree_table(self, k, label_var)

    def treesize(self, terminal: bool = True) -> Ints:
        """By tree: its leaves, or all its nodes."""
        sizes = np.diff(self.trees.start)
        return (sizes + 1) // 2 if terminal else sizes

    def nodes(self, new: Any) -> Codes:
        """By row of ``new`` and tree: the row of ``get_tree`` where it ends, or -1 if it has missing values."""
        x, complete = self.routed_columns(self.blueprint.encode(self.blueprint.read(new)))
        return _spread(self.routes.leaves(x), complete, -1)

    def proximity_among(self, new: Any) -> Floats:
        """By pair of rows of ``new``: the share of all trees in which they end in the same leaf."""
        x, complete = self.routed_columns(self.blueprint.encode(self.blueprint.read(new)))
        check_proximity_fits(x.n_rows, self.ntree, "Use fewer rows.")
        return _spread(_spread(proximity(self.routes.leaves(x)), complete, np.nan).T, complete, np.nan)

    # Pictures

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the out-of-bag error against the number of trees; without one, the importance."""
        return self.var_imp_plot(ax=ax) if self.fitted.errors is None else plots.plot_errors(self, ax)

    def var_imp_plot(
        self, type: int | None = None, class_: Any = None, scale: bool = True, n_var: int = 30, ax: "Axes | None" = None
    ) -> "Axes":
        """R's ``varImpPlot`` of the ``n_var`` most important predictors. Both measures are drawn side by side."""
        return plots.plot_importance(self.importance(type, class_, scale).iloc[:, -2:], n_var, ax)

    def partial_dependence(self, data: Any, x_var: str, which_class: Any = None, n_pt: int | None = None) -> Any:
        """The mean prediction on ``data`` with ``x_var`` set to each of ``n_pt`` values, or to each level.

        For classes it is R's centred log share of the votes for ``which_class``, by default the first.
        """
        curve = partial.partial_dependence(self, data, x_var, which_class, n_pt)
        return curve.output.table({"x": curve.x, "y": curve.y})

    def partial_plot(
        self, data: Any, x_var: str, which_class: Any = None, n_pt: int | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """R's ``partialPlot``: draw ``partial_dependence``."""
        return plots.plot_partial(partial.partial_dependence(self, data, x_var, which_class, n_pt), ax)

    def plot_tree(self, k: int = 0, ax: "Axes | None" = None, max_depth: int | None = None) -> "Axes":
        """Draw one tree, down to ``max_depth``, by default as deep as stays legible."""
        return plots.plot_one_tree(self, tree_position(k, self.ntree), ax, max_depth)

    def r_code(self) -> Text:
        return r_code.of_forest(self) or super().r_code()

    # What the package calls

    @property
    def prediction_types(self) -> PredictionTypes:
        if self.type == "classification":
            return PredictionTypes(("response", "prob", "vote"), "response", "prob", ("cutoff", "norm_votes"))
        return PredictionTypes(("response",) if self.type == "regression" else (), "response")

    @property
    def trees(self) -> Trees:
        return kept_part(self.fitted.trees, "trees", "keep_forest=True")

    @functools.cached_property
    def n_levels(self) -> Ints:
        return level_counts(self.origin, self.spec.keep_r_defects)

    @functools.cached_property
    def routes(self) -> Routes:
        return Routes.of(self.trees, self.n_levels)

    def routed_columns(self, x: Design) -> tuple[Columns, Bools | None]:
        """The complete rows of ``x``, and which those are unless all."""
        columns = coded(x, self.n_levels)
        complete = complete_rows(columns)
        columns = columns if complete is None else columns.take(np.flatnonzero(complete))
        return recoded_as_r(columns, self.origin) if self.spec.keep_r_defects else columns, complete

    def confusion_columns(self) -> list[tuple[str, Array]]:
        y, predicted, n_classes = self._left_out.y, self._left_out.predicted, len(self.seen)
        cells: Array = (y.astype(np.int64) * n_classes + predicted)[predicted >= 0]
        counts = np.bincount(cells, minlength=n_classes**2).reshape(n_classes, n_classes)
        return [*zip(self.seen_levels, counts.T, strict=True), ("class.error", 1 - _shares(counts).diagonal())]

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        if self.type == "unsupervised":
            raise InputError("An unsupervised forest predicts nothing. Use its proximity, or name a response.")
        if "cutoff" in options:
            given = settings_of(self.spec.__class__)["cutoff"].checked(options["cutoff"])
            options["cutoff"] = checked_cutoff(given or self.spec.cutoff, self.seen_levels)
            if new is None:
                raise SettingError("Out-of-bag predictions keep the fit's cutoff. Pass new data, or refit.")
        if new is not None:
            kept_part(self.fitted.trees, "trees", "keep_forest=True")
        return super().predict_as_r(new, "response" if type == "class" else type, rng, **options)

    def facts(self) -> Mapping[str, Any]:
        return forest_to_r(self.fitted, self.type)

    def validate(self) -> None:
        is_rising = all(0 <= k < len(self.levels) for k in self.seen) and list(self.seen) == sorted(set(self.seen))
        require(is_rising and bool(self.seen) == (self.type == "classification"), "the forest's classes")
        check_forest(self.fitted, self.origin.n_rows, self.n_levels, len(self.seen_levels))

    def _predict(self, x: Design | None, type: str, rng: RRandom, **options: Any) -> Value:
        columns, complete = (None, None) if x is None else self.routed_columns(x)
        if self.classes is None:
            means = self._left_out.predicted.astype(np.float64) if columns is None else self.routes.means(columns)
            return Numbers(_spread(means, complete, np.nan))
        if columns is None:
            votes, chosen = self._left_out.votes, self._left_out.predicted.astype(np.int32)
        else:
            cutoff, elected = options.get("cutoff", checked_cutoff(self.spec.cutoff, self.seen_levels)), []
            blocks = vote_blocks(columns.n_rows, len(self.seen)) if type == "response" else [(0, columns.n_rows)]
            with rng.unsaved_state() as state:  # R holds the contests whatever the type.
                for block in blocks:
                    votes = self.routes.votes(columns.take(slice(*block)), len(self.seen))
                    elected.append(winners(votes, cutoff, state))
            chosen = np.concatenate(elected)
        if type == "response":
            codes = np.array([*self.seen, MISSING_CODE], dtype=np.int32)[chosen]
            return replace(self.classes, codes=_spread(codes, complete, MISSING_CODE))
        values = _shares(votes) if type == "prob" or options.get("norm_votes", True) else votes.astype(np.float64)
        if len(self.seen) < len(self.levels):
            values, known = np.zeros((len(votes), len(self.levels))) * values[:, :1], values
            values[:, self.seen] = known
        return Numbers(_spread(values, complete, np.nan), column_names=self.levels)

    def _text(self, function: str, **options: Any) -> list[str]:
        return text.print_lines(self) if function == "print" else text.summary_lines(self)

    def _tidy(self) -> Mapping[str, Any]:
        forest, (*_, permutation, impurity) = self.fitted, tables.importance_names(self)
        columns: dict[str, Any] = {"term": self._names}
        if forest.losses is not None and forest.loss_errors is not None:
            columns |= {permutation: forest.losses[:, -1], "std_error": forest.loss_errors[:, -1]}
        return columns | {impurity: forest.impurity}

    def _glance(self) -> Mapping[str, Any]:
        summary: dict[str, Any] = {
            "nobs": self.origin.n_rows,
            "type": self.type,
            "ntree": self.ntree,
            "mtry": self.mtry,
        }
        if self.fitted.errors is None:
            return summary
        if self.type == "regression":
            return summary | {"mse": float(self.mse[-1]), "rsq": float(self.rsq[-1])}
        return summary | {"oob_error": float(self.fitted.errors[-1, 0])}

    def _why_no_probabilities(self) -> str:
        unsupervised = "An unsupervised forest has no classes. Use its proximity or votes, or name a response."
        return unsupervised if self.type == "unsupervised" else super()._why_no_probabilities()

    @property
    def _names(self) -> list[str]:
        return self.origin.blueprint.names

    @property
    def _left_out(self) -> LeftOut:
        if self.fitted.left_out is None:
            raise MissingPartError("Forests combined from different rows, or from R, have no out-of-bag results.")
        return self.fitted.left_out

    @property
    def _errors(self) -> Floats:
        if self.fitted.errors is None:
            raise MissingPartError(
                "As in R, a combined forest has no errors by tree. Compare predict() with the truth."
            )
        return self.fitted.errors

    def _training_output(self) -> Any:
        padding = self.origin.padding
        return self.origin.output if padding is None else self.origin.output.take(np.flatnonzero(padding))

    def _require(self, part: str, *types: str) -> None:
        if self.type not in types:
            raise MissingPartError(f"Only a {types[0]} forest has {part}, and this one's type is {self.type}.")


def _shares(counts: Array) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(counts / np.einsum("ij->i", counts)[:, np.newaxis])


def _spread(values: Array, complete: Bools | None, missing: float) -> Array:
    if complete is None:
        return values
    spread = np.full((len(complete), *values.shape[1:]), missing, dtype=values.dtype)
    spread[complete] = values
    return spread
