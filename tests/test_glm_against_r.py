"""glm and lpm against R: real data, every family and link, the tables, and the workflow."""

import runpy
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from tests.support.r import run_r
from tests.support.random_glms import differences, outcome

pytestmark = pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning", "ignore::pyr_ch6.RWarning")

ROOT = Path(__file__).parent.parent
CLOSE, ROUGH = 1e-8, 1e-6  # The second is for separation and extreme collinearity.
BINOMIAL = {"family": "binomial"}
REAL_DATA = [
    ("iris", "datasets", "Species ~ .", BINOMIAL, ROUGH),
    ("Sonar", "mlbench", "Class ~ .", BINOMIAL, ROUGH),
    ("Sonar", "mlbench", "Class ~ V1 + V4 + V11 + V12 + V21 + V36 + V45 + V49", BINOMIAL | {"link": "probit"}, CLOSE),
    ("OJ", "ISLR", "Purchase ~ .", BINOMIAL, CLOSE),
    ("Default", "ISLR", "default ~ student * balance + income", BINOMIAL, CLOSE),
    ("Smarket", "ISLR", "Direction ~ . - Today", BINOMIAL | {"link": "cauchit"}, CLOSE),
    ("Wage", "ISLR", "I(wage > 150) ~ poly(age, 3) + education + maritl + year", BINOMIAL, CLOSE),
    ("Pima.tr2", "MASS", "type ~ .", BINOMIAL | {"link": "cloglog"}, CLOSE),
    ("birthwt", "MASS", "low ~ age + lwt + factor(race) + smoke", BINOMIAL, CLOSE),
    ("Wage", "ISLR", "I(wage > 150) ~ education + factor(education) + age", BINOMIAL, CLOSE),
    ("menarche", "MASS", "cbind(Menarche, Total - Menarche) ~ Age", BINOMIAL | {"link": "probit"}, CLOSE),
    ("esoph", "datasets", "cbind(ncases, ncontrols) ~ agegp + tobgp + alcgp", BINOMIAL, CLOSE),
    ("titanic_train", "titanic", "Survived ~ Sex * factor(Pclass) + Age + Fare", BINOMIAL, CLOSE),
    ("Insurance", "MASS", "Claims ~ District + Group + Age + offset(log(Holders))", {"family": "poisson"}, CLOSE),
    ("quine", "MASS", "Days ~ Eth * Sex * Age * Lrn", {"family": "quasipoisson"}, CLOSE),
    ("longley", "datasets", "Employed ~ .", {}, CLOSE),
    ("longley", "datasets", "Employed ~ Year + I(Year^2) + I(Year^3)", {}, ROUGH),
]


def both(formula, data, name="glm", **settings):
    return [pr.fit(formula, data, name, engine=engine, **settings) for engine in ("native", "r")]


def assert_same_fit(ours, theirs, tolerance=CLOSE):
    assert ours.fit.n_iterations == theirs.fit.n_iterations
    for part in ("coef", "std_errors", "deviance", "null_deviance", "aic"):
        np.testing.assert_allclose(getattr(ours, part), getattr(theirs, part), rtol=tolerance, atol=1e-12, err_msg=part)


@pytest.mark.r
@pytest.mark.parametrize(("name", "package", "formula", "settings", "tolerance"), REAL_DATA)
def test_real_data(name, package, formula, settings, tolerance):
    report = pr.crosscheck(formula, pr.data(name, package=package), "glm", **settings)
    assert_same_fit(report.native, report.r, tolerance)
    assert report.agrees, report.first_difference()


