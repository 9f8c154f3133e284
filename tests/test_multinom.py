"""multinom against R, and on bad input."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6.rmath.fast_exp import fill_exp
from pyr_ch6.runtime.kernel import kernel
from tests.support.class_problems import REAL, assert_agrees, defects, random_problem, real_problem, verdicts
from tests.support.r import run_r

pytestmark = pytest.mark.filterwarnings(
    "ignore:As in R, multinom stopped", "error:.*got stuck", "ignore::pyr_ch6.RWarning"
)

WRONG_ERRORS = ("standard errors", "summary text")
R_DROPS_DIRECTIONS = {"iris", "Glass", "Vehicle", "Sonar", "HouseVotes84", "Soybean", "Zoo", "OJ", "Default", "Wage"}
R_DROPS_DIRECTIONS |= {"survey", "crabs"}
POLYNOMIAL_COLUMNS = {"Auto"}


@pytest.mark.r
@pytest.mark.parametrize("name", REAL)
def test_real_data(name):
    formula, train, test = real_problem(name)
    report = pr.crosscheck(formula, train, "multinom", newdata=test)
    assert_agrees(report, WRONG_ERRORS if name in R_DROPS_DIRECTIONS else ())
    if name not in POLYNOMIAL_COLUMNS:
        assert {verdicts(report)[step] for step in ("coefficients", "predict probs", "print text")} == {"identical"}


@pytest.mark.r
@pytest.mark.parametrize("name", ["Vehicle", "OJ", "Default", "survey"])
def test_keep_r_defects_gives_rs_standard_errors(name):
    formula, train, _ = real_problem(name)
    assert_agrees(pr.crosscheck(formula, train, "multinom", keep_r_defects=True))


@pytest.mark.r
@pytest.mark.parametrize("seed", range(40))
def test_the_iterates_are_rs_to_the_last_bit(seed):
    frame, rng = random_problem(seed, n_rows=2500 if seed % 5 == 0 else None), np.random.default_rng(seed)
    frame = frame[frame["y"] < "c2"] if seed % 3 == 0 and seed % 5 else frame
    weights = rng.integers(0, 4, len(frame)) * rng.random() if seed % 4 == 1 else np.ones(len(frame))
    settings = {"decay": [0, 0, 0.01, 2][seed % 7 % 4], "maxit": [100, 7, 400][seed % 8 % 3]}
    settings["reltol"] = 0 if seed % 6 == 2 else 1e-8
    theirs = run_r(
        """fit <- nnet::multinom(y ~ ., frame, weights = w, decay = decay, maxit = maxit, reltol = reltol,
        trace = FALSE)
        list(coef = c(t(coef(fit))), deviance = fit$deviance, aic = fit$AIC, stopped = fit$convergence)""",
        {"frame": frame},
        w=weights,
        **settings,
    )
    model = pr.multinom("y ~ .", frame, weights=weights, **settings)
    np.testing.assert_array_equal(model.coef.to_numpy().ravel(), theirs["coef"])
    np.testing.assert_allclose([model.deviance, model.aic], [*theirs["deviance"], *theirs["aic"]], rtol=1e-13)
    assert model.converged != theirs["stopped"][0]


def _with_many_levels(n_rows, n_classes):
    """Heavy tails, so that long steps reach R's caps on the loss, and factors between numbers."""
    rng = np.random.default_rng(n_rows)
    a, b, f, g = *rng.standard_t(2, (2, n_rows)), rng.permutation(n_rows) % 12, rng.permutation(n_rows) % 5
    y = pd.qcut(a + np.sin(f) + rng.normal(size=n_rows), n_classes, labels=False)
    return pd.DataFrame({"a": a, "f": f, "b": 30 * b, "g": g, "y": y}).astype(dict.fromkeys("fgy", "category"))


@pytest.mark.r
@pytest.mark.parametrize(("n_rows", "n_classes"), [(31, 3), (33, 2), (6001, 2), (3000, 4), (2100, 11)])
@pytest.mark.parametrize("formula", ["y ~ a + f + b + g + a:g", "y ~ f + factor(f) + g - 1"])
def test_factors_read_by_their_codes_give_rs_iterates(n_rows, n_classes, formula):
    frame = _with_many_levels(n_rows, n_classes)
    report = pr.crosscheck(formula, frame, "multinom", newdata=frame.iloc[:40], maxit=40)
    assert "differs" not in verdicts(report).values(), report
    # On many rows, the rounding of the loss can decide the step that ends the search.
    if n_rows < 2000 or not report.r.converged:
        assert {verdicts(report)[step] for step in ("coefficients", "predict probs")} == {"identical"}


