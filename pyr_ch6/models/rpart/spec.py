"""The declaration of rpart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import numpy as np

from pyr_ch6.algorithms.rpart.fit import fit_rpart
from pyr_ch6.algorithms.rpart.order import SortedRows, sort_rows
from pyr_ch6.algorithms.rpart.problem import Control
from pyr_ch6.algorithms.rpart.response import Target, class_target, numeric_target
from pyr_ch6.core.settings import Above, AtLeast, PerRow, Within, in_order
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, RPART_CONTROL, Defect, RCall, RTwin
from pyr_ch6.frames.values import Factor, Numbers, Value, as_factor
from pyr_ch6.models.rpart.model import RpartModel
from pyr_ch6.models.rpart.r_object import SAVED
from pyr_ch6.models.rpart.r_shape import tree_from_r
from pyr_ch6.models.trees.checks import require_a_predictor
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rmath.sums import r_sum
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import InputError, SettingError, listing, warn

MOST_SUBSET_LEVELS = 30  # The search over 2^29 subsets takes seconds per node, and doubles with each level.
MOST_CLASSES = 2_000

_Numbers = Mapping[Any, float] | Sequence[float]


@dataclass(frozen=True, kw_only=True)
class Rpart(Spec[RpartModel]):
    """A classification or regression tree, as R's ``rpart``. It takes factors and missing values as they are.

    Parameters
    ----------
    method
        "class" or "anova". By default a factor or text is classified, and numbers and booleans are regressed.
    split
        The impurity of classes.
    prior
        The classes' probabilities, in level order or as a dict. By default, their shares of the data.
    loss
        The cost of each mistake, as rows of true classes by columns of predicted ones.
    cost
        One number per predictor, in formula order or as a dict, that divides its improvements.
    minsplit
        The fewest rows in a node that may be split. 20, or three times minbucket if only that is given.
    minbucket
        The fewest rows in a leaf. By default a third of minsplit.
    cp
        A split must lower the error by this share of the root's.
    maxcompete
        How many runners-up to keep for each split.
    maxsurrogate
        How many surrogate splits to keep for rows that lack the primary's predictor.
    usesurrogate
        Such a row stays at the node (0), follows surrogates (1), or follows surrogates and then the majority (2).
    surrogatestyle
        Rank surrogates by the weight that agrees (0), or by its share of the rows they can place (1).
    maxdepth
        The depth of the deepest node; the root has depth 0.
    xval
        The number of cross-validation folds behind cptable, 0 for none; or one fold label per row.
    """

    method: Literal["class", "anova"] | None = None
    split: Literal["gini", "information"] = "gini"
    prior: Annotated[_Numbers | None, Within(0, 1)] = None
    loss: Annotated[Sequence[Sequence[float]] | None, AtLeast(0)] = None
    cost: Annotated[_Numbers | None, Above(0)] = None
    minsplit: Annotated[int | None, AtLeast(0)] = None
    minbucket: Annotated[int | None, AtLeast(0)] = None
    cp: float = 0.01
    maxcompete: Annotated[int, AtLeast(0)] = 4
    maxsurrogate: Annotated[int, AtLeast(0)] = 5
    usesurrogate: Literal[0, 1, 2] = 2
    surrogatestyle: Literal[0, 1] = 0
    maxdepth: Annotated[int, Within(1, 30)] = 30
    xval: Annotated[int, AtLeast(0)] | PerRow = 10

    name = "rpart"
    inputs = Inputs(factors="codes", na_action="rpart", keep_unused_levels=True, weights=True, offset=True)
    twin = RTwin(
        "rpart::rpart",
        call=RCall(
            "formula data weights subset na.action method model x y parms control cost ... minsplit minbucket cp "
            "maxcompete maxsurrogate usesurrogate xval surrogatestyle maxdepth",
            classes="rpart",
            idle="model x y",
            lists={"control": RPART_CONTROL, "parms": "list split prior loss"},
            draws=True,
        ),
        arguments=("weights", "subset", "na.action", "method", "parms$split", "parms$prior", "parms$loss", "cost"),
        facts=dict.fromkeys(["splits", "csplit", "frame", "probabilities", "where", "cptable", "importance"], EXACT),
        texts=("print", "printcp", "summary"),
        saved=SAVED,
    )

    def classifies(self, response: Value) -> bool:
        return isinstance(response, Factor) if self.method is None else self.method == "class"

    def as_classifier(self) -> Self:
        return replace(self, method=self.method or "class")

    @property
    def control(self) -> Control:
        minsplit = self.minsplit if self.minsplit is not None else 20 if self.minbucket is None else 3 * self.minbucket
        minbucket = round(minsplit / 3) if self.minbucket is None else self.minbucket
        # With minbucket 0, R divides by zero and stops splitting a numeric response.
        return Control(
            minsplit,
            max(minbucket, 1),
            self.maxcompete,
            self.maxsurrogate,
            self.usesurrogate,
            self.surrogatestyle,
            self.maxdepth,
        )

    def check(self, data: Training) -> None:
        response = data.origin.response_name
        require_a_predictor(data)
        if data.weights is not None and np.isnan(data.weights).any():
            raise InputError("weights has missing values. Fill them in, or pass na_action='omit'.")
        if data.origin.classes is None:
            y = data.numeric_response()
            for name in ("split", "prior", "loss"):
                if name in self.changed_settings():
                    raise SettingError(f"{name} is for classes, but {response} is numeric. Add method='class'.")
            if self.method is None and Numbers(y).is_two_valued():
                warn(
                    f"{response} has two values, but as in R this is a regression tree. "
                    "To classify, add method='class'."
                )
            if np.abs(y).max() > 1e150:
                raise InputError(f"{response} is too large to square. Rescale it.")
            return
        n_classes = int(data.class_response().codes.max()) + 1
        if n_classes > MOST_CLASSES:
            raise InputError(
                f"{response} has {n_classes:,} classes; the limit is {MOST_CLASSES:,}. Is it numbers as text?"
            )
        if n_classes > 2:
            check_subset_search(data)
        loss = self._loss(data.origin, n_classes)
        if loss is not None and (loss != loss.T).any() and self.xval not in (0, 1):
            warn(
                "As in R, the cross-validated xerror uses the transpose of loss; the tree itself is not affected. "
                "Choose cp by the loss on held-out rows instead, and pass xval=0."
            )

    def train(self, data: Training, rng: RRandom) -> RpartModel:
        target = self._target(data)
        rows = sorted_rows(data, target.order_matters, self._costs(data.origin))
        tree = fit_rpart(rows, target, self.control, self.cp, self._folds(data.origin.n_rows, rng))
        return RpartModel(self, data.origin, tree)

    def for_prediction(self) -> Self:
        return replace(self, xval=0)

    def skip_reporting(self, n_rows: int, rng: RRandom) -> None:
        if isinstance(self.xval, int):
            self._folds(n_rows, rng)

    def _target(self, data: Training) -> Target:
        if not isinstance(data.y, Factor):
            y, offset = data.numeric_response(), data.x.offset
            if offset is not None and not np.isfinite(offset).all():
                raise InputError("The offset has missing or infinite values. Fix or drop those rows.")
            return numeric_target(y if offset is None else y - offset, data.weights)
        n_classes = int(data.y.codes.max()) + 1
        return class_target(
            data.y.codes,
            data.weights,
            prior=self._prior(data.origin, n_classes),
            loss=self._loss(data.origin, n_classes),
            information=self.split == "information",
            least_class_weight=float(self.keep_r_defects),
        )

    def _folds(self, n_rows: int, rng: RRandom) -> Ints | None:
        if isinstance(self.xval, int):
            # R draws even for one fold, which it then does not use.
            folds = rng.indices(n_rows, n_rows) % self.xval if self.xval else None
            return folds if self.xval > 1 else None
        return self._fold_labels().codes.astype(np.int64)

    def _fold_labels(self) -> Factor:
        assert isinstance(self.xval, Numbers | Factor)
        labels = as_factor(self.xval).drop_unused()
        if labels.any_missing() or len(labels.levels) < 2:
            raise SettingError("xval must give every row a fold, with at least two folds.")
        return labels

    def _prior(self, origin: Origin, n_classes: int | None = None) -> Floats | None:
        if self.prior is None or origin.classes is None:
            return None
        prior = in_order("prior", self.prior, origin.classes.levels[:n_classes])
        if abs(r_sum(prior) - 1) > 1e-8:
            raise SettingError(f"prior must sum to 1, but sums to {r_sum(prior):g}.")
        return prior

    def _loss(self, origin: Origin, n_classes: int) -> Floats | None:
        if self.loss is None or origin.classes is None:
            return None
        if len(self.loss) != n_classes or any(len(row) != n_classes for row in self.loss):
            raise SettingError(
                f"loss must have a row and a column for each of {listing(origin.classes.levels[:n_classes])}."
            )
        loss = np.array(self.loss)
        if loss.diagonal().any() or not loss.any(axis=1).all():
            raise SettingError("loss must have zeros on its diagonal, and no row of zeros.")
        return loss

    def _costs(self, origin: Origin) -> Floats | None:
        return None if self.cost is None else in_order("cost", self.cost, origin.blueprint.names, default=1.0)

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments = super().r_arguments(origin)
        if isinstance(self.prior, Mapping):
            arguments["prior"] = self._prior(origin, len(self.prior))
        if self.cost is not None:
            arguments["cost"] = self._costs(origin)
        if not isinstance(self.xval, int):
            arguments["xval"] = Numbers(self._fold_labels().float_codes() + 1)
        return arguments

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> RpartModel:
        return RpartModel(self, origin, tree_from_r(parts, origin.blueprint.names, self.usesurrogate))

    def r_defects(self, data: Training) -> list[Defect]:
        adjacent = Defect("R loses a split between adjacent doubles.", ("",))
        return self._response_defects(data) + [adjacent] * self._splits_adjacent_values(data)

    def _splits_adjacent_values(self, data: Training) -> bool:
        uppers = [column[np.isin(np.nextafter(column, -np.inf), column)] for column in data.x.values.arrays]
        if not any(map(len, uppers)):
            return False
        splits = self.train(data, RRandom.seeded(1)).fitted.splits
        return any(cut in uppers[column] for column, cut in zip(splits.column, splits.cut_or_row, strict=True))

    def _response_defects(self, data: Training) -> list[Defect]:
        if not isinstance(data.y, Factor):
            if self.minbucket == 0 or (self.minbucket is None and self.minsplit in (0, 1)):
                return [Defect("With minbucket 0, R divides by zero and stops splitting.", ("",))]
            spread = np.ptp(data.numeric_response())
            if not spread:
                return [Defect("R cannot summarise the tree of a constant response.", ("summary",))]
            if not 1e-70 < spread < 1e70:
                steps: tuple[str, ...] = ("cptable", "printcp", "summary")
                return [Defect("R's cross-validation underflows or overflows on a response of this size.", steps)]
            return []
        totals = np.bincount(data.y.codes, data.weights)
        defects = []
        if ((totals > 0) & (totals < 1)).any() and not self.keep_r_defects:
            steps = ("probabilities", "print", "summary", "predict prob", "predict matrix")
            defects.append(Defect("R's probabilities are wrong when a class weighs less than 1 in all.", steps))
        if len(totals) == 1:
            defects.append(Defect("R fails when only the first class occurs.", ("",)))
        if len(totals) < len(data.y.levels):
            defects.append(Defect("R cannot give probabilities when the last class has no rows.", ("predict prob",)))
        return defects


def sorted_rows(data: Training, order_matters: bool | None, cost: Floats | None = None) -> SortedRows:
    ordered = np.array([column.ordered for column in data.x.columns])
    return sort_rows(data.x.values, data.origin.blueprint.n_levels, ordered, order_matters, cost)


def check_subset_search(data: Training) -> None:
    """With three or more classes, every subset of an unordered factor's levels is tried."""
    for column, codes in zip(data.x.columns, data.x.values.arrays, strict=True):
        if len(column.levels or ()) > MOST_SUBSET_LEVELS and not column.ordered:
            n_used = len(np.unique(codes[~np.isnan(codes)]))
            if n_used > MOST_SUBSET_LEVELS:
                raise InputError(
                    f"{column.name} has {n_used:,} levels. With more than two classes a tree tries all "
                    f"2^{n_used - 1} ways to split them, which could not finish; the limit is {MOST_SUBSET_LEVELS} "
                    "levels. Merge rare levels, make it ordered or numeric, or leave it out of the formula."
                )
