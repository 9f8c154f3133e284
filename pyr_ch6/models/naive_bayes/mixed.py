"""Naive Bayes on numbers and factors, as e1071 has it."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from pyr_ch6.algorithms.bayes import naive_scores
from pyr_ch6.algorithms.bayes.naive_tables import columns_with_gaps, separation, with_gaps_filled
from pyr_ch6.algorithms.bayes.posterior import softmax
from pyr_ch6.core.model import PredictionTypes
from pyr_ch6.core.r_script import echo, shown_call
from pyr_ch6.core.settings import Above, AtLeast, Setting
from pyr_ch6.core.twin import Defect
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame, named_rows
from pyr_ch6.models.naive_bayes import plots
from pyr_ch6.models.naive_bayes.columns import level_counts, levels_by_column, variable_behind
from pyr_ch6.models.naive_bayes.model import NaiveBayesModel
from pyr_ch6.rmath.arrays import array_lines
from pyr_ch6.rmath.layout import table_lines
from pyr_ch6.rmath.numbers import format_numbers
from pyr_ch6.rsyntax.nodes import Name, Node, call
from pyr_ch6.runtime.arrays import Codes, Floats
from pyr_ch6.runtime.checks import require, require_shape
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.errors import SettingError, suggestion

if TYPE_CHECKING:
    from matplotlib.axes import Axes

TOLERANCE = 1e-10
_OPTIONS = {
    "threshold": Setting("threshold", Annotated[float, Above(0)], naive_scores.THRESHOLD, ""),
    "eps": Setting("eps", Annotated[float, AtLeast(0)], 0.0, ""),
}


@dataclass(frozen=True, eq=False, repr=False)
class MixedNaiveBayesModel(NaiveBayesModel):
    """A normal density per numeric predictor, and a frequency table per factor.

    Parameters
    ----------
    estimates
        One table per predictor, with one row per class. NaN marks what the class has too few values for.
    """

    estimates: tuple[Floats, ...]

    @property
    def predictors(self) -> Sequence[str]:
        return self.origin.blueprint.names

    @functools.cached_property
    def _levels(self) -> list[tuple[str, ...] | None]:
        return levels_by_column(self.origin.blueprint)

    @property
    def tables(self) -> dict[str, DataFrame]:
        """By predictor: a row per class, of the levels' probabilities or of ``mean`` and ``sd``."""
        return {
            name: named_rows(dict(zip(self._parameters(j), table.T, strict=True)), self.levels, self.title)
            for j, (name, table) in enumerate(zip(self.predictors, self.estimates, strict=True))
        }

    def plot(self, ax: "Axes | None" = None, predictor: str | None = None) -> "Axes":
        """Draw a predictor's distribution in each class: by default, the one that tells the classes apart best."""
        names = list(self.predictors)
        if predictor is not None and predictor not in names:
            raise SettingError(
                f"There is no predictor {predictor!r}. {suggestion(str(predictor), names, 'predictors')}"
            )
        distances = separation(self.estimates, level_counts(self._levels), self.class_sizes)
        j = int(distances.argmax()) if predictor is None else names.index(predictor)
        if (levels := self._levels[j]) is None:
            return plots.densities(ax, self.estimates[j], names[j], self.levels)
        return plots.grouped_bars(ax, self.estimates[j], levels, self.levels, names[j], "Probability within the class")

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "raw"), "class", "raw", options=tuple(_OPTIONS))

    def facts(self) -> Mapping[str, Any]:
        return {"apriori": self.class_sizes, "tables": dict(zip(self.predictors, self.estimates, strict=True))}

    def r_defects_on(self, x: Design) -> list[Defect]:
        ours, as_r = (
            softmax(naive_scores.scores_of(scorer, x.values))
            for scorer in (self._default_scorer, self._scorer(underflows=True))
        )
        if np.allclose(ours, as_r, rtol=0, atol=TOLERANCE / 2, equal_nan=True):
            return []
        description = "R replaces a density that underflows by 0.001, which favours the class that fits worst."
        return [Defect(description, ("predict",))]

    def validate(self) -> None:
        super().validate()
        require(len(self.estimates) == len(self._levels) > 0, "the number of tables")
        for j, table in enumerate(self.estimates):
            require_shape(table, (len(self.levels), len(self._parameters(j))), "a table")
            require(self._levels[j] != (), "a table's levels")

    @property
    def _call(self) -> Node:
        if self.origin.fitted_in_r is not None:
            return shown_call(self.spec, self.origin)
        return call("naiveBayes.default", x=Name("X"), y=Name("Y"), laplace=Name("laplace"))

    def _parameters(self, j: int) -> tuple[str, ...]:
        levels = self._levels[j]
        return ("mean", "sd") if levels is None else levels

    def _scorer(self, underflows: bool, **options: float) -> naive_scores.Scorer:
        tables: list[Floats | None]
        if self.spec.keep_r_defects:
            behind = variable_behind(self.origin.blueprint)
            tables = [None if computed else table for table, (_, computed) in zip(self.estimates, behind, strict=True)]
        else:
            tables = list(self.estimates)
            for j in columns_with_gaps(self.estimates):
                tables[j] = with_gaps_filled(self.estimates[j], self._levels[j] is None, self.class_sizes)
        n_levels = level_counts(self._levels)
        return naive_scores.scorer_for(self.class_sizes, tables, n_levels, underflows=underflows, **options)

    @functools.cached_property
    def _default_scorer(self) -> naive_scores.Scorer:
        return self._scorer(self.spec.keep_r_defects)

    def _checked(self, x: Design) -> Columns:
        return x.values

    def _scored(self, x: Columns, labelled: bool, **options: Any) -> tuple[Floats, Codes | None]:
        options = {name: _OPTIONS[name].checked(value) for name, value in options.items()}
        scorer = self._scorer(self.spec.keep_r_defects, **options) if options else self._default_scorer
        scores = naive_scores.scores_of(scorer, x)
        return scores, naive_scores.winners(scorer, x, scores) if labelled else None

    def _probabilities(self, scores: Floats) -> Floats:
        shares = softmax(scores)
        if self.spec.keep_r_defects:
            shares[:, self.class_sizes == 0] = np.nan
        return shares

    def _text(self, function: str, **options: Any) -> list[str]:
        if function == "summary":
            return self._summary_lines()
        lines = ["", "Naive Bayes Classifier for Discrete Predictors", "", "Call:"]
        lines += [echo(self._call), "", *self._prior_lines()]
        lines.append("Conditional probabilities:")
        for name, levels, table in zip(self.predictors, self._levels, self.estimates, strict=True):
            if levels is None:
                cells = [[cell.replace("NaN", "NA").strip() for cell in format_numbers(column)] for column in table.T]
                for k in np.flatnonzero(np.isnan(table[:, 0]) & (self.class_sizes > 0)):
                    cells[0][k] = "NaN"  # The mean of no values, where a class without rows has NA.
                lines += table_lines(self.levels, list(zip(("[,1]", "[,2]"), cells, strict=True)), self.title, name)
            else:
                lines += array_lines(table, (self.title, name), (self.levels, levels))
            lines.append("")
        return lines

    def _summary_lines(self) -> list[str]:
        """R has no summary for this model, and so lists the object's parts."""
        n_classes, n_tables = len(self.levels), len(self.estimates)
        parts = [
            ("apriori", n_classes, "table", "numeric"),
            ("tables", n_tables, "-none-", "list"),
            ("levels", n_classes, "-none-", "character"),
            ("isnumeric", n_tables, "-none-", "logical"),
            ("call", len(getattr(self._call, "arguments", ())) + 1, "-none-", "call"),
        ]
        digits = len(str(max(n_classes, n_tables)))
        rows = [("", "Length", "Class", "Mode"), *((a, f"{size:>{digits}}", c, d) for a, size, c, d in parts)]
        return [f"{name:<9} {size:<6} {kind:<6} {mode:<9}" for name, size, kind, mode in rows]

    def _tidy(self) -> Mapping[str, Any]:
        cells = [
            (name, level, parameter)
            for j, name in enumerate(self.predictors)
            for level in self.levels
            for parameter in self._parameters(j)
        ]
        columns = dict(zip(("predictor", "class", "parameter"), map(list, zip(*cells, strict=True)), strict=True))
        return columns | {"estimate": np.concatenate([table.ravel() for table in self.estimates])}