def test_the_number_of_threads_changes_nothing(monkeypatch):
    frame, fits = _with_many_levels(20_000, 5), []
    for n_threads in "125":
        monkeypatch.setenv("PYR_CH6_THREADS", n_threads)
        fits.append(vars(pr.multinom("y ~ .", frame, maxit=30).fitted))
    np.testing.assert_equal(fits[1:], [fits[0]] * 2)


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        ("Species ~ Sepal.Length + Sepal.Width", {"decay": 0.01}),
        ("Species ~ 1", {}),
        ("Species ~ Sepal.Width - 1", {"decay": 0.1, "Hess": True}),
        ("Species ~ Sepal.Length + I(2 * Sepal.Length)", {"weights": "Petal.Length"}),
        ("Species ~ Sepal.Length + I(Sepal.Width > 3L)", {"maxit": 3, "na_action": "exclude"}),
        ("Species ~ Sepal.Length", {"maxit": 0}),
        ("Species == 'virginica' ~ Sepal.Length + Sepal.Width", {}),
    ],
)
def test_formulas_and_settings(iris, formula, settings):
    new = iris.iloc[::7].copy()
    new.iloc[1, 0] = np.nan
    assert_agrees(pr.crosscheck(formula, iris, "multinom", newdata=new, **settings))


@pytest.mark.r
@pytest.mark.parametrize("response", ["cbind(carb, gear, cyl)", "cbind(carb, gear)", "cbind(am, vs, three = 3)"])
def test_a_matrix_of_counts(mtcars, response):
    assert_agrees(pr.crosscheck(f"{response} ~ wt", mtcars, "multinom", weights="drat"))


@pytest.mark.r
def test_empty_classes_and_levels(iris):
    frame = iris.iloc[50:].assign(side=pd.Categorical(["a", "b"] * 50, ["a", "b", "c"]))
    with pytest.warns(pr.ModelWarning, match="no rows of 'setosa'"):
        report = pr.crosscheck("Species ~ Sepal.Width + side", frame, "multinom")
    assert_agrees(report)
    assert report.native.levels == ("versicolor", "virginica")
    assert (report.native.coef["sidec"], report.native.edf) == (0, 3)


@pytest.mark.r
def test_more_weights_than_r_allows_by_default():
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(60, 100))).add_prefix("x").assign(y=np.arange(60) % 10)
    model = pr.multinom("y ~ .", frame, maxit=3)
    theirs = run_r(f"capture.output({{\n{model.r_code()}\n}}); coef(fit)", {"data": frame})
    np.testing.assert_array_equal(model.coef, theirs)


@pytest.mark.r
def test_classes_without_rows_do_not_put_a_limit_in_the_printed_call(iris):
    frame = iris.assign(Species=iris["Species"].cat.add_categories([f"none {k}" for k in range(400)]))
    with pytest.warns(pr.ModelWarning, match="no rows of"):
        assert_agrees(pr.crosscheck("Species ~ Sepal.Width", frame, "multinom"))


@pytest.mark.r
@pytest.mark.parametrize("formula", ["Species ~ Sepal.Width", "Species == 'virginica' ~ Sepal.Width"])
def test_vcov_confint_and_wald_ratios(iris, formula):
    ours, in_r = (pr.multinom(formula, iris, engine=engine) for engine in ("native", "r"))
    theirs = run_r(
        f"""fit <- nnet::multinom({formula}, data, trace = FALSE); limits <- confint(fit, level = 0.9)
        if (length(dim(limits)) == 3) limits <- apply(limits, 2, c)
        list(vcov = vcov(fit), names = rownames(vcov(fit)), limits = limits, titles = colnames(limits))""",
        {"data": iris},
    )
    pd.testing.assert_frame_equal(ours.vcov, pd.DataFrame(theirs["vcov"], theirs["names"], theirs["names"]), rtol=1e-9)
    limits = pd.DataFrame(theirs["limits"], theirs["names"], theirs["titles"])
    pd.testing.assert_frame_equal(pr.confint(ours, level=0.9), limits, rtol=1e-9)
    assert "Value/SE" in ours.summary(Wald_ratios=True) == in_r.summary(Wald_ratios=True)


