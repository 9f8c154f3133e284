"""AdaBoost, against adabag's recorded answers and against itself."""

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6.bridge.session import call_r
from tests.support.r import run_r
from tests.support.reports import assert_agrees_without_defects

RULES = ["Breiman", "Freund", "Zhu"]
# The formula, the data, its package, and settings of the trees.
PROBLEMS = {
    "iris": ("Species ~ .", "iris", None, {}),
    "stumps": ("Kyphosis ~ .", "kyphosis", None, {"maxdepth": 1, "xval": 0, "cp": -1}),
    "six classes": ("Type ~ .", "Glass", "mlbench", {"maxdepth": 2}),
    "factors with gaps": ("Class ~ .", "HouseVotes84", "mlbench", {"minsplit": 10, "usesurrogate": 1}),
    "numbers with gaps": ("diabetes ~ .", "PimaIndiansDiabetes2", "mlbench", {"maxdepth": 3}),
    "ordered factors": ("Class ~ . - Id", "BreastCancer", "mlbench", {"maxdepth": 3, "maxsurrogate": 2}),
    "fine numbers": ("Class ~ V1 + V9 + V11 + V21 + V36 + V49", "Sonar", "mlbench", {"minbucket": 3, "cp": 0.02}),
}


@pytest.mark.adabag
@pytest.mark.parametrize("coeflearn", RULES)
@pytest.mark.parametrize("boos", [True, False])
@pytest.mark.parametrize("problem", PROBLEMS)
def test_trees_weights_votes_and_stream_are_adabags(problem, boos, coeflearn):
    formula, name, package, settings = PROBLEMS[problem]
    data = pr.data(name, package=package) if package else pr.data(name)
    data = data[data.notna().sum(axis=1) > 1].reset_index(drop=True)
    is_new, seed = np.arange(len(data)) % 5 == 0, len(problem) + RULES.index(coeflearn)
    settings = settings | {"boos": boos, "coeflearn": coeflearn, "mfinal": 7}
    report = pr.crosscheck(formula, data[~is_new], "adaboost", newdata=data[is_new], seed=seed, **settings)
    assert_agrees_without_defects(report)
    assert {"splits", "weights", "votes", "importance", "error by round"} <= {step.name for step in report.steps}


@pytest.mark.adabag
def test_the_defaults_over_a_hundred_rounds_and_the_plain_call(iris):
    in_r = run_r(
        """library(adabag); set.seed(4); fit <- boosting(Species ~ ., d[c(TRUE, FALSE), ]); new <- d[c(FALSE, TRUE), ]
        list(weights = fit$weights, importance = fit$importance, names = names(fit$importance), after = runif(1),
             errors = errorevol(fit, new)$error, early = predict(fit, new, newmfinal = 3)$prob)""",
        {"d": iris},
    )
    pr.set_seed(4)
    model, new = pr.adaboost("Species ~ .", iris[::2]), iris[1::2]
    np.testing.assert_array_equal(pr.runif(1), in_r["after"])
    np.testing.assert_array_equal(model.weights, in_r["weights"])
    assert model.importance.index.tolist() == in_r["names"]
    np.testing.assert_allclose(model.importance, in_r["importance"], rtol=1e-12)
    np.testing.assert_allclose(pr.errorevol(model, new), in_r["errors"], atol=1e-15)
    np.testing.assert_allclose(pr.predict(model, new, newmfinal=3)["prob"], in_r["early"], rtol=1e-12)


def awkward():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"x": rng.normal(size=300), "z": rng.normal(size=300), "t": rng.choice(list("pqr"), 300)})
    data["flag"] = rng.random(300) < 0.4
    data["k"] = (data["x"] + (data["t"] == "q") + rng.normal(size=300)).round().clip(-1, 1).astype(int)
    data.loc[rng.random(300) < 0.1, "z"] = np.nan
    return data


@pytest.mark.adabag
@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        ("k ~ .", {}),
        ("k ~ exp(x) + factor(flag) + t", {"coeflearn": "Zhu"}),
        ("factor(k) ~ z + x", {"na_action": "omit", "boos": False}),
        ("k > 0 ~ z + t", {}),
        ("ordered(k) ~ x + t", {}),
        ("k ~ z + t", {"na_action": "roughfix", "subset": "flag"}),
        ("k ~ z", {"cp": 0.02}),  # Some rows lack every predictor.
        ("flag ~ z + t", {"cp": 0.05, "maxdepth": 1}),  # Many samples cannot be split, and are drawn again.
        ("flag ~ z + x", {"cp": 0.02, "boos": False}),  # Later trees have no split.
    ],
)
def test_awkward_data(formula, settings):
    assert_agrees_without_defects(pr.crosscheck(formula, awkward(), "adaboost", mfinal=5, **settings))


