"""lda and qda against R; and the bad input that they share with multinom."""

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6.rmath.max_col import max_col
from pyr_ch6.rmath.stream import RRandom
from tests.support.class_problems import REAL, assert_agrees, defects, random_problem, real_problem, verdicts
from tests.support.r import run_r

pytestmark = pytest.mark.filterwarnings("ignore::pyr_ch6.ModelWarning", "ignore::pyr_ch6.RWarning")

both = pytest.mark.parametrize("model", ["lda", "qda"])
all_three = pytest.mark.parametrize("model", ["lda", "qda", "multinom"])
REFUSED = {"lda": {"Zoo"}, "qda": {"Glass", "Soybean", "Zoo", "OJ", "Wage"}}
UNDERFLOW = ("left-out posterior", "left-out class")


@both
@pytest.mark.r
@pytest.mark.parametrize("name", REAL)
def test_real_data(model, name):
    formula, train, test = real_problem(name)
    if name in REFUSED[model]:
        with pytest.raises(pr.InputError, match=r"constant|needs \d+ rows"):
            pr.fit(formula, train, model)
        with pytest.raises(pr.RError, match=r"constant|too small|rank deficiency"):
            run_r(f"MASS::{model}({formula}, train)", {"train": train})
    else:
        report = pr.crosscheck(formula, train, model, newdata=test, CV=True)
        assert_agrees(report, UNDERFLOW if (model, name) == ("qda", "Sonar") else ())


@both
@pytest.mark.r
@pytest.mark.parametrize("seed", range(15))
def test_random_data(model, seed):
    frame = random_problem(seed)
    weights = np.random.default_rng(seed).random(frame["y"].nunique())
    settings = {"prior": weights / weights.sum()} if seed % 2 else {}
    assert_agrees(pr.crosscheck("y ~ .", frame, model, method="mle" if seed % 3 else "moment", **settings))


@both
@pytest.mark.recorded
@pytest.mark.parametrize(
    ("formula", "settings"),
    [
        ("Species ~ .", {}),
        ("Species ~ Sepal.Width", {"CV": True, "method": "mle"}),
        ("Species ~ . - 1", {"prior": {"virginica": 0.5, "setosa": 0.2, "versicolor": 0.3}, "subset": range(140)}),
        ("Species ~ Petal.Width + Sepal.Width", {"prior": [0, 0.5, 0.5], "na_action": "exclude"}),
    ],
)
def test_formulas_and_settings(iris, model, formula, settings):
    iris.iloc[7, 1] = np.nan
    assert_agrees(pr.crosscheck(formula, iris, model, newdata=iris.iloc[::7], **settings))


@pytest.mark.r
def test_more_columns_than_rows():
    formula, train, test = real_problem("Sonar")
    with pytest.warns(pr.ModelWarning, match="60 columns span 37 dimensions.*too few rows"):
        assert_agrees(pr.crosscheck(formula, train.iloc[::4], "lda", newdata=test))


@both
@pytest.mark.r
@pytest.mark.parametrize("n_levels", [5, 40])
def test_factors_read_by_their_codes(model, n_levels):
    frame, rng = random_problem(2, n_rows=6000), np.random.default_rng(1)
    frame = frame[frame["y"] < "c3"].assign(x0=lambda frame: frame["x0"] + 1e4)
    frame.insert(1, "f", pd.Categorical(rng.integers(n_levels, size=len(frame))))
    frame.insert(0, "g", pd.Categorical(rng.integers(6, size=len(frame))))
    new = frame.iloc[:50].assign(f=lambda new: new["f"].where(np.arange(50) != 7))
    report = pr.crosscheck("y ~ .", frame, model, newdata=new, CV=True)
    assert_agrees(report)
    plain = pr.fit("y ~ .", frame, model)
    pd.testing.assert_frame_equal(plain.predict_proba(), plain.predict_proba(frame), atol=1e-12)


