"""pROC's ``roc.test``."""

import math
import statistics
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of, flag_of, texts_of
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import NamedFloat
from pyr_ch6.rbase.evaluation.curves import Curve
from pyr_ch6.rbase.models.shapes import model_of, numbers, row_names
from pyr_ch6.rbase.statistics.hypotheses import HypothesisTest, details_of
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["roc_test"]


def _response(curve: Curve) -> tuple[Any, ...]:
    """R pairs two curves if these are the same. A formula names the response after its rows."""
    read = curve.response
    rows = pd.RangeIndex(len(read)) if read.index is None else read.index
    return texts_of(read), curve.levels, list(row_names(rows)) if curve.is_from_formula else read.names


def _variance(placements: list[Floats]) -> float:
    return float(sum(part.var(ddof=1) / len(part) for part in placements))


def _paired(first: Curve, second: Curve) -> dict[str, Any]:
    if first.direction != second.direction or (first.predictor.missing() != second.predictor.missing()).any():
        raise InputError("roc.test() is offered for paired curves that have the same direction and missing values.")
    gaps = [ours - theirs for ours, theirs in zip(first.placements(), second.placements(), strict=True)]
    spread, gap = math.sqrt(_variance(gaps)), first.auc - second.auc
    z = gap / spread if spread else math.copysign(math.inf, gap) if gap else 0.0
    return {
        "statistic": NamedFloat.of(z, "Z"),
        "method": "DeLong's test for two correlated ROC curves",
        "conf.int": gap + statistics.NormalDist().inv_cdf(0.975) * spread * np.array([-1, 1]),
        "p.value": math.erfc(abs(z) / math.sqrt(2)),
    }


def _unpaired(first: Curve, second: Curve) -> dict[str, Any]:
    from scipy.special import stdtr

    variances = np.array([_variance(curve.placements()) for curve in (first, second)])
    sizes = np.array([len(curve.rows_of(*curve.levels)) for curve in (first, second)])
    d, df = (
        (first.auc - second.auc) / np.sqrt(variances.sum()),
        variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum(),
    )
    return {
        "statistic": NamedFloat.of(d, "D"),
        "parameter": NamedFloat.of(df, "df"),
        "method": "DeLong's test for two ROC curves",
        "p.value": 2 * stdtr(df, -abs(d)),
    }


@r_function("roc.test", package="pROC", r_names={"first": "roc1", "second": "roc2"})
def roc_test(
    first: Any, second: Any, method: Any = "delong", *, paired: Any = None, titles: Any = ("roc1", "roc2")
) -> HypothesisTest:
    """DeLong's two-sided test of two curves: paired, if they have the same response."""
    choice_of(method, "method", ("delong",))
    curves = [model_of(curve, Curve, "roc.test") for curve in (first, second)]
    can_pair = _response(first) == _response(second)
    is_paired = can_pair if paired is None else flag_of(paired, "paired")
    if (is_paired and not can_pair) or first.scale != second.scale:
        raise InputError("These curves cannot be compared so: their responses, rows or units differ.")
    estimate = numbers([curve.auc * curve.scale for curve in curves], ["AUC of roc1", "AUC of roc2"])
    found = (_paired if is_paired else _unpaired)(first, second)
    fields = {"alternative": "two.sided", "estimate": estimate, **found, "data.name": " and ".join(titles)}
    return HypothesisTest(
        fields, details_of("true difference in AUC is not equal to 0", 0.95, found.get("conf.int"), estimate)
    )
