"""Forests against R's randomForest: every tree, vote, error, importance, proximity and draw."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6.core.settings import settings_of
from pyr_ch6.rmath.quicksort import order_as_r
from tests.support.r import run_r
from tests.support.random_forests import random_case
from tests.support.reports import assert_agrees_without_defects

pytestmark = pytest.mark.filterwarnings("ignore:.*(five or fewer|mtry|maxnodes exceeds)")
N_CASES = 66
ROOT = Path(__file__).parent.parent


def assert_agrees(*arguments, **settings):
    report = pr.crosscheck(*arguments, model="random_forest", **settings)
    assert_agrees_without_defects(report)
    return report


def in_r(code, frames=None, **variables):
    return run_r(f"library(randomForest)\n{code}", frames, **variables)


@pytest.mark.r
@pytest.mark.parametrize("seed", range(N_CASES))
def test_seeded_configurations(seed):
    formula, data, new, settings = random_case(seed)
    assert_agrees(formula, data, newdata=new, seed=seed, **settings)


def test_the_seeded_configurations_cover_every_setting():
    cases = [random_case(seed) for seed in range(N_CASES)]
    used = {name for *_, settings in cases for name in settings}
    assert used == {*settings_of(pr.RandomForest), "weights"} - {"keep_r_defects", "classify", "parallel"}
    with_53 = [data for _, data, _, _ in cases if len(getattr(data["x0"].dtype, "categories", ())) == 53]
    assert {data["y"].dtype.name for data in with_53 if "y" in data} == {"category", "float64"}


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("name", "formula", "settings"),
    [
        ("iris", "Species ~ .", {"importance": True, "sampsize": {"virginica": 9, "setosa": 20, "versicolor": 30}}),
        ("kyphosis", "Kyphosis ~ .", {"local_imp": True, "classwt": [1, 3], "cutoff": [0.7, 0.3]}),
        ("mtcars", "mpg ~ .", {"importance": True, "proximity": True}),
        ("mtcars", "~ .", {}),
    ],
)
def test_bundled_data(name, formula, settings):
    assert_agrees(formula, pr.data(name), ntree=20, **settings)


@pytest.mark.r
@pytest.mark.parametrize(
    ("name", "package", "formula", "settings"),
    [
        ("Glass", "mlbench", "Type ~ .", {"ntree": 100, "local_imp": True, "proximity": True}),
        ("LetterRecognition", "mlbench", "lettr ~ .", {"ntree": 6, "importance": True}),
        ("Soybean", "mlbench", "Class ~ .", {"ntree": 30, "na_action": "roughfix"}),
        ("PimaIndiansDiabetes2", "mlbench", "diabetes ~ .", {"ntree": 40, "na_action": "exclude"}),
        ("Boston", "MASS", "medv ~ .", {"ntree": 100, "local_imp": True, "proximity": True}),
        ("Carseats", "ISLR", "Sales ~ .", {"ntree": 60, "importance": True}),
        ("Wage", "ISLR", "wage ~ . - logwage", {"ntree": 8}),
        ("Default", "ISLR", "default ~ .", {"ntree": 10}),
    ],
)
def test_real_data(name, package, formula, settings):
    assert_agrees(formula, pr.data(name, package=package), **settings)


@pytest.mark.r
@pytest.mark.parametrize("n_rows", [8_192, 8_191])
@pytest.mark.parametrize("response", ["two", "three", "number"])
def test_nodes_large_enough_for_every_sort(n_rows, response):
    rng = np.random.default_rng(n_rows)
    x = rng.normal(size=(4, n_rows))
    data = pd.DataFrame({"a": x[0], "b": x[1].round(3), "c": x[2].round(), "d": x[3].round(1)})
    score = x.sum(axis=0) + rng.normal(size=n_rows)
    data["y"] = score if response == "number" else pd.cut(score, {"two": 2, "three": 3}[response]).astype(str)
    assert_agrees("y ~ .", data, ntree=3, mtry=2)


@pytest.mark.r
@pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning")
@pytest.mark.parametrize("y", ["am", "vs * 0.1 + 0.3", "0 * am"])
def test_regression_where_rounding_decides(mtcars, y):
    data = pd.concat([mtcars.assign(y=mtcars.eval(y))] * 4, ignore_index=True)
    assert_agrees("y ~ cyl + gear + carb + wt", data, ntree=40, mtry=2, nodesize=1)


@pytest.mark.r
def test_ways_to_name_rows_weights_and_classes(mtcars, iris):
    assert_agrees("Species ~ .", iris, subset=range(20, 140), ntree=9)
    assert_agrees("mpg ~ hp + disp", mtcars, weights="wt", ntree=9)
    assert_agrees("factor(cyl) ~ hp + disp", mtcars, ntree=9)
    assert_agrees("am ~ hp + disp", mtcars, classify=True, sampsize={0: 9, 1: 7}, ntree=9)
    assert_agrees(x=mtcars[["hp", "wt"]].to_numpy(), y=mtcars["am"].to_numpy(bool), classify=True, ntree=9)
    assert_agrees("Species ~ .", iris, keep_forest=True, sampsize=100.9, mtry=2.5, ntree=9)


@pytest.mark.r
def test_keep_r_defects_reads_text_as_r_does(mtcars):
    data = mtcars.assign(make=[name.split()[0] for name in mtcars.index])
    assert_agrees("mpg ~ make + hp", data, newdata=data.iloc[::3], keep_r_defects=True, ntree=20)


@pytest.mark.r
@pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning")
@pytest.mark.parametrize(
    ("formula", "settings", "defect"),
    [
        ("Species ~ log(Petal.Width)", {}, "syntactic names"),
        ("Species ~ .", {"maxnodes": 1}, "R hangs"),
        ("Species ~ .", {"subset": range(100)}, "class without rows"),
        ("Species ~ .", {"subset": range(149, -1, -1), "weights": np.arange(1, 151)}, "do not follow subset"),
    ],
)
def test_the_cross_check_names_r_defects(iris, formula, settings, defect):
    last = pr.crosscheck(formula, iris, "random_forest", ntree=3, **settings).steps[-1]
    assert (last.verdict, defect in last.detail) == ("known R defect", True)


@pytest.mark.r
def test_a_standard_error_of_zero_is_not_nan(iris):
    settings = {"ntree": 3, "importance": True, "replace": False, "sampsize": [45, 45, 45]}
    as_r = assert_agrees("Species ~ Petal.Width", iris, keep_r_defects=True, **settings).native
    report = pr.crosscheck("Species ~ Petal.Width", iris, "random_forest", **settings)
    assert [step.name for step in report.steps if step.verdict == "known R defect"] == ["importanceSD"]
    assert np.isnan(as_r.importance_sd.iloc[0, 0])
    assert report.native.importance_sd.iloc[0, 0] == 0


@pytest.mark.r
def test_predictions_carry_on_without_moving_the_stream(iris):
    theirs = in_r(
        """set.seed(3); fit <- randomForest(Species ~ Sepal.Width, iris, ntree = 2)
        list(first = as.character(predict(fit, iris)), second = as.character(predict(fit, iris)), u = runif(1),
             biased = as.character(predict(fit, iris, cutoff = c(0.2, 0.6, 0.2))),
             counts = unname(unclass(predict(fit, iris, type = "vote", norm.votes = FALSE))))"""
    )
    pr.set_seed(3)
    model = pr.random_forest("Species ~ Sepal.Width", iris, ntree=2)
    assert theirs["first"] != theirs["second"], "this forest no longer has ties"
    assert pr.predict(model, iris).tolist() == theirs["first"] == model.predict(iris).tolist()
    assert pr.predict(model, iris, type="class").tolist() == theirs["second"]
    assert pr.runif(1) == theirs["u"]
    assert pr.predict(model, iris, cutoff=[0.2, 0.6, 0.2]).tolist() == theirs["biased"]
    np.testing.assert_array_equal(pr.predict(model, iris, "vote", norm_votes=False), theirs["counts"])


@pytest.mark.r
@pytest.mark.parametrize("engine", ["native", "r"])
@pytest.mark.parametrize("response", ["Species", "Sepal.Length"])
def test_accessors(iris, response, engine):
    theirs = in_r(
        f"""set.seed(1); fit <- randomForest({response} ~ ., iris, ntree = 30, localImp = TRUE)
        new <- predict(fit, iris, nodes = TRUE); variable <- "Petal.Width"
        lapply(list(all = importance(fit), raw = importance(fit, 1, scale = FALSE), impurity = importance(fit, 2),
                    sd = fit$importanceSD, local = fit$localImportance, tree = getTree(fit, 7), size = treesize(fit),
                    nodes = attr(new, "nodes"), near = predict(fit, iris, proximity = TRUE)$proximity,
                    errors = if (is.null(fit$mse)) fit$err.rate else cbind(fit$mse, fit$rsq),
                    votes = unclass(fit$votes), confusion = fit$confusion, names = colnames(importance(fit)),
                    curve = do.call(cbind, partialPlot(fit, iris, "Petal.Width", plot = FALSE))), unname)"""
    )
    model = pr.random_forest(f"{response} ~ .", iris, ntree=30, local_imp=True, seed=1, engine=engine)
    classifies, tree = response == "Species", pr.get_tree(model, 6)
    from_one = ["left daughter", "right daughter", "split var", *["prediction"] * classifies]
    ours = {
        "all": pr.importance(model),
        "raw": model.importance(1, scale=False),
        "impurity": model.importance(2),
        "sd": model.importance_sd.squeeze(),
        "local": model.local_importance,
        "tree": tree.assign(**{name: tree[name] + 1 for name in from_one}),
        "size": pr.treesize(model),
        "nodes": model.nodes(iris) + 1,
        "near": model.proximity_among(iris),
        "errors": model.err_rate if classifies else np.column_stack([model.mse, model.rsq]),
        "curve": model.partial_dependence(iris, "Petal.Width"),
        **({"votes": model.votes, "confusion": model.confusion} if classifies else {}),
    }
    assert model.importance().columns.tolist() == theirs["names"]
    for name, value in ours.items():
        np.testing.assert_allclose(value, theirs[name], rtol=1e-12, err_msg=name)


@pytest.mark.r
def test_partial_dependence_on_a_factor(iris):
    theirs = in_r(
        """set.seed(1); fit <- randomForest(Sepal.Length ~ ., iris, ntree = 30)
        partialPlot(fit, iris, "Species", plot = FALSE)"""
    )
    ours = pr.random_forest("Sepal.Length ~ .", iris, ntree=30, seed=1).partial_dependence(iris, "Species")
    assert ours["x"].tolist() == theirs["x"]
    np.testing.assert_allclose(ours["y"], theirs["y"], rtol=1e-12)


@pytest.mark.r
@pytest.mark.parametrize(("response", "kind"), [("Species", "prob"), ("Sepal.Length", "response")])
def test_combine(iris, response, kind):
    theirs = in_r(
        f"""set.seed(1); parts <- lapply(c(8, 15), function(n)
          randomForest({response} ~ ., iris, ntree = n, importance = TRUE, proximity = TRUE))
        fit <- do.call(combine, parts)
        list(new = unname(unclass(predict(fit, iris, type = "{kind}"))), raw = unname(fit$importance),
             near = unname(fit$proximity), text = capture.output(print(fit)))"""
    )
    pr.set_seed(1)
    model = pr.combine(
        *(pr.random_forest(f"{response} ~ .", iris, ntree=n, importance=True, proximity=True) for n in (8, 15))
    )
    np.testing.assert_array_equal(pr.predict(model, iris, kind), theirs["new"])
    np.testing.assert_allclose(model.importance(scale=False), theirs["raw"], rtol=1e-12)
    np.testing.assert_allclose(model.proximity, theirs["near"], rtol=1e-12)
    assert str(model).split("\n")[3:] == theirs["text"][3:]


@pytest.mark.r
@pytest.mark.parametrize("seed", [0, 1, 2, 5, 6])
def test_r_grows_each_block_from_its_seed(seed):
    formula, data, _, settings = random_case(seed)
    model = pr.random_forest(formula, data, seed=seed, parallel=True, **settings | {"ntree": 12})
    assert model.block_seeds.tolist() == run_r(f"set.seed({seed}); sample.int(.Machine$integer.max, 3)").tolist()
    for block, (block_seed, size) in enumerate(zip(model.block_seeds, (5, 5, 2), strict=True)):
        theirs = pr.random_forest(formula, data, seed=block_seed, engine="r", **settings | {"ntree": size})
        for k in range(size):
            pd.testing.assert_frame_equal(model.get_tree(5 * block + k), theirs.get_tree(k), check_exact=True)


@pytest.mark.r
def test_the_r_code_of_a_parallel_forest_grows_it_in_r(iris):
    model = pr.random_forest("Species ~ .", iris, ntree=13, mtry=3, parallel=True, seed=1)
    theirs = run_r(f"{model.r_code()}\nunname(unclass(predict(fit, data, type = 'prob')))", {"data": iris})
    np.testing.assert_array_equal(model.predict_proba(iris), theirs)
    with pytest.raises(pr.SettingError, match="no parallel form"):
        pr.random_forest("Species ~ .", iris, parallel=True, engine="r")


@pytest.mark.recorded
def test_the_workflow_equals_its_r_script():
    theirs = run_r(
        """capture.output(eval(parse(text = script)))
        list(text = capture.output(print(fit)), rows = as.numeric(rownames(probabilities)), next_draw = runif(1),
             probabilities = unname(unclass(probabilities)), importance = unname(importance(fit)))""",
        script=(ROOT / "R" / "forest.R").read_text(),
    )
    ours = runpy.run_path(ROOT / "vignettes" / "forest.py")
    np.testing.assert_array_equal(ours["probabilities"], theirs["probabilities"])
    np.testing.assert_array_equal(ours["probabilities"].index + 1, theirs["rows"])
    np.testing.assert_array_equal(ours["fit"].importance(), theirs["importance"])
    assert str(ours["fit"]).split("\n")[3:] == theirs["text"][3:]  # After the call, which names the data.
    assert pr.runif(1) == theirs["next_draw"]


@pytest.mark.r
@pytest.mark.parametrize("classwt", [None, [1, 1.3, 0.7]])
def test_binned_columns_that_tie_with_each_other(classwt):
    rng = np.random.default_rng(2)
    a, b = rng.integers(0, 5, (2, 2_048))
    data = pd.DataFrame({"a": a, "same": a, "reversed": -a, "b": b, "noise": rng.random(2_048)})
    data["y"] = ((a + b + rng.integers(0, 2, 2_048)) % 3).astype(str)
    assert_agrees("y ~ .", data, ntree=15, mtry=3, classwt=classwt)


@pytest.mark.r
def test_new_values_on_cuts_and_far_from_them():
    rng = np.random.default_rng(3)
    data = pd.DataFrame({"skewed": np.exp(30 * rng.normal(size=500)), "close": 1 + rng.integers(0, 50, 500) * 2e-15})
    data["y"] = np.log(data["skewed"]) / 30 + (data["close"] - 1) * 1e13 + rng.normal(size=500)
    tree = pr.random_forest("y ~ .", data, ntree=1, mtry=2, seed=1).get_tree(0, label_var=True)
    cuts = {name: tree["split point"][tree["split var"] == name].to_numpy() for name in ("skewed", "close")}
    near = {name: np.r_[at, np.nextafter(at, np.inf), -1e300, 1e300] for name, at in cuts.items()}
    new = pd.DataFrame({name: rng.choice(values, 2_000) for name, values in near.items()})
    assert_agrees("y ~ .", data, newdata=new, ntree=10, mtry=2, importance=True)


@pytest.mark.r
def test_na_roughfix():
    data = pr.data("Soybean", package="mlbench").join(pr.data("PimaIndiansDiabetes2", package="mlbench"))
    theirs = in_r("unname(data.matrix(na.roughfix(data)))", {"data": data})
    ours = pr.na_roughfix(data).apply(lambda column: column.cat.codes + 1 if column.dtype == "category" else column)
    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.recorded
def test_the_sort_leaves_ties_as_r_does():
    rng = np.random.default_rng(1)
    for n in (1, 2, 5, 11, 12, 13, 40, 700):
        values = rng.integers(0, n // 4 + 1, n).astype(float)
        theirs = run_r("sort.int(x, method = 'quick', index.return = TRUE)$ix", x=values)
        np.testing.assert_array_equal(order_as_r(values) + 1, theirs)
