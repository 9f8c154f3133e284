"""CHAID against the CHAID package from PyPI, a slow oracle, and awkward data."""

import itertools
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pyr_ch6 as pr
from pyr_ch6.algorithms.chaid.bins import categories_of
from pyr_ch6.algorithms.chaid.bonferroni import log_multiplier
from pyr_ch6.runtime.columns import Columns
from tests.support.mixed_frames import as_numbers, leaves_of, mixed_frame

with warnings.catch_warnings(action="ignore"):  # It misses its plotting extras.
    import CHAID


def factor_frame(seed, n_rows, n_classes, gaps=0.0):
    frame = mixed_frame(seed, n_rows, n_classes, gaps)
    return frame.drop(columns=["spread", "count"]).assign(shifted=pd.qcut(frame["shifted"], 7))


def assert_agrees_with_the_package(frame, alpha, minsplit):
    """It has no Bonferroni adjustment, and one significance level."""
    kinds = {name: "ordinal" if frame[name].cat.ordered else "nominal" for name in frame.columns.drop("y")}
    theirs = CHAID.Tree.from_pandas_df(
        frame.apply(as_numbers),
        kinds,
        "y",
        alpha,
        max_depth=3,
        min_parent_node_size=minsplit - 1,
        min_child_node_size=0,
    ).tree_store
    ours = pr.chaid(
        "y ~ .",
        frame,
        alpha_merge=alpha,
        alpha_split=alpha,
        bonferroni=False,
        maxdepth=3,
        minsplit=minsplit,
        minbucket=0,
    )
    assert leaves_of(ours) == {frozenset(node.indices.tolist()) for node in theirs if node.is_terminal}
    splits = ours.tidy().query("not is_leaf").sort_values("statistic")[["statistic", "df", "p_value"]]
    tests = sorted((node.split.score, node.split.dof, node.split.p) for node in theirs if not node.is_terminal)
    assert len(tests) > 3
    np.testing.assert_allclose(splits, tests, rtol=1e-9, atol=1e-300)


@pytest.mark.parametrize(("seed", "n_classes", "gaps"), [(1, 2, 0), (2, 3, 0), (3, 2, 0.1), (4, 4, 0.1)])
@pytest.mark.parametrize("alpha", [0.05, 0.001])
def test_the_tree_is_the_chaid_packages(seed, n_classes, gaps, alpha):
    assert_agrees_with_the_package(factor_frame(seed, 3000, n_classes, gaps), alpha, minsplit=200)


@pytest.mark.r
@pytest.mark.parametrize("name", ["HouseVotes84", "Soybean"])
def test_the_tree_is_the_chaid_packages_on_real_data(name):
    assert_agrees_with_the_package(pr.data(name, package="mlbench").rename(columns={"Class": "y"}), 0.05, minsplit=31)


def p_value(table, groups):
    counts = np.array([table.loc[group].sum() for group in groups], dtype=float)
    counts = counts[:, counts.sum(axis=0) > 0]
    return stats.chi2_contingency(counts, correction=False).pvalue


def groupings(categories):
    if not categories:
        yield []
        return
    for rest in groupings(categories[1:]):
        yield [categories[:1], *rest]
        for place, group in enumerate(rest):
            yield [*rest[:place], categories[:1] + group, *rest[place + 1 :]]


def count_groupings(n_categories, n_groups, ordered, floating):
    def is_a_range(group):
        known = [category for category in group if not (floating and category == n_categories - 1)]
        return not known or max(known) - min(known) == len(known) - 1

    every = groupings(list(range(n_categories)))
    return sum(len(groups) == n_groups and (not ordered or all(map(is_a_range, groups))) for groups in every)


