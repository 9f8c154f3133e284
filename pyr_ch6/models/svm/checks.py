"""What svm refuses, and what it warns of."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pyr_ch6.algorithms.svm.fit import Fit
from pyr_ch6.algorithms.svm.machine import Problem
from pyr_ch6.algorithms.svm.packing import squared_norms
from pyr_ch6.algorithms.svm.scaling import Scaling
from pyr_ch6.algorithms.svm.similarity import KERNEL_NAMES, LINEAR, POLYNOMIAL
from pyr_ch6.core.training import Training
from pyr_ch6.frames.values import Factor, Numbers
from pyr_ch6.models.svm.columns import scaled_columns
from pyr_ch6.runtime.errors import FormulaError, InputError, SettingError, listing, warn
from pyr_ch6.runtime.memory import require_memory

if TYPE_CHECKING:
    from pyr_ch6.models.svm.spec import Svm

MOST_CLASSES = 500  # They make 124,750 machines.


def check_fit(spec: "Svm", data: Training) -> None:
    kind, n_rows = spec.type_for(data.origin), data.origin.n_rows
    if not data.x.columns:
        raise InputError("svm needs at least one predictor. Name one, or write '.' for all other columns.")
    if data.y is None and kind != "one-classification":
        raise FormulaError(f"{kind} needs a response: write it on the left of '~', or pass y=.")
    if n_rows < 2:
        raise InputError("svm needs at least two complete rows, but has one.")
    if spec.cross == 1 or spec.cross > n_rows:
        raise SettingError(f"cross must be 0, or from 2 to the number of rows, {n_rows:,}; got {spec.cross:,}.")
    require_memory(8 * n_rows * len(data.x.columns), "The rows that svm keeps", "Merge levels, or use fewer rows.")
    data.require_finite_predictors()
    if data.origin.classes is not None:
        _check_classes(spec, data)
    elif kind != "one-classification":
        _check_regression(spec, data)
    elif spec.probability:
        raise SettingError("One-classification has no probabilities. Leave probability out, and use decision_values().")
    if spec.class_weights and kind != "C-classification":
        warn(f"As in R, {kind} ignores class_weights. They need type='C-classification'.")
    if constant := scaled_columns(spec, data)[1]:
        warn(
            f"{listing(constant)} {'is' if len(constant) == 1 else 'are'} constant, so, as in R, no column at all "
            "is scaled. Leave constant columns out of the formula, or pass scale=False."
        )


def _check_classes(spec: "Svm", data: Training) -> None:
    name, y, given = data.origin.response_name, data.class_response(), data.frame.values[0]
    if isinstance(given, Numbers) and not (np.isfinite(given.values) & (given.values == given.values.round())).all():
        raise InputError(
            f"To be classified, {name} must hold whole numbers or labels. "
            f"Write factor({name}) if each value is a class, or use type='eps-regression'."
        )
    sizes = {level: int(size) for level, size in zip(y.levels, np.bincount(y.codes), strict=False) if size}
    if len(sizes) == 1:
        raise InputError(
            f"{name} has only one class, {listing(sizes)}, in the rows used. Add rows of another class or, "
            "to detect novel rows, leave the response out of the formula."
        )
    if len(sizes) > MOST_CLASSES:
        raise InputError(f"{name} has {len(sizes):,} classes; the limit is {MOST_CLASSES}. Is it numbers as text?")
    if spec.type == "nu-classification":
        smallest, *_, largest = sorted(sizes, key=sizes.__getitem__)
        few, many = sizes[smallest], sizes[largest]
        if spec.nu * (few + many) / 2 > few:
            raise SettingError(
                f"nu={spec.nu:g} is infeasible: with {few:,} rows of {smallest!r} against {many:,} of {largest!r}, "
                f"it must not exceed {2 * few}/{few + many}, about {2 * few / (few + many):.3g}. "
                "Lower it, or use type='C-classification'."
            )


def _check_regression(spec: "Svm", data: Training) -> None:
    name = data.origin.response_name
    if isinstance(data.y, Factor):
        raise InputError(f"{name} holds classes, but {spec.type} needs numbers. Use type='C-classification'.")
    y = data.numeric_response()
    if y.min() == y.max():
        raise InputError(f"The response {name} is constant in the rows used, so there is nothing to fit.")
    if spec.type is None and Numbers(y).is_two_valued():
        warn(f"{name} has two values, but as in R this is a regression. To classify, add type='C-classification'.")


def check_spreads(scaling: Scaling, names: Sequence[str]) -> None:
    wrong = ~(np.isfinite(scaling.spreads) & (scaling.spreads > 0))
    if wrong.any():
        raise InputError(f"{names[int(wrong.argmax())]} is too large or too small to square. Rescale it.")


def check_kernel_range(problem: Problem) -> None:
    """As in R, kernel values are held in 32 bits."""
    similarity = problem.similarity
    with np.errstate(over="ignore", invalid="ignore"):
        norm = squared_norms(problem.x, similarity.widths).max()
        polynomial = (similarity.gamma * norm + abs(similarity.coef0)) ** similarity.degree
        largest = {LINEAR: norm, POLYNOMIAL: polynomial}.get(similarity.kind, 0.0)
        if not (largest <= np.finfo(np.float32).max and np.isfinite(4 * norm)):
            advice = ", or lower degree, gamma or coef0" if similarity.kind == POLYNOMIAL else ""
            raise InputError(f"The {KERNEL_NAMES[similarity.kind]} kernel overflows. Scale the predictors{advice}.")


def check_result(problem: Problem, fit: Fit) -> None:
    machines = fit.machines
    if not (np.isfinite(machines.rho).all() and np.isfinite(machines.coefs).all()):
        if problem.type == "nu-classification":
            cause = "nu is at its limit, or so low that no margin is left between two classes. Change nu"
        else:
            cause = "no row is left outside the margin. Lower nu" if problem.nu == 1 else "it overflowed. Lower cost"
        raise InputError(f"The fit has no finite solution: {cause}.")
    if not len(machines.index):
        setting = "epsilon" if problem.type == "eps-regression" else "tolerance"
        raise InputError(f"The model is empty: no row is a support vector. Lower {setting}.")
    if not fit.converged:
        warn("As in R, the optimiser gave up before it converged. Scale the predictors, or lower cost.")