@pytest.mark.r
@pytest.mark.parametrize("extra", ["I(x0 - x1)", "I(x0 + 1e-3 * x1^2)", "I(x0 + 1e-5 * x1^2)"])
def test_many_columns_that_are_nearly_or_wholly_collinear(extra):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(900, 40)) + rng.normal(size=(3, 40))[np.arange(900) % 3]).add_prefix("x")
    assert_agrees(pr.crosscheck(f"y ~ . + {extra}", frame.assign(y=list("abc") * 300), "lda"))


@all_three
def test_classes_predicted_in_blocks_are_the_same_and_draw_the_same(iris, model, monkeypatch):
    fitted, found = pr.fit("Species ~ .", iris, model), []
    for size in (2**22, 100):
        monkeypatch.setattr("pyr_ch6.models.class_inputs._PROBABILITIES_PER_BLOCK", size)
        pr.set_seed(1)
        found.append([*pr.predict(fitted, iris, "class"), *pr.predict(fitted, None, "class"), *pr.runif(1)])
    assert found[0] == found[1]


@all_three
def test_probabilities_that_cannot_fit_in_memory_are_refused(model, monkeypatch):
    frame = pd.DataFrame({"x": np.random.default_rng(1).normal(size=1500), "y": np.arange(1500) % 300})
    fitted = pr.fit("y ~ x", frame, model, **({"maxit": 1} if model == "multinom" else {}))
    monkeypatch.setattr("pyr_ch6.runtime.memory.memory_limit", lambda: 1e8)
    with pytest.raises(pr.InputError, match="300 classes in 30,000 rows would take"):
        fitted.predict_proba(pd.concat([frame] * 20))


@both
@pytest.mark.r
def test_many_rows_far_from_the_origin(model):
    frame = random_problem(3, n_rows=40_000)
    frame["x0"] += 1e6
    assert_agrees(pr.crosscheck("y ~ .", frame, model, newdata=frame.iloc[:5000]))


@pytest.mark.r
def test_an_empty_class(iris):
    assert_agrees(pr.crosscheck("Species ~ .", iris.iloc[50:], "lda", prior=[0, 0.3, 0.7], CV=True))
    assert defects(pr.crosscheck("Species ~ .", iris.iloc[50:], "qda")) == {"fit"}


@both
def test_an_empty_class_keeps_its_level_and_gets_probability_zero(iris, model):
    with pytest.warns(pr.ModelWarning, match="no rows of 'setosa'"):
        fitted = pr.fit("Species ~ .", iris.iloc[50:], model)
    assert (fitted.predict(iris) == iris["Species"]).sum() == 97
    assert fitted.predict_proba(iris)["setosa"].eq(0).all()
    assert pr.predict(fitted, iris)["posterior"].columns.tolist() == ["versicolor", "virginica"]


@pytest.mark.r
@pytest.mark.parametrize(
    ("model", "options", "in_r"),
    [
        ("lda", {}, ""),
        ("lda", {"dimen": 1}, ", dimen = 1"),
        ("lda", {"dimen": 5, "prior": [0.1, 0.1, 0.8]}, ", dimen = 5, prior = c(0.1, 0.1, 0.8)"),
        ("qda", {"prior": {"virginica": 0.8, "setosa": 0.1, "versicolor": 0.1}}, ", prior = c(0.1, 0.1, 0.8)"),
    ],
)
@pytest.mark.parametrize("engine", ["native", "r"])
def test_predict_returns_rs_list_and_draws_once(iris, model, options, in_r, engine):
    theirs = run_r(
        f"set.seed(1); c(predict(MASS::{model}(Species ~ ., iris){in_r}), list(following = runif(1)))", {"iris": iris}
    )
    following, fitted = theirs.pop("following"), pr.fit("Species ~ .", iris, model, engine=engine)
    for new in (None, iris):
        pr.set_seed(1)
        ours = pr.predict(fitted, new, **options)
        assert pr.runif(1) == following
        assert list(ours) == list(theirs)
        assert ours.pop("class").tolist() == theirs["class"].strings()
        for part, values in ours.items():
            np.testing.assert_allclose(values, theirs[part], rtol=1e-9)


