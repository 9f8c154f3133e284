"""What the kernels of one growing tree share."""

from pyr_ch6.runtime.arrays import Codes, Floats, Ints
from pyr_ch6.runtime.records import Record, opener

LEAF = -1


class Grower(Record):
    """Predictors are numbered with the numbers first, then the unordered factors.

    The rows are sorted by class, and stay so within each node. A node's classes are its "runs", numbered from 0.
    """

    alpha: float
    minsplit: int
    minbucket: int
    maxdepth: int

    n_numbers: int
    n_factors: int
    numbers: Floats  # Row by row.
    slots: Codes  # Row by row. Factor j owns the slots from slot_start[j]: its levels, and a last for missing values.
    slot_start: Ints
    y: Codes
    fold_of: Ints
    rows: Codes  # The training rows, then the held-out ones. A node owns a stretch of each.
    spare_rows: Codes

    waiting: Ints  # A row is a node's parent, and the start and end of its training and held-out rows.
    moments: Floats
    sums: Floats
    n_runs: int
    run_start: Ints
    cells: Codes  # By slot and run; all 0 between uses.
    run_totals: Floats
    run_scores: Floats
    run_sides: Ints
    levels: Ints  # The slots of the chosen factor that the node has.
    level_totals: Floats  # By slot; all 0 between uses.
    level_scores: Floats
    # The cells of those levels that have rows, level by level.
    filled_start: Ints
    filled_runs: Codes
    filled_counts: Floats
    values: Floats  # By row: the chosen predictor, as a number.

    # By node, parents first. The left child follows its parent.
    parent: Ints
    depth: Ints
    start: Ints
    end: Ints
    errors: Ints
    held_out_errors: Ints
    predictor: Ints
    cut: Floats
    fallback: Ints
    test: Ints
    statistic: Floats
    log_p: Floats


open_grower = opener(Grower)
