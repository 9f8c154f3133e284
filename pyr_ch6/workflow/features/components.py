"""``prcomp``: principal components, learnt on some rows and applied to any."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from pyr_ch6.algorithms.components import Rotation, learn_rotation
from pyr_ch6.core.settings import AtLeast, Setting
from pyr_ch6.core.text import Shown, Text
from pyr_ch6.core.training import Inputs, Origin, Request, build_frame, prepare
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.rmath.layout import number_matrix_lines, vector_lines
from pyr_ch6.rmath.numbers import format_numbers, round_as_r
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import FormulaError, InputError, listing
from pyr_ch6.runtime.figures import axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INPUTS = Inputs(factors="codes", response="optional")
_MOST_BARS = 30


def component_names(rotation: Rotation) -> list[str]:
    return [f"PC{k + 1}" for k in range(rotation.loadings.shape[1])]


def importance_lines(rotation: Rotation) -> list[str]:
    """R's ``summary`` of a ``prcomp``."""
    names, shares = component_names(rotation), _variance_shares(rotation)
    kept, n_all = len(names), len(shares)
    title = (
        "Importance of components:" if kept == n_all else f"Importance of first k={kept} (out of {n_all}) components:"
    )
    rows: Sequence[Floats] = [rotation.sdev, round_as_r(shares, 5), round_as_r(shares.cumsum(), 5)]
    labels = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]
    return [title, *number_matrix_lines(labels, names, [row[:kept] for row in rows], digits=digits_less(3))]


def _variance_shares(rotation: Rotation) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.asarray(rotation.sdev**2 / (rotation.sdev**2).sum())


@dataclass(frozen=True, eq=False, repr=False)
class PrincipalComponents(Shown):
    """What R's ``prcomp`` returns, but for the scores: ``predict`` gives those."""

    origin: Origin
    learnt: Rotation

    @property
    def sdev(self) -> Floats:
        """The standard deviation of every component, kept or not."""
        return self.learnt.sdev.copy()

    @property
    def rotation(self) -> DataFrame:
        """The loadings, with a row per variable."""
        columns = dict(zip(component_names(self.learnt), self.learnt.loadings.T, strict=True))
        return named_rows(columns, self.origin.blueprint.names)

    @property
    def center(self) -> Series:
        return named_vector(self.learnt.center, self.origin.blueprint.names, "center")

    @property
    def scale(self) -> Series:
        return named_vector(self.learnt.scale, self.origin.blueprint.names, "scale")

    def predict(self, new: Any) -> Any:
        """The scores of each row of ``new``, by the centres, scales and loadings of the training rows."""
        table = self.origin.blueprint.read(new)
        scores = self.learnt.scores(self.origin.blueprint.encode(table).values)
        return table.output.matrix(scores, component_names(self.learnt))

    def summary(self) -> Text:
        """The text of R's ``summary``."""
        return Text("\n".join(importance_lines(self.learnt)))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each component's share of the variance, and the running total."""
        shares = _variance_shares(self.learnt)[:_MOST_BARS]
        ax, numbers = axes_or_new(ax), np.arange(1, len(shares) + 1)
        ax.bar(numbers, shares, label="Each")
        ax.plot(numbers, shares.cumsum(), "o-", color="0.2", label="So far")
        ax.set(
            xlabel="Component", ylabel="Share of the variance", ylim=(0, 1.05), xticks=numbers[:: len(shares) // 16 + 1]
        )
        ax.legend(frameon=False, loc="center right")
        return ax

    def _lines(self) -> list[str]:
        sdev, loadings = self.learnt.sdev, self.learnt.loadings
        return [
            f"Standard deviations (1, .., p={len(sdev)}):",
            *vector_lines(format_numbers(sdev)),
            "",
            f"Rotation (n x k) = ({loadings.shape[0]} x {loadings.shape[1]}):",
            *number_matrix_lines(self.origin.blueprint.names, component_names(self.learnt), loadings),
        ]


def prcomp(
    formula: Any = None,
    data: Any = None,
    *,
    center: bool = True,
    scale: bool = False,
    rank: int | None = None,
    x: Any = None,
    subset: Any = None,
) -> PrincipalComponents:
    """Principal components of the complete rows, as R's ``prcomp``. ``Reduced`` puts them before any model.

    Parameters
    ----------
    formula, data, x, subset
        As for ``fit``. A response is left out, so "Species ~ ." takes all other columns. A frame alone will do too.
    center, scale
        Whether first to subtract each column's mean, and to divide by its standard deviation.
    rank
        The most components to keep.
    """
    center, scale = Setting("center", bool, True, "").checked(center), Setting("scale", bool, False, "").checked(scale)
    rank = Setting("rank", Annotated[int | None, AtLeast(1)], None, "").checked(rank)
    if not isinstance(formula, str) and data is None and x is None:
        formula, x = None, formula
    request = Request(formula=formula, data=data, x=x, subset=subset, na_action="pass")
    frame, x_names = build_frame(request, _INPUTS, "prcomp")
    training = prepare(frame, _INPUTS, lambda response: False, x_names)
    if not training.x.columns:
        raise FormulaError("prcomp needs variables. Name them on the right of '~', or write '.'.")
    if factors := [column.name for column in training.x.columns if column.levels is not None]:
        raise InputError(f"Principal components need numbers, unlike {listing(factors)}. Leave that out.")
    learnt = learn_rotation(training.x.values, training.x.names, center, scale, rank)
    return PrincipalComponents(training.origin, learnt)
