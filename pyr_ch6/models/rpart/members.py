"""What ensembles of rpart trees share."""

from collections.abc import Sequence

import numpy as np

from pyr_ch6.algorithms.rpart.fitted import RpartTree
from pyr_ch6.models.rpart import r_shape
from pyr_ch6.runtime.arrays import Floats


def member_facts(trees: Sequence[RpartTree], names: Sequence[str]) -> dict[str, Floats]:
    """All the trees' deciding splits and nodes, as R/bridge/members.R gives them."""
    splits, nodes = [], []
    for tree in trees:
        parts, (_, is_primary, is_surrogate) = r_shape.tree_to_r(tree, names), tree.roles()
        listed = parts["splits"]
        cuts = listed["cut"] * (listed["ncat"] < 2)
        rules = [tree.splits.column, listed["ncat"], listed["count"], listed["improve"], cuts]
        splits.append(np.column_stack(rules)[is_primary | is_surrogate])
        nodes.append(np.column_stack([parts["frame"][name] for name in ("node", "n", "dev", "yval")]))
    return {"splits": np.vstack(splits), "nodes": np.vstack(nodes)}
