"""R's ``prcomp`` and ``princomp``."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import count_of, flag_of
from pyr_ch6.rbase.core.objects import classes_of, fields_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import explicit_row_names, vector
from pyr_ch6.rbase.models.predicting import predicts
from pyr_ch6.rbase.models.shapes import Fields, Report, Summarised, constant, labelled, matrix, numbers, row_names
from pyr_ch6.rbase.models.variables import predictor_frame
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.output.summaries import summary
from pyr_ch6.rbase.vectors.algebra import eigen
from pyr_ch6.rbase.vectors.indexing import field, take
from pyr_ch6.rmath.numbers import format_numbers, round_as_r
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.workflow.features import components
from pyr_ch6.workflow.features.components import PrincipalComponents

__all__ = ["loadings", "prcomp", "princomp"]


class Components:
    """``pr.prcomp``'s result, as ``fitted``, and the rows whose scores R keeps."""

    def __init__(self, rows: pd.DataFrame, center: bool, scale: bool, rank: int | None) -> None:
        self.fitted: PrincipalComponents = components.prcomp(x=rows, center=center, scale=scale, rank=rank)
        self.rows, self.is_centred, self.is_scaled = rows, center, scale

    def __repr__(self) -> str:
        return repr(self.fitted)


def _numbers(x: Any) -> pd.DataFrame:
    rows = predictor_frame(x)
    if any(vector(column).mode in ("character", "factor") or column.hasnans for _, column in rows.items()):
        raise InputError("Components need numbers, none of them missing. Leave out other columns, and use na.omit().")
    return rows.astype(np.float64)


@r_function(
    "prcomp", package="stats", r_names={"scale": "scale.", "rank": "rank."}, ignores_others=True, lacks=("tol", "data")
)
def prcomp(x: Any, retx: Any = True, center: Any = True, scale: Any = False, *, rank: Any = None) -> Components:
    """``pr.prcomp`` of a data frame or a matrix, with the scores as the field ``x``."""
    rows = _numbers(x)
    most = None if rank is None else min(count_of(rank, "rank."), *rows.shape)
    return Components(rows, flag_of(center, "center"), flag_of(scale, "scale."), most)


@predicts(Components)
def _scores(object: Components, newdata: Any = None) -> Any:
    rows = object.rows if newdata is None else predictor_frame(newdata)
    scores = object.fitted.predict(rows)
    return matrix(scores, None if explicit_row_names(rows) is None else row_names(rows.index), scores.columns)


@fields_of.register
def _fields(x: Components) -> Fields:
    return {
        "sdev": lambda: x.fitted.sdev,
        "rotation": lambda: labelled(x.fitted.rotation),
        "center": lambda: x.is_centred and labelled(x.fitted.center),
        "scale": lambda: x.is_scaled and labelled(x.fitted.scale),
        "x": lambda: _scores(x),
    }


@summary.register
def _summary(x: Components, **ignored: Any) -> Report:
    sdev, shares = x.fitted.sdev, x.fitted.sdev**2 / (x.fitted.sdev**2).sum()
    titles = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")
    cells = [sdev, round_as_r(shares, 5), round_as_r(shares.cumsum(), 5)]
    importance = matrix(cells, titles, [f"PC{k + 1}" for k in range(len(sdev))])
    return Report(x.fitted.summary, ("summary.prcomp",), {**_fields(x), "importance": constant(importance)})


classes_of.register(Components, lambda x: ("prcomp",))


class Loadings(Matrix):
    """They print without those below 0.1. Whatever is derived from them is a plain matrix."""

    def __repr__(self) -> str:
        cells, squares = self.to_numpy(), (self.to_numpy() ** 2).sum(axis=0)
        texts = np.reshape(format_numbers(round_as_r(cells, 3).ravel()), cells.shape)
        texts = np.where(np.abs(cells) < 0.1, " " * len(texts[0, 0]), texts)
        shares = [squares, squares / len(self), (squares / len(self)).cumsum()]
        totals = matrix(
            round_as_r(np.array(shares), 3), ["SS loadings", "Proportion Var", "Cumulative Var"], self.columns
        )
        shown = lines_of(Matrix(texts.astype(object), self.index, self.columns), Style(quote=False))
        return "\n".join(["", "Loadings:", *shown, "", *lines_of(totals, Style())])


class Axes(Summarised):
    """What ``princomp`` gives."""


@r_function("princomp", package="stats")
def princomp(x: Any, cor: Any = False, scores: Any = True) -> Axes:
    """Principal components from the covariances or correlations, with n as the divisor."""
    rows = _numbers(x)
    if len(rows) < rows.shape[1] or (flag_of(cor, "cor") and not rows.std().all()):
        raise InputError("As in R, princomp() needs more rows than columns and, with cor, no constant column.")
    centre = rows.mean()
    spread = rows.std(ddof=0) if flag_of(cor, "cor") else centre * 0 + 1
    standard = ((rows - centre) / spread).to_numpy()
    variances, axes = eigen(standard.T @ standard / len(rows), symmetric=True).values()
    sdev, names = np.sqrt(variances.clip(0)), [f"Comp.{k + 1}" for k in range(len(variances))]
    own = {
        "sdev": numbers(sdev, names),
        "loadings": Loadings(matrix(axes * np.where(axes[0] < 0, -1, 1), rows.columns, names)),
    }
    own |= {"center": labelled(centre), "scale": labelled(spread), "n.obs": np.int64(len(rows))}
    fields = {name: constant(item) for name, item in own.items()}
    fields["scores"] = lambda: _on_axes(made, rows) if flag_of(scores, "scores") else None
    shares, titles = (
        sdev**2 / (sdev**2).sum(),
        ("Standard deviation", "Proportion of Variance", "Cumulative Proportion"),
    )

    def text() -> str:
        lines = ["Call:", "princomp(x = x)", "", "Standard deviations:", *lines_of(own["sdev"], Style()), ""]
        return "\n".join([*lines, f" {len(names)}  variables and  {len(rows)} observations."])

    def importance() -> str:
        table = matrix([sdev, shares, shares.cumsum()], titles, names)
        return "\n".join(["Importance of components:", *lines_of(table, Style())])

    made = Axes(
        text, ("princomp",), {**fields, "call": None}, lambda: Report(importance, ("summary.princomp",), fields)
    )
    return made


@predicts(Axes)
def _on_axes(object: Axes, newdata: Any = None) -> Any:
    if newdata is None:
        return field(object, "scores")
    rows, axes = predictor_frame(newdata), field(object, "loadings")
    cells = _numbers(take(rows, list(axes.index))).to_numpy()
    cells = (cells - field(object, "center").to_numpy()) / field(object, "scale").to_numpy()
    return matrix(cells @ axes.to_numpy(), explicit_row_names(rows), axes.columns)


@r_function("loadings", package="stats")
def loadings(x: Any) -> Any:
    """The field of that name."""
    return field(x, "loadings")
