"""A wide table's plain numbers are read as one block. That must give what reading them one by one gives."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyr_ch6 as pr
from pyr_ch6.core.training import Request
from pyr_ch6.frames.tables import base
from pyr_ch6.workflow.fitting import plan
from pyr_ch6.workflow.storage import write_model


def wide(n_rows=120):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 60)), columns=[f"x{k}" for k in range(60)])
    frame["x5"] = rng.integers(0, 4, n_rows)
    frame["x6"] = rng.integers(0, 4, n_rows).astype(np.uint8)
    frame["x7"] = rng.integers(0, 4, n_rows) * 2**31 + 1
    frame["x8"] = frame["x8"].astype(np.float32)
    frame["x9"] = frame["x9"] > 0
    frame["x20"] = rng.choice(["a", "b", "c"], n_rows)
    frame["x21"] = pd.array(rng.integers(0, 9, n_rows), dtype="Int64")
    frame.loc[[3, 11], "x30"] = np.nan
    frame.insert(40, "y", pd.Categorical(np.where(frame["x0"] + rng.normal(size=n_rows) > 0, "p", "q")))
    return frame.rename(columns={"x31": "^x.*$", "x32": "two words"})


LIBRARIES = {
    "pandas": lambda frame: frame.copy(),
    "pandas, in pieces": lambda frame: pd.concat([frame[[name]].copy() for name in frame], axis=1),
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
}
REQUESTS = [
    {"formula": "y ~ ."},
    {"formula": "y ~ . - x2 + log(x3 + 9) + poly(x4, 2)", "subset": "x1 > -1"},
    {"formula": "y ~ x59 + . - 1", "subset": [5, 5, *range(100)], "na_action": "exclude"},
    {"formula": "y ~ .", "weights": "x6", "na_action": "roughfix"},
]


def both_ways(monkeypatch, compute):
    at_once = compute()
    monkeypatch.setattr(base, "FEWEST_COLUMNS_AT_ONCE", 10**9)
    return at_once, compute()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("request_", REQUESTS, ids=range(len(REQUESTS)))
@pytest.mark.parametrize("model", ["rpart", "lpm"])
def test_the_saved_model_and_its_predictions_are_the_same(monkeypatch, library, request_, model):
    def fitted():
        data, file = LIBRARIES[library](wide()), io.BytesIO()
        fit = pr.fit(data=data, model=model, seed=1, **request_)
        write_model(fit, file)
        return file.getvalue(), np.asarray(pr.predict(fit, LIBRARIES[library](wide().iloc[::-1, ::-1])))

    (saved, predicted), (saved_singly, predicted_singly) = both_ways(monkeypatch, fitted)
    assert saved == saved_singly
    np.testing.assert_array_equal(predicted, predicted_singly)


@pytest.mark.parametrize("library", LIBRARIES)
def test_the_block_is_used_and_interactions_keep_their_place(monkeypatch, library):
    def planned():
        return plan(Request(formula="y ~ . + x1:x20 + x2:x3", data=LIBRARIES[library](wide())), "lpm", {})[1]

    at_once, singly = both_ways(monkeypatch, planned)
    assert len(at_once.frame.values.block.values) >= 50
    assert singly.frame.values.block is None
    assert at_once.x.columns == singly.x.columns
    for view in (lambda x: x.matrix(), lambda x: x.by_rows(), lambda x: x.bounds, lambda x: x.take([4, 2]).arrays):
        np.testing.assert_array_equal(view(at_once.x.values), view(singly.x.values))


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int16])
def test_arrays_and_folds_are_the_same(monkeypatch, dtype):
    x, y = (10 * np.random.default_rng(1).normal(size=(60, 50))).astype(dtype), np.arange(60) % 2 == 0

    def results():
        folds = pr.cross_validate(x=x, y=y, model="naive_bayes", seed=1)
        return pr.naive_bayes(x=x, y=y).predict_proba(x[::-1]).tolist(), str(folds)

    at_once, singly = both_ways(monkeypatch, results)
    assert at_once == singly


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64, np.bool_])
def test_a_long_frame_that_lies_by_rows(dtype):
    rows = np.random.default_rng(1).integers(0, 3, (40_001, 5)).astype(dtype)
    frame = pd.DataFrame(rows, columns=list("abcde"), copy=False).iloc[::-1]
    np.testing.assert_array_equal(pr.model_matrix("~ e + b", frame).iloc[:, 1:], rows[::-1, [4, 1]])


def test_columns_may_have_names_of_several_levels():
    x = pd.DataFrame(np.eye(60), columns=pd.MultiIndex.from_product([["a", "b", "c"], range(20)]))
    y = np.arange(60) % 2
    assert pr.knn(x=x, y=y).predict(x).tolist() == y.tolist()


def test_new_data_is_checked_column_by_column():
    data = wide()
    model = pr.rpart("y ~ .", data)
    assert len(model.predict(data.iloc[:0])) == 0
    with pytest.raises(pr.InputError, match="'x44' held numbers in training, but holds text"):
        model.predict(data.assign(x44="high"))
    with pytest.raises(pr.InputError, match="'x9' held booleans in training, but holds other numbers"):
        model.predict(data.assign(x9=2.0))
    with pytest.raises(pr.InputError, match="lacks 'x44'"):
        model.predict(data.drop(columns="x44"))
    with pytest.raises(pr.InputError, match="missing values in 'x30'"):
        pr.rpart("y ~ .", data, na_action="fail")


def test_a_model_does_not_share_the_frame_s_memory():
    data = wide().select_dtypes("float64").dropna().copy().assign(y=lambda frame: frame["x0"] > 0)
    new, model = data.copy(), pr.knn("y ~ .", data, k=3)
    before = model.predict(new)
    data.iloc[:, :-1] = 0.0
    assert model.predict(new).equals(before)


@pytest.mark.r
@pytest.mark.parametrize("model", ["rpart", "lda", "naive_bayes"])
def test_r_agrees(model):
    assert pr.crosscheck("y ~ .", wide().drop(columns=["x7", "^x.*$", "two words"]), model, seed=1).agrees
