"""glm and lpm without R: responses, traps, bad input and the numerical paths."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyr_ch6 as pr
from benchmarks.common import peak_bytes, synthetic
from pyr_ch6.models.glm import rows


def logit(formula, data, **settings):
    return pr.glm(formula, data, family="binomial", **settings)


def test_every_kind_of_response_gives_one_fit(mtcars):
    grouped = mtcars.groupby("cyl")["am"].agg(["sum", "count"]).reset_index()
    named = mtcars.assign(am=np.where(mtcars["am"], "manual", "automatic"))
    models = [
        logit("factor(am) ~ cyl", mtcars),
        logit("am > 0 ~ cyl", mtcars),
        logit("am ~ cyl", named),
        logit("cbind(sum, count - sum) ~ cyl", grouped),
        logit("sum / count ~ cyl", grouped, weights="count"),
    ]
    for model in models:
        np.testing.assert_allclose(model.coef, logit("am ~ cyl", mtcars).coef, rtol=1e-7)
    assert [model.predict(mtcars).iloc[0] for model in models[:3]] == [0, False, "automatic"]
    assert models[3].predict_proba(mtcars).columns.tolist() == ["failure", "success"]


@pytest.mark.parametrize("name", ["glm", "lpm"])
def test_the_output_names_the_event(kyphosis, name):
    model = pr.fit("Kyphosis ~ Start", kyphosis, name, **({"family": "binomial"} if name == "glm" else {}))
    for text in (str(model), model.summary()):
        assert text.endswith('The model gives the probability that Kyphosis is "present".')
    assert model.event == model.glance()["event"][0] == "present"
    assert "present" in model.plot().get_ylabel()


def test_three_classes_warn_and_get_truthful_labels(iris):
    with pytest.warns(pr.ModelWarning, match=r"sets the first, 'setosa', against all the others.*multinom"):
        model = logit("Species ~ Sepal.Length", iris)
    assert model.predict_proba(iris).columns.tolist() == ["setosa", "not setosa"]
    assert model.predict(iris).iloc[[0, -1]].tolist() == ["setosa", "not setosa"]


def test_traps_warn(mtcars):
    with pytest.warns(pr.ModelWarning, match="default family is gaussian"):
        pr.glm("am ~ wt", mtcars)
    with pytest.warns(pr.ModelWarning, match="still heading for their limit"):
        logit("am ~ I(gear == 5)", mtcars)
    with pytest.warns(pr.ModelWarning, match="no AIC"):
        assert pr.glm("wt ~ hp", mtcars, family="poisson").aic == np.inf


def test_a_runaway_fit_is_brought_back():
    data = pd.DataFrame({"y": [0, 1, 0, 1, 1], "o": [0, 0, 0, 0, 29.9]})
    with pytest.warns(pr.ModelWarning, match="runs away"):
        model = logit("y ~ offset(o)", data)
    assert abs(model.coef.iloc[0]) < 1e-6


@pytest.mark.filterwarnings("error")
def test_only_rows_that_break_a_dependency_warn(mtcars):
    data = mtcars.assign(double=2 * mtcars["wt"])
    model = logit("am ~ wt + double", data)
    assert model.aliased.tolist() == [False, False, True]
    model.predict(data)
    with pytest.warns(pr.ModelWarning, match="rank-deficient fit: other columns explained 'double'"):
        model.predict(data.assign(double=1.0))


def test_tidy_gives_odds_ratios(mtcars):
    model = logit("am ~ wt", pl.from_pandas(mtcars))
    table = model.tidy(conf_int=True, exponentiate=True)
    np.testing.assert_allclose(table["odds_ratio"], np.exp(model.coef))
    np.testing.assert_allclose(table["estimate"], table["odds_ratio"])
    np.testing.assert_allclose(table["conf_low"], np.exp(model.confint()["2.5 %"]))
    assert "odds_ratio" not in logit("am ~ wt", mtcars, link="probit").tidy().columns


def test_lpm_holds_only_its_probabilities_within_bounds(mtcars):
    model = pr.lpm("am ~ wt", mtcars)
    line = pr.predict(model, mtcars)
    assert line.min() < 0
    np.testing.assert_array_equal(model.predict_proba(mtcars)["1"], line.clip(0, 1))


def test_codes_give_what_indicator_columns_give():
    data = synthetic(3_001, 8, factors=True)
    model = logit("y ~ .", data)
    dense = logit(None, None, x=pr.model_matrix("y ~ .", data).to_numpy()[:, 1:], y=data["y"])
    np.testing.assert_allclose(model.vcov, dense.vcov, rtol=1e-9, atol=1e-15)
    new = data.iloc[:3].copy()
    new.loc[1, "x0"] = np.nan
    np.testing.assert_allclose(pr.predict(model, new), dense.linear_predictors[:3] * [1, np.nan, 1])


def test_neither_threads_nor_position_change_a_result(monkeypatch):
    data, results = synthetic(100_003, 12), []
    for threads in "13":
        monkeypatch.setenv("PYR_CH6_THREADS", threads)
        results.append(logit("y ~ .", data))
    np.testing.assert_array_equal(results[0].coef, results[1].coef)
    np.testing.assert_array_equal(results[0].predict_proba(data[:5]), results[0].predict_proba(data)[:5])


def test_a_large_frame_is_not_copied_and_a_change_to_it_is_noticed(monkeypatch):
    monkeypatch.setattr(rows, "MOST_COPIED_CELLS", 1000)
    data = synthetic(40_000, 50)
    x = np.asfortranarray(data.drop(columns="y")).copy(order="F")
    model = logit(None, None, x=x, y=data["y"])
    assert peak_bytes(lambda: logit("y ~ .", data)) < x.nbytes / 3
    before = model.predict_proba()
    x[7, 3] += 1
    np.testing.assert_array_equal(model.predict_proba(), before)
    with pytest.raises(pr.InputError, match="changed in place"):
        model.confint("V1")


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_the_scale_of_a_predictor_does_not_matter(mtcars, scale):
    scaled, plain = logit("am ~ wt", mtcars.assign(wt=mtcars["wt"] * scale)), logit("am ~ wt", mtcars)
    np.testing.assert_allclose(scaled.tidy()["statistic"], plain.tidy()["statistic"])


def test_a_saved_model_refits_and_steps_with_its_data(kyphosis, tmp_path):
    model = logit("Kyphosis ~ . + I(Start > 12)", kyphosis)
    pr.save(model, tmp_path / "model.pyr")
    for copy in (pr.load(tmp_path / "model.pyr"), pickle.loads(pickle.dumps(model))):
        assert str(copy.drop1()) == str(pr.drop1(model))
        with pytest.raises(pr.InputError, match="Pass it as data="):
            copy.step()
        with pytest.raises(pr.InputError, match="not what this model was fitted to"):
            copy.step(data=kyphosis[::-1])
        assert str(copy.step(data=kyphosis, trace=False)) == str(pr.step(model, trace=False))


def test_step_takes_comparisons_and_arrays(mtcars):
    chosen = pr.lpm("am ~ (wt > 3) + (hp > 100)", mtcars).step("~ . + (gear > 3)", trace=False)
    assert chosen.step_anova["Step"].tolist()[:2] == ["", "+ gear > 3"]
    x = mtcars[["wt", "drat", "qsec"]].to_numpy()
    chosen = pr.lpm(x=x, y=mtcars["mpg"]).step(trace=False, k=4)
    assert chosen.coef.index.tolist() == ["(Intercept)", "V1", "V3"]
    np.testing.assert_allclose(chosen.predict(x), chosen.fitted_values)


@pytest.mark.parametrize("which", ["fit", "coef", "residuals"])
@pytest.mark.parametrize("formula", ["carb ~ wt + I(2 * wt)", "carb ~ 1", "carb ~ 0"])
def test_plots(mtcars, formula, which):
    ax = pr.glm(formula, mtcars, family="poisson").plot(which=which)
    ax.figure.canvas.draw()
    assert ax.get_xlabel()


@pytest.mark.parametrize(
    ("formula", "settings", "message"),
    [
        ("am ~ wt", {"subset": "am == 1"}, "am has only one class, '1'"),
        ("factor(am) ~ wt", {"weights": "am"}, "only one class"),
        ("am ~ wt", {"weights": "wt - 3"}, "not negative, but row 0"),
        ("am ~ endless", {}, "endless is missing or infinite in 1 of the rows, first in row 2"),
        ("am ~ endless", {"start": [0, 1]}, "endless is missing or infinite"),
        ("am ~ wt + offset(endless)", {}, "offset is missing or infinite"),
        ("am ~ wt + empty", {}, "'empty' lacks 32"),
        ("am ~ wt + empty", {"na_action": "pass"}, "empty is missing or infinite"),
        ("gear ~ wt", {}, r"0 <= y <= 1.*factor\(gear\)"),
        ("cbind(am, -vs) ~ wt", {}, "negative, missing or infinite count"),
        ("cbind(0 * am, gear) ~ wt", {}, "has no successes"),
        ("am ~ wt", {"family": "probit"}, "two settings"),
        ("cbind(am, vs, gear) ~ wt", {}, "must have two columns"),
        ("I(am - 1) ~ wt", {"family": "poisson"}, "negative values not allowed"),
        ("factor(am) ~ wt", {"family": "gaussian"}, "Add family='binomial'"),
        ("am ~ wt", {"family": "gaussian", "link": "probit"}, "Add family='binomial'"),
        ("I(mpg - 20) ~ wt", {"family": "gaussian", "link": "log"}, "no valid starting values"),
        ("am ~ wt", {"link": "log"}, "No valid set of coefficients.*start="),
        ("am ~ wt", {"family": "binomal"}, "Did you mean 'binomial'"),
        ("am ~ wt", {"start": [1]}, r"one number for each of '\(Intercept\)', 'wt'"),
        ("am ~ wt", {"offset": [1] * 32}, "Put it in the formula"),
        ("am ~ wt + I(-wt)", {"singular_ok": False}, r"singular fit.*'I\(-wt\)'"),
        ("am ~ factor(wt):factor(qsec):factor(mpg)", {}, "the limit is 10,000"),
    ],
)
def test_bad_input_names_its_cause(mtcars, formula, settings, message):
    data = mtcars.assign(endless=np.where(mtcars["hp"] == 93, np.inf, mtcars["wt"]), empty=np.nan)
    with pytest.raises(pr.InputError, match=message):
        pr.glm(formula, data, **{"family": "binomial"} | settings)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda m, _: m.confint("wtt"), "Did you mean 'wt'"),
        (lambda m, _: m.confint(level=95), "between 0 and 1"),
        (lambda m, _: m.residuals("person"), "Did you mean 'pearson'"),
        (lambda m, _: m.drop1("qsec"), "no term 'qsec'"),
        (lambda m, _: m.anova(test="Wald"), "test must be"),
        (lambda m, data: m.anova(logit("am ~ wt", data[1:])), "same size of dataset"),
        (lambda m, data: m.anova(logit("vs ~ wt", data)), "different responses"),
        (lambda m, _: m.step("~ . + gaps", trace=False), "number of rows in use has changed"),
        (lambda m, _: m.step("~ . + qsecc", trace=False), "Did you mean 'qsec'"),
        (lambda m, _: m.step({"lower": "~ qsec"}), "lower scope has 'qsec'"),
        (lambda m, data: pr.predict(m, data, sefit=True), "Did you mean 'se_fit'"),
        (lambda m, data: pr.predict(m, data, "class", se_fit=True), "does not go with"),
        (lambda _, data: pr.step(data), "such as a glm"),
    ],
)
def test_bad_requests_name_their_cause(mtcars, action, message):
    data = mtcars.assign(gaps=mtcars["hp"].mask(mtcars["hp"] == 93))
    with pytest.raises(pr.InputError, match=message):
        action(logit("am ~ wt", data), data)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("others", ["c + d", "c + d + x"], ids=["normal equations", "QR from the start"])
def test_an_aliased_column_stays_aliased_when_its_rows_are_separated(others):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame({name: rng.choice(["no", "yes"], 400) for name in "cdy"}).assign(a="no", b="no")
        data.loc[:5, "a"], data.loc[5:8, "b"], data.loc[5:8, "y"] = "yes", "yes", "yes"
        data["x"] = 1e7 + rng.normal(size=400)
        model, same = (pr.glm(f"y ~ {others} + {cells}", data, family="binomial") for cells in ("a:b", "a * b"))
        assert model.rank == same.rank
        assert model.deviance == pytest.approx(same.deviance, rel=1e-7)