def slow_merge(table, ordered, exhaustive, minbucket):
    """The groups of a table of categories by classes, in which the missing category is infinity."""

    def pairs(groups):
        every = itertools.combinations(groups, 2)
        return [(a, b) for a, b in every if not ordered or b in ([np.inf], groups[groups.index(a) + 1])]

    def merged(groups, candidates):
        p_values = [p_value(table, pair) for pair in candidates]
        a, b = next(pair for pair, p in zip(candidates, p_values, strict=True) if p >= max(p_values) * (1 - 1e-9))
        return max(p_values), [a + b if group == a else group for group in groups if group != b]

    stages = [[[category] for category in table.index]]
    while len(stages[-1]) > 2:
        p, groups = merged(stages[-1], pairs(stages[-1]))
        if p <= 0.05 and not exhaustive:
            break
        stages.append(groups)
    groups = min(stages[::-1], key=lambda groups: p_value(table, groups) * (1 + 1e-9 * len(groups)))
    groups = groups if exhaustive else stages[-1]
    while len(groups) > 1 and min(sizes := [table.loc[group].sum().sum() for group in groups]) < minbucket:
        groups = merged(groups, [pair for pair in pairs(groups) if groups[np.argmin(sizes)] in pair])[1]
    return groups


@pytest.mark.parametrize("exhaustive", [False, True])
@pytest.mark.parametrize("name", ["many", "grade"])
@pytest.mark.parametrize("seed", range(6))
def test_merging_is_the_oracles(seed, name, exhaustive):
    frame = mixed_frame(seed, [40, 150, 900][seed % 3], 2 + seed % 4, gaps=0.15 * (seed % 2))
    x, minbucket = np.nan_to_num(as_numbers(frame[name]), nan=np.inf), len(frame) // 8 * (seed > 1)
    table = pd.crosstab(x, frame["y"])
    groups = slow_merge(table, name == "grade", exhaustive, minbucket)
    settings = {"exhaustive": exhaustive, "minbucket": minbucket, "maxdepth": 1, "alpha_split": 1, "bonferroni": False}
    model = pr.chaid(f"y ~ {name}", frame, **settings)
    assert leaves_of(model) == {frozenset(np.flatnonzero(np.isin(x, group)).tolist()) for group in groups}
    assert model.tidy()["p_value"][0] == pytest.approx(p_value(table, groups), rel=1e-9)
    assert model.predict_proba(frame).equals(model.predict_proba())


@pytest.mark.parametrize(("ordered", "floating"), [(False, False), (True, False), (True, True)])
def test_the_multiplier_counts_the_groupings(ordered, floating):
    for c in range(2, 8):
        for r in range(2, c + 1):
            assert np.exp(log_multiplier(c, r, ordered, floating, False)) == pytest.approx(
                count_groupings(c, r, ordered, floating)
            )
        merges = sum(count_groupings(k, k - 1, ordered, floating) for k in range(2, c + 1))
        assert np.exp(log_multiplier(c, 2, ordered, floating, True)) == pytest.approx(merges)


@pytest.mark.parametrize(("name", "gaps"), [("few", 0.2), ("grade", 0), ("grade", 0.2)])
def test_the_p_value_is_adjusted_for_the_kind_of_predictor(name, gaps):
    frame = mixed_frame(1, 600, 2, gaps)
    model = pr.chaid(f"y ~ {name}", frame, maxdepth=1)
    root, ordered = model.tidy().iloc[0], name == "grade"
    n_groupings = count_groupings(frame[name].nunique(dropna=False), len(model.rules()), ordered, ordered and gaps)
    assert root["bonferroni"] == n_groupings > 1
    assert root["p_value"] == pytest.approx(n_groupings * stats.chi2.sf(root["statistic"], root["df"]), rel=1e-9)


def test_the_adjustment_keeps_noise_from_splitting():
    rng = np.random.default_rng(1)
    frames = [pd.DataFrame({"x": rng.integers(12, size=300).astype(str), "y": np.arange(300) % 2}) for _ in range(60)]
    adjusted, plain = (
        np.mean([len(pr.chaid("y ~ x", frame, bonferroni=on).rules()) > 1 for frame in frames]) for on in (True, False)
    )
    assert adjusted <= 0.05
    assert plain > 0.5


