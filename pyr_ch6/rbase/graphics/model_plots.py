"""R's plots of models and of ROC curves, drawn by the models' own methods where they have them."""

import statistics
from typing import Any

import numpy as np

from pyr_ch6.core.model import Model
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.random_forest import partial
from pyr_ch6.models.random_forest import plots as forest_plots
from pyr_ch6.models.random_forest.model import RandomForestModel
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.models.svm.model import SvmModel
from pyr_ch6.models.trees.model import ClassTreeModel
from pyr_ch6.rbase.core.arguments import count_of, texts_of
from pyr_ch6.rbase.core.coercion import field_of, strings
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.evaluation.curves import Curve, auc
from pyr_ch6.rbase.evaluation.cutoffs import Instance
from pyr_ch6.rbase.graphics import marks
from pyr_ch6.rbase.graphics.formulas import is_formula
from pyr_ch6.rbase.graphics.generic import plot_object
from pyr_ch6.rbase.graphics.marks import Look, finish, is_on, numbers_of, start
from pyr_ch6.rbase.graphics.pages import device, guarded, plotting, split_panel
from pyr_ch6.rbase.models.shapes import model_of
from pyr_ch6.rbase.models.trees import importance
from pyr_ch6.rbase.models.variables import OUTSIDE, predictor_frame, table_of
from pyr_ch6.rbase.undrawn import Unoffered
from pyr_ch6.runtime.errors import InputError

__all__ = ["partial_plot", "plot_roc", "plotcp", "rpart_plot", "var_imp_plot"]

_POINTS_PER_INCH, _MOST_QUANTILES = 72, 2000


@plot_object.register(RpartModel)
@plot_object.register(ClassTreeModel)
def _tree(tree: Model[Any], style: Look) -> Unoffered:
    current = device()
    panel = current.new_panel()
    assert current.page is not None
    has_page = not current.is_file and current.cells.size == 1
    if has_page:  # A tree shrinks its text to fit, so first give it all the room that it could want.
        current.page.set_size_inches(100, 100)
    tree.plot(ax=panel)
    if has_page:
        width, height = np.ptp([panel.get_xlim(), panel.get_ylim()], axis=1) / _POINTS_PER_INCH
        current.page.set_size_inches(width + 0.2, height + 0.5)
    marks.label(panel, {"main": style["main"]} if "main" in style else {})
    return Unoffered("plot")


@r_function("rpart.plot", "prp", "fancyRpartPlot", package="rpart.plot", invisible=True)
@plotting
def rpart_plot(x: Any = None, *look: Any, **style: Any) -> Unoffered:
    """The tree's own ``plot``."""
    return _tree(model_of(style.get("model", x), RpartModel, "rpart.plot"), style)


@r_function("plotcp", package="rpart", invisible=True)
@plotting
def plotcp(x: Any, *look: Any, **style: Any) -> None:
    """The tree's own ``plotcp``."""
    marks.label(model_of(x, RpartModel, "plotcp").plotcp(ax=device().new_panel()), style)


@plot_object.register(LinearModel)
def _diagnostics(model: LinearModel[Any], style: Look) -> None:
    """Four plots, as in R, so that a page of two by two fills."""
    chosen = style.get("which", style.get("second"))
    for number in (1, 2, 3, 5) if chosen is None else numbers_of(chosen):
        panel = device().new_panel()
        if number == 2:
            residuals = model.residual_values("pearson")[model.response.prior_weights > 0]
            shares = (np.arange(count := min(len(residuals), _MOST_QUANTILES)) + 0.5) / count
            normal = np.array(list(map(statistics.NormalDist().inv_cdf, shares.tolist())))
            marks.draw_points(panel, normal, np.quantile(residuals, shares, method="hazen"), {})
            panel.set(xlabel="Normal quantile", ylabel="Pearson residual")
        else:
            model.plot(panel, "residuals" if number == 1 else "fit" if number == 3 else "coef")


@plot_object.register
def _regions(model: SvmModel, style: Look) -> None:
    formula = next(filter(is_formula, map(style.get, ("formula", "type", "second"))), None)
    held = {name: numbers_of(number)[0] for name, number in (style.get("slice") or {}).items()}
    marks.label(model.plot(device().new_panel(), formula, held), style)


@plot_object.register
def _errors(forest: RandomForestModel, style: Look) -> Any:
    panel = forest.plot(device().new_panel())
    marks.label(panel, style)
    if forest.fitted.errors is None:
        return Unoffered("plot")
    # In R's colours, which a script's own legend counts on.
    looks = marks.line_looks({"col": np.arange(1, 7), "lty": np.arange(1, 6), **style}, len(panel.lines))
    for lines in (panel.lines, legend.get_lines() if (legend := panel.get_legend()) else []):
        for line, look in zip(lines, looks, strict=False):
            line.set(**look)
    return field_of(forest, "mse" if forest.type == "regression" else "err.rate")


