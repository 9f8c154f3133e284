"""A fitted rpart tree."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.rpart.checks import check_rpart
from pyr_ch6.algorithms.rpart.fitted import CP, CROSS_ERROR, RELATIVE_ERROR, RpartTree
from pyr_ch6.core.model import Model, PredictionTypes
from pyr_ch6.core.text import Printed, Text
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.models.rpart import plots, r_shape, text
from pyr_ch6.models.trees.rules import Rules, rules_of
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.errors import SettingError
from pyr_ch6.tree.conditions import Wording
from pyr_ch6.tree.tree import Tree

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.rpart.spec import Rpart  # noqa: F401 (named in the base class below)


@dataclass(frozen=True, eq=False, repr=False)
class RpartModel(Model["Rpart"]):
    """A fitted tree. Its parts have R's names; positions count from 0."""

    fitted: RpartTree

    @property
    def tree(self) -> Tree:
        return self.fitted.routing

    @property
    def frame(self) -> DataFrame:
        """One row per node, indexed by node number. For classes it also has R's ``yval2``."""
        columns = r_shape.frame_columns(self.fitted, self._names)
        if self.classes is not None:
            names, values = self._class_matrix()
            columns |= dict(zip(names[1:], values.T[1:], strict=True))
        return named_rows(columns, self.fitted.nodes.number, "node")

    @property
    def splits(self) -> DataFrame:
        """Each inner node's primary split, competitors and surrogates, indexed by predictor."""
        splits = self.fitted.splits
        columns = {"count": splits.n_rows, "ncat": splits.ncat, "improve": splits.improve}
        # For a factor, the index is a row of csplit.
        columns |= {"index": splits.cut_or_row - (splits.ncat > 1), "adj": splits.adj}
        return named_rows(columns, [self._names[column] for column in splits.column], "variable")

    @property
    def csplit(self) -> Array:
        """One row per factor split and one column per level: 1 goes left, 3 right, and 2 was not seen."""
        return self.fitted.csplit.copy()

    @property
    def cptable(self) -> DataFrame:
        """The nested subtrees, from the root alone to the whole tree."""
        table = named_rows(dict(zip(r_shape.CPTABLE_COLUMNS, self.fitted.cptable.T, strict=False)))
        return table.astype({"nsplit": "int64"})

    @property
    def where(self) -> Array:
        """For each training row, the position in ``frame`` of the node where it ends."""
        return self.fitted.where.copy()

    @property
    def variable_importance(self) -> Series:
        earned = r_shape.importance(self.fitted, self._names)
        return named_vector(np.array(list(earned.values())), list(earned), "importance")

    def prune(self, cp: float) -> "RpartModel":
        """A new tree without the splits whose complexity is at most ``cp``."""
        if not isinstance(cp, Real) or np.isnan(cp):
            raise SettingError(f"cp must be one number, such as a value from cptable['CP']; got {cp!r:.80}.")
        cp = float(cp)
        return self.derived_in_r("prune", cp=cp) if self.r_fit else replace(self, fitted=self.fitted.pruned(cp))

    def summary(self, cp: float | None = None) -> Text:
        """The text of R's ``summary``, leaving out the nodes below a complexity of ``cp``."""
        return self.text("summary", cp=cp)

    def printcp(self) -> Printed:
        """Print the complexity table as R's ``printcp`` does, and return that text."""
        printed = Printed(self.text("printcp"))
        print(printed)
        return printed

    def plot(self, ax: "Axes | None" = None, max_depth: int | None = None) -> "Axes":
        """Draw the tree down to ``max_depth``, by default as deep as stays legible."""
        return plots.plot_rpart(self.fitted, self.origin, ax, max_depth)

    def rules(self) -> Rules:
        """The tree as one rule per leaf."""
        nodes, wording = self.fitted.nodes, Wording(self.tree, self.origin.blueprint.columns, cut_goes_up=True)
        return rules_of(wording, self.origin, nodes.n, nodes.value, nodes.probabilities, nodes.number)

    def plotcp(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the cross-validated error of each subtree, as R's ``plotcp`` does."""
        return plots.plot_cptable(self.fitted, ax)

    @property
    def prediction_types(self) -> PredictionTypes:
        if self.classes is None:
            return PredictionTypes(("vector", "matrix"), "vector")
        return PredictionTypes(("prob", "class", "vector", "matrix"), "class", "prob")

    def facts(self) -> Mapping[str, Any]:
        return r_shape.tree_to_r(self.fitted, self._names)

    def validate(self) -> None:
        check_rpart(self.fitted, self.blueprint.n_levels, len(self.levels), self.origin.n_rows)

    @property
    def _names(self) -> list[str]:
        return self.origin.blueprint.names

    def _probabilities(self) -> Floats:
        """Per node, with zeros for any last classes that had no rows."""
        known = self.fitted.nodes.probabilities
        return (
            known
            if known.shape[1] == len(self.levels)
            else np.pad(known, [(0, 0), (0, len(self.levels) - known.shape[1])])
        )

    def _class_matrix(self) -> tuple[tuple[str, ...], Floats]:
        nodes = self.fitted.nodes
        levels = self.levels[: nodes.probabilities.shape[1]]
        names = ("yval", *(f"count.{level}" for level in levels), *(f"prob.{level}" for level in levels), "nodeprob")
        return names, np.column_stack([nodes.value + 1, nodes.class_weights, nodes.probabilities, nodes.share])

    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        ends = self.fitted.where if x is None else self.fitted.router.ends(x.values)
        if self.classes is None or type == "vector":
            return Numbers(r_shape.node_values(self.fitted)[ends])
        if type == "class":
            return replace(self.classes, codes=self.fitted.nodes.value.astype(np.int32)[ends])
        names, values = (self.levels, self._probabilities()) if type == "prob" else self._class_matrix()
        return Numbers(values.take(ends, axis=0), column_names=names)

    def _text(self, function: str, **options: Any) -> list[str]:
        if function == "print":
            return text.print_lines(self.fitted, self.origin)
        lines_of = text.printcp_lines if function == "printcp" else text.summary_lines
        return lines_of(self.fitted, self.origin, self.echoed_call, **options)

    def _tidy(self) -> Mapping[str, Any]:
        nodes = self.fitted.nodes
        columns = {
            "node": nodes.number,
            "depth": np.frexp(nodes.number)[1].astype(np.int64) - 1,
            "split": text.split_labels(self.fitted, self.origin.blueprint.columns),
            "is_leaf": ~nodes.is_inner,
            "n": nodes.n,
        }
        if self.classes is None:
            return columns | {"deviance": nodes.risk, "prediction": nodes.value}
        predicted = [self.levels[int(code)] for code in nodes.value]
        shares = {f"prob.{level}": column for level, column in zip(self.levels, self._probabilities().T, strict=True)}
        return columns | {"loss": nodes.risk, "prediction": predicted} | shares

    def _glance(self) -> Mapping[str, Any]:
        last = self.fitted.cptable[-1].tolist()
        return {
            "nobs": self.origin.n_rows,
            "leaves": self.fitted.n_leaves,
            "depth": self.fitted.depth,
            "cp": last[CP],
            "rel_error": last[RELATIVE_ERROR],
            "xerror": last[CROSS_ERROR] if len(last) > CROSS_ERROR else np.nan,
        }


def prune(model: RpartModel, cp: float) -> RpartModel:
    """R's ``prune``: the same as ``model.prune(cp)``."""
    return model.prune(cp)


def printcp(model: RpartModel) -> Printed:
    """R's ``printcp``: the same as ``model.printcp()``."""
    return model.printcp()


def plotcp(model: RpartModel, ax: "Axes | None" = None) -> "Axes":
    """R's ``plotcp``: the same as ``model.plotcp()``."""
    return model.plotcp(ax)
