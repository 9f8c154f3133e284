"""A node's weight, value and risk, summed in R's order."""

import math
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.problem import Response, Rows, Search, loss_of
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.kernel import inner_kernel

_EPSILON = 2.0**-52


@inner_kernel
def summarise(node: Any, response: Response, rows: Rows, search: Search) -> tuple[int, tuple[float, float, float]]:
    """Fill in a node's weight, value and risk, and its classes in ``search``.

    Return how many classes it has; and its weight, mean and tolerance for the screens.
    """
    class_weights, counts, present, n_present = search.class_weights, search.counts, search.present, 0
    total, weighted_sum, lightest = 0.0, 0.0, math.inf if response.screen_weights.size else 1.0
    for k in range(response.n_classes):
        class_weights[k], counts[k] = 0.0, 0
    for i in range(node.start, node.end):
        row = rows[np.uint64(i)]
        weight = 1.0 if response.unit_weights else response.weights[row]
        total += weight
        if response.n_classes:
            code = response.classes[row]
            if response.unit_weights:
                counts[code] += 1  # The next row need not wait as long as for a sum of floats.
            else:
                class_weights[code] += weight
            weighted_sum += weight * response.risk_factor[code]
        else:
            weighted_sum += response.values[row] * weight
        if response.screen_weights.size:
            lightest = min(lightest, response.screen_weights[row])
    node.weight = total

    if response.n_classes:
        node.reach, screen_total = weighted_sum, 0.0
        for k in range(response.n_classes):
            class_weights[k] += counts[k]
            present[n_present] = k
            n_present += class_weights[k] > 0
            weighted_sum = class_weights[k] * (response.split_factor[k] if response.screen_weights.size else 1.0)
            screen_total += weighted_sum
        _choose_class(node, response, class_weights, present, n_present)
        total, mean = screen_total, weighted_sum / screen_total  # The mean is used with two classes only.
        scale, size, spread = total, 1.0, 8.0
    else:
        mean, scale, spread = weighted_sum / total, 0.0, 0.0
        for i in range(node.start, node.end):
            row = rows[np.uint64(i)]
            deviation = response.values[row] - mean
            scale += deviation * deviation * (1.0 if response.unit_weights else response.weights[row])
            spread = max(spread, abs(deviation))
        node.risk, node.value, size = scale, mean, abs(mean) + spread

    # How far a running total of weights can drift. A row lighter than that makes R's own scores erratic.
    drift = (node.end - node.start) * _EPSILON * total
    tolerance = 1e-9 * scale + 8 * drift * size * spread + 4 * drift * size * drift * size / lightest
    return n_present, (total, mean, tolerance if lightest > 16 * drift and 1e-100 < scale < 1e100 else math.inf)


@inner_kernel
def _choose_class(node: Any, response: Response, class_weights: Floats, present: Rows, n_present: int) -> None:
    """The first class of least risk. If all mistakes cost the same, only the heaviest classes can have it."""
    factor, heaviest, is_first = response.risk_factor, 0.0, True
    for place in range(0 if response.loss.size else n_present):
        heaviest = max(heaviest, class_weights[present[place]] * factor[present[place]])
    for predicted in range(response.n_classes):
        if class_weights[predicted] * factor[predicted] < heaviest - 1e-9 * node.reach:
            continue
        risk = 0.0
        for place in range(n_present):  # An absent class would add an exact zero.
            k = int(present[place])
            risk += class_weights[k] * loss_of(response.loss, k, predicted) * factor[k]
        if is_first or risk < node.risk:
            node.risk, node.value, is_first = risk, predicted, False