@r_function("varImpPlot", package="randomForest", invisible=True)
@plotting
def var_imp_plot(
    x: Any, sort: Any = True, n_var: Any = 30, type: Any = None, class_: Any = None, scale: Any = True, **style: Any
) -> Any:
    """The forest's own ``var_imp_plot``. It returns R's matrix."""
    measures = importance(model_of(x, RandomForestModel, "varImpPlot"), type, class_, scale).iloc[:, -2:]
    with guarded("varImpPlot()"):
        panels = split_panel(device().new_panel(), 1, measures.shape[1])[0]
        for k, panel in enumerate(panels):
            forest_plots.plot_importance(measures.iloc[:, [k]], count_of(n_var, "n.var"), panel)
        marks.label(panels[0], style)
    return measures


@r_function("partialPlot", package="randomForest", invisible=True)
@plotting
def partial_plot(
    x: Any, pred_data: Any, x_var: Any, which_class: Any = None, w: Any = None, *, n_pt: Any = None, **style: Any
) -> dict[str, Any]:
    """The forest's own ``partial_plot``. It returns R's list."""
    forest = model_of(x, RandomForestModel, "partialPlot")
    if w is not None:
        raise InputError("The weights w are not offered.")
    rows = table_of(predictor_frame(pred_data), OUTSIDE.get(forest.origin, {}))
    chosen = None if which_class is None else texts_of(which_class)[0]
    curve = partial.partial_dependence(forest, rows, texts_of(x_var)[0], chosen, n_pt and count_of(n_pt, "n.pt"))
    if is_on(style, "plot", True):
        with guarded("partialPlot()"):
            finish(forest_plots.plot_partial(curve, start(style)), style)
    return {"x": strings(curve.x) if isinstance(curve.x, list) else curve.x, "y": curve.y}


def plot_roc(curve: Curve, **style: Any) -> Curve:
    """Draw a pROC curve, and return it whatever happens."""
    with guarded("The ROC curve"):
        _roc(curve, style)
        device().refresh()
    return curve


@plot_object.register
def _roc(curve: Curve, style: Look) -> Curve:
    """As in pROC, the specificity runs backwards, so that what a script adds falls in its place."""
    top, is_new = curve.scale, not is_on(style, "add") or device().panel is None
    panel, (across, up) = start(style), (top * curve.specificities, top * curve.sensitivities)
    look = marks.line_looks({"lwd": 2, **style})[0]
    panel.plot(across, up, **look)
    if is_on(style, "print_auc"):
        x, y = (style.get(f"print_auc_{name}", usual * top) for name, usual in (("x", 0.5), ("y", 0.5)))
        panel.text(
            x,
            y,
            f"AUC: {float(auc(curve)):.3f}" if top == 1 else f"AUC: {float(auc(curve)):.1f}%",
            color=look["color"],
            va="top",
        )
    if style.get("print_thres") is True or style.get("print_thres") == "best":
        best = np.argmax(across + up)
        panel.plot(across[best], up[best], "o", color=look["color"])
        panel.text(
            across[best], up[best], f"  {curve.thresholds[best]:.3f} ({across[best]:.3g}, {up[best]:.3g})", va="top"
        )
    if is_new:
        panel.plot([top, 0], [0, top], color="darkgrey", linewidth=1)
        is_legacy = is_on(style, "legacy_axes")
        if is_legacy:
            panel.xaxis.set_major_formatter(lambda place, _: f"{abs(round(top - place, 9)):g}")
        titles = ("1 - " * is_legacy + "Specificity", "Sensitivity")
        finish(
            panel, {"xlim": [top, 0], "ylim": [0, top], **style}, None, *(one + " (%)" * (top > 1) for one in titles)
        )
    return curve


@plot_object.register
def _performance(measured: Instance, style: Look) -> None:
    slots = measured.attributes
    if measured.kind != "performance" or not slots["x.values"]:
        raise InputError("Only a performance with a curve can be plotted.")
    panel, (x, y) = start(style), marks.coordinates(slots["x.values"][0], slots["y.values"][0])
    cutoffs = numbers_of(slots["alpha.values"][0]) if slots["alpha.values"] else x
    if is_on(style, "colorize") and len(x) > 1:
        from matplotlib.collections import LineCollection

        pieces = np.column_stack([x[:-1], y[:-1], x[1:], y[1:]]).reshape(-1, 2, 2)
        coloured = panel.add_collection(LineCollection(list(pieces), array=cutoffs[1:], cmap="rainbow", linewidths=2))
        panel.figure.colorbar(coloured, ax=panel, label=slots["alpha.name"])
    else:
        marks.draw_series(panel, x, y, style.get("type") or "l", style)
    for cutoff in numbers_of(style.get("print_cutoffs_at")):
        nearest = np.abs(cutoffs - cutoff).argmin()
        panel.plot(x[nearest], y[nearest], "ko", fillstyle="none")
        panel.text(x[nearest], y[nearest], f"  {cutoff:.3g}", va="top")
    finish(panel, style, None, slots["x.name"], slots["y.name"])
