"""Grow a subtree from its root's rows."""

from pyr_ch6.algorithms.quinlan.c45_tests import choose_for_c45, choose_for_id3, score_for_c45
from pyr_ch6.algorithms.quinlan.c50_tests import choose_for_c50, is_grouped, leaf_allowance, score_for_c50
from pyr_ch6.algorithms.quinlan.descent import ROUNDING, count_and_keep, divide, next_child
from pyr_ch6.algorithms.quinlan.entropy import held, n_levels_of
from pyr_ch6.algorithms.quinlan.work import C45, C50, LEAF, NO_NODE, NO_TEST, ORDERED, Work
from pyr_ch6.runtime.kernel import inner_kernel


@inner_kernel
def is_interrupted(work: Work) -> bool:
    return bool(work.out_of_room or work.stop[0])


@inner_kernel
def grow(work: Work, root: int, keeps_test: bool) -> None:
    """With ``keeps_test``, the root has its test already, and gets new branches."""
    node, is_new = root, True
    while not is_interrupted(work):
        if is_new:
            if not (keeps_test and node == root):
                count_and_keep(work, node)
                _find_test(work, node)
            if work.column[node] != LEAF:
                _add_children(work, node)
            divide(work, node)
            if work.method == C50 and work.column[node] != LEAF:
                _withhold_light_rows(work, node)
        child = next_child(work, node)
        if child != NO_NODE:
            node, is_new = child, True
            continue
        if not (keeps_test and node == root):
            _collapse_if_no_better(work, node)
        if node == root:
            return
        node, is_new = work.parent[node], False


@inner_kernel
def _find_test(work: Work, node: int) -> None:
    weight, work.column[node] = work.flow[node], LEAF
    if work.method == C50:
        is_pure = work.totals[work.predicted[node]] >= 0.999 * weight
        if is_pure or weight < 2 * work.min_cases or leaf_allowance(work, node) < 2:
            return
    elif work.errors[node] < ROUNDING or weight < 2 * work.min_cases - ROUNDING:
        return
    _gather_rows(work, node)
    for column in range(work.n_columns):
        work.gains[column], work.informations[column] = NO_TEST, 1.0
        if work.stop[0]:
            return
        if work.method == C50:
            score_for_c50(work, node, column)
        else:
            score_for_c45(work, node, column)
        if node == 0:
            work.root_scores[2 * column] = work.gains[column]
            work.root_scores[2 * column + 1] = work.informations[column]
    if work.method == C50:
        column = choose_for_c50(work, node)
    else:
        column = choose_for_c45(work) if work.method == C45 else choose_for_id3(work)
    if column == LEAF:
        return
    work.cut[node], work.n_children[node] = work.cuts[column], work.n_branches[column]
    work.gain[node], work.information[node] = work.gains[column], work.informations[column]
    if work.kinds[column] == ORDERED or is_grouped(work, column):
        n_levels = n_levels_of(work, column)
        if work.n_mapped + n_levels > work.most_mapped:
            work.out_of_room = True
            return
        for level in range(n_levels):
            work.maps[work.n_mapped + level] = work.groupings[work.grouping_start[column] + level]
        work.cut[node], work.n_mapped = work.n_mapped, work.n_mapped + n_levels
    work.column[node] = column


@inner_kernel
def _gather_rows(work: Work, node: int) -> None:
    n_present, weight, is_whole = 0, 0.0, True
    for k in range(work.n_classes):
        total = work.totals[n_present] = work.totals[k]
        work.place_of_class[k] = n_present if total > 0 else 0  # A row's weight can have dwindled to 0.
        n_present, weight = n_present + (total > 0), weight + total
    for place in range(work.end[node] - work.first[node]):
        row = work.rows[work.first[node] + place]
        work.node_y[place], work.node_weights[place] = work.place_of_class[work.y[row]], work.weights[row]
        is_whole &= work.weights[row] == int(work.weights[row])
    work.n_present, work.has_whole_weights = n_present, is_whole and weight <= work.n_rows


@inner_kernel
def _add_children(work: Work, node: int) -> None:
    """They start as empty leaves, and stay so if no rows reach them."""
    if work.n_nodes + work.n_children[node] > work.most_nodes:
        work.out_of_room, work.column[node] = True, LEAF
        return
    work.first_child[node], work.n_nodes = work.n_nodes, work.n_nodes + work.n_children[node]
    for child in range(work.first_child[node], work.n_nodes):
        work.column[child], work.predicted[child] = LEAF, work.predicted[node]
        work.weight[child] = work.cost[child] = 0.0
        for k in range(work.n_classes):
            work.class_weights[child * work.n_classes + k] = 0.0


@inner_kernel
def _withhold_light_rows(work: Work, node: int) -> None:
    """Where many rows would be copied into many branches, C5.0 grows them without the lightest."""
    n_rows, n_missing = work.end[node] - work.first[node], work.n_missing[node]
    n_forks = work.n_children[node] + (not is_grouped(work, work.column[node]))
    if n_rows > 1000 and 2 * n_missing > n_rows and n_forks >= 10:
        for place in range(work.first[node], work.first[node] + n_missing):
            row = work.rows[place]
            if work.weights[row] < 0.1:
                work.rows[place], work.rows[work.cursor[node]] = work.rows[work.cursor[node]], row
                work.cursor[node] += 1
                work.n_missing[node] -= 1


@inner_kernel
def _collapse_if_no_better(work: Work, node: int) -> None:
    """ID3 keeps every test. The others drop a subtree that makes as many errors as a leaf would."""
    errors = work.cost[node] = work.errors[node]
    if work.column[node] == LEAF:
        return
    below = 0.0
    for child in range(work.first_child[node], work.first_child[node] + work.n_children[node]):
        below = held(work, below + work.cost[child])
    if (work.method == C50 and below >= 0.999 * errors) or (work.method == C45 and below >= errors - 1e-3):
        work.column[node], work.n_nodes = LEAF, work.first_child[node]
    else:
        work.cost[node] = below
