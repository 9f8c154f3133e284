"""The declaration of AdaBoost."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from pyr_ch6.algorithms.adaboost import Boosted, Problem, boost
from pyr_ch6.core.settings import AtLeast, Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, RPART_CONTROL, Close, Defect, RCall, RTwin
from pyr_ch6.models.adaboost.model import AdaboostModel
from pyr_ch6.models.adaboost.r_object import SAVED
from pyr_ch6.models.class_inputs import class_counts
from pyr_ch6.models.rpart import spec as rpart
from pyr_ch6.models.rpart.r_shape import tree_from_r
from pyr_ch6.models.trees.checks import require_room_for_votes
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.literals import literal
from pyr_ch6.rsyntax.nodes import call
from pyr_ch6.runtime.errors import InputError, SettingError, warn

MOST_DRAWS = 2_000_000_000
_OWN_SETTINGS = ("boos", "mfinal", "coeflearn", "keep_r_defects")
_SUMS = Close(rtol=1e-12, atol=1e-12)  # R adds the votes with its BLAS.
_ELSEWHERE = {"n_estimators": "R calls it mfinal.", "max_depth": "R calls it maxdepth."}
_TO_SPLIT = "Lower cp or minsplit, or pass boos=False."


@dataclass(frozen=True, kw_only=True)
class Adaboost(Spec[AdaboostModel]):
    """Trees that each dwell on the mistakes of those before, and then vote, as R's ``adabag::boosting``.

    Parameters
    ----------
    boos
        Grow each tree on a sample drawn by the rows' weights. If False, on all rows with those weights.
    mfinal
        The number of trees.
    coeflearn
        A tree's vote, given its error e: "Freund" is log((1 - e) / e) as in AdaBoost.M1, "Breiman" half of that,
        and "Zhu" (SAMME) adds log(classes - 1), so that a tree need only beat chance.
    minsplit, minbucket, cp, maxdepth, maxsurrogate, usesurrogate, surrogatestyle
        As in rpart. In R they go inside control = rpart.control().
    xval
        Changes no tree, but above 0 takes R's draws for it.
    """

    boos: bool = True
    mfinal: Annotated[int, Within(1, 100_000)] = 100
    coeflearn: Literal["Breiman", "Freund", "Zhu"] = "Breiman"
    minsplit: Annotated[int | None, AtLeast(0)] = None
    minbucket: Annotated[int | None, AtLeast(0)] = None
    cp: float = 0.01
    maxdepth: Annotated[int, Within(1, 30)] = 30
    maxsurrogate: Annotated[int, AtLeast(0)] = 5
    usesurrogate: Literal[0, 1, 2] = 2
    surrogatestyle: Literal[0, 1] = 0
    xval: Annotated[int, AtLeast(0)] = 10

    name = "adaboost"
    inputs = Inputs(factors="codes", na_action="pass", keep_unused_levels=True)
    twin = RTwin(
        "adabag::boosting",
        call=RCall(
            "formula data boos mfinal coeflearn control ...",
            classes="boosting",
            lists={"control": RPART_CONTROL},
            ignores_others=True,
            draws=True,
        ),
        arguments=("subset", "na.action"),
        facts=dict.fromkeys(["splits", "nodes", "weights"], EXACT)
        | dict.fromkeys(["votes", "importance", "error by round"], _SUMS),
        predictions=_SUMS,
        texts=("print",),
        factor_strings="all",
        wrapper="adaboost",
        saved=SAVED,
        optional=True,
    )

    @classmethod
    def _advice_for(cls, name: str) -> str:
        return _ELSEWHERE.get(name) or super()._advice_for(name)

    @property
    def _tree_settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.changed_settings().items() if name not in _OWN_SETTINGS}

    @property
    def tree_spec(self) -> rpart.Rpart:
        """The settings of each tree. Nothing uses the runners-up of its splits, so none are kept."""
        fixed: dict[str, Any] = {"method": "class", "maxcompete": 0, "xval": 0}
        return rpart.Rpart(**self._tree_settings | fixed)

    def check(self, data: Training) -> None:
        n_classes = len(class_counts(data))
        self.tree_spec.check(data)
        require_room_for_votes(data, n_classes, 8 if self.boos else 16)
        if all(np.isnan(column).all() for column in data.x.values.arrays):
            raise InputError("Every predictor is missing in every row. Check how the data was read.")
        if self.mfinal * data.origin.n_rows > MOST_DRAWS:
            raise SettingError(f"mfinal times the number of rows must stay below {MOST_DRAWS:,}. Lower mfinal.")

    def _boosted(self, data: Training, rng: RRandom) -> Boosted:
        y = data.class_response()
        problem = Problem(
            x=data.x.values,
            n_levels=data.origin.blueprint.n_levels,
            ordered=np.array([column.ordered for column in data.x.columns]),
            y=y.codes,
            n_classes=len(y.levels),
            control=self.tree_spec.control,
            cp=self.cp,
            resamples=self.boos,
            rule=self.coeflearn,
            draws_folds=self.xval > 0,
        )
        with rng.state():
            return boost(problem, self.mfinal, rng)

    def train(self, data: Training, rng: RRandom) -> AdaboostModel:
        fitted = self._boosted(data, rng)
        if not fitted.trees:
            # R would draw for ever. A tree without a split is still the best answer that these settings allow.
            fitted = replace(self, boos=False, mfinal=1)._boosted(data, rng)
        if all(tree.n_leaves == 1 for tree in fitted.trees):
            warn("No tree has a split, so every row gets the same class. Lower cp or minsplit.")
        elif len(fitted.trees) < self.mfinal:
            warn(
                f"Boosting stopped after {len(fitted.trees)} of {self.mfinal} trees, because sample after sample "
                f"could not be split. {_TO_SPLIT}"
            )
        return AdaboostModel(self, data.origin, fitted, class_counts(data))

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments = {name: value for name, value in super().r_arguments(origin).items() if name in _OWN_SETTINGS}
        if self._tree_settings:
            settings = {name: literal(value) for name, value in self._tree_settings.items()}
            arguments["control"] = call("rpart::rpart.control", **settings)
        return arguments

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> AdaboostModel:
        trees = tuple(tree_from_r(tree, origin.blueprint.names, self.usesurrogate) for tree in parts["trees"])
        fitted = Boosted(trees, parts["weights"], np.array(parts["votes"], order="C"), parts["error by round"])
        return AdaboostModel(self, origin, fitted, parts["class sizes"].astype(np.int64))

    def check_for_r(self, data: Training) -> None:
        if self.boos and len(self._boosted(data, RRandom.seeded(1)).trees) < self.mfinal:
            raise InputError(f"Some round finds no sample that it can split, and R would draw for ever. {_TO_SPLIT}")

    def r_defects(self, data: Training) -> list[Defect]:
        terms = data.frame.terms
        is_misnamed = data.x.names != [terms.term_label(term) for term in terms.terms]
        lacks_all = np.all([np.isnan(column) for column in data.x.values.arrays], axis=0).any()
        cases = [
            (
                is_misnamed,
                "R's importance is 0 or fails for a name in backticks or a matrix term.",
                ("fit", "importance"),
            ),
            (not self.boos and "w" in terms.columns, "R takes a column named w for the rows' weights.", ("",)),
            (not self.boos and lacks_all, "A row without any predictor shifts R's later predictions.", ("",)),
            (
                not self.boos and replace(self, mfinal=1)._boosted(data, RRandom.seeded(1)).trees[0].n_leaves == 1,
                "R fails if no tree has a split.",
                ("fit",),
            ),
        ]
        defects = [Defect(description, steps) for applies, description, steps in cases if applies]
        if data.origin.blueprint.memories and (self.boos or data.origin.n_omitted or "subset" in data.origin.given):
            relearns = "R learns a term such as poly(x, 2) or scale(x) again from each round's rows; ours does once."
            defects.append(Defect(relearns, ("",), excuses=False))
        return defects
