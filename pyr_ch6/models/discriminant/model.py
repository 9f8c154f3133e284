"""A fitted lda, and a fitted qda."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.centred import scores_of
from pyr_ch6.algorithms.coded_columns import CodedColumns, taken
from pyr_ch6.algorithms.discriminant.linear import Discriminants, linear_posteriors
from pyr_ch6.algorithms.discriminant.quadratic import Shapes, quadratic_posteriors
from pyr_ch6.core.model import PredictionTypes
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.models.discriminant import plots, text
from pyr_ch6.models.discriminant.base import DiscriminantModel
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.checks import require, require_positions, require_shape
from pyr_ch6.runtime.columns import written_out
from pyr_ch6.runtime.errors import SettingError, suggestion

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.models.discriminant.spec import Lda, Qda  # noqa: F401 (named in the base classes below)


@dataclass(frozen=True, eq=False, repr=False)
class LdaModel(DiscriminantModel["Lda"]):
    """A fitted linear discriminant analysis. Its parts have R's names."""

    fitted: Discriminants

    @property
    def scaling(self) -> DataFrame:
        """The coefficients of the discriminants, whose scores have unit variance within classes."""
        return named_rows(dict(zip(self._titles, self.fitted.scaling.T, strict=True)), self._names)

    coef = scaling

    @property
    def svd(self) -> Floats:
        """For each discriminant, the ratio of the standard deviations between and within classes."""
        return self.fitted.svd.copy()

    def scores(self, new: Any = None) -> Any:
        """R's ``predict(fit, new)$x``: the discriminants of each row of ``new``, or else of each training row."""
        return self.predict_as_r(new, "x", self.own_stream())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the training rows on the first two discriminants, or histograms if there is only one."""
        self.origin.require_rows("this plot")
        shares = self.fitted.svd**2 / (self.fitted.svd**2).sum()
        titles = [f"{title} ({share:.1%} of trace)" for title, share in zip(self._titles, shares, strict=True)]
        titles = titles[:2] if len(titles) > 1 else self._titles
        return plots.plot_groups(self.fitted.scores[:2], self.groups.codes, self._group_names, titles, ax)

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "posterior", "x", "prob"), "class", "prob", options=("prior", "dimen"))

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        dimen = options.get("dimen")
        if dimen is not None and not (isinstance(dimen, Integral) and int(dimen) > 0):
            raise SettingError(f"dimen must be a whole number from 1; got {dimen!r:.80}.")
        return super().predict_as_r(new, type, rng, **options)

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "svd": self.fitted.svd, "scaling": self.fitted.scaling}

    def validate(self) -> None:
        super().validate()
        rank = self.fitted.svd.size
        require(rank, "the singular values")
        require_shape(self.fitted.svd, (rank,), "the singular values")
        require_shape(self.fitted.scaling, (len(self._names), rank), "the scaling")
        require_shape(self.fitted.scores, (rank, self.origin.n_kept_rows), "the scores")

    @property
    def _titles(self) -> list[str]:
        return [f"LD{k + 1}" for k in range(len(self.fitted.svd))]

    def _scores(
        self, x: Design | None, rows: slice, prior: Floats | None = None, dimen: int | None = None
    ) -> tuple[Floats, Floats]:
        """Return the scores of the rows, and of the groups' means. The prior decides their origin."""
        means, scaling = self.groups.means, self.fitted.scaling[:, :dimen]
        centre = (self.groups.prior if prior is None else prior) @ means
        if x is None:
            shift = (self.groups.prior @ means - centre) @ scaling
            return self.fitted.scores[:dimen, rows] + shift[:, np.newaxis], (means - centre) @ scaling
        return scores_of(CodedColumns(taken(x.values, rows)), centre, scaling), (means - centre) @ scaling

    def _posterior(self, x: Design | None, rows: slice, **options: Any) -> Floats:
        return linear_posteriors(*self._scores(x, rows, **options), options.get("prior", self.groups.prior)).T

    def _predict(self, x: Design | None, type: str, rng: RRandom, **options: Any) -> Value:
        if type != "x":
            return super()._predict(x, type, rng, **options)
        super()._predict(x, "class", rng, **options)  # For R's draws.
        scores = self._scores(x, slice(None), **options)[0]
        return Numbers(scores.T, column_names=tuple(self._titles[: len(scores)]))

    def _own_lines(self) -> list[str]:
        return text.discriminant_lines(self.fitted, self._names, self._titles)

    def _own_lengths(self) -> dict[str, int]:
        return {"scaling": self.fitted.scaling.size, "lev": len(self.levels), "svd": self.fitted.svd.size}

    def _tidy(self) -> Mapping[str, Any]:
        """One row per column of the design: its coefficients, then its mean in each class."""
        means = {f"mean.{name}": row.copy() for name, row in zip(self._group_names, self.groups.means, strict=True)}
        return {"term": self._names} | dict(zip(self._titles, self.fitted.scaling.T.copy(), strict=True)) | means


