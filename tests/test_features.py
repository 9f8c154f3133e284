"""mrmr, prcomp, and any model on what they give."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import mutual_info_score

import pyr_ch6 as pr
from pyr_ch6.models import MODELS
from tests.support.contract import FORMULA, settings_for, two_species
from tests.support.r import run_r
from tests.support.random_bayes import discrete_frame


@pytest.mark.parametrize("seed", range(4))
def test_mrmr_follows_its_definition(seed):
    data = discrete_frame(seed, 500, 9)
    left, chosen, scores = [name for name in data.columns.drop("y") if data[name].nunique() > 1], [], []
    while len(chosen) < 5:
        merit = {
            name: mutual_info_score(data[name], data["y"])
            - np.mean([mutual_info_score(data[name], data[other]) for other in chosen] or [0])
            for name in left
        }
        chosen.append(max(merit, key=merit.get))
        scores.append(merit[chosen[-1]])
        left.remove(chosen[-1])
    selection = pr.mrmr("y ~ .", data, 5)
    assert selection.features == chosen
    np.testing.assert_allclose(selection.tidy()["score"], scores, atol=1e-12)


def test_mrmr_passes_over_copies_constants_and_nearly_empty_columns():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 2000))
    y = 1.3 * a + b > 0
    rare = np.where(np.arange(2000) < 20, y, np.nan)
    data = pd.DataFrame({"flat": 1.0, "rare": rare, "a 1": a, "copy": 2 * a, "noise": noise, "b": b, "y": y})
    selection = pr.mrmr("y ~ .", data, 2)
    assert (selection.formula, selection.positions) == ("y ~ `a 1` + b", [2, 5])
    assert (pr.naive_bayes(selection.formula, data).predict() == y).mean() > 0.9
    assert pr.mrmr("y ~ .", data).features[-1] == "flat"
    assert pr.mrmr(x=data.to_numpy(float)[:, :-1], y=1.3 * a + b, k=2).positions == [2, 5]
    assert "mRMR chose 2 of 6" in str(selection)


def test_mrmr_cuts_a_measured_response(mtcars):
    assert pr.mrmr("mpg ~ .", mtcars, 1).features[0] in ("cyl", "disp", "hp", "wt")


@pytest.mark.recorded
@pytest.mark.parametrize(
    ("rows", "settings"),
    [(32, {}), (32, {"scale": True}), (32, {"center": False, "rank": 2}), (20, {"scale": True, "rank": 3})],
)
def test_prcomp_is_rs(mtcars, rows, settings):
    train = mtcars.iloc[:rows]
    theirs = run_r(
        """fit <- prcomp(train, center = center, scale. = scaled, rank. = if (rank > 0) rank)
        list(scores = unname(predict(fit, mtcars)),
             print = capture.output(fit), summary = capture.output(summary(fit)))""",
        {"train": train},
        center=settings.get("center", True),
        scaled=settings.get("scale", False),
        rank=settings.get("rank", 0),
    )
    ours = pr.prcomp(train, **settings)
    np.testing.assert_allclose(ours.predict(mtcars), theirs["scores"], atol=1e-9)
    assert str(ours).split("\n") == theirs["print"]
    assert ours.summary().split("\n") == theirs["summary"]


@pytest.mark.r
@pytest.mark.parametrize("gap", [1, 1e-5], ids=["by cross-products", "by blocks of QR"])
@pytest.mark.parametrize(("center", "scale"), [(True, False), (True, True), (False, True)])
def test_prcomp_of_many_rows_has_rs_signs(gap, center, scale):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(9000, 12)) @ (np.eye(12) + 0.2 * rng.normal(size=(12, 12))) + rng.normal(size=12)
    x[:, 5] = x[:, 4] + gap * x[:, 5]
    train = pd.DataFrame(x * 10.0 ** rng.integers(-1, 2, 12)).add_prefix("x")
    theirs = run_r(
        "prcomp(train, center = center, scale. = scaled)[1:2]", {"train": train}, center=center, scaled=scale
    )
    ours = pr.prcomp(train, center=center, scale=scale)
    np.testing.assert_allclose(ours.sdev, theirs["sdev"], rtol=1e-9)
    np.testing.assert_allclose(ours.rotation, theirs["rotation"], atol=1e-10)


def test_prcomp_scales_away_any_units_that_leave_room_to_add(mtcars):
    for unit in (1e-200, 1e200):
        np.testing.assert_allclose(pr.prcomp(mtcars * unit, scale=True).sdev, pr.prcomp(mtcars, scale=True).sdev)
    with pytest.raises(pr.InputError, match="'wt' is too large"):
        pr.prcomp(mtcars.assign(wt=mtcars["wt"] * 1e307))


def test_prcomp_learns_from_the_chosen_complete_rows_only(iris):
    iris.iloc[3, 0] = np.nan
    before, found = iris.copy(), pr.prcomp("Species ~ .", iris, subset=range(100), scale=True)
    expected = pr.prcomp(iris.iloc[:100, :4].dropna(), scale=True)
    pd.testing.assert_frame_equal(found.rotation, expected.rotation)
    assert found.predict(iris).isna().any(axis=1).tolist() == [row == 3 for row in range(150)]
    assert isinstance(found.predict(pl.from_pandas(iris)), pl.DataFrame)
    assert len(found.plot().patches) == 4
    pd.testing.assert_frame_equal(iris, before)


@pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning")
@pytest.mark.parametrize("name", MODELS)
def test_any_model_can_be_reduced(name, tmp_path):
    frame, spec = two_species(), MODELS[name](**settings_for(name))
    train, test = frame.iloc[::2], frame.iloc[1::2]
    components = pr.prcomp(FORMULA, train, scale=True, rank=2)
    by_hand = {
        "mrmr": pr.fit(pr.mrmr(FORMULA, train, 2).formula, train, spec, seed=1).predict_proba(test),
        "pca": pr.fit(model=spec, x=components.predict(train), y=train["Species"], seed=1).predict_proba(
            components.predict(test)
        ),
    }
    for by, expected in by_hand.items():
        pr.save(pr.fit(FORMULA, train, pr.Reduced(model=spec, by=by, k=2), seed=1), tmp_path / "m.pyr")
        model = pr.load(tmp_path / "m.pyr")
        pd.testing.assert_frame_equal(model.predict_proba(test), expected)
        assert model.predict().index.equals(train.index)
        assert model.summary().startswith(f"{name} on ")


def test_components_leave_factors_alone_and_rows_with_gaps_keep_their_place(iris):
    data = iris.assign(wide=iris["Sepal.Width"] > 3, kind=list("abc") * 50)
    data.iloc[5, 0] = np.nan
    model = pr.fit("Species ~ .", data, pr.Reduced(by="pca", k=1))
    assert model.features == ["PC1", "wide", "kind"]
    assert model.predict(data).notna().all()
    excluded = pr.fit("Species ~ .", data, pr.Reduced(model="lda", by="pca", k=2), na_action="exclude").predict()
    assert excluded.isna().tolist() == [row == 5 for row in range(150)]


def test_cross_validation_chooses_afresh_in_each_fold():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 500))).add_prefix("x").assign(y=list("ab") * 30)
    fold, wrong = np.arange(60) % 5, []
    for k in range(5):
        train, test = noise[fold != k], noise[fold == k]
        wrong.append((pr.naive_bayes(pr.mrmr("y ~ .", train).formula, train).predict(test) != test["y"]).mean())
    leaky = pr.cross_validate(pr.mrmr("y ~ .", noise).formula, noise, "naive_bayes", folds=fold)
    honest = pr.cross_validate("y ~ .", noise, pr.Reduced(), folds=fold)
    assert honest.error == pytest.approx(np.mean(wrong))
    assert leaky.error < honest.error


def test_bad_input_is_named(iris):
    for call, message in [
        (lambda: pr.mrmr("Species ~ .", iris, 5), "only 4 predictors"),
        (lambda: pr.mrmr("Species ~ .", iris, 0), "k must be"),
        (lambda: pr.mrmr("~ .", iris), "needs a response"),
        (lambda: pr.prcomp(iris), "need numbers, unlike 'Species'"),
        (lambda: pr.prcomp("Species ~ .", iris.assign(flat=0.1), scale=True), "'flat' is constant"),
        (lambda: pr.prcomp("Species ~ .", iris.assign(far=np.inf)), "'far' has infinite values"),
        (lambda: pr.prcomp("Species ~ .", iris.iloc[:1]), "need two complete rows"),
        (lambda: pr.fit("Species ~ .", iris, pr.Reduced(by="pca", k=5)), "only 4 numeric"),
        (lambda: pr.fit("Sepal.Width ~ Species", iris, pr.Reduced(by="pca")), "need numeric predictors"),
    ]:
        with pytest.raises(pr.InputError, match=message):
            call()