@both
@pytest.mark.parametrize("method", ["moment", "mle"])
def test_leaving_one_out_equals_refitting(iris, model, method):
    frame = iris.iloc[20::4]
    fitted = pr.fit("Species ~ .", frame, model, method=method, CV=True)
    refits = [
        pr.fit("Species ~ .", frame.drop(row), model, method=method, prior=fitted.prior).predict_proba(frame.loc[[row]])
        for row in frame.index
    ]
    pd.testing.assert_frame_equal(fitted.predict_proba(), pd.concat(refits), rtol=1e-8, atol=0)
    assert fitted.glance()["cv_error"].item() == (fitted.predict() != frame["Species"]).mean()


@both
@pytest.mark.r
def test_an_outlier_keeps_its_left_out_posterior_where_rs_underflows(iris, model):
    iris.iloc[0, 0] = 60
    report = pr.crosscheck("Species ~ .", iris, model, CV=True)
    assert "differs" not in verdicts(report).values(), report
    assert report.r.predict_proba().iloc[0].isna().all()
    refit = pr.fit("Species ~ .", iris.iloc[1:], model, prior=report.native.prior)
    np.testing.assert_allclose(report.native.predict_proba().iloc[:1], refit.predict_proba(iris.iloc[:1]), atol=1e-9)


def test_a_row_alone_in_its_class_or_level_has_no_left_out_prediction(iris):
    frame = iris.iloc[:101].assign(rare=np.arange(101) == 5)
    with pytest.warns(pr.ModelWarning, match="2 of the rows, first row 5"):
        fitted = pr.lda("Species ~ .", frame, CV=True)
    assert np.flatnonzero(fitted.predict().isna()).tolist() == [5, 100]


@pytest.mark.recorded
def test_max_col_draws_for_ties_as_r_does():
    rng = np.random.default_rng(1)
    shares = rng.choice([0, 1e-9, 0.3, 0.5 - 8e-6, 0.5 - 4e-6, 0.5], (300, 5))
    shares[::50] = np.nan
    theirs = run_r("set.seed(4); list(max.col(matrix(x, ncol = 5, byrow = TRUE)), runif(1))", x=shares.ravel())
    stream = RRandom.seeded(4)
    np.testing.assert_array_equal(max_col(shares, stream), np.nan_to_num(theirs[0]) - 1)
    assert stream.uniforms(1) == theirs[1]


@pytest.mark.r
def test_rounding_does_not_excuse_a_wrong_layout(iris, monkeypatch):
    monkeypatch.setattr(pr.LdaModel, "_own_lines", lambda _: [])
    assert verdicts(pr.crosscheck("Species ~ .", iris, "lda"))["print text"] == "differs"


@all_three
@pytest.mark.r
@pytest.mark.parametrize("rows", [slice(None), slice(50, None)])
def test_the_r_engine_on_one_row_gaps_and_training_rows(iris, model, rows):
    frame = iris.iloc[rows].astype({"Species": str})
    frame.iloc[3, 0] = np.nan
    ours, theirs = (pr.fit("Species ~ .", frame, model, na_action="exclude", engine=name) for name in ("native", "r"))
    for new in (None, frame.iloc[:1], frame.iloc[3:4], frame.iloc[2:5]):
        pd.testing.assert_series_equal(theirs.predict(new), ours.predict(new))
        pd.testing.assert_frame_equal(theirs.predict_proba(new), ours.predict_proba(new), rtol=1e-9, atol=0)


def test_the_parts_mean_what_they_say(iris):
    lda, qda = pr.lda("Species ~ .", iris), pr.qda("Species ~ .", iris)
    by_species = iris.groupby("Species", observed=True)
    np.testing.assert_allclose(lda.means, by_species.mean())
    residuals = lda.scores(iris) - lda.scores().groupby(iris["Species"], observed=True).transform("mean")
    np.testing.assert_allclose(residuals.T @ residuals / 147, np.eye(2), atol=1e-12)
    np.testing.assert_array_equal(lda.tidy()[["LD1", "LD2"]], lda.scaling)
    np.testing.assert_allclose(qda.tidy()["sd"], by_species.std().to_numpy().ravel())
    np.testing.assert_allclose(qda.ldet, [np.linalg.slogdet(rows.iloc[:, :4].cov())[1] for _, rows in by_species])