def test_numbers_are_ordered_factors_of_their_deciles():
    frame = mixed_frame(5, 2000, 3, 0.1)[["shifted", "spread", "y"]]
    binned = frame.copy()
    for name in ("shifted", "spread"):
        deciles = np.nanquantile(frame[name], np.arange(1, 10) / 10, method="inverted_cdf")
        binned[name] = pd.cut(frame[name], [-np.inf, *deciles, np.inf])
    model = pr.chaid("y ~ .", frame)
    assert leaves_of(model) == leaves_of(pr.chaid("y ~ .", binned))
    assert model.predict_proba(frame).equals(model.predict_proba())


def test_a_value_that_most_rows_have_gets_a_bin():
    rare = np.arange(1.0, 21)
    x = Columns([np.append(rare, [0] * 980), np.append(rare, [99] * 980)], 1000)
    assert categories_of(x, np.zeros(2, dtype=np.int64), None, 10).edges.tolist() == [0, 20]


def test_weights_are_frequencies():
    frame, weights = mixed_frame(6, 500, 3, 0.1), np.random.default_rng(6).integers(4, size=500)
    weighted, repeated = (
        pr.chaid("y ~ .", frame, weights=weights),
        pr.chaid("y ~ .", frame.iloc[frame.index.repeat(weights)]),
    )
    pd.testing.assert_frame_equal(weighted.tidy(), repeated.tidy())
    assert weighted.predict_proba(frame).equals(weighted.predict_proba())


@pytest.mark.parametrize(
    ("y", "rules"),
    [
        ("aabbb", ["x <= 2", "x > 2 or missing"]),
        ("abbaa", ["x <= 1", "1 < x <= 3", "x > 3 or missing"]),
        ("aabbc", ["x <= 2", "x > 2", "x is missing"]),
        ("aaaab", ["x is not missing", "x is missing"]),
    ],
)
def test_the_missing_category_floats(y, rules):
    frame = pd.DataFrame({"x": [1, 2, 3, 4, np.nan] * 20, "y": list(y) * 20})
    frame.loc[[0, 4], "y"] = y[1], y[3]  # So that no two groups are exactly alike.
    model = pr.chaid("y ~ x", frame, maxdepth=1)
    assert model.rules().tidy()["rule"].tolist() == rules
    assert model.predict(frame[:5]).tolist() == list(y)


def test_what_training_never_saw_takes_the_largest_branch():
    frame = pd.DataFrame({"x": list("p" * 20 + "q" * 30), "y": list("a" * 20 + "b" * 30)})
    model = pr.chaid("y ~ x", frame)
    assert "missing" not in str(model)
    with pytest.warns(pr.ModelWarning, match="new"):
        assert model.predict(pd.DataFrame({"x": ["new", None, "p"]})).tolist() == ["b", "b", "a"]


def test_infinite_values_are_the_extremes_and_a_row_without_a_class_is_dropped():
    frame = pd.DataFrame({"x": [-np.inf, 0, np.inf] * 20 + [1], "y": [*"abc" * 20, None], "blank": np.nan})
    model = pr.chaid("y ~ .", frame)
    assert model.glance()["nobs"][0] == 60
    assert model.predict(frame[:3]).tolist() == list("abc")


def test_a_factor_with_a_level_per_row_is_not_chosen_or_is_refused():
    frame = mixed_frame(7, 10_001, 2).assign(id=np.arange(10_001).astype(str))
    assert "id" not in set(pr.chaid("y ~ .", frame[:600]).tidy()["variable"])
    with pytest.raises(pr.InputError, match="id has 10,001 levels"):
        pr.chaid("y ~ .", frame)


@pytest.mark.parametrize("name", ["chaid", "quest"])
def test_the_cross_check_says_that_r_has_no_twin(name, iris):
    with pytest.raises(pr.SettingError, match="no twin in R"):
        pr.crosscheck("Species ~ .", iris, name)
