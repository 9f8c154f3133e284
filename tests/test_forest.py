"""Forests without R: their parts, bad input, limits and interruption."""

import os
import signal
import threading
import time
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyr_ch6 as pr
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.errors import ModelFileError
from pyr_ch6.tree.routing import route


def noisy(n_rows, n_columns=6, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n_columns, n_rows)).T
    return x, x[:, 0] + x[:, 1] + rng.normal(size=n_rows)


@pytest.fixture
def forest(iris):
    return pr.random_forest("Species ~ .", iris, ntree=20, importance=True, keep_inbag=True, seed=1)


@pytest.mark.parametrize("parallel", [False, True])
def test_out_of_bag_results_follow_from_the_trees(iris, parallel):
    model = pr.random_forest("Species ~ .", iris, ntree=13, keep_inbag=True, norm_votes=False, parallel=parallel)
    leaves, left_out = model.nodes(iris), model.inbag == 0
    said = np.column_stack([model.get_tree(k)["prediction"].to_numpy()[leaves[:, k]] for k in range(13)])
    counts = np.column_stack([((said == k) & left_out).sum(axis=1) for k in range(3)])
    np.testing.assert_array_equal(model.votes, counts)
    np.testing.assert_array_equal(model.oob_times, left_out.sum(axis=1))
    voted = model.oob_times > 0
    assert model.predicted.notna().tolist() == voted.tolist()
    assert (counts[voted, model.predicted.cat.codes[voted]] == counts[voted].max(axis=1)).all()
    assert model.err_rate["OOB"].iloc[-1] == (model.predicted != iris["Species"])[voted].mean()


def test_the_shared_tree_routes_as_the_forest_does(iris):
    model = pr.random_forest("Sepal.Length ~ Species + Sepal.Width", iris, ntree=4)
    x = Columns([iris["Species"].cat.codes, iris["Sepal.Width"]], 150)
    for k in range(4):
        np.testing.assert_array_equal(route(model.trees.shared(k, model.n_levels), x), model.nodes(iris)[:, k])


def test_new_data_may_have_other_level_orders_and_gaps(iris):
    model = pr.random_forest("Sepal.Length ~ .", iris, ntree=20)
    new = iris.iloc[50:].copy()
    new["Species"] = pd.Categorical(new["Species"].astype(str), ["virginica", "versicolor"])
    new.iloc[1, 2] = np.nan
    expected = model.predict(iris).iloc[50:].mask(np.arange(100) == 1)
    pd.testing.assert_series_equal(model.predict(new), expected)
    assert (model.nodes(new)[1] == -1).all()
    assert np.isnan(model.proximity_among(new)).sum() == 199


def test_a_class_without_rows_changes_nothing_but_gets_a_column(iris):
    some = iris.iloc[50:]
    model = pr.random_forest("Species ~ .", some, ntree=9, seed=1)
    dropped = pr.random_forest("Species ~ .", some.astype({"Species": str}), ntree=9, seed=1)
    assert str(model) == str(dropped)
    assert model.predict(iris).tolist() == dropped.predict(iris).tolist()
    pd.testing.assert_frame_equal(model.predict_proba(iris).iloc[:, 1:], dropped.predict_proba(iris))
    assert (model.predict_proba(iris)["setosa"] == 0).all()


def test_missing_values_are_refused_with_both_remedies(iris):
    iris.iloc[3, [0, 2]] = np.nan
    with pytest.raises(pr.InputError, match=r"'Sepal.Length', 'Petal.Length'.*roughfix.*na_action='omit'"):
        pr.random_forest("Species ~ .", iris)
    filled = pr.random_forest("Species ~ .", iris, na_action="roughfix", ntree=5, seed=1)
    assert filled.votes.equals(pr.random_forest("Species ~ .", pr.na_roughfix(iris), ntree=5, seed=1).votes)
    padded = pr.random_forest("Species ~ .", iris, na_action="exclude", ntree=50)
    assert padded.predict().isna().tolist() == [row == 3 for row in range(150)]
    assert padded.votes.index.equals(iris.index.drop(3))


def test_na_roughfix_keeps_types_and_leaves_its_input():
    columns = {
        "number": [1.0, None, 4.0, 10.0],
        "whole": [1, 3, None, 3],
        "text": ["b", "a", None, "c"],
        "truth": [True, None, True, False],
    }
    expected = {"number": 4.0, "whole": 3, "text": "a", "truth": True}
    filled = {name: [expected[name] if item is None else item for item in items] for name, items in columns.items()}
    in_pandas = pd.DataFrame(columns, index=[7, 5, 5, 1]).convert_dtypes()
    pd.testing.assert_frame_equal(pr.na_roughfix(in_pandas), pd.DataFrame(filled, in_pandas.index).convert_dtypes())
    assert in_pandas.isna().sum().tolist() == [1] * 4
    assert pr.na_roughfix(pd.DataFrame(columns)).to_dict("list") == filled
    assert pr.na_roughfix(pl.DataFrame(columns)).equals(pl.DataFrame(filled))
    assert pr.na_roughfix(pl.Series([1, None, 2])).to_list() == [1, 1.5, 2]
    assert pr.na_roughfix(pl.Series([1.0, np.nan, None])).to_list() == [1, 1, 1]
    assert pr.na_roughfix(np.array([[1, np.nan], [np.nan, 2]])).tolist() == [[1, 2], [1, 2]]
    with pytest.raises(pr.InputError, match="'empty' has no values"):
        pr.na_roughfix(pd.DataFrame({"empty": [np.nan]}))


