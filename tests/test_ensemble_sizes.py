"""Ensembles of trees with many classes, or more trees than memory holds."""

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6.runtime import memory
from pyr_ch6.tree import routing

SETTINGS = {"bagging": {"nbagg": 10}, "adaboost": {"mfinal": 3, "cp": 0}, "random_forest": {"ntree": 4}}


def many_classes(n_rows, n_classes):
    x = np.random.default_rng(1).random(n_rows)
    return pd.DataFrame({"x": x, "y": pd.Categorical((x * n_classes + np.arange(n_rows) % 3).astype(int))})


@pytest.mark.parametrize("name", SETTINGS)
def test_voting_in_blocks_changes_no_winner(name, monkeypatch):
    data = many_classes(600, 40)
    model = pr.fit("y ~ x", data, name, seed=1, **SETTINGS[name])
    at_once = model.predict(data), model.predict()
    monkeypatch.setattr(routing, "_VOTES_AT_ONCE", 1000)
    pd.testing.assert_series_equal(model.predict(data), at_once[0])
    pd.testing.assert_series_equal(model.predict(), at_once[1])


@pytest.mark.parametrize(
    ("name", "n_rows", "settings", "message"),
    [
        ("bagging", 1000, {"nbagg": 5000}, "5,000 trees of .* nodes would take .* Lower nbagg"),
        ("adaboost", 1000, {"mfinal": 5000, "cp": 0}, "5,000 trees of .* nodes would take .* Lower mfinal"),
        ("adaboost", 50_000, {}, "The votes for the 502 classes of y"),
        ("random_forest", 50_000, {}, "The votes for the 502 classes of y"),
    ],
)
def test_what_memory_cannot_hold_is_refused_at_once(name, n_rows, settings, message, monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 1e8)
    with pytest.raises(pr.InputError, match=message):
        pr.fit("y ~ x", many_classes(n_rows, 500), name, seed=1, **settings)
