"""``hclust`` and ``cutree``."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.rbase.core.arguments import choice_of, count_of, number_of
from pyr_ch6.rbase.core.coercion import field_of, grid_of, integers, named_by, sides_of, strings
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models.shapes import Report, constant, in_r_order
from pyr_ch6.rbase.vectors.matrices import Distances
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError

__all__ = ["cutree", "hclust"]


def _linked(method: str, gaps: tuple[Floats, Floats], gap: float, sizes: tuple[float, float], others: Floats) -> Floats:
    """Lance and Williams's distances from the union of two clusters to each other one."""
    if method in ("single", "complete"):
        return (np.minimum if method == "single" else np.maximum)(*gaps)
    if method == "average":
        return (sizes[0] * gaps[0] + sizes[1] * gaps[1]) / sum(sizes)
    return ((sizes[0] + others) * gaps[0] + (sizes[1] + others) * gaps[1] - others * gap) / (sum(sizes) + others)


def _merges(distances: Floats, method: str) -> tuple[list[tuple[int, int]], list[float]]:
    """Of equally near pairs R joins the first, where SciPy may take another."""
    n = len(distances)
    gaps, sizes, names = distances + np.diag(np.full(n, np.inf)), np.ones(n), list(range(-1, -n - 1, -1))
    nearest, least = np.zeros(n, np.intp), np.full(n, np.inf)  # Each cluster's, among the later ones.
    merges, heights, stale = [], [], np.arange(n - 1)
    for step in range(1, n):
        for k in stale.tolist():
            nearest[k] = k + 1 + gaps[k, k + 1 :].argmin()
            least[k] = gaps[k, nearest[k]]
        i = int(least.argmin())
        j = int(nearest[i])
        first, second = sorted((names[i], names[j]), key=lambda name: (name > 0, abs(name)))
        merges.append((first, second))
        heights.append(least[i])
        gaps[i] = gaps[:, i] = _linked(method, (gaps[i], gaps[j]), least[i], (sizes[i], sizes[j]), sizes)
        gaps[j] = gaps[:, j] = gaps[i, i] = least[j] = np.inf
        sizes[i], names[i] = sizes[i] + sizes[j], step
        stale = np.flatnonzero(((nearest == i) | (nearest == j)) & np.isfinite(least))
    return merges, heights


@r_function("hclust", package="stats")
def hclust(d: Any, method: Any = "complete") -> Report:
    """Hierarchical clusters, by the method complete, single, average, ward.D or ward.D2."""
    method = choice_of(
        "ward.D" if method == "ward" else method, "method", ("ward.D", "ward.D2", "single", "complete", "average")
    )
    if not isinstance(d, Distances) or len(cells := grid_of(d.square)) < 2 or not np.isfinite(cells).all():
        raise InputError("hclust() needs the result of dist(), for two or more rows and without missing values.")
    power = 1 + (method == "ward.D2")
    merges, heights = _merges(cells**power, method)
    order, waiting = [], [len(merges)]
    while waiting:
        node = waiting.pop()
        waiting += merges[node - 1][::-1] if node > 0 else []
        order += [-node] * (node < 0)
    own = {"merge": np.array(merges), "height": np.array(heights) ** (1 / power), "order": integers(order)}
    own |= {
        "labels": strings(sides_of(d.square)[0]) if d.has_labels else None,
        "method": method,
        "dist.method": d.method,
    }
    lines = ["", "Call:", "hclust(d = d)", "", f"Cluster method   : {method} "]
    lines += [*[f"Distance         : {d.method} "] * bool(d.method), f"Number of objects: {len(cells)} ", ""]
    fields = in_r_order(
        "merge height order labels method call dist.method", {name: constant(own[name]) for name in own}
    )
    return Report(lambda: "\n".join(lines), ("hclust",), fields)


@r_function("cutree", package="stats", gives="vector", mode="integer", complete=True)
def cutree(tree: Any, k: Any = None, h: Any = None) -> Any:
    """Each row's cluster, for one number of clusters or one height."""
    merges = field_of(tree, "merge")
    n, names = len(merges) + 1, field_of(tree, "labels")
    n_joined = (field_of(tree, "height") <= number_of(h, "h")).sum() if k is None else n - count_of(k, "k")
    if not 0 <= n_joined < n:
        raise InputError(f"k must be from 1 to {n:,}.")
    top: dict[int, int] = {}
    for step in range(n_joined, 0, -1):
        top |= dict.fromkeys(merges[step - 1].tolist(), top.get(step, step))
    return integers(pd.factorize(np.array([top.get(-row, -row) for row in range(1, n + 1)]))[0] + 1, named_by(names))
