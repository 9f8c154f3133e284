"""Take rows down a tree, depth first. A node's rows are ``rows[first:end]``."""

from pyr_ch6.algorithms.quinlan.entropy import held
from pyr_ch6.algorithms.quinlan.work import C50, LEAF, MISSING, NO_NODE, NUMBER, Work
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards

ROUNDING = 1e-6  # Within this, C4.5 counts weights and gains as equal.
_LEAST_C50_BRANCH = 0.05


@inner_kernel
def count(work: Work, node: int) -> int:
    """Set ``totals`` and the node's ``flow`` and ``errors``. Return the best class."""
    totals, rows, y, weights = work.totals, work.rows, work.y, work.weights
    for k in range(work.n_classes):
        totals[k] = 0.0
    for place in range(work.first[node], work.end[node]):
        totals[y[rows[place]]] += weights[rows[place]]
    weight, best, margin = 0.0, 0, 0.0 if work.method == C50 else ROUNDING
    for k in range(work.n_classes):
        weight = held(work, weight + totals[k])
        if totals[k] > totals[best] + margin:
            best = k
    for k in range(work.n_classes if work.method == C50 else 0):
        work.class_flows[node * work.n_classes + k] = totals[k]
    work.flow[node], work.errors[node] = weight, held(work, weight - totals[best])
    return best


@inner_kernel
def count_and_keep(work: Work, node: int) -> None:
    work.predicted[node] = count(work, node)
    work.weight[node] = work.flow[node]
    for k in range(work.n_classes):
        work.class_weights[node * work.n_classes + k] = held(work, work.totals[k])


@inner_kernel
def divide(work: Work, node: int) -> None:
    """Order an inner node's rows by branch, after those that lack the value, ready for ``next_child``."""
    column, cut, child, first = work.column[node], work.cut[node], work.first_child[node], work.first[node]
    if column == LEAF:
        return
    codes, rows, branches = onwards(work.codes, column * work.n_rows), onwards(work.rows, first), work.row_branches
    n, weights, maps = work.end[node] - first, work.weights, onwards(work.maps, cut)
    # Both have room before their start, for MISSING.
    sizes, totals = work.group_of, work.level_weights
    for branch in range(MISSING, work.n_children[node]):
        sizes[branch], totals[branch] = 0, 0.0
    if work.kinds[column] == NUMBER:
        for place in range(n):
            code = codes[rows[place]]
            branches[place] = (code > cut) - (code == MISSING)
    else:
        for place in range(n):
            code = codes[rows[place]]
            branches[place] = MISSING if code == MISSING else maps[code]
    for place in range(n):
        work.spare_rows[place] = rows[place]
        sizes[branches[place]] += 1
        totals[branches[place]] += weights[rows[place]]
    if work.counts_rows[node]:
        for branch in range(MISSING, work.n_children[node]):
            totals[branch] = sizes[branch]
    work.n_missing[node], work.missing_weight[node] = sizes[MISSING], held(work, totals[MISSING])
    work.cursor[node], work.branch[node] = first, -1
    start, sizes[MISSING] = sizes[MISSING], 0
    for branch in range(work.n_children[node]):
        work.n_known[child + branch], work.known_weight[child + branch] = sizes[branch], held(work, totals[branch])
        sizes[branch], start = start, start + sizes[branch]
    for place in range(n):
        start = sizes[branches[place]]
        rows[start], sizes[branches[place]] = work.spare_rows[place], start + 1


@inner_kernel
def next_child(work: Work, node: int) -> int:
    """Leave the current branch and enter the next that gets rows. Return its node, or ``NO_NODE``."""
    if work.column[node] == LEAF:
        return NO_NODE
    if work.branch[node] >= 0:
        _leave(work, node, work.first_child[node] + work.branch[node])
    missing = work.missing_weight[node]
    known = held(work, work.flow[node] - missing)
    for branch in range(work.branch[node] + 1, work.n_children[node]):
        child = work.first_child[node] + branch
        fraction = held(work, work.known_weight[child] / known) if known > 0 else 0.0
        inflow = held(work, work.known_weight[child] + held(work, fraction * missing))
        work.parent[child], work.first[child] = node, work.cursor[node]
        work.counts_rows[child] = work.counts_rows[node] and not work.n_missing[node]
        work.end[child] = work.cursor[node] + work.n_missing[node] + work.n_known[child]
        if fraction > 0 and (work.method != C50 or inflow >= _LEAST_C50_BRANCH):
            work.branch[node], work.fraction[child], work.inflow[child] = branch, fraction, inflow
            for place in range(work.cursor[node], work.cursor[node] + work.n_missing[node]):
                work.weights[work.rows[place]] = held(work, work.weights[work.rows[place]] * fraction)
            return child  # type: ignore[no-any-return]
        work.fraction[child], work.inflow[child] = 1.0, 0.0
        _leave(work, node, child)
    return NO_NODE


@inner_kernel
def _leave(work: Work, node: int, child: int) -> None:
    """Move the rows that lack the value next to the following branch's, and give them back their weight."""
    work.cursor[node] += work.n_known[child]
    if work.n_missing[node] and work.n_known[child]:
        codes, rows, last = onwards(work.codes, work.column[node] * work.n_rows), work.rows, work.end[child] - 1
        for place in range(last, work.first[child] - 1, -1):
            row = rows[place]
            if codes[row] == MISSING:
                rows[place], rows[last], last = rows[last], row, last - 1
        for place in range(last + 1, work.end[child]):
            # The rounding errors of this division stay, and C5.0's trees depend on them.
            work.weights[rows[place]] = held(work, work.weights[rows[place]] / work.fraction[child])
