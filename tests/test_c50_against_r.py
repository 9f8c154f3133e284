"""c50 against R's C50: trees, printed text, predictions and the random stream."""

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from tests.support.random_c50 import DATA_SETS, balanced_case, random_case, real_case, real_data, tied_case

WITH_FACTORS_AND_GAPS = {
    *("Soybean", "HouseVotes84", "BreastCancer", "Ozone", "survey", "Cars93", "Hitters", "stagec", "cu.summary"),
    "titanic",
}


def agrees(report):
    assert report.agrees, report.first_difference()
    return report.native


@pytest.mark.recorded
@pytest.mark.parametrize("name", DATA_SETS)
def test_real_data(name):
    formula, data = real_data(name)
    if name in WITH_FACTORS_AND_GAPS:
        predictors = data.drop(columns=DATA_SETS[name][0])
        assert predictors.isna().any(axis=None)
        assert (predictors.dtypes == "category").any()
    assert agrees(pr.crosscheck(formula, data, "c50")).size[0] > 1


@pytest.mark.recorded
@pytest.mark.parametrize("name", ["iris", "HouseVotes84", "BreastCancer", "titanic"])
def test_boosting_real_data(name):
    assert agrees(pr.crosscheck(*real_data(name), "c50", trials=10)).trials == 10


@pytest.mark.r
@pytest.mark.parametrize("name", DATA_SETS)
def test_random_settings_on_real_data(name):
    agrees(pr.crosscheck(**real_case(name, list(DATA_SETS).index(name))))


@pytest.mark.r
@pytest.mark.parametrize("seed", range(40))
def test_random_data_and_settings(seed):
    agrees(pr.crosscheck(**random_case(seed)))


@pytest.mark.r
@pytest.mark.parametrize("seed", [1, 43, 134, 276, 362, 477, 738, 758, 1297, 1568])
def test_weights_drift_in_pruning_as_in_r(seed):
    agrees(pr.crosscheck(**balanced_case(seed)))


@pytest.mark.r
@pytest.mark.parametrize("share_missing", [0, 0.2])
def test_rounding_chooses_between_equal_tests_as_in_r(share_missing):
    reports = [pr.crosscheck(**tied_case(seed, share_missing)) for seed in range(20)]
    assert {agrees(report).usage.idxmax() for report in reports} == {"factor", "number"}


@pytest.mark.r
@pytest.mark.parametrize("seed", [41, 77, 228, 495])
def test_light_levels_do_not_count_towards_a_later_trees_limit(seed):
    agrees(pr.crosscheck(**random_case(seed, (60, 150, 400)) | {"trials": 4, "subset_levels": False}))


@pytest.mark.r
def test_boosting_thins_out_large_data():
    case = random_case(3, (6000,))
    agrees(pr.crosscheck(case["formula"], case["data"], "c50", newdata=case["newdata"], trials=15))


@pytest.mark.r
@pytest.mark.parametrize("subset_levels", [True, False])
def test_light_rows_are_withheld_from_wide_tests(subset_levels):
    rng = np.random.default_rng(1)
    codes, n = rng.integers(0, 12, (3, 8000)), 8000
    data = pd.DataFrame({f"x{k}": pd.Categorical.from_codes(codes[k], list("abcdefghijkl")) for k in range(3)})
    y = np.where(rng.random(n) < 0.6, codes[0], np.where(rng.random(n) < 0.7, codes[1], codes[2]))
    data = data.mask(rng.random(data.shape) < 0.6).assign(y=[f"c{code}" for code in y])
    agrees(pr.crosscheck("y ~ .", data, "c50", subset_levels=subset_levels, newdata=data[:300]))


@pytest.mark.r
def test_hundreds_of_levels_and_over_twenty_classes():
    rng = np.random.default_rng(1)
    codes = rng.integers(0, 300, 3000)
    y = np.where(rng.random(3000) < 0.8, codes % 22, rng.integers(0, 22, 3000))
    data = pd.DataFrame({"x": [f"x{code}" for code in codes], "y": [f"class {code}" for code in y]})
    agrees(pr.crosscheck("y ~ .", data, "c50"))


@pytest.mark.r
def test_long_names_subtrees_and_a_long_call():
    _, data = real_data("Vehicle")
    names = {name: f"{name}_of_the_outline_seen_from_above" for name in data.columns[:-1]}
    model = agrees(pr.crosscheck(f"Class ~ {' + '.join(names.values())}", data.rename(columns=names), "c50"))
    assert "SubTree [S2]" in model.summary()


@pytest.mark.r
def test_fewer_trials_at_prediction(iris):
    ours, theirs = (pr.c50("Species ~ .", iris, trials=10, engine=engine) for engine in ("native", "r"))
    for trials in (1, 4):
        expected = pr.predict(theirs, iris, "prob", trials=trials)
        pd.testing.assert_frame_equal(pr.predict(ours, iris, "prob", trials=trials), expected, atol=1e-6)
    pd.testing.assert_series_equal(ours.usage, theirs.usage)
    pd.testing.assert_frame_equal(ours.glance(), theirs.glance())


@pytest.mark.r
def test_a_weight_of_zero_drops_the_row_unless_rs_defect_is_kept(iris):
    weights = np.arange(150) % 3
    report = pr.crosscheck("Species ~ .", iris, "c50", weights=weights)
    assert "known R defect" in {step.verdict for step in report.steps}
    without = pr.c50("Species ~ .", iris[weights > 0], weights=weights[weights > 0])
    pd.testing.assert_frame_equal(report.native.predict_proba(iris), without.predict_proba(iris))
    agrees(pr.crosscheck("Species ~ .", iris, "c50", weights=weights, keep_r_defects=True))


@pytest.mark.r
@pytest.mark.parametrize("column", [["a,b", "c"], ["é", "c"], ["?", "c"], ["a", "a"], [True, False], [np.inf, 1]])
def test_what_r_cannot_read_is_fitted_here_and_refused_there(column):
    data = pd.DataFrame({"x": column * 10, "z": [0, 1] * 10, "y": ["u", "v"] * 10})
    assert pr.c50("y ~ .", data).predict(data).tolist() == data["y"].tolist()
    with pytest.raises(pr.InputError, match=r"R's C5\.0 cannot read x"):
        pr.c50("y ~ .", data, engine="r")


@pytest.mark.r
@pytest.mark.parametrize("seed", [6402, 10201, 22430, 22457])
def test_a_raised_branch_with_just_95_percent_of_the_rows_is_grown_afresh(seed):
    rng = np.random.default_rng(seed)
    n_aside = int(rng.choice([5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 19, 20]))
    x = rng.normal(size=(20 * n_aside, 4)).round(2)
    y = x[:, 1] + x[:, 2] * x[:, 3] + rng.normal(size=len(x)) > 2
    y[np.argsort(x[:, 0])[-n_aside:]] = rng.random(n_aside) < 0.5
    data = pd.DataFrame(x, columns=list("abcd")).assign(y=np.where(y, "p", "q"))
    agrees(pr.crosscheck("y ~ .", data, "c50", noGlobalPruning=True))
