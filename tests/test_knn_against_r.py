"""knn gives class::knn's labels, vote shares and random stream."""

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from tests.support.r import run_r
from tests.support.random_neighbors import random_problem


def assert_as_in_r(model, new, call, frames):
    """``call`` uses the class package directly, so the wrapper plays no part."""
    theirs = run_r(
        f"set.seed(3); p <- {call}; list(codes = as.integer(p), share = attr(p, 'prob'), next_draw = runif(1))", frames
    )
    pr.set_seed(3)
    codes = pr.predict(model, new).cat.codes.to_numpy()
    assert pr.runif(1) == theirs["next_draw"]
    np.testing.assert_array_equal(codes + 1, np.nan_to_num(theirs["codes"]))
    pr.set_seed(3)
    np.testing.assert_array_equal(pr.predict(model, new, "share"), theirs["share"])


@pytest.mark.recorded
@pytest.mark.parametrize("n_columns", [1, 2, 4])
@pytest.mark.parametrize(
    ("k", "least", "use_all"), [(1, 0, True), (3, 0, False), (4, 0, True), (8, 6, True), (9, 7, False)]
)
def test_leaving_one_out_equals_knn_cv(iris, n_columns, k, least, use_all):
    data = iris.iloc[:, [*range(n_columns), 4]]
    call = f"class::knn.cv(d[1:{n_columns}], d$Species, {k}, {least}, TRUE, {str(use_all).upper()})"
    assert_as_in_r(pr.knn("Species ~ .", data, k=k, l=least, use_all=use_all), None, call, {"d": data})


@pytest.mark.recorded
@pytest.mark.parametrize(("x", "y"), [([1, 1.00001], "ab"), ([2, 2, 1, 1.00001], "aaab"), ([1.00001, 1], "ab")])
def test_a_near_tie_votes_or_not_by_the_order_of_the_rows(x, y):
    data = pd.DataFrame({"x": x, "y": list(y)})
    call = "class::knn(d['x'], cbind(0), d$y, prob = TRUE)"
    assert_as_in_r(pr.knn("y ~ x", data), pd.DataFrame({"x": [0.0]}), call, {"d": data})


@pytest.mark.r
@pytest.mark.parametrize("seed", range(24))
def test_random_problems_agree(seed):
    train, new, settings = random_problem(seed)
    report = pr.crosscheck("y ~ .", train, "knn", newdata=new, seed=seed, **settings)
    assert report.agrees, report.first_difference()


@pytest.mark.r
@pytest.mark.parametrize(("k", "is_sorted"), [(1, False), (3, False), (2, True)])
def test_the_spatial_tree_keeps_r_s_near_ties(k, is_sorted):
    rng = np.random.default_rng(k)
    data = pd.DataFrame(rng.normal(size=(6000, 2)).round(1) / 3).add_prefix("x").assign(y=rng.choice(list("abc"), 6000))
    data = data.sort_values("x0") if is_sorted else data
    model = pr.knn("y ~ .", data, k=k)
    assert_as_in_r(model, None, f"class::knn.cv(d[1:2], d$y, {k}, prob = TRUE)", {"d": data})
    assert model.searcher._tree is not None, "this data no longer gets a tree"


@pytest.mark.recorded
@pytest.mark.parametrize(
    "formula",
    ["factor(am) ~ wt + factor(cyl) + I(hp > 100)", "gear ~ poly(wt, 2) + log(hp):qsec", "vs ~ 0 + size + wt"],
)
def test_r_builds_the_same_matrix_from_a_formula(mtcars, formula):
    data = mtcars.assign(size=np.where(mtcars["disp"] > 200, "large", "Small"))
    report = pr.crosscheck(formula, data.iloc[:24], "knn", newdata=data.iloc[24:], k=3)
    assert report.agrees, report.first_difference()


@pytest.mark.recorded
def test_incomplete_rows_and_a_constant_column_agree(iris):
    data = iris.assign(same=0.1)
    data.iloc[[3, 70, 71], 1] = np.nan
    report = pr.crosscheck("Species ~ .", data, "knn", newdata=data, k=4, scale=True, na_action="omit")
    assert report.agrees, report.first_difference()


@pytest.mark.r
def test_the_r_engine_leaves_one_out_too(iris):
    ours, theirs = (
        pr.knn("Species ~ Sepal.Width", iris, k=4, use_all=False, seed=2, engine=e) for e in ("native", "r")
    )
    pd.testing.assert_series_equal(theirs.predict(), ours.predict())
    pd.testing.assert_frame_equal(theirs.predict_proba(), ours.predict_proba())


@pytest.mark.r
@pytest.mark.parametrize(("k", "rounding"), [(500, 8), (3, -1)])
def test_where_r_gives_up_on_ties_the_report_names_it(k, rounding):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=1200).round(rounding), "y": rng.choice(["a", "b"], 1200)})
    report = pr.crosscheck("y ~ x", data, "knn", newdata=data.iloc[:3], k=k)
    assert {step.verdict for step in report.steps if step.name.startswith("predict")} == {"known R defect"}


@pytest.mark.r
@pytest.mark.parametrize("use_all", [True, False])
def test_new_rows_that_all_have_gaps(iris, use_all):
    new = iris.head(3).assign(**{"Sepal.Width": np.nan})
    assert pr.crosscheck("Species ~ .", iris, "knn", newdata=new, na_action="omit", use_all=use_all).agrees
