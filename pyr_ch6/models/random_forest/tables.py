"""A forest's importance and its single trees, as the tables of R."""

from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.algorithms.forest.trees import LEAF
from pyr_ch6.frames.labelled import DataFrame, named_rows
from pyr_ch6.models.random_forest import partial
from pyr_ch6.models.random_forest.parts import frame_of, kept_part
from pyr_ch6.models.trees.checks import tree_position
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import SettingError

if TYPE_CHECKING:
    from pyr_ch6.models.random_forest.model import RandomForestModel


def importance_names(model: "RandomForestModel") -> tuple[str, ...]:
    if model.type == "regression":
        return "%IncMSE", "IncNodePurity"
    return *model.seen_levels, "MeanDecreaseAccuracy", "MeanDecreaseGini"


def importance(model: "RandomForestModel", type: int | None, class_: Any, scale: bool) -> DataFrame:
    if type not in (None, 1, 2):
        raise SettingError(f"type must be 1 (permutation), 2 (impurity) or None; got {type!r:.80}.")
    if class_ is not None and type == 2:
        raise SettingError("Only permutation importance is measured by class. Pass type=1.")
    forest, names = model.fitted, importance_names(model)
    if type == 2 or (type is None and class_ is None and forest.losses is None):
        return frame_of(names[-1:], [forest.impurity], model.origin.blueprint.names)
    losses = kept_part(forest.losses, "permutation importance", "importance=True")
    if scale and forest.loss_errors is not None:
        losses = losses / np.where(forest.loss_errors < np.finfo(float).eps, 1.0, forest.loss_errors)
    if type is None and class_ is None:
        return frame_of(names, [*losses.T, forest.impurity], model.origin.blueprint.names)
    k = len(names) - 2 if class_ is None else partial.class_position(model, class_)
    return frame_of(names[k : k + 1], [losses[:, k]], model.origin.blueprint.names)


def tree_table(model: "RandomForestModel", k: int, label_var: bool) -> DataFrame:
    tree = model.trees.only(tree_position(k, model.ntree))
    is_split, left = tree.column != LEAF, tree.left_children()
    variables: Array = tree.column.astype(np.int64)
    values: Array = tree.value if model.type == "regression" else np.where(is_split, -1, tree.value.astype(np.int64))
    if label_var:
        variables = np.array([*model.origin.blueprint.names, None])[variables]
        values = values if model.type == "regression" else np.array([*model.seen_levels, None])[values]
    columns = {
        "left daughter": np.where(is_split, left, -1),
        "right daughter": np.where(is_split, left + 1, -1),
        "split var": variables,
        "split point": tree.cut,
        "status": np.where(is_split, -3 if model.type == "regression" else 1, -1),
        "prediction": values,
    }
    return named_rows(columns)