@pytest.mark.parametrize(("constant", "settings"), [(True, {}), (False, {"maxnodes": 1})])
def test_forests_on_which_r_hangs_are_single_leaves(iris, constant, settings):
    data = iris.iloc[30:100].assign(x=1.0 if constant else iris["Petal.Width"])
    with pytest.warns(pr.ModelWarning, match="No tree can split"):
        model = pr.random_forest("Species ~ x", data, **settings)
    assert set(model.treesize()) == {1}
    assert set(model.predict(data)) == {"versicolor"}


def test_samples_that_never_split_end_in_an_error():
    x, y = np.array([[0.0]] * 9 + [[1.0]]), list("ababababab")
    with pytest.raises(pr.InputError, match="predictors hardly vary"):
        pr.random_forest(x=x, y=y, weights=[1] * 9 + [1e-30])
    with pytest.raises(pr.InputError, match="only one class"):
        pr.random_forest(x=x, y=y, sampsize=1)


def test_a_proximity_matrix_beyond_memory_is_refused_before_any_draw():
    x = np.arange(2_000_000.0)[:, np.newaxis]
    pr.set_seed(1)
    with pytest.raises(pr.InputError, match=r"proximities of 2,000,000 rows would take 32,0.*proximity=False"):
        pr.random_forest(x=x)
    assert pr.runif(1) == pytest.approx(0.2655087)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ntree": 0}, "ntree must be a whole number from 1"),
        ({"ntree": 2_000_000_000}, "Lower ntree"),
        ({"n_estimators": 5}, "R calls it ntree"),
        ({"sampsize": 151}, "may not exceed the 150 rows"),
        ({"sampsize": [10, 10]}, "one number for each of 'setosa'"),
        ({"sampsize": [10, 51, 10]}, "51 rows of 'versicolor', which has 50"),
        ({"sampsize": [5, 5], "strata": [0, 1, None] * 50}, "strata is missing in row 2"),
        ({"cutoff": [0.5, 0.5, 0.5]}, "sums to 1.5"),
        ({"classwt": {"setosa": 1}}, "classwt must have one number for each"),
        ({"weights": [0] + [1] * 149}, "above 0"),
        ({"subset": range(50)}, "only the class 'setosa'"),
        ({"formula": "Species ~ 1"}, "at least one predictor"),
        ({"formula": "Species ~ I(1 / (Sepal.Width - 3))"}, "missing or infinite in 26 of the rows"),
        ({"formula": "Species ~ factor(Sepal.Length * Sepal.Width)"}, "levels; as in R, a forest takes at most 53"),
        ({"formula": "Sepal.Length ~ .", "classwt": [1, 2]}, "classwt is for classes"),
        ({"formula": "Sepal.Length ~ .", "sampsize": [1, 2]}, "needs classes"),
        ({"formula": "~ .", "local_imp": True}, "need a response"),
    ],
)
def test_bad_settings(iris, settings, message):
    with pytest.raises(pr.InputError, match=message):
        pr.random_forest(**{"formula": "Species ~ .", "data": iris} | settings)


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("am ~ .", {}, r"regression forest. To classify, write factor\(am\)"),
        ("mpg ~ .", {"mtry": 11}, "As in R, 10 is used"),
        ("factor(am) ~ .", {"strata": [0, 1] * 16}, "strata does nothing"),
    ],
)
def test_traps_warn(mtcars, formula, settings, message):
    with pytest.warns(pr.ModelWarning, match=message):
        pr.random_forest(formula, mtcars, ntree=2, **settings)


def test_a_missing_part_says_how_to_get_it(iris, forest):
    plain = pr.random_forest("Species ~ .", iris, ntree=2, keep_forest=False)
    for wrong, message in [
        (lambda: plain.proximity, "proximity=True"),
        (lambda: plain.importance(1), "importance=True"),
        (lambda: plain.predict(iris), "keep_forest=True"),
        (lambda: plain.mse, "Only a regression forest"),
        (lambda: forest.get_tree(20), "from 0 to 19"),
        (lambda: forest.importance(1, "setsoa"), "Did you mean 'setosa'"),
        (lambda: forest.partial_plot(iris, "Petal.width"), "Did you mean 'Petal.Width'"),
        (lambda: pr.random_forest("~ .", iris, ntree=2).predict(iris), "predicts nothing"),
        (lambda: pr.importance(pr.rpart("Species ~ .", iris)), "needs a forest"),
    ]:
        with pytest.raises(pr.InputError, match=message):
            wrong()
    assert not hasattr(plain, "proximity")


