"""Trees and networks with thousands of levels or hundreds of classes."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6.runtime import memory

TREES = ["id3", "c45", "c50", "chaid", "quest"]
NETWORK = {"adapt": False, "epochs": 3}


def made_up(n_levels, n_classes, n_rows):
    """The level decides the class."""
    codes = np.arange(n_rows) % n_levels
    return pd.DataFrame({"f": [f"level {k}" for k in codes], "y": [f"class {k}" for k in codes % n_classes]})


def fit(name, data):
    return pr.fit("y ~ .", data, name, seed=1, **({} if name in TREES else NETWORK))


@pytest.mark.parametrize("name", TREES)
@pytest.mark.parametrize(("n_levels", "n_classes"), [(2000, 3), (200, 200)])
def test_a_tree_finds_each_levels_class(name, n_levels, n_classes):
    data = made_up(n_levels, n_classes, 40_000)
    assert fit(name, data).predict(data).tolist() == data["y"].tolist()


@pytest.mark.parametrize("name", ["c45", "c50", "chaid", "mmd"])
def test_predicting_classes_holds_no_table_of_rows_by_classes(name):
    data = pd.DataFrame({"x": np.arange(5000.0), "y": [f"class {k // 10}" for k in range(5000)]})
    model, new = fit(name, data), pd.concat([data[["x"]]] * 20)
    expected = model.predict(data).tolist()
    tracemalloc.start()
    try:
        predicted, peak = model.predict(new), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert predicted.tolist() == expected * 20
    assert peak < 8 * 500 * len(new) / 10


@pytest.mark.parametrize("name", ["c45", "c50", "quest", "mmd"])
def test_probabilities_beyond_the_memory_are_refused(name, monkeypatch):
    data = pd.DataFrame({"x": np.arange(1000.0), "y": [f"class {k // 2}" for k in range(1000)]})
    model, many = fit(name, data), pd.concat([data] * 50)
    monkeypatch.setattr(memory, "memory_limit", lambda: 1e8)
    with pytest.raises(pr.InputError, match="500 classes in 50,000 rows would take"):
        model.predict_proba(many)
    if name != "quest":  # It does not keep those of its training rows.
        with pytest.raises(pr.InputError, match="500 classes in 50,000 rows would take"):
            fit(name, many)


@pytest.mark.torch
def test_inputs_of_a_network_beyond_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 1e8)
    with pytest.raises(pr.InputError, match=r"3,000 inputs for 6,000 rows would take.*merge rare levels"):
        fit("mmd", made_up(3000, 2, 6000))
