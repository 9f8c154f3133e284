"""The declarations of lda and qda."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias, TypeVar

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns
from pyr_ch6.algorithms.discriminant.groups import Groups, posteriors, summarise_groups
from pyr_ch6.algorithms.discriminant.linear import Discriminants, discriminants, linear_leave_one_out
from pyr_ch6.algorithms.discriminant.quadratic import Shapes, group_triangles, quadratic_leave_one_out, shapes
from pyr_ch6.algorithms.discriminant.within import WithinGroups
from pyr_ch6.algorithms.triangles import aliased_columns, is_aliased
from pyr_ch6.core.settings import Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RCall, RTwin
from pyr_ch6.frames.values import Factor, Numbers, Value
from pyr_ch6.models.class_inputs import (
    class_counts,
    require_room_for_probabilities,
    require_usable_predictors,
    warn_of_empty_classes,
)
from pyr_ch6.models.discriminant.base import DiscriminantModel, LeftOut, checked_prior
from pyr_ch6.models.discriminant.model import LdaModel, QdaModel
from pyr_ch6.models.discriminant.r_object import SAVED_LDA, SAVED_QDA
from pyr_ch6.rmath.max_col import max_col
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import InputError, listing, warn

M = TypeVar("M", bound=DiscriminantModel[Any], covariant=True)
_Shared: TypeAlias = tuple[Ints, Groups, LeftOut | None, int]

# The pooled covariance takes memory with the square of the columns, and time with their cube.
MOST_COLUMNS = 10_000
_UNDERFLOW = 700
_LEAST_SPREAD = 1e-150
_CLOSE = Close(rtol=1e-8, of_largest=1e-9)
_GROUP_FACTS = {"counts": EXACT, "prior": Close(rtol=1e-14), "means": Close(rtol=1e-12, of_largest=1e-14)}
_ORDER_FREE = ("svd", "ldet", "scaling", "predict posterior", "predict x")
_LEFT_OUT_FACTS = {"left-out posterior": Close(atol=1e-8), "left-out class": EXACT}


@dataclass(frozen=True, kw_only=True)
class _Discriminant(Spec[M]):
    prior: Annotated[Mapping[Any, float] | Sequence[float] | None, Within(0, 1)] = None
    method: Literal["moment", "mle"] = "moment"
    CV: bool = False

    inputs = Inputs(intercept="dropped", keep_unused_levels=True)

    def classifies(self, response: Value) -> bool:
        if isinstance(response, Numbers) and response.values.ndim > 1:
            raise InputError(f"{self.name} needs one column of classes as its response. For counts, use multinom.")
        return True

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        return super().r_arguments(origin) | ({} if self.prior is None else {"prior": self._prior(origin)})

    def _prior(self, origin: Origin) -> Floats | None:
        assert origin.classes is not None
        return None if self.prior is None else checked_prior(self.prior, origin.classes.levels)

    def _checked_counts(self, data: Training) -> Ints:
        counts = class_counts(data)
        require_usable_predictors(data, self.name)
        if min(len(data.x.columns), data.origin.n_rows) > MOST_COLUMNS:
            raise InputError(
                f"The formula makes {len(data.x.columns):,} columns; the limit is {MOST_COLUMNS:,}. "
                "Leave out identifiers, or merge rare levels."
            )
        if self.CV:
            require_room_for_probabilities(data.origin.n_rows, len(counts), "Use cross_validate instead of CV=True.")
        prior = self._prior(data.origin)
        if prior is not None and not prior[counts > 0].any():
            raise InputError("prior gives 0 to every class that has rows. Check its order against the levels.")
        return counts

    def _groups(self, data: Training, x: CodedColumns) -> tuple[Ints, Groups]:
        """Return the positions of the levels that have rows, and those groups."""
        y, prior = data.class_response(), self._prior(data.origin)
        used = np.flatnonzero(y.used())
        codes = y.codes.copy() if len(used) == len(y.levels) else y.keep_levels(used).codes
        return used, summarise_groups(x, codes, None if prior is None else prior[used])

    def _shared_parts(
        self, data: Training, used: Ints, groups: Groups, log_densities: Floats | None, rng: RRandom
    ) -> _Shared:
        """``log_densities`` are those of leaving each row out."""
        left_out = None
        if log_densities is not None:
            posterior = posteriors(log_densities, groups.prior).T
            left_out = LeftOut(posterior, max_col(posterior, rng))
            if (undefined := left_out.groups < 0).any():
                warn(
                    f"{np.count_nonzero(undefined)} of the rows, first row {data.frame.rows[undefined.argmax()]} (from "
                    "0), have no leave-one-out prediction: each is alone in its class or in a predictor's level."
                )
        return used, groups, left_out, sum(isinstance(value, Factor) for value in data.frame.values[1:])

    def _parts_from_r(self, parts: Mapping[str, Any]) -> _Shared:
        used, codes = np.unique(parts["codes"], return_inverse=True)
        groups, left_out = Groups(codes.astype(np.int32), parts["prior"], parts["means"]), None
        if self.CV:
            winners = np.nan_to_num(parts["left-out class"], nan=-1).astype(np.int32)
            left_out = LeftOut(parts["left-out posterior"], winners)
        return used.astype(np.int64), groups, left_out, int(parts["n_factors"][0])


@dataclass(frozen=True, kw_only=True)
class Lda(_Discriminant[LdaModel]):
    """Linear discriminant analysis, as R's ``MASS::lda``: normal classes with one covariance.

    Parameters
    ----------
    prior
        The classes' probabilities, in level order or as a dict. By default, their shares of the data.
    method
        "moment" estimates covariances without bias, and "mle" by maximum likelihood.
    CV
        Predictions without new data then leave each row out of its own fit.
    tol
        A predictor is constant if its standard deviation within classes is below this, in its own units.
        A combination of standardised predictors that is as flat is dropped.
    """

    tol: Annotated[float, Within(0, 1, open_below=True)] = 1e-4

    name = "lda"
    twin = RTwin(
        "MASS::lda",
        call=RCall(
            "formula data ... subset na.action",
            "x grouping prior tol method CV nu ... subset na.action",
            classes="lda",
            idle="nu",
            ignores_others=True,
        ),
        arguments=("prior", "tol", "method", "CV", "subset", "na.action"),
        facts=_GROUP_FACTS | {"svd": _CLOSE, "scaling": _CLOSE} | _LEFT_OUT_FACTS,
        predictions=Close(rtol=1e-8, atol=1e-8),
        texts_show_facts=True,
        order_free=_ORDER_FREE,
        saved=SAVED_LDA,
    )

    def check(self, data: Training) -> None:
        counts = self._checked_counts(data)
        if counts.max() < 2:
            raise InputError(
                f"No class of {data.origin.response_name} has two rows. Is it a measurement or an identifier?"
            )
        warn_of_empty_classes(data, counts)

    def train(self, data: Training, rng: RRandom) -> LdaModel:
        used, groups, whiten, divisor = self._whitened(data, x := CodedColumns(data.x.values))
        if whiten.shape[1] < len(whiten):
            warn(_collinearity(data, whiten.shape[1], len(used)))
        fitted = discriminants(x, groups, whiten, len(used) - (self.method == "moment"), self.tol)
        if not fitted.svd.size:
            raise InputError(
                f"The classes of {data.origin.response_name} that prior allows have the same means, so no linear "
                "combination tells them apart. Add predictors, or try qda."
            )
        left_out = linear_leave_one_out(x, groups, whiten, divisor) if self.CV else None
        return LdaModel(self, data.origin, *self._shared_parts(data, used, groups, left_out, rng), fitted)

    def _whitened(self, data: Training, x: CodedColumns) -> tuple[Ints, Groups, Floats, int]:
        (used, groups), n_rows = self._groups(data, x), data.origin.n_rows
        within = WithinGroups(x, groups)
        if (flat := np.flatnonzero(within.spreads < self.tol)).size:
            raise InputError(
                f"lda cannot use {listing(data.x.names[j] for j in flat)}: constant within each class of "
                f"{data.origin.response_name}, to tol={self.tol:g} in its own units. {_flatness_advice(data, flat)}"
            )
        divisor = n_rows - len(used) if self.method == "moment" else n_rows
        return used, groups, within.whitening(divisor, self.tol), divisor

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> LdaModel:
        fitted = Discriminants(parts["scaling"], parts["svd"], parts["scores"].T)
        return LdaModel(self, origin, *self._parts_from_r(parts), fitted)

    def r_defects(self, data: Training) -> list[Defect]:
        if not self.CV:
            return []
        _, groups, whiten, divisor = self._whitened(data, x := CodedColumns(data.x.values))
        return _left_out_defects(linear_leave_one_out(x, groups, whiten, divisor), groups)


@dataclass(frozen=True, kw_only=True)
class Qda(_Discriminant[QdaModel]):
    """Quadratic discriminant analysis, as R's ``MASS::qda``: normal classes, each with its own covariance.

    Parameters
    ----------
    prior
        The classes' probabilities, in level order or as a dict. By default, their shares of the data.
    method
        "moment" estimates covariances without bias, and "mle" by maximum likelihood.
    CV
        Predictions without new data then leave each row out of its own fit.
    """

    name = "qda"
    twin = RTwin(
        "MASS::qda",
        call=RCall(
            "formula data ... subset na.action",
            "x grouping prior method CV nu ... subset na.action",
            classes="qda",
            idle="nu",
            ignores_others=True,
        ),
        arguments=("prior", "method", "CV", "subset", "na.action"),
        facts=_GROUP_FACTS | {"ldet": _CLOSE, "scaling": _CLOSE} | _LEFT_OUT_FACTS,
        predictions=Close(atol=1e-8),
        texts_show_facts=True,
        order_free=_ORDER_FREE,
        saved=SAVED_QDA,
    )

    def check(self, data: Training) -> None:
        counts, n_columns = self._checked_counts(data), len(data.x.columns)
        levels = data.class_response().levels
        small = [
            f"{level!r} has {count}" for level, count in zip(levels, counts, strict=True) if 0 < count <= n_columns
        ]
        if small:
            raise InputError(
                f"With {n_columns} columns, qda needs {n_columns + 1} rows in each class of "
                f"{data.origin.response_name}, but {', '.join(small[:5])}. "
                "Use fewer predictors, merge classes, or use lda."
            )
        warn_of_empty_classes(data, counts)

    def train(self, data: Training, rng: RRandom) -> QdaModel:
        used, groups, fitted, left_out = self._fit(data)
        return QdaModel(self, data.origin, *self._shared_parts(data, used, groups, left_out, rng), fitted)

    def _fit(self, data: Training) -> tuple[Ints, Groups, Shapes, Floats | None]:
        used, groups = self._groups(data, x := CodedColumns(data.x.values))
        triangles = group_triangles(x, groups)
        if (singular := np.flatnonzero(is_aliased(triangles))).size:
            aliased = aliased_columns(triangles[singular[0]])
            raise InputError(
                f"qda cannot use {listing(data.x.names[j] for j in aliased)}: constant, or a combination of earlier "
                f"columns, within the class {data.class_response().levels[used[singular[0]]]!r}. "
                f"{_unused_level_advice(data, aliased) or 'Leave that out, merge rare levels, or use lda.'}"
            )
        if (tiny := np.abs(triangles.diagonal(axis1=1, axis2=2)).min(axis=0) < _LEAST_SPREAD).any():
            raise InputError(f"The predictor {data.x.names[tiny.argmax()]} is too small to square. Rescale it.")
        divisors = groups.counts - (self.method == "moment")
        fitted = shapes(x, triangles, divisors)
        left_out = quadratic_leave_one_out(x, groups, fitted, divisors) if self.CV else None
        return used, groups, fitted, left_out

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> QdaModel:
        fitted = Shapes(parts["scaling"].transpose(2, 0, 1), parts["ldet"], parts["rows"].T)
        return QdaModel(self, origin, *self._parts_from_r(parts), fitted)

    def r_defects(self, data: Training) -> list[Defect]:
        if not data.class_response().used().all():
            return [Defect("R's qda refuses a class without rows.", ("",))]
        _, groups, _, left_out = self._fit(data)
        return [] if left_out is None else _left_out_defects(left_out, groups)


def _left_out_defects(log_densities: Floats, groups: Groups) -> list[Defect]:
    with np.errstate(divide="ignore"):
        best = (log_densities + np.log(groups.prior)[:, np.newaxis]).max(axis=0)
    found = {
        "R's leave-one-out posterior underflows to NaN for a row far from every class.": (
            best < np.fmax.reduce(best) - _UNDERFLOW
        ),
        "R's leave-one-out posterior is rounding noise for a row without which the covariance is singular.": (
            np.isnan(best) & (groups.counts[groups.codes] > 1)
        ),
    }
    return [Defect(description, ("left-out", "random stream")) for description, rows in found.items() if rows.any()]


def _unused_level_advice(data: Training, columns: Ints) -> str:
    terms = data.origin.blueprint.terms
    for k in (k for j in columns for k in terms.terms[data.x.columns[j].term]):
        value = data.frame.values[k]
        if isinstance(value, Factor) and not (used := value.used()).all():
            unused = listing(level for level, is_used in zip(value.levels, used, strict=True) if not is_used)
            label = terms.variables[k].label
            return f"{label} has no rows of {unused}: remove unused categories, or write factor({label})."
    return ""


def _flatness_advice(data: Training, columns: Ints) -> str:
    return _unused_level_advice(data, columns) or "Leave that out; or, if its units are merely tiny, rescale it."


def _collinearity(data: Training, rank: int, n_groups: int) -> str:
    n_rows, n_columns = data.origin.n_rows, len(data.x.columns)
    too_few = n_rows - n_groups < n_columns
    return (
        f"The variables are collinear: within classes, {n_columns} columns span {rank} dimensions, and as in R lda "
        f"ignores the others. {'There are too few rows for so many.' if too_few else 'Leave out redundant columns.'}"
    )
