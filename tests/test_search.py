"""pr.search against brute force."""

import sys
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

import pyr_ch6 as pr
from pyr_ch6.nearest import screens, searcher
from pyr_ch6.nearest.metrics import Metric
from tests.support.r import run_r

DISTANCES = [
    *({"distance": name} for name in ("euclidean", "manhattan", "chebyshev", "cosine", "dot", "kl")),
    *({"distance": "minkowski", "p": p} for p in (0.5, 1.5, 3, 7)),
]


def all_distances(queries, data, distance="euclidean", p=None):
    if distance == "dot":
        return queries @ data.T
    if distance == "kl":
        shares = data / data.sum(axis=1, keepdims=True)
        return np.array([rel_entr(query / query.sum(), shares).sum(axis=1) for query in queries])
    return cdist(queries, data, distance.replace("manhattan", "cityblock"), **({"p": p} if p else {}))


def assert_exact(data, queries, k, **settings):
    truth = all_distances(queries, data, **settings)
    order = np.argsort(-truth if settings.get("distance") == "dot" else truth, axis=1, kind="stable")[:, :k]
    distances, indices = pr.search.nearest(data, queries, k, **settings)
    np.testing.assert_array_equal(indices, order)
    np.testing.assert_allclose(distances, np.take_along_axis(truth, order, axis=1), rtol=1e-12, atol=1e-14)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("settings", DISTANCES, ids=lambda settings: "-".join(map(str, settings.values())))
@pytest.mark.parametrize("shape", [(37, 5), (2100, 19), (4100, 3)], ids=["small", "screened", "tree"])
def test_nearest_and_radius_equal_brute_force(rng, shape, settings):
    data, queries = rng.gamma(2, size=shape), rng.gamma(2, size=(270, shape[1]))
    assert_exact(data, queries, 7, **settings)
    truth, sign = all_distances(queries, data, **settings), -1 if settings["distance"] == "dot" else 1
    radius = sign * np.quantile(sign * truth, 0.0101234)
    matches = pr.search.within(data, queries, radius, **settings)
    np.testing.assert_array_equal(matches.counts, (sign * truth <= sign * radius).sum(axis=1))
    for line, found in zip(truth, matches, strict=True):
        np.testing.assert_array_equal(found.indices, np.argsort(sign * line)[: len(found.indices)])
        np.testing.assert_allclose(found.distances, line[found.indices], rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda x: x + 1e6,
        lambda x: x + 1e6 * (np.arange(len(x)) % 3)[:, np.newaxis],
        lambda x: x * np.logspace(-8, 8, x.shape[1]),
        lambda x: x * 1e140,
        lambda x: x * 1e-140,
        lambda x: x * np.where(np.arange(len(x)) == 5, 1e40, 1)[:, np.newaxis],
    ],
    ids=["offset", "far clusters", "mixed units", "huge", "tiny", "outlier"],
)
@pytest.mark.parametrize("distance", ["euclidean", "dot"])
def test_search_stays_exact_where_single_precision_fails(rng, spoil, distance):
    assert_exact(spoil(rng.normal(size=(3000, 20))), spoil(rng.normal(size=(300, 20))), 5, distance=distance)


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("distance", ["euclidean", "dot"])
def test_mostly_constant_columns_are_searched_exactly(rng, offset, distance):
    numbers = rng.normal(size=(3300, 3)) + offset * (np.arange(3300) % 3)[:, np.newaxis]
    rows = np.hstack([numbers, 3 * np.eye(25)[rng.integers(25, size=3300)] - 1, rng.poisson(0.05, (3300, 30))])
    assert screens.screen_for(rows, Metric(), in_double=False)._has_sparse
    assert_exact(rows[300:], rows[:300], 5, distance=distance)


def test_plain_single_precision_does_fail_on_the_offset_data(rng):
    data, queries = rng.normal(size=(3000, 20)) + 1e6, rng.normal(size=(100, 20)) + 1e6
    single = data.astype(np.float32)
    naive = ((single**2).sum(axis=1) - 2 * queries.astype(np.float32) @ single.T).argmin(axis=1)
    assert (naive == pr.search.kth_nearest(data, queries).indices).mean() < 0.1


