"""What the kernels read and write."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.runtime.arrays import Array, Bools, Codes, Floats, Ints
from pyr_ch6.runtime.kernel import inner_kernel

# Unsigned, so that indexing with a row needs no test for a negative number.
Rows: TypeAlias = NDArray[np.uint32]
Sides: TypeAlias = NDArray[np.uint8]
# Narrow, because they are read in every column's order, and so should fit in the processor's cache.
Classes: TypeAlias = NDArray[np.uint16]

LEFT, RIGHT, NO_SIDE = 0, 1, 2
DATA_ORDER = 0  # The first list of rows.


class Control(NamedTuple):
    """R's ``rpart.control``, without ``cp`` and ``xval``."""

    minsplit: int = 20
    minbucket: int = 7
    maxcompete: int = 4
    maxsurrogate: int = 5
    usesurrogate: int = 2
    surrogatestyle: int = 0
    maxdepth: int = 30


class Response(NamedTuple):
    """The response and how mistakes count. These come from all rows, and stay the same in every fold.

    Parameters
    ----------
    values, classes
        The numbers, or the class codes.
    n_classes
        0 for a numeric response.
    split_factor, risk_factor
        What a unit of each class's weight counts for when choosing a split, and in a node's risk.
    loss
        By true and predicted class; empty if every mistake costs 1.
    screen_weights
        Each row's weight times its split factor; empty if that is 1 for all, up to rounding.
    x_log_x
        ``t * log(t)`` for whole ``t``, if the information screen can use it.
    """

    values: Floats
    classes: Classes
    weights: Floats
    unit_weights: bool
    n_classes: int
    information: bool
    split_factor: Floats
    risk_factor: Floats
    loss: Floats
    screen_weights: Floats
    x_log_x: Floats


@inner_kernel
def loss_of(loss: Floats, truth: int, predicted: int) -> float:
    return float(loss[truth, predicted] if loss.size else 0.0 if truth == predicted else 1.0)


class Predictors(NamedTuple):
    """The columns, and where their rows are listed.

    Parameters
    ----------
    x
        ``Columns.table``.
    level_start
        Where each unordered factor's levels begin among all levels. Other columns have none.
    has_gaps, has_ties
        Whether a column has missing values; and whether it is sorted, and two rows share a value.
    list_of
        Each column's list of rows: ascending with missing values last, or ``DATA_ORDER`` for a factor.
    home
        The list in whose order R sums a node's statistics.
    first_list
        The first list that has to follow the splits.
    """

    x: Ints
    level_start: Ints
    has_gaps: Bools
    has_ties: Bools
    cost: Floats
    list_of: Ints
    home: int
    first_list: int


# A node owns the stretch start:end of every list, and held_start:held_end of the held-out rows.
NODE = np.dtype(
    [
        *((name, np.int32) for name in ("parent", "right", "number", "start", "end", "n_left", "n_right")),
        *((name, np.int32) for name in ("held_start", "held_end", "held_left", "held_right")),
        *((name, np.int32) for name in ("n_competitors", "n_surrogates", "subtree_splits")),
        *((name, np.float64) for name in ("weight", "risk", "value", "reach", "ceiling", "complexity", "subtree_risk")),
    ],
    align=True,
)
# ``below`` is the side of the values below ``cut``. A factor has NO_SIDE there, and its levels' sides
# stand from ``sides_start``. A surrogate's ``improve`` is its agreement.
RULE = np.dtype(
    [
        *((name, np.int64) for name in ("column", "count", "below", "sides_start")),
        *((name, np.float64) for name in ("improve", "cut", "adj")),
    ]
)
# A predictor's best approximate gain, and the positions between which its best cut must lie.
SCREEN = np.dtype([("gain", np.float64), ("first", np.int64), ("last", np.int64), ("end", np.int64)])
# A level's totals. For a surrogate, ``count`` and ``weight`` are those that the primary sends left.
LEVEL = np.dtype(
    [
        *((name, np.int64) for name in ("count", "right_count")),
        *((name, np.float64) for name in ("weight", "right_weight", "sum", "key")),
    ]
)
# Unless ``cp`` is NaN, ``alpha`` becomes that share of the root's risk.
PROGRESS = np.dtype(
    [
        *((name, np.int64) for name in ("n_rows", "n_nodes", "n_rules", "n_sides", "owes_lists")),
        *((name, np.float64) for name in ("cp", "alpha", "largest_improve", "smallest_improve")),
    ]
)


class Search(NamedTuple):
    """Scratch space for finding one node's splits. ``found`` and ``sides`` hold each predictor's best.

    ``class_weights`` are the node's, and ``present`` begins with the classes that have some.
    """

    screens: Array
    found: Array
    sides: Sides
    ranked: Ints
    leaders: Floats
    levels: Array
    level_order: Ints
    level_classes: Floats
    class_weights: Floats
    present: Rows
    moved: Floats
    rest: Floats
    rest_scores: Floats
    counts: Ints
    eights: Floats


class Sample(NamedTuple):
    """One tree's rows: the lists, which have a row once for each draw of it, and each row's side and deepest node."""

    lists: Rows
    spare: Rows
    side: Sides
    where: Codes


class Growth(NamedTuple):
    """The tree so far, in preorder. A fold's tree keeps no rules: its held-out rows follow as it grows."""

    progress: Array
    nodes: Array
    class_weights: Floats
    rules: Array
    sides: Sides
