"""A design as the kernel takes it, and passes over it on threads."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyr_ch6.algorithms.coded_columns import CodedColumns, rounded_up
from pyr_ch6.algorithms.glm import sweep as kernel
from pyr_ch6.algorithms.glm.family import BINOMIAL, GAUSSIAN, IDENTITY, Family, Response
from pyr_ch6.algorithms.glm.sweep import CHUNK, TILE, Plan
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.simd import aligned
from pyr_ch6.runtime.threads import row_blocks, run_tasks

_CENTRING_SAMPLE = 256
_MOST_BLOCKS, _STEPS_PER_BLOCK, _MOST_PRODUCT_CELLS = 16, 1_000_000, 2**25
_ABSENT = np.empty(0)
_NO_ROWS = Response(_ABSENT)
_IDENTITY = Family(GAUSSIAN, IDENTITY)


class Pass(NamedTuple):
    """The results of one pass.

    Parameters
    ----------
    kept
        One row for each quantity that was asked for.
    products
        The weighted cross-products of the centred columns, with the working residual as a last column.
    """

    deviance: float
    valid: bool
    eta: Floats
    kept: Floats
    products: Floats | None


class Predictors(CodedColumns):
    """If there is an intercept, it is the first column. The place after the dense columns takes the residual."""

    def __init__(self, columns: Columns, has_intercept: bool = False, centres: Floats | None = None) -> None:
        super().__init__(columns)
        self.has_intercept = has_intercept
        if centres is not None:
            self.centres = centres

    def select(self, positions: Iterable[int]) -> "Predictors":
        """Some of the columns, in their order."""
        positions = list(positions)
        columns = Columns([self.columns.sources[j] for j in positions], self.n_rows)
        return Predictors(columns, self.has_intercept and 0 in positions)

    @functools.cached_property
    def centres(self) -> Floats:
        """Any value near the mean keeps the cross-products well conditioned, so a sample will do."""
        centres = np.zeros(len(self))
        if self.has_intercept and len(self.dense) > 1:
            step = max(self.n_rows // _CENTRING_SAMPLE, 1)
            with np.errstate(all="ignore"):
                means = np.array([column[::step] for column in self.dense.arrays[1:]]).mean(axis=1)
            centres[self.dense_positions[1:]] = means
        return centres

    def times(self, coefficients: Floats, offset: Floats | None = None) -> Floats:
        """The linear predictor."""
        response = _NO_ROWS if offset is None else Response(_ABSENT, offset=offset)
        return self.sweep(kernel.PREDICTOR_STAGE, _IDENTITY, response, coefficients).eta

    def means(self, family: Family, coefficients: Floats, offset: Floats | None, *quantities: int) -> Floats:
        """The mean or its slope, as ``quantities`` asks, one row each."""
        return self.sweep(
            kernel.MEAN_STAGE, family, Response(_ABSENT, offset=offset), coefficients, keep=quantities
        ).kept

    def cross_products(self, weights: Floats | None = None) -> Floats:
        """Of the columns less their ``centres``."""
        zeros = np.zeros(self.n_rows)
        products = self.sweep(kernel.CROSS_PRODUCT_STAGE, _IDENTITY, Response(zeros, weights), eta=zeros).products
        assert products is not None
        return products[:-1, :-1]

    def sweep(
        self,
        stage: int,
        family: Family,
        response: Response = _NO_ROWS,
        coefficients: Floats | None = None,
        eta: Floats | None = None,
        keep: Sequence[int] = (),
    ) -> Pass:
        """Go over all rows, from ``coefficients`` (``eta`` may then be an array to reuse) or else from ``eta``."""
        multiplies = stage == kernel.CROSS_PRODUCT_STAGE
        needs_only_total = stage >= kernel.DEVIANCE_STAGE and kernel.ROW_DEVIANCE not in keep
        is_binary = needs_only_total and family.distribution == BINOMIAL and response.is_plain_binary
        plan = Plan(stage, family.distribution, family.link, coefficients is not None, is_binary)
        eta = np.empty(self.n_rows) if eta is None else _as_kernel_array(eta)
        y, weights, offset = map(_as_kernel_array, (response.y, response.weights, response.offset))
        placed = self.placed(0 if coefficients is None else coefficients)
        centres = self.centres.take(self.dense_positions) if multiplies else _ABSENT
        wanted: Ints = np.array(keep, dtype=np.int64)
        kept, table = np.empty((len(keep), self.n_rows)), self.dense.table

        def task(block: tuple[int, int], stop: Bools) -> tuple[float, bool, Floats]:
            buffer = aligned(
                (kernel.N_QUANTITIES + rounded_up(len(self.dense) + 1, TILE) * multiplies, kernel.PADDED_CHUNK)
            )
            scratch, scaled = buffer[: kernel.N_QUANTITIES], buffer[kernel.N_QUANTITIES :]
            scaled[len(centres) :] = 0
            by_row = np.zeros((CHUNK if multiplies and len(self.slots) else 0, self.n_padded))
            products = aligned((self.n_places, self.n_places)) if multiplies else by_row
            products[:] = 0
            inputs = (plan, table, self.slots, centres, placed, (eta, y, weights, offset))
            return *kernel.sweep(*inputs, wanted, kept, scratch, scaled, by_row, products, *block, stop), products

        n_terms = len(self.dense) + 4 * len(self.slots) + 8
        steps = self.n_rows * n_terms * (1 + multiplies * n_terms / 32) / 8
        results = run_tasks(task, self._blocks(steps, multiplies), label="Pass over the rows", steps=steps)
        deviances, valid, parts = zip(*results, strict=True) if results else ((), (), ())
        products = functools.reduce(np.add, parts).take(self._in_order) if multiplies else None
        return Pass(sum(deviances), all(valid), eta, kept, products)

    def _blocks(self, steps: float, multiplies: bool) -> list[tuple[int, int]]:
        """They do not depend on the number of threads, so neither does the rounding."""
        most = min(_MOST_BLOCKS, _MOST_PRODUCT_CELLS // self.n_places**2) if multiplies else _MOST_BLOCKS
        n_blocks = 2 ** int(math.log2(max(min(4 * steps / _STEPS_PER_BLOCK, most), 1)))
        return row_blocks(self.n_rows, (self.n_rows // (n_blocks * CHUNK) + 1) * CHUNK)

    @functools.cached_property
    def _in_order(self) -> Ints:
        """Where each cross-product lies in the kernel's lower triangle."""
        places = np.append(self.places, len(self.dense))
        return np.asarray(np.maximum.outer(places, places) * self.n_places + np.minimum.outer(places, places))


def per_row(family: Family, response: Response | None, eta: Floats, *quantities: int) -> Floats:
    """Quantities of ``sweep`` at a linear predictor, one row each. Without a response: the mean and its slope."""
    stage = kernel.MEAN_STAGE if response is None else kernel.DEVIANCE_STAGE
    return Predictors(Columns([], len(eta))).sweep(stage, family, response or _NO_ROWS, eta=eta, keep=quantities).kept


def _as_kernel_array(values: Floats | None) -> Floats:
    """A read-only array has another type, which would compile again."""
    if values is None:
        return _ABSENT
    return values if values.flags.writeable and values.flags.c_contiguous else values.copy()