@dataclass(frozen=True, eq=False, repr=False)
class QdaModel(DiscriminantModel["Qda"]):
    """A fitted quadratic discriminant analysis. Its parts have R's names."""

    fitted: Shapes

    @property
    def scaling(self) -> Floats:
        """As in R, ``scaling[:, :, k]`` is the upper triangle that makes class ``k`` spherical."""
        return self.fitted.scaling.transpose(1, 2, 0).copy()

    @property
    def ldet(self) -> Series:
        """The log determinant of each class's covariance."""
        return named_vector(self.fitted.ldet, self._group_names, "ldet")

    def plot(self, ax: "Axes | None" = None, columns: Sequence[str] | None = None) -> "Axes":
        """Draw the training rows and each class's 95% ellipse on two columns, by default those that differ most."""
        self.origin.require_rows("this plot")
        roots = np.linalg.inv(self.fitted.scaling)
        if columns is None:
            within = self.groups.prior @ (roots**2).sum(axis=1)
            between = self.groups.prior @ (self.groups.means - self.groups.prior @ self.groups.means) ** 2
            chosen = np.argsort(-between / within, kind="stable")[:2].tolist()
        else:
            chosen = [self._position(name) for name in ([columns] if isinstance(columns, str) else columns)]
            if len(chosen) not in (1, 2):
                raise SettingError(f"columns must name one or two columns; got {len(chosen)}.")
        titles = [self._names[j] for j in chosen]
        sources = self.fitted.training_columns().sources
        values = np.array([written_out(sources[j]) for j in chosen])
        ax = plots.plot_groups(values, self.groups.codes, self._group_names, titles, ax)
        if len(chosen) == 2:
            plots.add_ellipses(ax, self.groups.means[:, chosen], roots[:, :, chosen])
        return ax

    @property
    def prediction_types(self) -> PredictionTypes:
        return PredictionTypes(("class", "posterior", "prob"), "class", "prob", options=("prior",))

    def facts(self) -> Mapping[str, Any]:
        return {**super().facts(), "ldet": self.fitted.ldet, "scaling": self.scaling}

    def validate(self) -> None:
        super().validate()
        n_groups, n_columns = self.groups.means.shape
        require_shape(self.fitted.scaling, (n_groups, n_columns, n_columns), "the scaling")
        scaling = self.fitted.scaling
        require(scaling.diagonal(axis1=1, axis2=2).all() and not np.tril(scaling, -1).any(), "the scaling")
        require_shape(self.fitted.ldet, (n_groups,), "the log determinants")
        position, n_dense = 0, n_columns
        for start, end, ones in self.fitted.factors:
            require(position <= start < end <= n_columns, "the training rows' factors")
            require_shape(ones, (self.origin.n_kept_rows,), "the training rows' factors")
            require_positions(ones, end + 1, "the training rows' factors", lowest=start)
            position, n_dense = end, n_dense - (end - start)
        require_shape(self.fitted.rows, (n_dense, self.origin.n_kept_rows), "the training rows")

    def _position(self, name: str) -> int:
        if name not in self._names:
            raise SettingError(f"The model has no column {name!r}. {suggestion(str(name), self._names, 'columns')}")
        return self._names.index(name)

    def _posterior(self, x: Design | None, rows: slice, **options: Any) -> Floats:
        columns = CodedColumns(taken(self.fitted.training_columns() if x is None else x.values, rows))
        return quadratic_posteriors(columns, self.groups.means, self.fitted, options.get("prior", self.groups.prior)).T

    def _own_lines(self) -> list[str]:
        return []

    def _own_lengths(self) -> dict[str, int]:
        return {"scaling": self.fitted.scaling.size, "ldet": self.fitted.ldet.size, "lev": len(self.levels)}

    def _tidy(self) -> Mapping[str, Any]:
        """One row per class and column of the design."""
        return {
            "class": [name for name in self._group_names for _ in self._names],
            "term": self._names * len(self.used),
            "mean": self.groups.means.flatten(),
            "sd": np.linalg.norm(np.linalg.inv(self.fitted.scaling), axis=1).ravel(),
        }