@pytest.mark.r
@pytest.mark.parametrize(
    ("formula", "maxit"),
    [("Species ~ .", 100), ("Species ~ .", 25), ("Species ~ .", 500), ("Species ~ Sepal.Width", 100)],
)
def test_the_trace(iris, capsys, formula, maxit):
    pr.multinom(formula, iris, maxit=maxit, trace=True)
    theirs = run_r(f"capture.output(fit <- nnet::multinom({formula}, data, maxit = {maxit}))", {"data": iris})
    assert capsys.readouterr().out.splitlines() == theirs


@pytest.mark.r
def test_the_trace_repeats_an_iteration_that_starts_afresh(iris, capsys):
    for k in range(1, 41):
        pr.multinom("Species ~ .", iris, decay=k / 8, trace=True)
    theirs = run_r("capture.output(for (k in 1:40) nnet::multinom(Species ~ ., data, decay = k / 8))", {"data": iris})
    assert capsys.readouterr().out.splitlines() == theirs
    assert any(line[:8] == following[:8] for line, following in itertools.pairwise(theirs))


@pytest.mark.r
def test_standard_errors_are_glms_where_rs_multinom_is_wrong():
    frame = pr.data("Default", package="ISLR")
    theirs = run_r("sqrt(diag(vcov(glm(default ~ ., binomial, frame, epsilon = 1e-14))))", {"frame": frame})
    np.testing.assert_allclose(pr.multinom("default ~ .", frame).standard_errors, theirs, rtol=1e-4)
    assert defects(pr.crosscheck("default ~ .", frame, "multinom")) == set(WRONG_ERRORS)


def test_standard_errors_follow_a_change_of_units_even_beside_an_alias(iris):
    def errors(unit):
        frame = iris.assign(width=iris["Sepal.Width"] * unit)
        formula = "Species ~ width + Sepal.Length + I(2 * Sepal.Length)"
        return pr.multinom(formula, frame, subset=range(50, 150), reltol=0, maxit=1000).standard_errors

    with pytest.warns(pr.ModelWarning, match="no rows of"):
        np.testing.assert_allclose(errors(1e5) * [1, 1e5, 1, 1], errors(1), rtol=1e-5)


def test_stopping_early_warns(iris):
    with pytest.warns(pr.ModelWarning, match="stopped after maxit=100"):
        assert not pr.multinom("Species ~ .", iris).glance()["converged"].item()


@pytest.mark.r
def test_a_search_that_gets_stuck_gives_rs_result_and_a_warning(iris):
    with pytest.warns(pr.ModelWarning, match="got stuck"):
        report = pr.crosscheck("Species ~ .", iris.assign(nanoseconds=1.7e18 + 1e13 * (iris.index % 7)), "multinom")
    assert verdicts(report)["coefficients"] == "identical"
    assert report.r.converged


def test_predictions_of_many_rows_equal_those_of_few(iris):
    model, many = pr.multinom("Species ~ .", iris), pd.concat([iris] * 200)
    np.testing.assert_array_equal(model.predict_proba(many), np.tile(model.predict_proba(), (200, 1)))


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("cbind(am, vs) ~ wt", {}, r"not all 0, but row 4"),
        ("cbind(am, less = -cyl) ~ wt", {}, "none negative"),
        ("cbind(am + 1, cyl + 1, gear) ~ wt", {}, "different names"),
        ("gear ~ wt", {"MaxNWts": 8}, "9 weights, above MaxNWts=8"),
        ("gear ~ wt", {"weights": "-wt"}, "not negative"),
        ("gear ~ wt", {"decay": -1}, "decay must be a number from 0"),
        ("gear ~ wt + offset(hp)", {}, "no offset"),
    ],
)
def test_bad_input(mtcars, formula, settings, message):
    with pytest.raises(pr.InputError, match=message):
        pr.multinom(formula, mtcars, **settings)


@kernel
def _fill_exp(rows):
    fill_exp(rows)


@pytest.mark.r
def test_the_fast_exp_is_the_c_librarys():
    rng = np.random.default_rng(1)
    edges = [
        0,
        -0.0,
        5e-324,
        -708.5,
        -745.2,
        710,
        math.inf,
        math.nan,
        -math.inf,
        -1e300,
        1e300,
        699.9,
        -699.9,
        15,
        1,
        -1,
    ]
    x = np.concatenate([edges, *(scale * rng.normal(size=200_000) for scale in (1e-9, 0.01, 1, 20, 400))])
    rows = np.array([x, x, x])
    _fill_exp(rows)
    np.testing.assert_array_equal(rows[1], run_r("exp(x)", x=x))