@pytest.mark.r
@pytest.mark.parametrize("seed", range(4, 16))
def test_random_models_with_their_tables_searches_and_intervals(seed):
    assert differences(seed) == []


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("formula", "name", "settings"),
    [
        *(("am ~ wt", "glm", BINOMIAL | {"link": link}) for link in ("logit", "probit", "cloglog", "cauchit")),
        ("am ~ wt + I(2 * wt) + factor(cyl)", "glm", BINOMIAL | {"weights": "gear - 3"}),
        ("am ~ wt", "glm", BINOMIAL | {"maxit": 2, "start": [1, -0.5]}),
        ("am ~ 0 + offset(3 - wt)", "glm", BINOMIAL),
        ("carb ~ wt + offset(log(hp))", "glm", {"family": "poisson", "epsilon": 1e-12}),
        ("mpg ~ wt * factor(carb)", "glm", {"link": "log"}),
        ("factor(am) ~ wt + hp", "lpm", {"weights": "gear"}),
        ("mpg ~ wt", "lpm", {"subset": [1, 4, 7, 9, 20]}),
        ("am ~ 1", "lpm", {}),
    ],
)
def test_the_cross_check_agrees(mtcars, formula, name, settings):
    report = pr.crosscheck(formula, mtcars, name, **settings)
    assert report.agrees, report.first_difference()


@pytest.mark.recorded
def test_tables_and_step_print_as_in_r(kyphosis):
    ours, theirs = both("Kyphosis ~ .", kyphosis, **BINOMIAL)
    for action in (
        lambda model: model.anova(),
        lambda model: model.drop1(test="Chisq"),
        lambda model: model.drop1(["Start", "Age"], k=4),
        lambda model: model.step({"lower": "~ Number", "upper": "~ .^2 + I(Age^2)"}).step_anova.round(7),
    ):
        assert outcome(lambda: action(ours)) == outcome(lambda: action(theirs)) != "refused"  # noqa: B023
    pd.testing.assert_frame_equal(ours.confint(level=0.9), theirs.confint(level=0.9), rtol=1e-7)
    pd.testing.assert_frame_equal(ours.confint("Age", method="wald"), theirs.confint(1, method="wald"), rtol=CLOSE)


@pytest.mark.recorded
@pytest.mark.parametrize(("name", "settings"), [("glm", {"family": "poisson", "link": "sqrt"}), ("lpm", {})])
def test_residuals_covariance_and_likelihood(mtcars, name, settings):
    data = mtcars.assign(wt=mtcars["wt"].mask(mtcars["hp"] == 93))
    model = pr.fit("carb ~ wt + I(2 * wt) + hp", data, name, weights="gear - 3", na_action="exclude", **settings)
    kinds = ("deviance", "pearson", "working", "response")
    theirs = run_r(
        f"""{model.r_code()}
        list(default = residuals(fit), typed = sapply(kinds, residuals, object = fit), vcov = vcov(fit),
             fitted = fitted(fit), numbers = c(logLik(fit), BIC(fit), nobs(fit), df.residual(fit)))""",
        {"data": data},
        kinds=kinds,
    )
    ours = {
        "default": model.residuals(),
        "typed": np.column_stack([model.residuals(kind) for kind in kinds]),
        "vcov": model.vcov,
        "fitted": model.fitted_values,
        "numbers": [model.log_lik, model.bic, model.nobs, model.df_residual],
    }
    for part, values in ours.items():
        np.testing.assert_allclose(values, theirs[part], rtol=CLOSE, atol=1e-12, err_msg=part)


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        ("am ~ wt + qsec + hp", BINOMIAL),
        ("I(mpg / 40) ~ wt", BINOMIAL),
        ("cbind(wt, carb) ~ hp", BINOMIAL),
        ("vs ~ mpg", BINOMIAL | {"link": "log", "start": [-2, 0.05]}),
        # Later iterates come within one rounding error of the boundary, which then decides each halving.
        ("vs ~ hp", {"family": "poisson", "link": "identity", "start": [1, 0], "maxit": 14}),
    ],
)
def test_warnings_begin_with_rs_words(mtcars, formula, settings):
    with warnings.catch_warnings(record=True, action="always") as caught:
        ours, theirs = both(formula, mtcars, **settings)
    in_r = list(dict.fromkeys(str(each.message) for each in caught if each.category is pr.RWarning))
    here = [str(each.message) for each in caught if each.category is pr.ModelWarning]
    assert in_r
    assert [message[: len(start)] for message, start in zip(here, in_r, strict=True)] == in_r
    np.testing.assert_allclose(ours.coef, theirs.coef, rtol=ROUGH)


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("formula", "settings"),
    [("y ~ offset(o)", BINOMIAL), ("o ~ y", {"weights": "w"})],
    ids=["runaway", "infinite AIC"],
)
def test_rs_defects_are_named_and_can_be_kept(formula, settings):
    data = pd.DataFrame({"y": [0, 1, 0, 1, 1], "o": [0, 0.1, 0, 0, 29.9], "w": [1, 2, 0, 1, 1]})
    verdicts = {step.verdict for step in pr.crosscheck(formula, data, "glm", **settings).steps}
    assert "known R defect" in verdicts
    assert "differs" not in verdicts
    # Where a runaway ends depends on rounding, but not its deviance.
    ours, theirs = both(formula, data, keep_r_defects=True, **settings)
    assert ours.aic == pytest.approx(theirs.aic)
    assert ours.aic > pr.glm(formula, data, **settings).aic + 100


