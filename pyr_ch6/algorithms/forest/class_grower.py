"""The working memory for growing classification trees."""

import numpy as np
from numpy.typing import NDArray

from pyr_ch6.algorithms.forest.contest import PADDING
from pyr_ch6.algorithms.forest.grower import Grower, shared_fields
from pyr_ch6.algorithms.forest.problem import Problem
from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.simd import WIDTH, aligned

N_MASKS = 512
MOST_BINS = 2**15
WEIGHT, SQUARES = 0, 1
LOW_WORD = 2**32 - 1
# R passes over a split that leaves no more weight than this on one side.
LEAST_WEIGHT = 1e-5
NO_SCORE = -1e25
_UNITS = aligned((WIDTH + WIDTH // 2, WIDTH))
_UNITS[:WIDTH], _UNITS[WIDTH:] = np.eye(WIDTH), np.eye(WIDTH // 2).repeat(2, axis=1)


class ClassGrower(Grower):
    """A tree holds each sampled row once."""

    y: Codes
    n_classes: int
    class_weights: Floats
    is_whole: bool  # Every draw weighs exactly 1, so no sum depends on its order.
    is_packed: bool  # ...and there are two classes, so that one integer sum counts both.
    times: Codes  # How often each row was drawn.
    row_weights: Floats
    # Beside ``rows``. A mark is the row's draws, above its class or, if packed, its draws of the second class.
    marks: Ints
    weights: Floats
    best_keys: Codes
    neighbours: Codes  # By node: the rows on either side of its cut.
    # The node at hand: its rows, its classes with their totals, and the sum of those and of their squares.
    start: int
    count: int
    n_present: int
    present: Codes
    # Up to eight classes are summed in lanes, which is much quicker than in memory when one of them prevails.
    units: Floats  # Eight rows of eight with a 1 on the diagonal; then four with a pair of ones.
    lane_of: Codes  # By class: its place in ``present``.
    sums: Floats
    lightest: Floats  # The least class weight.
    totals: Floats
    sides: Floats  # By place in ``present``: the left total, and minus the right one.
    # By gap: both sides' draws if packed; or else pairs of their weights, and of their sums of squared class totals.
    prefixes: Ints
    side_weights: Floats
    side_squares: Floats
    bins: Codes  # Draws by class and rank.
    # For factors.
    table: Floats  # Class by level.
    has_two_levels: bool
    tallies: Ints  # By row of the node at hand: its draws, in the field of bits that its class has.
    tally_bits: int  # The width of a field, or 0 if the node's classes do not fit in one word.
    class_shifts: Ints
    subsets: Ints
    tosses: NDArray[np.uint8]
    members: Floats
    # By mask.
    left_totals: Floats
    left_weight: Floats
    left_squares: Floats
    right_squares: Floats


def new_class_grower(problem: Problem) -> ClassGrower:
    n_rows, n_classes, most_levels = len(problem.y), problem.n_classes, int(problem.n_levels.max())
    fields = shared_fields(problem, half := min(n_rows, int(problem.settings.sampling.sizes.sum())))
    room, sides = len(fields["keys"]), aligned((2 * n_classes + PADDING,))
    sides.fill(0.0)
    is_packed = problem.counts_are_whole and n_classes == 2
    return ClassGrower(
        **fields,
        y=problem.y,
        n_classes=n_classes,
        class_weights=problem.class_weights,
        is_whole=problem.counts_are_whole,
        is_packed=is_packed,
        neighbours=np.empty(2 * fields["most_nodes"], np.int32),
        row_weights=np.empty(n_rows),
        marks=np.empty(2 * half + 1, np.int64),
        weights=np.empty(2 * half + 1),
        best_keys=np.zeros(room, np.int32),
        totals=np.zeros(n_classes + PADDING),
        sides=sides,
        prefixes=np.zeros(room, np.int64),
        **{name: np.zeros(0 if is_packed else 2 * room) for name in ("side_weights", "side_squares")},
        bins=np.empty(MOST_BINS, np.int32),
        table=np.empty(n_classes * most_levels),
        units=_UNITS,
        lane_of=np.empty(n_classes, np.int32),
        present=np.empty(n_classes + 1, np.int32),
        sums=np.empty(2),
        lightest=problem.class_weights.min(keepdims=True),
        tallies=np.empty(half, np.int64),
        class_shifts=np.empty(n_classes, np.int64),
        has_two_levels=(problem.n_levels == 2).any(),
        subsets=np.empty(N_MASKS, np.int64),
        tosses=np.empty(N_MASKS * most_levels, np.uint8),
        members=np.empty(N_MASKS * most_levels),
        **{name: np.empty(N_MASKS) for name in ("left_totals", "left_weight", "left_squares", "right_squares")},
    )
