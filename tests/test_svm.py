"""svm without R: its parts, its limits and its messages."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.svm import SVC

import pyr_ch6 as pr
from benchmarks.common import synthetic
from pyr_ch6.algorithms.svm import machine, state
from pyr_ch6.models.svm import columns


def test_a_second_implementation_agrees():
    frame = synthetic(600, 6, 3).sort_values("y")
    x, y = frame.drop(columns="y").to_numpy(), frame["y"].cat.codes.to_numpy()
    ours = pr.svm(x=x, y=y, type="C", scale=False, cost=3)
    theirs = SVC(C=3, gamma="auto", decision_function_shape="ovo").fit(x, y)
    np.testing.assert_array_equal(ours.index, theirs.support_)
    np.testing.assert_allclose(ours.coefs, theirs.dual_coef_.T, atol=1e-8)
    np.testing.assert_allclose(ours.decision_values(x), theirs.decision_function(x), atol=1e-8)
    np.testing.assert_array_equal(ours.predict(x), theirs.predict(x))


@pytest.mark.parametrize("settings", [{"cost": 50}, {"type": "nu-c", "nu": 0.3}])
def test_neither_the_cache_nor_threads_change_the_result(settings, monkeypatch):
    frame = synthetic(2200, 30)
    roomy = pr.svm("y ~ .", frame, cross=2, seed=1, **settings)
    monkeypatch.setenv("PYR_CH6_THREADS", "1")
    monkeypatch.setattr(state, "_SWAPS_PER_VARIABLE", 1)
    cramped = pr.svm("y ~ .", frame, cross=2, seed=1, cachesize=0.01, **settings)
    np.testing.assert_array_equal(cramped.coefs, roomy.coefs)
    np.testing.assert_array_equal(cramped.accuracies, roomy.accuracies)


def with_many_levels(n_rows, n_levels):
    frame = synthetic(n_rows, 6, 3, factors=True)
    return frame.assign(place=pd.Categorical(np.random.default_rng(0).integers(n_levels, size=n_rows)))


@pytest.mark.parametrize("kernel", ["radial", "linear", "polynomial"])
@pytest.mark.parametrize("term", ["place", "ordered(place)", "place:x1 + place"])
def test_packing_indicators_changes_no_digit(kernel, term, monkeypatch):
    frame = with_many_levels(400, 30)
    new = frame.assign(place=frame["place"].mask(frame.index == 3))

    def results():
        model = pr.svm(f"y ~ x0 + x1 + {term} + x2 + x3", frame, kernel=kernel, probability=True, cross=2, seed=1)
        return model.x, model.coefs, model.accuracies, model.predict_proba(new), model.decision_values()

    with_packing = results()
    monkeypatch.setattr(columns, "Indicator", ())
    for packed, plain in zip(with_packing, results(), strict=True):
        np.testing.assert_allclose(packed, plain, rtol=0, atol=1e-12 if kernel == "linear" else 0)
    assert with_packing[3].iloc[3].isna().all()


def test_thousands_of_levels_are_written_out_once(iris):
    frame = with_many_levels(2000, 5000)
    pr.svm("Species ~ .", iris).predict(iris)
    tracemalloc.start()
    model = pr.svm("y ~ .", frame, cachesize=4)
    model.predict(frame)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.x.shape[1] > 1500
    assert peak < 1.6 * model.x.nbytes


def test_the_cache_is_bounded_across_threads(iris):
    frame = synthetic(4000, 5)
    pr.svm("Species ~ .", iris, probability=True)
    tracemalloc.start()
    pr.svm("y ~ .", frame, cachesize=8, probability=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * 2**20  # The whole kernel matrix takes 61 MB.


def test_classes_count_in_order_of_appearance_but_probabilities_in_level_order(iris):
    model = pr.svm("Species ~ .", iris.iloc[:49:-1], probability=True)
    assert model.labels == ("virginica", "versicolor")
    assert model.decision_values(iris).columns.tolist() == ["virginica/versicolor"]
    shares = model.predict_proba(iris)
    assert shares.columns.tolist() == ["setosa", "versicolor", "virginica"]
    assert (shares["setosa"] == 0).all()
    pd.testing.assert_frame_equal(pr.predict(model, iris, decision_values=True), model.decision_values(iris))


def test_the_two_labelling_rules():
    frame = synthetic(300, 5, 4)
    model = pr.svm("y ~ .", frame, probability=True, seed=1)
    by_vote, by_probability = pr.predict(model, frame), pr.predict(model, frame, probability=True)
    pd.testing.assert_series_equal(by_vote, pr.svm("y ~ .", frame).predict(frame))
    assert by_probability.tolist() == model.predict_proba(frame).idxmax(axis=1).tolist()
    assert (by_vote != by_probability).any()


@pytest.mark.parametrize("n_rows", [60, 600])
def test_linear_slopes_give_the_decision_values(n_rows):
    frame = synthetic(n_rows, 5, 3)
    model = pr.svm("y ~ .", frame, kernel="linear", scale=False)
    expected = frame.drop(columns="y") @ model.coef.iloc[1:] + model.coef.loc["(Intercept)"]
    pd.testing.assert_frame_equal(model.decision_values(frame), expected)


def test_tidy_names_each_coefficients_opponent(iris):
    model = pr.svm("Species ~ .", iris)
    tidy = model.tidy().set_index("class")
    assert (tidy.loc["versicolor", "coef.versicolor"] == 0).all()
    np.testing.assert_array_equal(tidy.loc["versicolor", ["coef.setosa", "coef.virginica"]], model.coefs[8:30])
    assert iris["Species"].iloc[model.index].tolist() == tidy.index.tolist()
    assert model.sv.shape == (model.tot_n_sv, 4)


def test_one_classification_gives_booleans(mtcars):
    verdicts = pr.svm("~ .", mtcars, nu=0.2).predict(pd.concat([mtcars, mtcars.head(1) * 9]))
    assert verdicts.dtype == bool
    assert verdicts.mean() > 0.6
    assert not verdicts.iloc[-1]


def test_excluded_rows_stay_in_fitted_values_and_residuals(mtcars):
    mtcars.loc[mtcars.index[[0, 5]], "wt"] = np.nan
    model = pr.svm("mpg ~ .", mtcars, na_action="exclude")
    assert model.residuals.isna().sum() == 2
    np.testing.assert_allclose(model.residuals, mtcars["mpg"] - model.fitted)


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("Species ~ .", {"subset": range(50)}, "only one class, 'setosa'"),
        ("Species ~ .", {"subset": range(110), "type": "nu-c"}, "nu=0.5 is infeasible.*10 rows of 'virginica'.*0.333"),
        ("Species ~ .", {"class_weights": {"setosa": -1}}, "class_weights must be a dict of numbers above 0"),
        ("Species ~ .", {"class_weights": {"setossa": 2}}, "'setossa'.*Did you mean 'setosa'"),
        ("Species ~ .", {"weights": np.ones(150)}, "svm takes no weights"),
        ("Species ~ I(1 / (Sepal.Width - 3))", {}, r"Sepal.Width - 3\)\) is missing or infinite in 26"),
        ("Species ~ ifelse(Sepal.Width > 9, 1, NA)", {}, "Sepal.Width > 9, 1, NA.* lacks 150"),
        ("Species ~ I(Sepal.Width * 1e200)", {}, "Sepal.Width.*too large"),
        ("Species ~ .", {"kernel": "poly", "degree": 200, "gamma": 9}, "polynomial kernel overflows"),
        ("Species ~ .", {"kernel": "rbf"}, "one of 'linear', 'polynomial', 'radial', 'sigmoid'"),
        ("Species ~ .", {"type": "nu"}, "type must be one of"),
        ("Species ~ .", {"type": "eps"}, "Species holds classes"),
        ("Species ~ .", {"cost": 0}, "cost must be a number above 0"),
        ("Species ~ .", {"cross": 151}, "from 2 to the number of rows, 150"),
        ("Species ~ .", {"scale": [True, False]}, "one boolean for each of 'Sepal.Length'"),
        ("Species ~ .", {"tolerance": 5}, "model is empty.*Lower tolerance"),
        ("Species ~ 1", {}, "at least one predictor"),
        ("Sepal.Width ~ .", {"type": "C"}, r"whole numbers.*factor\(Sepal.Width\)"),
        ("Sepal.Width ~ .", {"epsilon": 9}, "model is empty.*Lower epsilon"),
        ("Sepal.Width ~ .", {"subset": "Sepal.Width == 3"}, "Sepal.Width is constant"),
        ("~ .", {"type": "C"}, "needs a response"),
        ("~ .", {"probability": True}, "no probabilities"),
        ("~ .", {"nu": 1}, "Lower nu"),
        ("~ .", {"subset": [3]}, "at least two"),
    ],
)
def test_bad_fits_name_the_cause(iris, formula, settings, message):
    with pytest.raises(pr.InputError, match=message):
        pr.svm(formula, iris, **settings)


@pytest.mark.parametrize("part", ["labels", "counts", "index", "coefs", "rho"])
def test_a_model_with_altered_machines_is_refused(iris, part):
    model = pr.svm("Species ~ .", iris)
    values = getattr(model.machines, part)
    for altered in [values[:-1], *([values + 999, values - 999] if values.dtype.kind == "i" else [])]:
        with pytest.raises(pr.ModelFileError):
            replace(model, machines=replace(model.machines, **{part: altered})).validate()


def test_too_many_classes_are_refused():
    with pytest.raises(pr.InputError, match="600 classes"):
        pr.svm(x=np.arange(600.0).reshape(-1, 1), y=np.arange(600), type="C")


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda model, iris: model.predict_proba(iris), "probability=True"),
        (lambda model, iris: pr.predict(model, iris, probability=True), "Fit it again with probability=True"),
        (lambda model, iris: model.predict(iris.assign(**{"Sepal.Width": np.inf})), "Sepal.Width is infinite"),
        (lambda model, iris: model.coef, "kernel='linear'"),
        (lambda model, iris: model.residuals, "Only a regression"),
        (lambda model, iris: model.plot(formula="Sepal.Width ~ Petal.Lenght"), "Did you mean 'Petal.Length'"),
        (lambda model, iris: model.plot(slice={"Sepal.Width": "wide"}), "must give a number"),
    ],
)
def test_bad_uses_say_what_to_do(iris, use, message):
    with pytest.raises(pr.InputError, match=message):
        use(pr.svm("Species ~ .", iris), iris)


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("mpg ~ wt + I(0 * hp)", {}, "is constant, so, as in R, no column at all is scaled"),
        ("am ~ wt", {}, "add type='C-classification'"),
        ("am ~ wt", {"type": "nu-c", "class_weights": {1: 2}}, "ignores class_weights"),
    ],
)
def test_traps_are_warned_of(mtcars, formula, settings, message):
    with pytest.warns(pr.ModelWarning, match=message):
        pr.svm(formula, mtcars, **settings)


def test_giving_up_is_warned_of(iris, monkeypatch):
    monkeypatch.setattr(machine, "_MOST_STEPS", 0)
    with pytest.warns(pr.ModelWarning, match="gave up"):
        pr.svm("Species ~ Sepal.Length + Sepal.Width", iris.iloc[50:], kernel="linear", cost=1e6)


@pytest.mark.parametrize(
    ("formula", "options", "axes"),
    [
        ("Species ~ .", {}, ("Petal.Length", "Petal.Width")),
        (
            "Species ~ .",
            {"formula": "Sepal.Length ~ Petal.Width", "slice": {"Sepal.Width": 4}},
            ("Petal.Width", "Sepal.Length"),
        ),
        ("Species ~ Petal.Width", {}, ("Petal.Width", "")),
        ("~ Sepal.Length + Sepal.Width", {}, ("Sepal.Length", "Sepal.Width")),
        ("Sepal.Length ~ .", {}, ("Fitted Sepal.Length", "Sepal.Length")),
    ],
)
def test_plots_mark_the_support_vectors(iris, formula, options, axes):
    model = pr.svm(formula, iris)
    ax = model.plot(**options)
    ax.figure.canvas.draw()
    assert (ax.get_xlabel(), ax.get_ylabel()) == axes
    assert sum(len(line.get_xdata()) for line in ax.lines if line.get_marker() == "x") == model.tot_n_sv
    pyplot.close(ax.figure)
