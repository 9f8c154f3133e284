"""C5.0's greedy grouping of a factor's levels. A merged group takes the place of its first level."""

import numpy as np

from pyr_ch6.algorithms.quinlan.entropy import (
    combined_information,
    information,
    lg,
    n_levels_of,
    single,
    split_information,
)
from pyr_ch6.algorithms.quinlan.work import Work
from pyr_ch6.runtime.kernel import inner_kernel
from pyr_ch6.runtime.records import onwards

_NEGLIGIBLE = 1e-4
_ABSENT = -1


@inner_kernel
def gain_of(work: Work, weight: float, entropy: float, terms: float) -> float:
    """The gain of a partition of a factor's known rows that leaves the information ``terms``."""
    return max(single(1 - single(work.unknown / weight)) * (entropy - terms / single(weight - work.unknown)), 0.0)


@inner_kernel
def group_levels(work: Work, column: int, weight: float, entropy: float) -> None:
    """Find the grouping with the best gain ratio, after a charge for the number of groupings of its size."""
    n_levels, live, n_groups, heaviest, terms = n_levels_of(work, column), work.live_groups, 0, 0.0, 0.0
    for level in range(n_levels):
        work.group_of[level] = _ABSENT
        if work.level_weights[level] > _NEGLIGIBLE:
            work.group_of[level], live[n_groups], n_groups = level, level, n_groups + 1
            work.level_terms[level] = information(work, onwards(work.table, level * work.n_present), work.n_present)
            terms += work.level_terms[level]
            heaviest = max(heaviest, work.level_weights[level])
    if heaviest < work.min_cases or n_groups < 2:
        return
    n_present, gain = n_groups, gain_of(work, weight, entropy, terms)
    best = _compete(work, column, n_groups, weight, gain, 0.0, -np.inf)

    n_groups = _merge_look_alikes(work, n_groups)
    _count_groupings(work, n_present, n_groups)
    if n_groups < n_present and _n_large(work, n_groups) >= 2:
        best = _compete(work, column, n_groups, weight, gain, _penalty(work, n_present, n_groups), best)

    # A pair's loss is kept under the places that its groups have now.
    width, places = n_groups, work.listed
    for i in range(n_groups if n_groups > 2 else 0):
        places[live[i]], work.least_losses[i] = i, -np.inf
        for j in range(i + 1, 0 if work.stop[0] else n_groups):
            work.pair_losses[i * width + j] = _loss(work, live[i], live[j])
    while n_groups > 2 and not work.stop[0]:
        terms, large = 0.0, work.min_cases - _NEGLIGIBLE
        for i in range(n_groups):
            terms += work.level_terms[live[i]]
        keeps_large, first, second, bar = _n_large(work, n_groups) == 2, 0, 0, 0.0
        for i in range(n_groups):
            if gain_of(work, weight, entropy, terms + work.least_losses[places[live[i]]]) <= bar:
                continue
            losses, least = onwards(work.pair_losses, places[live[i]] * width), np.inf
            is_kept = keeps_large and work.level_weights[live[i]] >= large
            for j in range(i + 1, n_groups):
                loss = losses[places[live[j]]]
                merged_gain, least = gain_of(work, weight, entropy, terms + loss), min(least, loss)
                if merged_gain > bar and not (is_kept and work.level_weights[live[j]] >= large):
                    first, second, gain, bar = i, j, merged_gain, merged_gain + _NEGLIGIBLE
            work.least_losses[places[live[i]]] = least
        if not second:
            break
        n_groups = _merge(work, first, second, n_groups)
        for i in range(n_groups if n_groups > 2 else 0):
            low, high = live[min(i, first)], live[max(i, first)]
            if i != first:
                loss = work.pair_losses[places[low] * width + places[high]] = _loss(work, low, high)
                work.least_losses[places[low]] = min(work.least_losses[places[low]], loss)
        best = _compete(work, column, n_groups, weight, gain, _penalty(work, n_present, n_groups), best)


@inner_kernel
def _compete(work: Work, column: int, n_groups: int, weight: float, gain: float, penalty: float, best: float) -> float:
    """Keep the present grouping if its value is at least ``best``. Return the higher value."""
    for i in range(n_groups):
        work.bounds[i] = work.level_weights[work.live_groups[i]]
    bits = split_information(work, work.bounds, n_groups) / weight
    value = (gain - penalty / weight) / bits
    if not value >= best:
        return best
    work.gains[column], work.informations[column] = gain - penalty / single(weight - work.unknown), bits
    branches, n_numbered, any_absent = onwards(work.groupings, work.grouping_start[column]), 0, False
    for level in range(n_levels_of(work, column)):
        group = work.group_of[level]
        if group == level:
            branches[level], n_numbered = n_numbered, n_numbered + 1
        elif group == _ABSENT:
            branches[level], any_absent = n_groups, True
        else:
            branches[level] = branches[group]
    work.n_branches[column] = n_groups + any_absent
    return value


@inner_kernel
def _n_large(work: Work, n_groups: int) -> int:
    n_large = 0
    for i in range(n_groups):
        n_large += work.level_weights[work.live_groups[i]] >= work.min_cases - _NEGLIGIBLE
    return n_large


@inner_kernel
def _loss(work: Work, first: int, second: int) -> float:
    """The information that is left by merging two groups, beyond what they leave apart."""
    one, other = onwards(work.table, first * work.n_present), onwards(work.table, second * work.n_present)
    return combined_information(work, one, other, 1.0) - work.level_terms[first] - work.level_terms[second]  # type: ignore[no-any-return]


@inner_kernel
def _merge(work: Work, first: int, second: int, n_groups: int) -> int:
    """Merge the groups at two places among the live ones. Return how many are left."""
    kept, gone, n_classes = work.live_groups[first], work.live_groups[second], work.n_present
    for k in range(n_classes):
        work.table[kept * n_classes + k] += work.table[gone * n_classes + k]
    work.level_weights[kept] += work.level_weights[gone]
    work.level_terms[kept] = information(work, onwards(work.table, kept * n_classes), n_classes)
    work.group_of[gone] = kept
    for i in range(second, n_groups - 1):
        work.live_groups[i] = work.live_groups[i + 1]
    return n_groups - 1


@inner_kernel
def _merge_look_alikes(work: Work, n_groups: int) -> int:
    first, second, n_classes = 0, 1, work.n_present
    while second < n_groups and not work.stop[0]:
        one, other, k = work.live_groups[first], work.live_groups[second], 0
        while k < n_classes:
            share = work.table[one * n_classes + k] / work.level_weights[one]
            if abs(share - work.table[other * n_classes + k] / work.level_weights[other]) > 0.001:
                break
            k += 1
        if k == n_classes:
            n_groups = _merge(work, first, second, n_groups)
        else:
            second += 1
        if second == n_groups:
            first, second = first + 1, first + 2
    return n_groups


@inner_kernel
def _count_groupings(work: Work, n_levels: int, most_groups: int) -> None:
    """Fill ``stirling`` with the number of ways to put the levels in so many groups."""
    ways = work.stirling
    for n_groups in range(most_groups + 1):
        ways[n_groups] = n_groups == 1
    for n_placed in range(2, n_levels + 1):
        for n_groups in range(min(n_placed, most_groups), 1, -1):
            ways[n_groups] = ways[n_groups - 1] + n_groups * ways[n_groups]


@inner_kernel
def _penalty(work: Work, n_levels: int, n_groups: int) -> float:
    ways = work.stirling[n_groups]
    return lg(ways) if ways < np.inf else (n_levels - n_groups) * lg(float(n_groups))
