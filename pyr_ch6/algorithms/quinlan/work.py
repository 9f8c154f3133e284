"""All that the kernels read and write while they build one tree."""

from pyr_ch6.runtime.arrays import Bools, Codes, Floats, Ints
from pyr_ch6.runtime.records import Record, opener

ID3, C45, C50 = range(3)
NUMBER, ORDERED, NOMINAL = range(3)
LEAF = NO_NODE = MISSING = -1
NO_TEST = -1.0  # The gain of a column that cannot split a node.


class Work(Record):
    """A matrix is flat, by rows. C5.0 holds weights in single precision, though in these arrays of doubles."""

    # Settings
    method: int
    min_cases: float
    confidence: float
    z: float  # The normal deviate that goes with the confidence.
    groups_levels: bool
    prunes: bool
    raises: bool
    unit_weights: bool  # For C5.0's first tree, if no weights were given.
    leaves_per_weight: float  # What a boosted C5.0 tree may have, or 0 for no limit.

    # The data
    n_rows: int
    n_columns: int
    n_classes: int
    codes: Codes  # By column: a level, a number's rank among the distinct ones, or MISSING.
    kinds: Ints
    value_start: Ints
    values: Floats  # Each column's distinct numbers, ascending; for a factor, one place per level.
    least_gap: Floats  # Per column: numbers this close are never parted.
    many_levels: Bools
    y: Codes
    weights: Floats
    integer_terms: Floats  # v lg v for each whole v up to n_rows.
    log_lines: Floats

    # The nodes. A node's children are adjacent.
    n_nodes: int
    most_nodes: int
    column: Ints
    cut: Ints  # The highest rank that takes the first branch; for a factor, where its branches start in maps.
    first_child: Ints
    n_children: Ints
    predicted: Ints
    weight: Floats
    class_weights: Floats
    gain: Floats
    information: Floats
    may_regrow: Bools
    n_mapped: int
    most_mapped: int
    maps: Codes  # The branch of each level. It starts with 0, 1, 2, ..., for all tests with one branch per level.

    # Where a pass through the tree stands at each node
    rows: Codes
    parent: Ints
    first: Ints
    end: Ints
    branch: Ints
    cursor: Ints  # Where the rows that lack the tested value now start.
    n_missing: Ints
    missing_weight: Floats
    counts_rows: Bools  # Until a test meets gaps, C5.0 counts unit weights, and so misses their rounding errors.
    n_known: Ints  # The rows that the parent's test sends here, and their weight.
    known_weight: Floats
    fraction: Floats
    inflow: Floats  # The known weight, and the share of the missing. It is 0 for a branch that the pass skips.
    flow: Floats  # The weight, errors and class totals of the node as a leaf, for the rows of this pass.
    errors: Floats
    class_flows: Floats  # Only for C5.0.
    cost: Floats  # The errors of the subtree, counted or estimated.
    n_leaves: Ints

    # The node whose tests are being scored. Its classes are numbered anew, without those that it lacks.
    n_present: int
    place_of_class: Codes
    has_whole_weights: bool  # And their sum is at most n_rows.
    totals: Floats
    node_y: Codes
    node_weights: Floats
    known: Floats  # The class totals of the rows that have a value, and the weight of the others.
    unknown: float
    gains: Floats
    informations: Floats
    cuts: Ints
    n_branches: Ints
    root_scores: Floats  # Per column: the gain and split information.

    # Scratch
    spare_rows: Codes
    row_branches: Codes
    keys: Ints
    spare_keys: Ints
    buckets: Ints
    bounds: Floats
    low: Floats
    class_terms: Floats
    table: Floats  # By level and class.
    level_weights: Floats
    level_terms: Floats
    live_groups: Ints
    group_of: Ints
    groupings: Codes  # Each column's best, placed by grouping_start.
    grouping_start: Ints
    pair_losses: Floats
    least_losses: Floats  # At most the least in each row of pair_losses.
    stirling: Floats
    listed: Ints

    # The best cut of the last numeric column
    n_cuts: int
    cut_place: int
    cut_terms: float
    low_weight: float

    stop: Bools
    out_of_room: bool


open_work = opener(Work)
