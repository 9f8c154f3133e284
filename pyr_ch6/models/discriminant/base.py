"""What a fitted lda and a fitted qda share."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pyr_ch6.algorithms.discriminant.groups import Groups
from pyr_ch6.core.model import Model
from pyr_ch6.core.r_script import shown_call
from pyr_ch6.core.settings import in_order, settings_of
from pyr_ch6.core.spec import Spec
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.frames.values import MISSING_CODE, Numbers, Value
from pyr_ch6.models.class_inputs import refuse_overflow, require_room_for_probabilities, winners_in_blocks
from pyr_ch6.models.discriminant import text
from pyr_ch6.rmath.max_col import max_col
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.runtime.errors import SettingError

S = TypeVar("S", bound=Spec[Any], covariant=True)


class LeftOut(NamedTuple):
    """Each training row's posteriors and group from a fit without it; NaN and -1 if there is no such fit."""

    posterior: Floats
    groups: Codes


def checked_prior(given: Any, levels: tuple[str, ...]) -> Floats:
    prior = in_order("prior", given, levels)
    if round(prior.sum(), 5) != 1:
        raise SettingError(f"prior must sum to 1, but sums to {prior.sum():g}.")
    return prior


@dataclass(frozen=True, eq=False, repr=False)
class DiscriminantModel(Model[S]):
    """``used`` holds the positions of the levels that had rows: they are the ``groups``.

    ``n_factors`` counts the formula's factors, even those that it subtracts, for R's summary.
    """

    used: Ints
    groups: Groups
    left_out: LeftOut | None
    n_factors: int

    @property
    def prior(self) -> Series:
        return named_vector(self.groups.prior, self._group_names, "prior")

    @property
    def counts(self) -> Series:
        return named_vector(self.groups.counts, self._group_names, "counts")

    @property
    def means(self) -> DataFrame:
        """One row per class."""
        return named_rows(dict(zip(self._names, self.groups.means.T, strict=True)), self._group_names)

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        if options.get("prior") is not None:
            given = settings_of(self.spec.__class__)["prior"].checked(options["prior"])
            options["prior"] = checked_prior(given, self._group_names)
        options = {name: value for name, value in options.items() if value is not None}
        if type is not None:
            return super().predict_as_r(new, type, rng, **options)
        # R returns a list, and draws once for all of it.
        parts = {}
        for part in self.prediction_types.offered[:-1]:
            parts[part] = super().predict_as_r(new, part, rng if part == "class" else self.own_stream(), **options)
        return parts

    def facts(self) -> Mapping[str, Any]:
        posterior, winners = self.left_out or (None, None)
        return {
            "counts": self.groups.counts,
            "prior": self.groups.prior,
            "means": self.groups.means,
            "left-out posterior": posterior,
            "left-out class": None if winners is None else np.where(winners < 0, np.nan, winners),
        }

    def validate(self) -> None:
        n_groups, n_rows = self.used.size, self.origin.n_rows
        require(n_groups > 1 and self._names, "the classes")
        require_shape(self.used, (n_groups,), "the classes")
        require_positions(self.used, len(self.levels), "the classes")
        require_shape(self.groups.prior, (n_groups,), "the prior")
        require_shape(self.groups.means, (n_groups, len(self._names)), "the means")
        require_shape(self.groups.codes, (n_rows,), "the rows' classes")
        require_positions(self.groups.codes, n_groups, "the rows' classes")
        if self.left_out is not None:
            require_shape(self.left_out.posterior, (n_rows, n_groups), "the left-out posteriors")
            require_shape(self.left_out.groups, (n_rows,), "the left-out classes")
            require_positions(self.left_out.groups, n_groups, "the left-out classes", lowest=MISSING_CODE)

    @abstractmethod
    def _posterior(self, x: Design | None, rows: slice, **options: Any) -> Floats:
        """One row for each of ``rows``, and one column per group."""

    @abstractmethod
    def _own_lines(self) -> list[str]:
        """What ``print`` shows after the means."""

    @abstractmethod
    def _own_lengths(self) -> dict[str, int]:
        """The lengths of the parts of R's object that lie between ``means`` and ``N``."""

    @property
    def _names(self) -> list[str]:
        return self.origin.blueprint.names

    @property
    def _group_names(self) -> tuple[str, ...]:
        return tuple(self.levels[level] for level in self.used)

    def _predict(self, x: Design | None, type: str, rng: RRandom, **options: Any) -> Value:
        if x is None and self.left_out is not None and not options:
            posterior, winners = self.left_out.posterior.copy(), self.left_out.groups
        elif type == "class":
            winners = self._winners(x, partial(max_col, rng=rng), **options)
        else:
            require_room_for_probabilities(self.origin.n_rows if x is None else x.values.n_rows, len(self.levels))
            posterior = self._posterior(x, slice(None), **options)
            # Whichever part is wanted, R's predict draws for ties.
            winners = max_col(posterior, rng)
        if x is not None and winners.min(initial=0) < 0:
            refuse_overflow(x, winners < 0)
        if type == "class":
            assert self.classes is not None
            return replace(self.classes, codes=np.append(self.used, MISSING_CODE).astype(np.int32).take(winners))
        if type == "posterior" or len(self.used) == len(self.levels):
            return Numbers(posterior, column_names=self._group_names)
        every_level = np.repeat(0 * posterior[:, :1], len(self.levels), axis=1)
        every_level[:, self.used] = posterior
        return Numbers(every_level, column_names=self.levels)

    def _winners(self, x: Design | None, choose: Callable[[Floats], Codes], **options: Any) -> Codes:
        n_rows = self.origin.n_rows if x is None else x.values.n_rows
        return winners_in_blocks(partial(self._posterior, x, **options), n_rows, len(self.used), choose)

    def _text(self, function: str, **options: Any) -> list[str]:
        call = shown_call(self.spec, self.origin)
        if function == "print":
            return text.group_lines(call, self.groups, self._group_names, self._names) + self._own_lines()
        return text.summary_lines(call, self.groups, self._own_lengths(), self.n_factors, self.origin)

    def _glance(self) -> Mapping[str, Any]:
        wrong = self._winners(None, _likeliest) != self.groups.codes if self.origin.has_rows else np.nan
        overview = {
            "nobs": self.origin.n_rows,
            "classes": len(self.used),
            "columns": len(self._names),
            "training_error": float(np.mean(wrong)),
        }
        if self.left_out is None:
            return overview
        return overview | {"cv_error": float(np.mean(self.left_out.groups != self.groups.codes))}


def _likeliest(shares: Floats) -> Codes:
    return shares.argmax(axis=1).astype(np.int32)
