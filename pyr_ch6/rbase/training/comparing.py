"""caret's ``resamples``: trained models side by side."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import texts_of
from pyr_ch6.rbase.core.coercion import items_of, shaped, strings
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import labels, value
from pyr_ch6.rbase.models.shapes import Fields, Report, Summarised, constant, in_r_order, matrix, model_of
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.output.summaries import summary
from pyr_ch6.rbase.statistics.hypotheses import t_test
from pyr_ch6.rbase.training.trained import Trained
from pyr_ch6.rbase.vectors.algebra import cor
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.rmath.numbers import format_numbers
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.rmath.tables import format_p_values
from pyr_ch6.runtime.errors import InputError

__all__ = ["model_cor", "resamples"]


def _text(call: str, lines: Sequence[str]) -> str:
    return "\n".join(["", "Call:", call, "", *lines])


@dataclass(frozen=True, eq=False, repr=False)
class Resamples:
    """``values`` has a row for each resample, and a column such as "lda~Kappa" for each model and measure."""

    values: pd.DataFrame
    models: list[str]
    metrics: list[str]

    def scores(self, metric: str) -> pd.DataFrame:
        return self.values[[f"{model}~{metric}" for model in self.models]].set_axis(self.models, axis=1)

    def heading(self) -> list[str]:
        return [f"Models: {', '.join(self.models)} ", f"Number of resamples: {len(self.values)} "]

    def __repr__(self) -> str:
        ending = [
            f"Performance metrics: {', '.join(self.metrics)} ",
            "Time estimates for: everything, final model fit ",
        ]
        return _text("resamples.default(x = x)", self.heading() + ending)

    def differences(self) -> Report:
        lines = [
            self.heading()[0],
            f"Metrics: {', '.join(self.metrics)} ",
            f"Number of differences: {len(self.models) * (len(self.models) - 1) // 2} ",
            "p-value adjustment: bonferroni ",
        ]
        fields = in_r_order("call difs confLevel adjustment statistics models metric", _fields(self))
        return Summarised(
            lambda: _text("diff.resamples(x = x)", lines), ("diff.resamples",), fields, lambda: _tests(self)
        )


@fields_of.register
def _fields(x: Resamples) -> Fields:
    own = {"values": x.values, "models": strings(x.models), "metrics": strings(x.metrics)}
    return in_r_order("call values models metrics timings methods", {name: constant(own[name]) for name in own})


classes_of.register(Resamples, lambda x: ("resamples",))


@r_function("resamples", package="caret", r_names={"model_names": "modelNames"})
def resamples(x: Any, model_names: Any = None) -> Resamples:
    """The resampled scores of a list of results of ``train``."""
    items, names = items_of(x)
    names = texts_of(model_names) or names or [f"Model{k + 1:0{len(str(len(items)))}}" for k in range(len(items))]
    trained: list[Trained] = [model_of(item, Trained, "resamples") for item in items]
    if len(trained) < 2 or any(one.resamples is None or one.control.kept_resamples != "final" for one in trained):
        raise InputError(
            'resamples() needs two or more models, resampled with returnResamp = "final" and not by LOOCV.'
        )
    tables = [one.resamples.set_index("Resample") for one in trained if one.resamples is not None]
    folds = sorted_as_r(list(tables[0].index))
    if any(set(table.index) != set(folds) or set(table) != set(tables[0]) for table in tables):
        raise InputError("The models need the same resamples and measures. Train them with one trainControl().")
    metrics = sorted_as_r(list(map(str, tables[0])))
    columns = {
        f"{name}~{metric}": table.loc[folds, metric].to_numpy()
        for name, table in zip(names, tables, strict=True)
        for metric in metrics
    }
    return Resamples(pd.DataFrame({"Resample": strings(folds), **columns}), names, metrics)


@r_function("modelCor", package="caret", gives="matrix", mode="double")
def model_cor(x: Any, metric: Any = None) -> Any:
    """The correlations of the models' resampled scores."""
    return cor(model_of(x, Resamples, "modelCor").scores((texts_of(metric) or x.metrics)[0]))


def _titled(tables: dict[str, Any]) -> list[str]:
    return [line for name, table in tables.items() for line in (f"{name} ", *lines_of(table, Style(quote=False)), "")]


@summary.register
def _summary(x: Resamples, **ignored: Any) -> Report:
    def statistics(metric: str) -> Any:
        rows = [(*summary(scores.dropna()), scores.isna().sum()) for _, scores in x.scores(metric).items()]
        return matrix(rows, x.models, ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's"])

    tables = {metric: statistics(metric) for metric in x.metrics}
    own = {**_fields(x), "values": constant(x.values.iloc[:, 1:]), "statistics": constant(tables)}
    return Report(
        lambda: _text("summary.resamples(object = object)", [*x.heading(), "", *_titled(tables)]),
        ("summary.resamples",),
        in_r_order("values call statistics models metrics methods", own),
    )


def _tests(x: Resamples) -> Report:
    """Paired t tests, with Bonferroni's correction."""
    first, second = np.array(list(itertools.combinations(range(len(x.models)), 2))).T

    def table(metric: str) -> Any:
        scores = x.scores(metric).to_numpy()
        gaps = (scores[:, first] - scores[:, second]).T
        p_values = [t_test(gap).fields["p.value"] if np.ptp(gap[~np.isnan(gap)]) else np.nan for gap in gaps]
        cells = np.full((len(x.models),) * 2, "", dtype=object)
        cells[first, second] = format_numbers(np.nanmean(gaps, axis=1), digits_less(3))
        cells[second, first] = format_p_values(np.minimum(np.array(p_values) * len(gaps), 1), digits_less(3))
        return value(shaped(cells, "character", labels(x.models), labels(x.models)))

    tables = {metric: table(metric) for metric in x.metrics}
    lines = [
        "p-value adjustment: bonferroni ",
        "Upper diagonal: estimates of the difference",
        "Lower diagonal: p-value for H0: difference = 0",
    ]
    return Report(
        lambda: _text("summary.diff.resamples(object = object)", [*lines, "", *_titled(tables)]),
        ("summary.diff.resamples",),
        {"table": constant(tables)},
    )