@pytest.mark.parametrize("response", ["Species", "Sepal.Length"])
def test_combined_forests_pool_their_out_of_bag_results(iris, response):
    pr.set_seed(1)
    whole = pr.random_forest(f"{response} ~ .", iris, ntree=10, keep_inbag=True, parallel=True)
    parts = [pr.random_forest(f"{response} ~ .", iris, ntree=5, keep_inbag=True, seed=s) for s in whole.block_seeds]
    combined, kind = pr.combine(*parts), "prob" if response == "Species" else "response"
    np.testing.assert_allclose(pr.predict(combined, type=kind), pr.predict(whole, type=kind), rtol=1e-12)
    np.testing.assert_array_equal(combined.inbag, whole.inbag)
    np.testing.assert_allclose(combined.importance(), whole.importance(), rtol=1e-12)
    combined.validate()


def test_combining_forests_of_other_rows_or_predictors(iris):
    halves = [pr.random_forest("Species ~ .", iris.iloc[k::2], ntree=10) for k in (0, 1)]
    combined = pr.combine(*halves)
    np.testing.assert_allclose(combined.predict_proba(iris), sum(half.predict_proba(iris) for half in halves) / 2)
    with pytest.raises(pr.InputError, match="different rows"):
        combined.predict()
    with pytest.raises(pr.InputError, match="predictors are the same"):
        pr.combine(combined, pr.random_forest("Species ~ Petal.Width", iris, ntree=2))
    with pytest.raises(pr.InputError, match="classes are the same"):
        pr.combine(combined, pr.random_forest("Petal.Width ~ .", iris, ntree=2))


def test_plots_show_the_numbers(iris, forest):
    errors, importance = forest.plot(), pr.var_imp_plot(forest, n_var=3)
    np.testing.assert_array_equal([line.get_ydata() for line in errors.lines], forest.err_rate.T)
    top = forest.importance()["MeanDecreaseAccuracy"].nlargest(3)[::-1]
    assert [label.get_text() for label in importance.get_yticklabels()] == top.index.tolist()
    assert len(importance.figure.axes) == 2
    curve = pr.partial_plot(forest, iris, "Petal.Width", "virginica").lines[0].get_xydata()
    np.testing.assert_array_equal(curve, forest.partial_dependence(iris, "Petal.Width", "virginica"))
    assert forest.get_tree(3, label_var=True)["split var"][0] in [text.get_text() for text in forest.plot_tree(3).texts]


@pytest.mark.parametrize(
    ("part", "position", "value"),
    [("column", 0, 4), ("column", 0, -1), ("column", -1, 0), ("value", 1, 3), ("start", 1, 0), ("start", -1, 10**6)],
)
def test_damaged_trees_are_refused(forest, part, position, value):
    forest.validate()
    array = getattr(forest.trees, part).copy()
    array[position] = value
    with pytest.raises(ModelFileError):
        replace(forest, fitted=forest.fitted._replace(trees=forest.trees._replace(**{part: array}))).validate()


def test_many_rows_take_memory_by_the_nodes_grown():
    x, score = noisy(300_000)
    y = pd.Categorical(x[:, 0] + 0.01 * score > 0)
    pr.random_forest(x=x, y=y, ntree=1)  # Compiling must not be counted.
    tracemalloc.start()
    model = pr.random_forest(x=x, y=y, ntree=6)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert model.err_rate["OOB"].iloc[-1] < 0.02
    # R would set aside 600,001 nodes for every tree.
    assert held < 16 * model.treesize(terminal=False).sum() + 40 * len(x)
    assert peak < 400 * len(x)


@pytest.mark.parametrize(
    "settings", [{}, {"parallel": True}, {"importance": True}, {"replace": False, "weights": np.ones(200_000)}]
)
def test_ctrl_c_stops_a_long_fit(settings):
    x, y = noisy(200_000)
    pr.random_forest(x=x[:100], y=y[:100], ntree=1, importance=True, weights=np.ones(100))
    pr.random_forest(x=x[:100], y=y[:100], ntree=1, parallel=True)
    sent = []

    def press_ctrl_c():
        sent.append(time.process_time())
        os.kill(os.getpid(), signal.SIGINT)

    timer = threading.Timer(0.6, press_ctrl_c)
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            pr.random_forest(x=x, y=y, ntree=5_000, **settings)
    finally:
        timer.cancel()
    time.sleep(0.3)  # Any thread that is still growing trees shows in the time spent.
    stopped = time.process_time()
    time.sleep(0.2)
    assert stopped - sent[0] < 1
    assert time.process_time() - stopped < 0.05