@pytest.mark.parametrize("distance", ["euclidean", "chebyshev"])
def test_the_tree_takes_skewed_rows_and_more_columns_than_lanes(rng, distance):
    assert_exact(2.0 ** rng.uniform(-300, 300, (2000, 1)), rng.random((70, 1)) * 1e-3, 3, distance=distance)
    assert_exact(rng.lognormal(size=(16_000, 9)), rng.lognormal(size=(70, 9)), 3, distance=distance)


def test_a_query_far_from_all_rows_is_exact(rng):
    assert_exact(rng.normal(size=(500, 9)), rng.normal(size=(30, 9)) * np.logspace(0, 60, 30)[:, np.newaxis], 3)


@pytest.mark.parametrize("shape", [(900, 12), (5000, 2), (5000, 1)])
@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_of_equals_the_earlier_row_comes_first(rng, shape, distance):
    data, queries = rng.integers(0, 6, shape), rng.integers(0, 6, (220, shape[1]))
    assert_exact(data, queries, 9, distance=distance)
    on_the_edge = pr.search.within(data, queries, 2, distance=distance)
    np.testing.assert_array_equal(on_the_edge.counts, (all_distances(queries, data, distance) <= 2).sum(axis=1))


@pytest.mark.parametrize("shape", [(300, 8), (1500, 2)])
def test_without_queries_each_row_finds_the_others(rng, shape):
    data = rng.normal(size=shape).round(2)
    data[7] = data[3]
    truth = cdist(data, data)
    np.fill_diagonal(truth, np.inf)
    index = pr.search.Index(data)
    np.testing.assert_allclose(index.nearest(k=4).distances, np.sort(truth, axis=1)[:, :4], rtol=1e-14)
    assert index.nearest().indices[[3, 7], 0].tolist() == [7, 3]
    np.testing.assert_array_equal(index.kth_nearest(k=4).indices, index.nearest(k=4).indices[:, 3])
    np.testing.assert_array_equal(index.within(radius=0.055).counts, (truth <= 0.055).sum(axis=1))


def test_all_rows_can_be_asked_for(rng):
    assert_exact(rng.normal(size=(70, 3)), rng.normal(size=(5, 3)), 70)
    assert pr.search.max_inner_product([[1, 0], [3, 1]], [1, 1], 2).distances.tolist() == [[4, 1]]


@pytest.mark.parametrize("n_columns", [2, 12])
def test_blocks_with_too_many_pairs_are_split(rng, monkeypatch, n_columns):
    data = rng.integers(0, 9, (4200, n_columns))
    whole = pr.search.within(data, data[:300], 1.5 if n_columns == 2 else 9)
    monkeypatch.setattr(searcher, "PAIRS_PER_BLOCK", 5000)
    split = pr.search.within(data, data[:300], 1.5 if n_columns == 2 else 9)
    assert whole.counts.sum() > 20_000
    np.testing.assert_array_equal(split.starts, whole.starts)
    np.testing.assert_array_equal(split.indices, whole.indices)


