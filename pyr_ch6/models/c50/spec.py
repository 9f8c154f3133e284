"""The declaration of c50."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from pyr_ch6.algorithms.quinlan.c50 import Control, fit_c50
from pyr_ch6.algorithms.quinlan.c50_predict import as_read_back, classify
from pyr_ch6.core.settings import Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RCall, RTwin
from pyr_ch6.frames.tables.base import has_plain_labels
from pyr_ch6.models.c50.limits import refuse_for_r
from pyr_ch6.models.c50.model import C50Model
from pyr_ch6.models.c50.r_object import SAVED
from pyr_ch6.models.c50.r_shape import fit_from_r
from pyr_ch6.models.trees.quinlan import INPUTS, check_data, problem_of
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.literals import literal
from pyr_ch6.rsyntax.nodes import call
from pyr_ch6.runtime.errors import InputError

_NOT_OFFERED = ("rules", "costs", "winnow", "bands", "fuzzyThreshold", "sample")


@dataclass(frozen=True, kw_only=True)
class C50(Spec[C50Model]):
    """Quinlan's C5.0 tree, as R's ``C50::C5.0``. It takes factors and missing values as they are.

    Parameters
    ----------
    trials
        The number of boosted trees.
    subset_levels
        Whether a test may group a factor's levels: ``subset`` in R's ``C5.0Control``. If not, each has a branch.
    noGlobalPruning
        Skip the second phase of pruning.
    CF
        The confidence factor. Smaller values prune more.
    minCases
        At least two branches of a test must have this many rows.
    earlyStopping
        Whether boosting ends at a tree that is very accurate or very inaccurate.
    """

    trials: Annotated[int, Within(1, 100)] = 1
    subset_levels: bool = True
    noGlobalPruning: bool = False  # noqa: N815 (R's name)
    CF: Annotated[float, Within(0, 1)] = 0.25
    minCases: Annotated[int, Within(1, 1_000_000)] = 2  # noqa: N815
    earlyStopping: bool = True  # noqa: N815

    name = "c50"
    inputs = INPUTS
    twin = RTwin(
        "C50::C5.0",
        call=RCall(
            "formula data weights subset na.action ...",
            "x y trials rules weights control costs ...",
            classes="C5.0",
            idle="label",
            lists={
                "control": "C5.0Control subset bands winnow noGlobalPruning CF minCases fuzzyThreshold sample seed "
                "earlyStopping label"
            },
            listed_as={"subset": "subset_levels"},
            ignores_others=True,
            keeps_removed=True,
            draws=True,
        ),
        # R writes its trees as text with six digits, of which the last can hang on one rounding.
        facts={"nodes": EXACT, "branches": EXACT, "class weights": Close(rtol=1e-5), "trials": EXACT},
        predictions=Close(atol=1e-6),
        factor_strings="all",
        saved=SAVED,
    )

    @classmethod
    def _advice_for(cls, name: str) -> str:
        if name in _NOT_OFFERED:
            rules = " model.rules() lists a tree's leaves as rules." * (name == "rules")
            return f"That option of R's C5.0 is not offered.{rules}"
        return super()._advice_for(name)

    def check(self, data: Training) -> None:
        check_data(data)
        if data.origin.classes is not None and len(data.origin.classes.levels) < 2:
            raise InputError(f"The response {data.origin.response_name} must have at least two levels.")

    def train(self, data: Training, rng: RRandom) -> C50Model:
        rng.indices(4096, 1)  # R draws a seed, which a tree never uses.
        weights = data.weights
        if weights is not None:
            weights = np.ldexp(weights, -np.frexp(weights.max())[1])  # Into the range of single precision, exactly.
            if self.keep_r_defects:
                assert data.y is not None
                weights = np.where(weights > 0, weights, weights[(weights > 0) & ~data.y.missing()].mean())
        switches = (self.subset_levels, not self.noGlobalPruning, self.earlyStopping, weights is not None)
        control = Control(self.trials, self.minCases, self.CF, *switches)
        fit = fit_c50(problem_of(data, weights), control)
        fitted = classify([as_read_back(grown.tree) for grown in fit.trees[: fit.n_used]], data.x.values)
        return C50Model(self, data.origin, fit.trees[0].tree, *fitted, fit)

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        settings = super().r_arguments(origin)
        arguments = {"trials": settings.pop("trials")} if "trials" in settings else {}
        control = {name.removesuffix("_levels"): literal(value) for name, value in settings.items()}
        return arguments | ({"control": call("C5.0Control", **control)} if control else {})

    def r_factor_columns(self, origin: Origin) -> tuple[str, ...]:
        is_plain = origin.classes is not None and has_plain_labels(origin.classes)
        return (*origin.text_columns, origin.response_name) if is_plain else origin.text_columns

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> C50Model:
        fit = fit_from_r(parts, origin)
        return C50Model(self, origin, fit.trees[0].tree, parts["classes"].astype(np.int32), parts["shares"], fit)

    def check_for_r(self, data: Training) -> None:
        refuse_for_r(data)

    def r_defects(self, data: Training) -> list[Defect]:
        terms, defects = data.frame.terms, []
        if data.weights is not None and not data.weights.all() and not self.keep_r_defects:
            defects.append(Defect("R gives a row of weight 0 the average weight.", ("",)))
        if len(terms.predictors) + 1 < len(terms.variables):
            defects.append(Defect("R's C5.0 uses even the columns that the formula removes.", ("",)))
        if len(data.x.columns) > len(terms.terms):
            defects.append(Defect("R's C5.0 has other names for the columns of a matrix term.", ("nodes", "summary")))
            steps = ("predict", "random stream after predict")
            defects.append(Defect("R's predict fails on a gap in a matrix term.", steps, "subscript out of bounds"))
            if data.weights is not None:
                defects.append(Defect("R's C5.0 loses the weights beside a matrix term.", ("fit",), "case weight"))
        if any(")" in name for name in data.x.names):
            defects.append(Defect("R's print miscounts the leaves if a predictor's name has a bracket.", ("print",)))
        if any(name.startswith("sample") for name in data.x.names):
            defects.append(Defect("R's summary writes __Sample for sample in a predictor's name.", ("summary",)))
        return [*defects, Defect("R's C5.0 fails on a term inside I().", ("fit",), "AsIs")]