@pytest.mark.adabag
@pytest.mark.parametrize(
    ("formula", "settings", "defect"),
    [
        ("k ~ `a b` + t", {}, "backticks"),
        ("k ~ poly(x, 2)", {}, "matrix term"),
        ("k ~ z", {"boos": False}, "without any predictor"),
        ("k ~ t + w", {"boos": False}, "named w"),
        ("k ~ t", {"boos": False, "cp": 1}, "no tree has a split"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_known_defects_of_r_are_named(formula, settings, defect):
    data = awkward().assign(**{"w": np.arange(300) % 7 + 1, "a b": lambda frame: frame["x"]})
    report = pr.crosscheck(formula, data, "adaboost", mfinal=3, **settings)
    assert any(defect in step.detail for step in report.steps if step.verdict == "known R defect")
    assert not [step for step in report.steps if step.verdict == "differs"]


@pytest.mark.adabag
def test_a_model_that_adabag_saved(iris, tmp_path):
    in_r = run_r(
        """library(adabag); set.seed(1); fit <- boosting(Species ~ ., d, mfinal = 4, coeflearn = "Zhu")
        list(file = serialize(fit, NULL), prob = predict(fit, d)$prob, errors = errorevol(fit, d)$error)""",
        {"d": iris},
    )
    (tmp_path / "fit.rds").write_bytes(in_r["file"])
    model = pr.read_rds(tmp_path / "fit.rds")
    np.testing.assert_allclose(model.predict_proba(iris), in_r["prob"], rtol=1e-12)
    np.testing.assert_allclose(model.errorevol(iris), in_r["errors"], atol=1e-15)
    assert "Zhu" in str(model.summary())


@pytest.mark.r
def test_the_cross_check_runs_or_says_what_to_install(iris):
    if call_r("versions", packages=("adabag",))["packages"][0] is not None:
        assert_agrees_without_defects(pr.crosscheck("Species ~ .", iris, "adaboost", mfinal=3))
        return
    for attempt in (pr.crosscheck, lambda *given, **settings: pr.fit(*given, engine="r", **settings)):
        with pytest.raises(pr.RUnavailableError, match=r'adabag is not installed.*install.packages\(c\("adabag"'):
            attempt("Species ~ .", iris, "adaboost", mfinal=3)


def test_where_r_would_draw_for_ever(iris):
    with pytest.warns(pr.ModelWarning, match="No tree has a split"):
        model = pr.adaboost("Species ~ .", iris[10:], cp=1)
    assert set(model.predict(iris)) == {"versicolor"}
    with pytest.raises(pr.InputError, match="R would draw for ever"):
        pr.adaboost("Species ~ .", iris, cp=1, engine="r")


def test_one_tree_and_the_error_by_round(iris):
    model = pr.adaboost("Species ~ .", iris, mfinal=4, maxdepth=1, coeflearn="Zhu", seed=1)
    first = pr.predict(model, iris, "class", newmfinal=1)
    pd.testing.assert_series_equal(model.get_tree(0).predict(iris), first)
    assert model.errorevol()[0] == 1 - (first == iris["Species"]).mean()
    np.testing.assert_array_equal(model.errorevol(iris), model.errorevol())
    assert len(model.plot(new=iris).lines) == 2


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda model, iris: pr.predict(model, iris, newmfinal=9), "from 1 to 2"),
        (lambda model, iris: pr.predict(model, newmfinal=1), "needs new data"),
        (lambda model, iris: model.errorevol(iris.drop(columns="Species")), "lacks 'Species'"),
        (lambda model, iris: model.get_tree(2), "from 0 to 1"),
        (lambda model, iris: pr.adaboost("Species ~ .", iris[:50]), "only the class"),
        (lambda model, iris: pr.adaboost("Species ~ .", iris, n_estimators=5), "mfinal"),
        (lambda model, iris: pr.adaboost("Species ~ .", iris.assign(Species=iris["Species"].shift())), "missing"),
    ],
)
def test_mistakes_are_named(use, message, iris):
    with pytest.raises(pr.InputError, match=message):
        use(pr.adaboost("Species ~ .", iris, mfinal=2), iris)
