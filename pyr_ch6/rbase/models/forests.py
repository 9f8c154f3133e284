"""What R's randomForest does besides fitting: test rows, a trace and imputing."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.algorithms.forest.grow import TESTER
from pyr_ch6.algorithms.forest.predict import Routes, winners
from pyr_ch6.algorithms.forest.trees import Trees
from pyr_ch6.frames.roughfix import na_roughfix
from pyr_ch6.models.random_forest.model import RandomForestModel, checked_cutoff
from pyr_ch6.models.random_forest.spec import RandomForest
from pyr_ch6.models.random_forest.text import TESTS, Tested, percent
from pyr_ch6.rbase.core.arguments import count_of
from pyr_ch6.rbase.core.coercion import codes_among, numeric, stored
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.values import is_frame, vector
from pyr_ch6.rbase.frames.grouped import formula_sides
from pyr_ch6.rbase.models import shapes
from pyr_ch6.rbase.models.settings import settings_from
from pyr_ch6.rbase.models.variables import predictor_frame
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.statistics.hypotheses import with_label
from pyr_ch6.rmath.numbers import format_number, round_as_r
from pyr_ch6.rmath.stream import shared_stream
from pyr_ch6.rmath.twister import State
from pyr_ch6.runtime.arrays import Array, Floats
from pyr_ch6.runtime.errors import InputError, noting_warnings
from pyr_ch6.workflow.fitting import model_function

__all__ = ["rf_impute"]

EXTRAS = ("xtest", "ytest", "do.trace")


class _Tester:
    """Scores the test rows after each tree. ``like`` is any forest of the same data and settings."""

    def __init__(self, like: RandomForestModel, xtest: Any, ytest: Any) -> None:
        rows, names = predictor_frame(xtest), like.blueprint.names
        if rows.shape[1] != len(names) or rows.isna().any(axis=None):
            raise InputError(f"xtest must have the forest's {len(names)} predictors alone, with no missing value.")
        self.like, self.names, self.classes = like, shapes.row_names(rows.index), like.seen_levels
        self.x = like.routed_columns(like.blueprint.encode(like.blueprint.read(rows.set_axis(names, axis=1))))[0]
        self.y: Array | None = None
        if ytest is not None:
            self.y = codes_among(vector(ytest), self.classes) if self.classes else numeric(ytest, "ytest").data
            if len(self.y) != len(rows) or (self.y < 0 if self.classes else np.isnan(self.y)).any():
                raise InputError("ytest needs a value for each row of xtest: none missing, and no class that y lacks.")
        self.votes = np.zeros((len(rows), len(self.classes)), np.int32)
        self.predicted: Array = np.zeros(len(rows))
        self.errors: list[Any] = []

    def __call__(self, tree: Trees, state: State) -> None:
        routes, count, y = Routes.of(tree, self.like.n_levels), len(self.errors), self.y
        if self.classes:
            self.votes += routes.votes(self.x, len(self.classes))
            self.predicted = winners(self.votes, checked_cutoff(self.like.spec.cutoff, self.classes), state)
        else:
            self.predicted = (count * self.predicted + routes.means(self.x)) / (count + 1)
        if y is None or not self.classes:
            self.errors.append(None if y is None else [np.mean((y - self.predicted) ** 2)])
            return
        is_wrong, n_classes = self.predicted != y, len(self.classes)
        with np.errstate(invalid="ignore"):
            by_class = np.bincount(y, is_wrong, n_classes) / np.bincount(y, minlength=n_classes)
        self.errors.append([is_wrong.mean(), *by_class])

    def result(self) -> Tested:
        return self._of_classes() if self.classes else self._of_numbers()

    def _of_numbers(self) -> Tested:
        items = {"predicted": shapes.numbers(self.predicted, self.names), "mse": None, "rsq": None, "proximity": None}
        if self.y is None:
            return Tested(items, [])
        mse = np.array(self.errors)[:, 0]
        n_trained = self.like.origin.n_rows  # R takes the variance's divisor from the training rows.
        rsq = 1 - mse / (self.y.var(ddof=1) * (n_trained - 1) / n_trained)
        lines = [f"{'Test set MSE':>35}: {format_number(float(round_as_r(mse[-1], 2)))}"]
        return Tested(items | {"mse": mse, "rsq": rsq}, [*lines, f"{'% Var explained':>35}: {percent(rsq[-1])}"])

    def _of_classes(self) -> Tested:
        classes = self.classes
        votes = self.votes / (len(self.errors) if self.like.spec.norm_votes else 1)
        items = {
            "predicted": shapes.factor(np.array(classes, dtype=object)[self.predicted], classes, self.names),
            "err.rate": None,
            "confusion": None,
            "votes": shapes.matrix(votes, self.names, classes),
            "proximity": None,
        }
        if self.y is None:
            return Tested(items, [])
        counts = np.zeros((len(classes), len(classes)))
        np.add.at(counts, (self.y, self.predicted), 1)
        with np.errstate(invalid="ignore"):
            cells = np.column_stack([counts, 1 - counts.diagonal() / counts.sum(axis=1)])
        items["err.rate"] = shapes.matrix(self.errors, None, ("Test", *classes))
        items["confusion"] = shapes.matrix(cells, classes, (*classes, "class.error"))
        lines = [f"{'Test set error rate':>35}: {percent(self.errors[-1][0])}%", "Confusion matrix:"]
        return Tested(items, lines + lines_of(items["confusion"], Style()))


def fit_with_extras(
    fit: Callable[..., Any], settings: dict[str, Any], xtest: Any = None, ytest: Any = None, do_trace: Any = False
) -> RandomForestModel:
    """``fit`` takes the settings."""
    tester = None
    if xtest is not None:
        if settings.get("proximity"):
            raise InputError("proximity is not offered together with xtest.")
        before = shared_stream().random_seed
        with noting_warnings(silently=True):
            tester = _Tester(fit(**settings | {"ntree": 1}), xtest, ytest)
        shared_stream().restore(before)
        settings = {"keep_forest": False} | settings
    token = TESTER.set(tester)
    try:
        model: RandomForestModel = fit(**settings)
    finally:
        TESTER.reset(token)
    if tester:
        TESTS[model.origin] = tester.result()
    if every := count_of(do_trace, "do.trace"):
        _trace(model, every, tester if ytest is not None else None)
    return model


def _trace(model: RandomForestModel, every: int, tester: _Tester | None) -> None:
    if model.fitted.errors is None or model.fitted.left_out is None:
        raise InputError("do.trace is not offered for an unsupervised forest.")
    sets: list[tuple[Floats, Any]] = [(model.fitted.errors, model.fitted.left_out.y)]
    sets += [(np.array(tester.errors), tester.y)] if tester else []
    numbers = "".join(f"{k + 1:7}" for k in range(len(model.seen_levels)))
    if numbers:
        print(f"ntree      OOB{numbers}" + f"|    Test{numbers}" * bool(tester))
    elif every <= model.ntree:
        print("     |      Out-of-bag   |" + "       Test set    |" * bool(tester))
        print("Tree |" + "      MSE  %Var(y) |" * len(sets))
    for tree in range(every, model.ntree + 1, every):
        if numbers:
            parts = ["".join(f"{100 * rate:6.2f}%" for rate in errors[tree - 1]) for errors, _ in sets]
            print(f"{tree:5}: " + "| ".join(parts))
        else:
            parts = [f" {errors[tree - 1, 0]:8.4g} {100 * errors[tree - 1, 0] / y.var():8.2f} |" for errors, y in sets]
            print(f"{tree:4} |" + "".join(parts))


@r_function("rfImpute", package="randomForest", gives="frame", labels="expressions", draws=True, lacks=("subset",))
def rf_impute(x: Any, y: Any = None, iter: Any = 5, ntree: Any = 300, *, data: Any = None, mtry: Any = None) -> Any:
    """The response and the predictors, each gap filled from the rows that a forest finds near."""
    given, (response, title) = x, with_label(y, "y")
    if isinstance(given, str):
        frame = response if data is None else data
        (left,), right = formula_sides(given, frame)
        title, response = str(left.name), left.value
        given = pd.DataFrame({item.name: item.value for item in right}, frame.index)
    if not is_frame(given) or not given.isna().any(axis=None) or vector(response).missing().any():
        raise InputError("rfImpute() needs a data frame of predictors with some missing values, and a full response.")
    gapped = [name for name in given.select_dtypes("number") if given[name].hasnans]
    filled = na_roughfix(given).astype(dict.fromkeys(gapped, np.float64))
    response = pd.Series(stored(response), given.index)
    settings = settings_from(RandomForest, {"ntree": ntree, "mtry": mtry, "proximity": True})
    grow = model_function(RandomForest)
    for _ in range(count_of(iter, "iter")):
        near = fit_with_extras(lambda **more: grow(x=filled, y=response, **more), settings, do_trace=ntree).proximity
        for name in given.columns[given.isna().any()]:
            gaps = given[name].isna().to_numpy()
            filled.loc[gaps, name] = _from_neighbours(filled[name][~gaps], near[gaps][:, ~gaps])
    filled.insert(0, str(title), response, allow_duplicates=True)
    return filled


def _from_neighbours(known: "pd.Series[Any]", nearness: Floats) -> Any:
    if not isinstance(known.dtype, pd.CategoricalDtype):
        return nearness @ known.to_numpy(np.float64) / (1e-8 + nearness.sum(axis=1))
    codes, levels = known.cat.codes.to_numpy(), known.cat.categories
    used = np.unique(codes)
    means = np.column_stack([nearness[:, codes == code].mean(axis=1) for code in used])
    return levels[used[means.argmax(axis=1)]].to_numpy()