def test_memory_does_not_grow_as_queries_times_rows(rng, monkeypatch):
    monkeypatch.setenv("PYR_CH6_THREADS", "2")
    data = rng.normal(size=(12_000, 12))
    pr.search.nearest(data[:50])
    tracemalloc.start()
    pr.search.nearest(data, k=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12_000**2 / 10


def test_frames_are_matched_by_name_and_arrays_by_position(iris):
    data = iris.drop(columns="Species")
    expected = pr.search.nearest(data.to_numpy(), data.to_numpy()[:9], 3).indices
    for rows in (data, pl.from_pandas(data)):
        for queries in (iris.iloc[:9, ::-1], pl.from_pandas(data)[:9], data.to_numpy()[:9].tolist()):
            np.testing.assert_array_equal(pr.search.nearest(rows, queries, 3).indices, expected)
    np.testing.assert_array_equal(pr.search.nearest(data, iris.iloc[3], 3).indices, expected[3:4])
    assert pr.search.nearest(data, data.iloc[:0], 3).indices.shape == (0, 3)
    assert len(pr.search.within(data, data.iloc[:0], 1)) == 0


def test_an_index_does_not_change_when_its_data_does(rng):
    data = rng.normal(size=(50, 3))
    index, queries = pr.search.Index(data), data.copy()
    data[:] = 0
    assert index.nearest(queries).indices.ravel().tolist() == list(range(50))


def clustered(rng, n_rows):
    centres = np.random.default_rng(1).normal(size=(40, 21))
    return np.exp(0.3 * (centres[rng.integers(40, size=n_rows)] + 0.8 * rng.normal(size=(n_rows, 21))))


@pytest.mark.parametrize(
    ("method", "distance", "offset"),
    [
        ("ivf", "euclidean", 1e6),
        ("hnsw", "euclidean", 1e6),
        ("pq", "euclidean", 0),
        ("hnsw", "dot", 0),
        ("ivf", "kl", 0),
        ("pq", "cosine", 0),
    ],
)
def test_approximate_search_reaches_its_recall_on_new_queries(rng, method, distance, offset):
    data, queries = clustered(rng, 4000) + offset, clustered(rng, 400) + offset
    index = pr.search.Index(data, distance, method=method, recall=0.9, k=5)
    found, truth = index.nearest(queries, 5), pr.search.nearest(data, queries, 5, distance=distance)
    share = np.mean([len(set(ours) & set(true)) / 5 for ours, true in zip(found.indices, truth.indices, strict=True)])
    assert index.method == method
    assert 0.88 < share < 1
    assert index.recall(queries) == pytest.approx(share)
    assert index.measured_recall == pytest.approx(share, abs=0.04)
    exact_distances = np.take_along_axis(all_distances(queries, data, distance), found.indices, axis=1)
    np.testing.assert_allclose(found.distances, exact_distances, rtol=1e-11)


@pytest.mark.parametrize("outlier", [1, 1000])
def test_wide_rows_reach_their_recall_even_with_an_outlier(rng, outlier):
    data = clustered(rng, 2300) @ rng.normal(size=(21, 130))
    data[:9] *= outlier
    index = pr.search.Index(data[:2100], method="hnsw", recall=0.9)
    assert index.method == "hnsw"
    assert index.recall(data[2100:]) > 0.88


@pytest.mark.parametrize("method", ["ivf", "hnsw", "pq"])
def test_wide_rows_are_indexed_on_few_axes_if_those_hold_their_variance(rng, method):
    data = clustered(rng, 2300) @ rng.normal(size=(21, 130)) + rng.normal(0, 0.1, (2300, 130))
    index = pr.search.Index(data[:2100], method=method, recall=0.9)
    assert index._searcher.proposer._axes.shape == (130, 32)
    assert index.recall(data[2100:]) > 0.88


def test_axes_that_do_not_tell_neighbours_apart_are_given_up(rng):
    data = rng.normal(size=(2300, 130))
    data[:, 0] += 300 * (np.arange(2300) % 2)
    index = pr.search.Index(data[:2100], method="hnsw", recall=0.9)
    assert index._searcher.proposer._axes is None
    assert index.recall(data[2100:]) > 0.88


def test_more_effort_buys_recall(rng):
    data, queries = clustered(rng, 3000), clustered(rng, 200)
    index = pr.search.Index(data, method="ivf", recall=0.8)
    table = index.tradeoff(queries)
    assert table["recall"][1:].is_monotonic_increasing
    assert table.loc[table["in_use"], "recall"].item() == index.recall(queries)
    radius = np.median(index.kth_nearest(queries, 30).distances)
    assert 0.5 < index.within(queries, radius).counts.sum() / (cdist(queries, data) <= radius).sum() <= 1


def test_an_unreachable_recall_falls_back_to_exact_search(rng):
    data = rng.normal(size=(2100, 8)) + 1e9 * rng.integers(0, 2, (2100, 1))
    with pytest.warns(pr.ModelWarning, match="exact one is used"):
        assert pr.search.Index(data, method="hnsw").method == "exact"


def test_a_missing_extra_is_named(iris, monkeypatch):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with pytest.raises(pr.MissingExtraError, match="pip install faiss-cpu"):
        pr.search.Index(np.eye(3), method="ivf")
    with pytest.raises(ImportError, match="extra 'search'"):
        pr.knn("Species ~ .", iris, search="hnsw")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: pr.search.nearest(x, k=150), "k = 150 exceeds the 149 rows"),
        (lambda x: pr.search.nearest(x, x, 0), "k must be a whole number from 1"),
        (lambda x: pr.search.nearest(x, x.mask(x == 4.7)), r"queries has a missing value in row 2 .* Sepal.Length"),
        (lambda x: pr.search.nearest(x.replace(4.7, np.inf)), "infinite"),
        (lambda x: pr.search.nearest(x - 1, distance="kl"), "negative value in row 0 .* Petal.Width"),
        (lambda x: pr.search.nearest(x - x.iloc[4], distance="cosine"), "only zeros in row 4"),
        (lambda x: pr.search.nearest(x, distance="euclidian"), "Did you mean 'euclidean'"),
        (lambda x: pr.search.nearest(x, metric="dot"), "no setting 'metric'"),
        (lambda x: pr.search.nearest(sparse.csr_array(x)), "toarray"),
        (lambda x: pr.search.nearest(x, p=3), "go together"),
        (lambda x: pr.search.nearest(x, distance="manhattan", method="ivf"), "not manhattan"),
        (lambda x: pr.search.nearest(x, x.iloc[:, 1:]), "lacks 'Sepal.Length'"),
        (lambda x: pr.search.nearest(x, np.eye(3)), "has 3 columns, but the searched data has 4"),
        (lambda x: pr.search.nearest(x.assign(name="a")), "text or categories in 'name'"),
        (lambda x: pr.search.nearest(x.iloc[:0]), "at least one of each"),
        (lambda x: pr.search.within(x, x, -1), "radius must be"),
        (lambda x: pr.search.within(x), "radius must be"),
        (lambda x: pr.search.Index(x, recall=95), "recall must be"),
        (lambda x: pr.search.kmeans(x, 151), "centers must be"),
        (lambda x: pr.search.kmeans(x * 0, 2), "too few distinct rows"),
        (lambda x: pr.search.elbow(x, 5), "must list"),
        (lambda x: pr.mutual_neighbors(x[:3], x, 5), "exceeds the 3 rows"),
    ],
)
def test_bad_input_is_named(iris, call, message):
    with pytest.raises(pr.InputError, match=message):
        call(iris.drop(columns="Species"))


