"""``kmeans`` and ``cmdscale``, with which scripts look at their data before they classify."""

from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.algorithms.kmeans import means_of, transfer_rows, two_nearest
from pyr_ch6.rbase.core.arguments import count_of, flag_of
from pyr_ch6.rbase.core.coercion import grid_of, integers, numeric, sides_of, strings
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.models.shapes import Report, constant, matrix
from pyr_ch6.rbase.output.printing import Style, lines_of
from pyr_ch6.rbase.statistics.draws import sample_int
from pyr_ch6.rbase.vectors.algebra import eigen
from pyr_ch6.rbase.vectors.matrices import two_way
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, warn

__all__ = ["cmdscale", "kmeans"]


def _clustered(x: Floats, start: Floats, most_rounds: int) -> dict[str, Any]:
    own, second = two_nearest(x, start)
    k, sizes = len(start), np.bincount(own, minlength=len(start))
    if not sizes.all():
        raise InputError("A cluster is empty. Try other initial centres.")
    room = np.zeros(len(x)), np.zeros(3 * k, np.int64)
    rounds = 1 if k == 1 else transfer_rows(x, means_of(x, own, sizes), sizes, own, second, *room, most_rounds)
    if not 0 < rounds <= most_rounds:
        warn("kmeans did not converge. Raise iter.max.")
    centres = means_of(x, own, sizes)
    squares = np.bincount(np.tile(own, x.shape[1]), ((x - centres[own]) ** 2).ravel(order="F"), k)
    return {"own": own, "centres": centres, "squares": squares, "sizes": sizes, "rounds": rounds}


@r_function("kmeans", package="stats", draws=True)
def kmeans(x: Any, centers: Any, iter_max: Any = 10, nstart: Any = 1) -> Report:
    """Hartigan and Wong's k-means, from R's random starts."""
    read = numeric(two_way(x), "Every column")
    cells, (rows, columns) = np.ascontiguousarray(grid_of(read)), sides_of(read)
    if not np.isfinite(cells).all():
        raise InputError("kmeans() cannot take missing or infinite values. Drop or fill them first.")
    runs = [_clustered(cells, start, count_of(iter_max, "iter.max")) for start in _starts(cells, centers, nstart)]
    best = min(runs, key=lambda run: float(run["squares"].sum(dtype=np.longdouble)))
    total, within = ((cells - cells.mean(axis=0)) ** 2).sum(), best["squares"].sum()
    items = {
        "cluster": integers(best["own"] + 1, rows),
        "centers": matrix(best["centres"], [str(k + 1) for k in range(len(best["sizes"]))], columns),
        "totss": total,
        "withinss": best["squares"],
        "tot.withinss": within,
        "betweenss": total - within,
        "size": integers(best["sizes"]),
    }
    fields = {name: constant(item) for name, item in items.items()} | dict.fromkeys(["iter", "ifault"])

    def text() -> str:
        sizes = ", ".join(map(str, best["sizes"]))
        lines = [f"K-means clustering with {len(best['sizes'])} clusters of sizes {sizes}"]
        titles = ("Cluster means", "Clustering vector", "Within cluster sum of squares by cluster")
        for title, name in zip(titles, ("centers", "cluster", "withinss"), strict=True):
            lines += ["", f"{title}:", *lines_of(items[name], Style())]
        lines += [f" (between_SS / total_SS = {100 * (total - within) / total:5.1f} %)", "", "Available components:"]
        return "\n".join([*lines, "", *lines_of(strings(fields), Style())])

    return Report(text, ("kmeans",), fields)


def _starts(cells: Floats, centers: Any, nstart: Any) -> list[Floats]:
    given = numeric(two_way(centers), "centers")
    if len(given) > 1:
        if grid_of(given).shape[1] != cells.shape[1]:
            raise InputError("centers needs as many columns as x has.")
        return [grid_of(given)]
    k, count = count_of(given, "centers"), count_of(nstart, "nstart")
    if not 0 < k < len(cells) or not count:
        raise InputError(f"centers must be from 1 to {len(cells) - 1:,}, and nstart at least 1.")
    if count == 1 and len(np.unique(first := cells[sample_int(len(cells), k) - 1], axis=0)) == k:
        return [first]
    distinct = pd.DataFrame(cells).drop_duplicates().to_numpy()
    return [distinct[sample_int(len(distinct), k) - 1] for _ in range(count)]


@r_function("cmdscale", package="stats", lacks=("add", "list."))
def cmdscale(d: Any, k: Any = 2, eig: Any = False, *, x_ret: Any = False) -> Any:
    """Classical scaling: coordinates whose distances are near those given."""
    read, count = numeric(two_way(d), "d"), count_of(k, "k")
    centred = grid_of(read) ** 2
    if centred.shape[0] != centred.shape[1] or np.isnan(centred).any() or not 0 < count < len(centred):
        raise InputError("cmdscale() needs distances without missing values, and k below their number of rows.")
    for axis in (1, 0):
        # Summed in order, since the signs of the axes can turn on the last bit.
        centred = centred - centred.cumsum(axis=axis).take([-1], axis) / len(centred)
    sizes, axes = eigen(-centred / 2, symmetric=True).values()
    count = min(count, int((sizes > 0).sum()))
    points = matrix(axes[:, :count] * np.sqrt(sizes[:count]), sides_of(read)[0])
    if not (flag_of(eig, "eig") or flag_of(x_ret, "x.ret")):
        return points
    fit = sizes[:count].sum() / np.array([np.abs(sizes).sum(), np.maximum(sizes, 0).sum()])
    return {"points": points, "eig": sizes if eig else None, "x": centred if x_ret else None, "ac": 0, "GOF": fit}
