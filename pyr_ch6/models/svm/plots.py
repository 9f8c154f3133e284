"""The pictures of an svm."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.svm.decide import DECISIONS, VOTES
from pyr_ch6.frames.design import Design
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.errors import SettingError, suggestion
from pyr_ch6.runtime.figures import axes_or_new, plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.svm.model import SvmModel

_FINEST_GRID = 250
_MOST_GRID_CELLS = 20_000_000
_MOST_POINTS = 3_000
_MOST_HELD_SHOWN = 3
_LEGEND_ROWS = 18


def plot_svm(model: "SvmModel", ax: "Axes | None", formula: str | None, held: Mapping[str, float]) -> "Axes":
    if not model.is_regression:
        return _plot_regions(model, ax, formula, held)
    if formula is not None or held:
        raise SettingError("formula and slice are for decision regions, but this svm is a regression.")
    return _plot_regression(model, axes_or_new(ax))


def _plot_regression(model: "SvmModel", ax: "Axes") -> "Axes":
    fitted, observed = model.y_scale.undone(model.scores(None, DECISIONS)[:, 0]), model.y_scale.undone(model.y)
    ends = np.array([fitted.min(), fitted.max()])
    ax.plot(ends, ends, color="0.35", linewidth=0.8)
    if model.type == "eps-regression":
        width = model.spec.epsilon * model.y_scale.spreads[0]
        ax.fill_between(ends, ends - width, ends + width, color="C0", alpha=0.2, linewidth=0, label="within epsilon")
    _scatter(model, ax, fitted, observed, np.ones(len(fitted), dtype=np.bool_), "C0")
    name = plain(model.origin.response_name)
    ax.set(xlabel=f"Fitted {name}", ylabel=name)
    ax.legend(frameon=False, fontsize="small")
    return ax


def _plot_regions(model: "SvmModel", ax: "Axes | None", formula: str | None, held: Mapping[str, float]) -> "Axes":
    from matplotlib.colors import to_rgba_array

    names, labels = model.blueprint.names, model.machines.labels
    values = np.array([model.x_scale.undone(column, k) for k, column in enumerate(model.x.T)])
    # A one-class machine has no true classes, so its points are coloured by its verdicts.
    codes = model.y.astype(np.int64) if len(labels) else (model.scores(None, DECISIONS)[:, 0] > 0).astype(np.int64)
    shown = _most_separating(values, codes) if formula is None else _named_columns(formula, names)
    typical = np.quantile(values, 0.5, axis=1, method="lower")
    for name, value in held.items():
        if not isinstance(value, Real) or not np.isfinite(value):
            raise SettingError(f"slice must give a number for {name!r}; got {value!r:.80}.")
        typical[_position(name, names)] = value

    # With one predictor, the classes lie in rows.
    points = [values[shown[0]], values[shown[1]] if shown[1:] else codes.astype(np.float64)]
    side = min(_FINEST_GRID, math.isqrt(_MOST_GRID_CELLS // len(names)))
    across, up = (np.linspace(*_limits(axis), side) for axis in points)
    columns = [np.full(side**2, value) for value in typical]
    for column, axis in zip(shown, np.meshgrid(across, up), strict=False):
        columns[column] = axis.ravel()
    grid = Design(Columns(columns, side**2), model.blueprint.columns, None)
    scores = np.nan_to_num(model.scores(grid, VOTES if len(labels) > 2 else DECISIONS, packs=False)).reshape(side, side)
    if len(labels) > 2:
        regions = labels[scores.astype(np.int64)]
    else:
        regions = np.where(scores > 0, labels[0], labels[1]) if len(labels) else (scores > 0).astype(np.int64)

    ax, colours = axes_or_new(ax, (7.2, 4.8)), _colours(len(model.levels))
    extent = (across[0], across[-1], up[0], up[-1])
    ax.imshow(to_rgba_array(colours, 0.2)[regions], extent=extent, origin="lower", aspect="auto")
    if len(labels) <= 2:
        for height, style in {0: "-", **({-1: ":", 1: ":"} if len(labels) else {})}.items():
            if scores.min() < height < scores.max():
                ax.contour(across, up, scores, [height], colors="0.3", linewidths=0.9, linestyles=style)
    handles = [ax.fill([], [], color=colours[code])[0] for code in np.unique(codes)]
    for code in np.unique(codes):
        marks = _scatter(model, ax, points[0], points[1], codes == code, colours[code])
    texts = [plain(model.levels[code]) for code in np.unique(codes)]
    legend = ax.legend(
        [*handles, *marks],
        [*texts, *(mark.get_label() for mark in marks)],
        title=plain(model.origin.response_name) if len(labels) else "Within the support",
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        fontsize="small",
        ncols=-(-(len(handles) + 2) // _LEGEND_ROWS),
    )
    for mark in legend.legend_handles[-2:]:
        mark.set(color="0.3")  # type: ignore[union-attr]
    ax.set(xlabel=plain(names[shown[0]]), ylabel=plain(names[shown[1]]) if shown[1:] else "")
    if not shown[1:]:
        ax.set_yticks(np.unique(codes), texts)
    others = [f"{plain(name)} = {typical[k]:.4g}" for k, name in enumerate(names) if k not in shown]
    if len(others) > _MOST_HELD_SHOWN:
        others = [f"the medians of {len(others)} other columns" + ", or as slice says" * bool(held)]
    ax.set_title("Decision regions" + (f" at {', '.join(others)}" if others else ""), fontsize="medium")
    return ax


def _scatter(model: "SvmModel", ax: "Axes", across: Floats, up: Floats, chosen: Bools, colour: Any) -> list[Any]:
    """As in R, support vectors are crosses. Of very many rows, an evenly spaced share is drawn."""
    rows = np.arange(0, len(chosen), -(-len(chosen) // _MOST_POINTS))
    rows = rows[chosen[rows]]
    is_support = np.isin(rows, model.machines.index)
    style = {"linestyle": "", "color": colour, "markersize": 5 if len(chosen) < 1000 else 3, "fillstyle": "none"}
    return [
        ax.plot(across[part], up[part], marker=marker, label=label, **style)[0]
        for part, marker, label in ((rows[is_support], "x", "support vector"), (rows[~is_support], "o", "other row"))
    ]


def _colours(n: int) -> list[Any]:
    from matplotlib import colormaps

    return [f"C{k}" for k in range(n)] if n <= 10 else list(colormaps["turbo"](np.linspace(0, 1, n)))


def _limits(values: Floats) -> tuple[float, float]:
    margin = 0.05 * np.ptp(values) or 0.5
    return values.min() - margin, values.max() + margin


def _most_separating(values: Floats, codes: Ints) -> list[int]:
    """The two columns with most of their variance between the classes. Indicators come last."""

    def merit(column: Floats) -> tuple[bool, float]:
        centred = column - column.mean()
        between = (np.bincount(codes, centred) ** 2 / np.bincount(codes).clip(1)).sum()
        return len(np.unique(column)) > 2, float(between / (centred @ centred or 1))

    return sorted(sorted(range(len(values)), key=lambda k: merit(values[k]))[-2:])


def _named_columns(formula: str, names: list[str]) -> list[int]:
    sides = [side.strip() for side in str(formula).split("~")]
    if len(sides) != 2 or sides[0] == sides[1]:
        raise SettingError(f"formula must name two predictors, as in 'vertical ~ horizontal'; got {formula!r:.80}.")
    return [_position(side, names) for side in reversed(sides)]


def _position(name: str, names: list[str]) -> int:
    for spelling in (name, f"`{name}`"):
        if spelling in names:
            return names.index(spelling)
    raise SettingError(f"The model has no column {name!r}. {suggestion(str(name), names, 'columns')}")