@pytest.mark.parametrize("distance", ["euclidean", "kl"])
def test_mutual_neighbors_are_each_other_s_nearest(rng, distance):
    first, second = rng.gamma(2, size=(90, 4)), rng.gamma(2, size=(140, 4))
    forward, backward = all_distances(first, second, distance), all_distances(second, first, distance)
    expected = (forward.argsort().argsort() < 5) & (backward.argsort().argsort() < 3).T
    pairs = pr.mutual_neighbors(first, second, 5, k_first=3, distance=distance)
    assert sorted(zip(pairs["first"], pairs["second"], strict=True)) == list(zip(*expected.nonzero(), strict=True))
    np.testing.assert_allclose(pairs["distance"], forward[pairs["first"], pairs["second"]])


def test_mutual_neighbors_within_one_set_come_once():
    pairs = pr.mutual_neighbors(pl.DataFrame({"x": [0, 1, 3, 10, 12]}))
    assert pairs.rows() == [(0, 1, 1), (3, 4, 2)]


def test_the_silhouette_and_elbow_find_the_clusters(rng):
    truth = np.repeat([0, 1, 2, 3], 60)
    data = pd.DataFrame(8 * np.eye(4)[truth] + rng.normal(size=(240, 4)) + 1e6, index=range(100, 340))
    elbow = pr.search.elbow(data, range(1, 7), seed=1)
    clusters = pr.search.kmeans(data, elbow.best, seed=1)
    pd.testing.assert_series_equal(clusters.cluster, pd.Series(truth, data.index, name="cluster"))
    pd.testing.assert_series_equal(clusters.predict(data), clusters.cluster)
    assert elbow.table["tot_withinss"][[0, 3]].tolist() == pytest.approx([clusters.totss, clusters.tot_withinss])
    assert len(elbow.plot().figure.axes) == 2


@pytest.mark.recorded
def test_kmeans_finds_the_optimum_that_r_does(iris):
    theirs = run_r("set.seed(1); k <- kmeans(iris[1:4], 3, nstart = 25); c(sort(k$withinss), k$betweenss)")
    clusters = pr.search.kmeans(iris.iloc[:, :4], 3, nstart=25, seed=1)
    np.testing.assert_allclose([*sorted(clusters.withinss), clusters.betweenss], theirs, rtol=1e-12)
