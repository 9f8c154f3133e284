"""Bagging equals ipred's: samples, trees, error, predictions and the stream afterwards."""

import pickle

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from tests.support.random_trees import random_case

pytestmark = pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning")


@pytest.mark.r
@pytest.mark.parametrize(
    ("formula", "name", "package", "settings"),
    [
        ("Species ~ .", "iris", "datasets", {"coob": True}),
        ("Species ~ .", "iris", "datasets", {"nbagg": 1}),
        ("Species ~ .", "iris", "datasets", {"nbagg": 1, "xval": 5}),
        ("Species ~ Sepal.Width", "iris", "datasets", {"nbagg": 10, "ns": 400, "coob": True}),
        ("Kyphosis ~ .", "kyphosis", "rpart", {"nbagg": 12, "ns": 40, "cp": 0.01, "minsplit": 20, "xval": 10}),
        ("Type ~ .", "Glass", "mlbench", {"nbagg": 10, "coob": True, "subset": range(0, 214, 2)}),
        ("Class ~ .", "HouseVotes84", "mlbench", {"nbagg": 10, "coob": True}),
        (
            "factor(Reliability, ordered = FALSE) ~ .",
            "cu.summary",
            "rpart",
            {"nbagg": 10, "coob": True, "na_action": "rpart"},
        ),
        ("factor(Survived) ~ Sex + Age + Embarked", "titanic_train", "titanic", {"nbagg": 10, "maxdepth": 4}),
        ("mpg ~ .", "mtcars", "datasets", {"coob": True}),
        ("medv ~ .", "Boston", "MASS", {"nbagg": 10, "coob": True, "minbucket": 3, "cp": 0.001}),
    ],
)
def test_real_data(formula, name, package, settings):
    report = pr.crosscheck(formula, pr.data(name, package), "bagging", seed=3, **settings)
    assert report.agrees, report.first_difference()


@pytest.mark.r
@pytest.mark.parametrize("seed", range(20))
def test_tie_heavy_data(seed):
    data, new, _ = random_case(seed, sizes=[80, 200])
    new = new.dropna(how="all")
    report = pr.crosscheck("y ~ .", data, "bagging", newdata=new, seed=seed, nbagg=10, coob=True, na_action="rpart")
    assert report.agrees, report.first_difference()


@pytest.mark.r
@pytest.mark.parametrize("aggregation", ["majority", "average", "weighted"])
@pytest.mark.parametrize("out_of_bag", [True, False])
def test_aggregations_and_their_draws(iris, aggregation, out_of_bag):
    def run(engine):
        pr.set_seed(2)
        model = pr.bagging("Species ~ Sepal.Length + Sepal.Width", iris, nbagg=10, minsplit=9, engine=engine)
        new = None if out_of_bag else iris
        results = [pr.predict(model, new, type, aggregation=aggregation) for type in ("class", "prob", "class")]
        return pd.concat(results, axis=1).assign(draw=pr.runif(1)[0])

    pd.testing.assert_frame_equal(run("native"), run("r"), check_exact=True)


@pytest.mark.r
@pytest.mark.parametrize(
    ("formula", "defect"),
    [
        ("Species ~ . - Petal.Length", "variable that the formula removes"),
        ("Species ~ y + Sepal.Length", "predictor named y"),
        ("Species ~ log(Petal.Length)", "transformed predictor"),
        ("ordered(Species) ~ .", "ordered response"),
    ],
)
def test_known_defects_of_r_are_named(iris, formula, defect):
    data = iris.rename(columns={"Petal.Width": "y"}) if "y +" in formula else iris
    report = pr.crosscheck(formula, data, "bagging", nbagg=10, coob="ordered" in formula)
    assert report.explained, report.first_difference()
    assert defect in report.first_difference().detail


@pytest.mark.r
def test_a_lone_row_out_of_bag_gets_its_vote(iris):
    report = pr.crosscheck("Species ~ .", iris, "bagging", nbagg=10, ns=149, coob=True, seed=1)
    assert report.explained
    assert "just one row out of bag" in report.first_difference().detail
    voted = pr.bagging("Species ~ .", iris, nbagg=10, ns=149, seed=1).predict_proba().dropna()
    assert len(voted) == 10
    assert (voted.idxmax(axis=1) == iris["Species"][voted.index]).mean() >= 0.7


def test_each_tree_is_an_rpart_of_its_sample(iris):
    model = pr.bagging("Species ~ .", iris, nbagg=3, seed=1)
    alone = pr.rpart("Species ~ .", iris, subset=model.samples[2], cp=0, minsplit=2)
    assert str(model.get_tree(2)) == str(alone)
    pd.testing.assert_series_equal(model.get_tree(2).predict(), alone.predict())


@pytest.mark.parametrize("seed", range(12))
def test_sorting_once_changes_no_tree(seed):
    data = random_case(seed, sizes=[80, 200])[0].dropna(subset="y")
    data = data[data.drop(columns="y").notna().any(axis=1)]
    settings = {"cp": 0, "minsplit": 4, "xval": 0, "na_action": "rpart"}
    model = pr.bagging("y ~ .", data, nbagg=2, seed=seed, **settings)
    alone = pr.rpart("y ~ .", data, subset=model.samples[1], maxcompete=0, **settings)
    np.testing.assert_equal(model.get_tree(1).facts(), alone.facts())


def test_many_classes_cost_no_table_by_node_and_class():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"x": rng.random(1000), "y": pd.Categorical(rng.integers(0, 500, 1000))})
    model = pr.bagging("y ~ x", data, nbagg=10, seed=1)
    assert len(pickle.dumps(model)) < 2_000_000
    leaves = pr.predict(model, data, "prob", aggregation="average")
    np.testing.assert_allclose(leaves, sum(model.get_tree(k).predict_proba(data) for k in range(10)) / 10)


def test_samples_that_miss_classes(iris):
    shares = pr.predict(pr.bagging("Species ~ .", iris, ns=2, seed=1), iris, "prob", aggregation="average")
    np.testing.assert_allclose(shares.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda iris: pr.bagging("Species ~ .", iris, nbagg=5, coob=True), "at least 10 trees"),
        (lambda iris: pr.bagging("Species ~ .", iris, nbagg=5).predict(), "pass new data"),
        (lambda iris: pr.bagging("Species ~ .", iris, ns=10**9), "Lower nbagg or ns"),
        (lambda iris: pr.bagging("Species ~ .", iris, weights=[1] * 150), "takes no weights"),
        (lambda iris: pr.bagging("Species ~ .", iris).get_tree(25), "from 0 to 24"),
        (lambda iris: pr.predict(pr.bagging("Species ~ .", iris), aggregation="avrage"), "Did you mean 'average'"),
    ],
)
def test_bad_input(iris, action, message):
    with pytest.raises(pr.InputError, match=message):
        action(iris)