def test_the_plots(iris):
    ax = pr.lda("Species ~ .", iris).plot()
    assert (ax.get_xlabel(), len(ax.collections[0].get_offsets())) == ("LD1 (99.1% of trace)", 150)
    qda = pr.qda("Species ~ .", iris)
    assert (len(qda.plot().lines), qda.plot(columns="Sepal.Width").get_ylabel()) == (3, "Density")
    with pytest.raises(pr.SettingError, match=r"Did you mean 'Sepal\.Width'"):
        qda.plot(columns=["Sepal.Wdth", "Petal.Width"])


@all_three
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda iris: iris.iloc[:50], "only the class 'setosa'"),
        (lambda iris: iris.assign(z=np.where(iris.index == 9, np.inf, 1.0)), "z is missing or infinite.*row 9"),
        (lambda iris: iris.assign(z=np.nan), "'z' lacks 150"),
        (lambda iris: iris.assign(z=iris.index * 1e160), "z is too large"),
        (lambda iris: iris.assign(z="a"), "z has fewer than two levels"),
    ],
)
def test_bad_data(iris, model, change, message):
    with pytest.raises(pr.InputError, match=message):
        pr.fit("Species ~ .", change(iris), model)


@all_three
def test_gaps_that_are_passed_on_and_infinite_new_rows_are_refused(iris, model):
    with pytest.raises(pr.InputError, match="zb is missing"):
        pr.fit("Species ~ .", iris.assign(z=["a", "b", None] * 50), model, na_action="pass")
    fitted = pr.fit("Species ~ .", iris, model)
    iris.iloc[3, 2] = -np.inf
    with pytest.raises(pr.InputError, match=r"Petal\.Length is infinite, first in row 3"):
        fitted.predict(iris)


@pytest.mark.parametrize(
    ("model", "formula", "settings", "message"),
    [
        ("lda", "Species ~ Sepal.Width + code", {}, "'code': constant within each class of Species"),
        ("qda", "Species ~ Sepal.Width + code", {}, "'code': constant.*'setosa'"),
        ("lda", "Species ~ I(Sepal.Width / 1e4)", {}, "rescale it"),
        ("qda", "Species ~ Sepal.Width + I(2 * Sepal.Width)", {}, r"'I\(2 \* Sepal.Width\)'.*combination"),
        ("lda", "Species ~ side", {}, r"side has no rows of 'c'.*factor\(side\)"),
        ("qda", "Species ~ side", {}, r"side has no rows of 'c'"),
        ("lda", "Species ~ factor(side)", {}, "same means"),
        ("qda", "Species ~ Sepal.Width + Petal.Width", {"subset": range(102)}, "3 rows.*'virginica' has 2"),
        ("lda", "Species ~ Sepal.Width", {"subset": [0, 50, 100]}, "No class of Species has two rows"),
        ("lda", "Species ~ 1", {}, "at least one predictor"),
        ("lda", "cbind(code, code) ~ Sepal.Width", {}, "one column of classes"),
        ("lda", "Species ~ Sepal.Width", {"prior": [0.5, 0.5]}, "one number for each of 'setosa'"),
        ("qda", "Species ~ Sepal.Width", {"prior": [0.3, 0.3, 0.3]}, "sums to 0.9"),
        ("lda", "Species ~ Sepal.Width", {"weights": "code"}, "no weights"),
    ],
)
def test_bad_models(iris, model, formula, settings, message):
    frame = iris.assign(code=iris["Species"].cat.codes * 0.1, side=pd.Categorical(["a", "b"] * 75, ["a", "b", "c"]))
    with pytest.raises(pr.InputError, match=message):
        pr.fit(formula, frame, model, **settings)


@pytest.mark.parametrize("options", [{"dimen": 0}, {"dimen": 1.5}, {"prior": [1, 1, 1]}, {"prior": "flat"}])
def test_bad_options_of_predict(iris, options):
    with pytest.raises(pr.SettingError, match=next(iter(options))):
        pr.predict(pr.lda("Species ~ .", iris), iris, **options)