@pytest.mark.r
@pytest.mark.parametrize("extra", ["", "+ I(x1 - x2)", "+ I(x1 + 1e-6 * x3^2)"], ids=["plain", "aliased", "collinear"])
def test_many_rows_on_threads(extra):
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(30_003, 9))).add_prefix("x")
    data["f"], data["g"] = rng.choice(list("abcdefg"), len(data)), rng.choice(list("uvwxyz"), len(data))
    data["y"] = rng.logistic(size=len(data)) < data["x0"] + (data["f"] == "c")
    assert_same_fit(*both(f"y ~ . {extra}", data, **BINOMIAL), ROUGH if "^" in extra else CLOSE)


@pytest.mark.recorded
def test_the_logit_workflow_equals_its_r_script():
    with warnings.catch_warnings(record=True, action="always") as caught:
        ours = runpy.run_path(str(ROOT / "vignettes" / "logit.py"))
        theirs = run_r(
            f"""capture.output({{ {(ROOT / "R" / "logit.R").read_text()} }})
            list(train = train, fit = coef(fit), pair = coef(pair), limits = limits, counts = unclass(counts),
                 probabilities = probabilities, pair_probabilities = pair_probabilities)"""
        )
    np.testing.assert_array_equal(ours["train"] + 1, theirs["train"])
    np.testing.assert_array_equal(ours["counts"], theirs["counts"])
    for name, tolerance in {"fit": ROUGH, "pair": CLOSE}.items():
        np.testing.assert_allclose(ours[name].coef, theirs[name], rtol=tolerance)
    for name, tolerance in {"probabilities": ROUGH, "pair_probabilities": CLOSE, "limits": ROUGH}.items():
        np.testing.assert_allclose(ours[name], theirs[name], rtol=tolerance)
    for start in ("glm.fit: algorithm did not converge", "glm.fit: fitted probabilities numerically 0 or 1"):
        assert {each.category for each in caught if str(each.message).startswith(start)} == {
            pr.RWarning,
            pr.ModelWarning,
        }


@pytest.mark.r
@pytest.mark.filterwarnings("ignore")
def test_a_gap_in_an_aliased_column_does_not_matter():
    cars = pr.data("mtcars").assign(one=1.0)
    assert pr.crosscheck("am ~ wt + one", cars, "glm", family="binomial", newdata=cars.assign(one=np.nan)).agrees


@pytest.mark.r
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("first_row", range(0, 120, 20))
def test_crossed_ordered_factors_with_empty_cells_get_a_sound_fit(first_row):
    cells = pr.data("BreastCancer", "mlbench").iloc[first_row:]
    crossed, added = (
        pr.glm(f"Class ~ Cell.size {sign} Cell.shape + Bl.cromatin", cells, family="binomial", maxit=50)
        for sign in "*+"
    )
    assert crossed.deviance < added.deviance
