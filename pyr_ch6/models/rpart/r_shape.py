"""A fitted tree in the shape of R's object, and back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyr_ch6.algorithms.rpart.fitted import Nodes, RpartTree, Splits
from pyr_ch6.rmath.collation import sorted_as_r
from pyr_ch6.rmath.sums import r_sum
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import RError, listing

LEAF = "<leaf>"
CPTABLE_COLUMNS = ("CP", "nsplit", "rel error", "xerror", "xstd")


def is_classification(tree: RpartTree) -> bool:
    return bool(tree.nodes.share.size)


def node_values(tree: RpartTree) -> Floats:
    """R's ``yval``: a mean, or a class number from 1."""
    return tree.nodes.value + is_classification(tree)


def frame_columns(tree: RpartTree, names: Sequence[str]) -> dict[str, Any]:
    nodes = tree.nodes
    columns = iter(tree.splits.column[tree.split_start[:-1][nodes.is_inner]].tolist())
    return {
        "var": [names[next(columns)] if is_inner else LEAF for is_inner in nodes.is_inner],
        "n": nodes.n,
        "wt": nodes.weight,
        "dev": nodes.risk,
        "yval": node_values(tree),
        "complexity": nodes.complexity,
        "ncompete": nodes.n_competitors,
        "nsurrogate": nodes.n_surrogates,
    }


def importance(tree: RpartTree, names: Sequence[str]) -> dict[str, float]:
    """A primary split earns its improvement, and each of its surrogates that times its adjusted agreement."""
    node, is_primary, is_surrogate = tree.roles()
    earned = tree.splits.improve[tree.split_start[node]]
    if not is_classification(tree):
        earned = earned * tree.nodes.risk[node]
    amounts = np.concatenate([earned[is_primary], (earned * tree.splits.adj)[is_surrogate]])
    columns = np.concatenate([tree.splits.column[is_primary], tree.splits.column[is_surrogate]])
    by_name: defaultdict[str, list[float]] = defaultdict(list)
    for column, amount in zip(columns.tolist(), amounts.tolist(), strict=True):
        by_name[names[column]].append(amount)
    totals = {name: r_sum(np.array(shares)) for name, shares in by_name.items()}
    return {name: totals[name] for name in sorted(sorted_as_r(totals), key=lambda name: -totals[name])}


def tree_to_r(tree: RpartTree, names: Sequence[str]) -> dict[str, Any]:
    """The parts that R/bridge/rpart.R returns."""
    nodes, splits, important = tree.nodes, tree.splits, importance(tree, names)
    by_class = {"class weights": nodes.class_weights, "nodeprob": nodes.share} if is_classification(tree) else {}
    return {
        "splits": {
            "variable": [names[column] for column in splits.column.tolist()],
            "cut": splits.cut_or_row,
            "ncat": splits.ncat,
            "count": splits.n_rows,
            "improve": splits.improve,
            "adj": splits.adj,
        },
        "csplit": tree.csplit if tree.csplit.size else None,
        "frame": {"node": nodes.number, **frame_columns(tree, names), **by_class},
        "probabilities": nodes.probabilities if is_classification(tree) else None,
        "where": tree.where,
        "cptable": dict(zip(CPTABLE_COLUMNS, tree.cptable.T, strict=False)),
        "importance": {"variable": list(important), "importance": np.array(list(important.values()))},
    }


def tree_from_r(parts: Mapping[str, Any], names: Sequence[str], usesurrogate: int) -> RpartTree:
    frame, splits, no_matrix = parts["frame"], parts["splits"], np.empty((0, 0))
    number, column_of = frame["node"].astype(np.int64), {name: column for column, name in enumerate(names)}
    if unknown := sorted(set(splits["variable"]) - set(names)):
        raise RError(f"R's tree uses {listing(unknown)}, which the formula leaves out. Drop that from the data.")
    classifies = parts["probabilities"] is not None
    return RpartTree(
        Nodes(
            number=number,
            is_inner=np.isin(2 * number, number),
            n=frame["n"].astype(np.int64),
            weight=frame["wt"],
            risk=frame["dev"],
            value=frame["yval"] - float(classifies),
            complexity=frame["complexity"],
            n_competitors=frame["ncompete"].astype(np.int64),
            n_surrogates=frame["nsurrogate"].astype(np.int64),
            class_weights=frame.get("class weights", no_matrix),
            probabilities=parts["probabilities"] if classifies else no_matrix,
            share=frame.get("nodeprob", np.empty(0)),
        ),
        Splits(
            column=np.array([column_of[name] for name in splits["variable"]], dtype=np.int64),
            n_rows=splits["count"].astype(np.int64),
            ncat=splits["ncat"].astype(np.int64),
            improve=splits["improve"],
            cut_or_row=splits["cut"],
            adj=splits["adj"],
        ),
        csplit=(no_matrix if parts["csplit"] is None else parts["csplit"]).astype(np.int8),
        cptable=np.array(list(parts["cptable"].values()), dtype=np.float64).T,
        where=parts["where"].astype(np.int32),
        usesurrogate=usesurrogate,
    )
