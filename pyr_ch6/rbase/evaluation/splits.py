"""caret's and caTools' ways of choosing rows, with positions from 1."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.rbase.core.arguments import count_of, flag_of, number_of, texts_of
from pyr_ch6.rbase.core.coercion import as_formula_factor, stored
from pyr_ch6.rbase.core.registry import r_function
from pyr_ch6.rbase.core.subclasses import Matrix
from pyr_ch6.rbase.core.values import is_frame, labels, vector
from pyr_ch6.rbase.frames.data_frames import as_data_frame
from pyr_ch6.rmath.stream import RRandom, shared_stream
from pyr_ch6.runtime.arrays import Ints
from pyr_ch6.runtime.errors import InputError
from pyr_ch6.workflow.evaluation import splits

__all__ = [
    "create_data_partition",
    "create_folds",
    "create_multi_folds",
    "create_resample",
    "down_sample",
    "sample_split",
    "up_sample",
]


def per_row(x: Any, what: str) -> Value:
    """A vector or a one-column matrix, by position."""
    read = vector(x)
    if (width := math.prod((read.dim or ())[1:])) > 1:
        raise InputError(f"{what} must be a vector, but is a matrix of {width} columns. Choose one.")
    if read.mode == "character" or read.mode == "factor":
        return as_formula_factor(read)
    return Numbers(read.data, read.mode)


def numbered(prefix: str, samples: Sequence[Ints]) -> dict[str, Ints]:
    return {f"{prefix}{k:0{len(str(len(samples)))}}": rows + 1 for k, rows in enumerate(samples, 1)}


@r_function("createDataPartition", package="caret", draws=True)
def create_data_partition(y: Any, times: Any = 1, p: Any = 0.5, list: Any = True, groups: Any = 5) -> Any:
    """``pr.create_data_partition`` plus 1: a list of samples or, with ``list=FALSE``, a matrix with a column each."""
    times = count_of(times, "times")
    drawn = splits.create_data_partition(
        per_row(y, "y"), number_of(p, "p"), times=times, groups=count_of(groups, "groups")
    )
    samples = numbered("Resample", drawn if times > 1 else [drawn])
    return (
        samples if flag_of(list, "list") else Matrix(np.column_stack([*samples.values()]), columns=labels([*samples]))
    )


@r_function("createFolds", package="caret", r_names={"return_train": "returnTrain"}, draws=True)
def create_folds(y: Any, k: Any = 10, list: Any = True, return_train: Any = False) -> Any:
    """``pr.create_folds`` plus 1, with R's names."""
    as_list, for_training = flag_of(list, "list"), flag_of(return_train, "returnTrain")
    folds = splits.create_folds(
        per_row(y, "y"), count_of(k, "k"), list=as_list, return_train=for_training, keep_r_defects=True
    )
    return numbered("Fold", folds) if as_list else folds + 1


@r_function("createMultiFolds", package="caret", gives="list", draws=True)
def create_multi_folds(y: Any, k: Any = 10, times: Any = 5) -> Any:
    """The training rows of each fold, for several rounds of ``createFolds``."""
    rounds = numbered(".Rep", [np.arange(0)] * count_of(times, "times"))
    return {name + suffix: rows for suffix in rounds for name, rows in create_folds(y, k, True, True).items()}


@r_function("createResample", package="caret", gives="list", draws=True)
def create_resample(y: Any, times: Any = 10) -> Any:
    """The sorted rows of each bootstrap sample."""
    return bootstrap_samples(len(vector(y)), count_of(times, "times"), shared_stream())


def bootstrap_samples(n_rows: int, count: int, rng: RRandom) -> dict[str, Ints]:
    return numbered("Resample", [np.sort(rng.indices(n_rows, n_rows, True)) for _ in range(count)])


@r_function(
    "sample.split",
    package="caTools",
    gives="vector",
    mode="logical",
    complete=True,
    r_names={"y": "Y", "ratio": "SplitRatio"},
    draws=True,
)
def sample_split(y: Any, ratio: Any = 2 / 3, group: Any = None) -> Any:
    """``pr.sample_split``. As in R, a data frame has its columns split, not its rows."""
    classes = np.arange(y.shape[1]) if is_frame(y) else per_row(y, "Y")
    groups = None if group is None else per_row(group, "group")
    return splits.sample_split(classes, number_of(ratio, "SplitRatio"), group=groups)


def _rows_of_classes(x: Any, y: Any) -> list[Ints]:
    classes = vector(y)
    if classes.mode != "factor" or classes.missing().any() or len(classes) != len(x):
        raise InputError("y must be a factor without NA, with one class for each row of x.")
    return splits.rows_by_level(as_formula_factor(classes))[:-1]


def _balanced(x: Any, y: Any, chosen: list[Ints], as_list: Any, name: Any) -> Any:
    rows = np.concatenate(chosen)
    frame = pd.DataFrame(as_data_frame(x)).take(rows).reset_index(drop=True)
    classes = pd.Series(stored(y)[rows])
    if flag_of(as_list, "list"):
        return {"x": frame, "y": classes}
    frame.insert(frame.shape[1], texts_of(name)[0], classes, allow_duplicates=True)
    return frame


@r_function("downSample", package="caret", draws=True)
def down_sample(x: Any, y: Any, list: Any = False, yname: Any = "Class") -> Any:
    """Sample each class down to the size of the smallest."""
    strata = _rows_of_classes(x, y)
    size = min(map(len, strata))
    return _balanced(x, y, [rows[shared_stream().indices(len(rows), size)] for rows in strata], list, yname)


@r_function("upSample", package="caret", draws=True)
def up_sample(x: Any, y: Any, list: Any = False, yname: Any = "Class") -> Any:
    """Add rows drawn with replacement, until each class is as large as the largest."""
    strata = [rows for rows in _rows_of_classes(x, y) if len(rows)]
    size = max(map(len, strata))
    added = [rows[shared_stream().indices(len(rows), size - len(rows), replace=True)] for rows in strata]
    return _balanced(x, y, [np.concatenate(pair) for pair in zip(strata, added, strict=True)], list, yname)
