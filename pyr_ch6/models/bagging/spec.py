"""The declaration of bagging."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from pyr_ch6.algorithms import bagging
from pyr_ch6.algorithms.rpart.ensemble import Ensemble
from pyr_ch6.algorithms.rpart.response import class_target, numeric_target
from pyr_ch6.core.settings import AtLeast, Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, RPART_CONTROL, Defect, RCall, RTwin
from pyr_ch6.frames.values import Factor, Numbers, Value
from pyr_ch6.models.bagging.model import FEWEST_TREES_OUT_OF_BAG, BaggingModel
from pyr_ch6.models.bagging.r_object import SAVED
from pyr_ch6.models.rpart import spec as rpart
from pyr_ch6.models.rpart.r_shape import tree_from_r
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.sums import r_mean
from pyr_ch6.rsyntax.literals import literal
from pyr_ch6.rsyntax.nodes import Name, call
from pyr_ch6.runtime.errors import SettingError, warn

MOST_DRAWS = 2_000_000_000
_TREE_SETTINGS = ("minsplit", "minbucket", "cp", "maxdepth", "maxsurrogate", "usesurrogate", "surrogatestyle", "xval")


@dataclass(frozen=True, kw_only=True)
class Bagging(Spec[BaggingModel]):
    """Trees grown on bootstrap samples, which then vote or are averaged, as R's ``ipred::bagging``.

    Parameters
    ----------
    nbagg
        The number of trees. 1 fits all rows.
    coob
        Estimate the error from the rows that each tree did not draw.
    ns
        The size of each sample. Fewer than all rows are drawn without replacement.
    minsplit
        The fewest rows in a node that may be split: by default 2 for classes and 20 for numbers.
    cp
        A split must lower the error by this share of the root's: by default 0 for classes and 0.01 for numbers.
    minbucket, maxdepth, maxsurrogate, usesurrogate, surrogatestyle
        As in rpart.
    xval
        Changes no tree, but above 0 takes R's draws for it. In R, rpart.control() sets it to 10.
    """

    nbagg: Annotated[int, Within(1, 100_000)] = 25
    coob: bool = False
    ns: Annotated[int | None, AtLeast(1)] = None
    minsplit: Annotated[int | None, AtLeast(2)] = None
    minbucket: Annotated[int | None, AtLeast(1)] = None
    cp: float | None = None
    maxdepth: Annotated[int, Within(1, 30)] = 30
    maxsurrogate: Annotated[int, AtLeast(0)] = 5
    usesurrogate: Literal[0, 1, 2] = 2
    surrogatestyle: Literal[0, 1] = 0
    xval: Annotated[int, AtLeast(0)] = 0

    name = "bagging"
    inputs = Inputs(factors="codes", keep_unused_levels=True)
    twin = RTwin(
        "ipred::bagging",
        call=RCall(
            "formula data subset na.action ...",
            "y X nbagg control comb coob ns keepX ... method parms cost weights",
            idle="keepX",
            lists={"control": RPART_CONTROL},
            ignores_others=True,
            keeps_removed=True,
            draws=True,
        ),
        arguments=("subset", "na.action"),
        facts=dict.fromkeys(["samples", "splits", "nodes", "err"], EXACT),
        texts=("print",),
        factor_strings="all",
        saved=SAVED,
    )

    def classifies(self, response: Value) -> bool:
        return isinstance(response, Factor) or response.kind == "logical"

    def _tree_settings(self, origin: Origin) -> dict[str, Any]:
        given = {name: value for name, value in self.changed_settings().items() if name in _TREE_SETTINGS}
        full_depth = {"cp": 0} | ({} if "minbucket" in given else {"minsplit": 2})
        return (full_depth if origin.classes is not None else {}) | {"xval": 0} | given

    def tree_spec(self, origin: Origin) -> rpart.Rpart:
        """The settings of each tree. Nothing uses the runners-up of its splits, so none are kept."""
        fixed: dict[str, Any] = {"method": "anova" if origin.classes is None else "class", "maxcompete": 0, "xval": 0}
        return rpart.Rpart(**self._tree_settings(origin) | fixed)

    def check(self, data: Training) -> None:
        self.tree_spec(data.origin).check(data)
        if isinstance(data.y, Numbers) and data.y.is_two_valued():
            response = data.origin.response_name
            warn(f"{response} has two values, but as in R this is a regression. To classify, write factor({response}).")
        if self.coob and self.nbagg < FEWEST_TREES_OUT_OF_BAG:
            raise SettingError(f"coob needs at least {FEWEST_TREES_OUT_OF_BAG} trees. Raise nbagg.")
        if self.nbagg * max(self.ns or 0, data.origin.n_rows) > MOST_DRAWS:
            raise SettingError(f"nbagg times the number of rows must stay below {MOST_DRAWS:,}. Lower nbagg or ns.")

    def train(self, data: Training, rng: RRandom) -> BaggingModel:
        origin, each, y = data.origin, self.tree_spec(data.origin), data.y
        codes = y.codes.copy() if isinstance(y, Factor) else None
        target = numeric_target(data.numeric_response(), None) if codes is None else class_target(codes, None)
        samples = bagging.draw_samples(origin.n_rows, self.nbagg, self.ns or origin.n_rows, self.xval > 0, rng)
        trees = bagging.grow_trees(rpart.sorted_rows(data, None), target, samples, each.control, each.cp)
        oob_nodes = Ensemble(trees, target.response.n_classes).left_out_ends(data.x.values, samples)
        model = BaggingModel(self, origin, trees, samples, oob_nodes, class_codes=codes)
        if not self.coob:
            return model
        predicted = model.predicted_value(None, model.prediction_types.response, rng)
        if isinstance(y, Factor) and isinstance(predicted, Factor):
            return replace(model, err=r_mean(1.0 * (predicted.codes != y.codes)))
        assert isinstance(predicted, Numbers)
        residuals = (predicted.values - data.numeric_response())[~predicted.missing()]
        return replace(model, err=float(np.sqrt(r_mean(residuals * residuals))))

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        given = super().r_arguments(origin)
        arguments = {name: value for name, value in given.items() if name not in _TREE_SETTINGS}
        if len(arguments) < len(given):
            # A control replaces all of bagging's defaults by rpart's, so it has to repeat them.
            settings = {name: literal(value) for name, value in self._tree_settings(origin).items()}
            arguments["control"] = call("rpart::rpart.control", **settings)
        return arguments

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> BaggingModel:
        trees = tuple(tree_from_r(tree, origin.blueprint.names, self.usesurrogate) for tree in parts["trees"])
        err = None if parts["err"] is None else float(parts["err"][0])
        return BaggingModel(
            self, origin, trees, parts["samples"].astype(np.int32), parts["oob_nodes"].astype(np.int32), err
        )

    def r_defects(self, data: Training) -> list[Defect]:
        terms, everything = data.frame.terms, ("",)
        predictors = [terms.variables[position] for position in terms.predictors]
        cases = [
            (
                len(predictors) < len(terms.variables) - 1,
                "R still uses a variable that the formula removes.",
                everything,
            ),
            (any(variable.name == "y" for variable in predictors), "R silently drops a predictor named y.", everything),
            (getattr(data.frame.values[0], "kind", "") == "logical", "R refuses a logical response.", everything),
            (self.coob and getattr(data.y, "ordered", False), "R's coob fails on an ordered response.", everything),
            (
                any(not isinstance(variable.expression, Name) for variable in predictors),
                "R cannot predict from a transformed predictor.",
                ("fit", "predict", "random stream after predict"),
            ),
        ]
        one_class = Defect(
            "R fails on a sample that has only the first class.", ("fit",), "rows of matrices must match"
        )
        return [Defect(description, steps) for applies, description, steps in cases if applies] + [one_class]
