"""Nearest neighbours against class::knn, scikit-learn and Faiss: python -m benchmarks.neighbors [PART ...]

The default parts are exact, few, interfaces and fashion. fashion-all is slow. The Fashion-MNIST images come from
Debian's package dataset-fashion-mnist, or from the folder that FASHION_MNIST names.
"""

import gzip
import importlib.util
import os
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.neighbors import KNeighborsClassifier

import pyr_ch6 as pr
from benchmarks.common import (
    duration,
    heading,
    peak_bytes,
    r_seconds,
    row,
    run_parts,
    seconds,
    synthetic,
    timed,
    versus,
)

ABSENT = "not installed"


def split(n_rows, n_columns, n_queries, decimals=None):
    frame = synthetic(n_rows + n_queries, max(n_columns, 5), 3).iloc[:, [*range(n_columns), -1]]
    frame = frame if decimals is None else frame.round(decimals)
    return frame.iloc[:n_rows], frame.iloc[n_rows:].drop(columns="y")


def with_classifier(classifier, train, new):
    return lambda: classifier.fit(train.drop(columns="y"), train["y"].cat.codes).predict(new)


def in_r(train, new, k):
    return r_seconds(f"knn(train[names(new)], new, train$y, {k})", 1, "library(class)", train=train, new=new)


def against_intel(ours, train, new, k):
    if not importlib.util.find_spec("sklearnex"):
        return ABSENT
    from sklearnex.neighbors import KNeighborsClassifier

    return versus(seconds(with_classifier(KNeighborsClassifier(k, n_jobs=-1), train, new), 3), ours)


def against_flat_faiss(ours, rows, queries, k, repeats=3):
    if not importlib.util.find_spec("faiss"):
        return ABSENT
    import faiss

    def search():
        index = faiss.IndexFlatL2(rows.shape[1])
        index.add(np.ascontiguousarray(rows, np.float32))
        index.search(np.ascontiguousarray(queries, np.float32), k)

    return versus(seconds(search, repeats), ours)


def ours_for(train, new, repeats=4, **settings):
    return seconds(lambda: pr.knn("y ~ .", train, **settings).predict(new), repeats)


def exact():
    peers = ("class::knn", "scikit-learn", "scikit-learn-intelex", "Faiss flat, float32")
    heading("Exact: fit and predict, 50,000 x 50 with 5,000 queries", "Case", "pyr_ch6", *peers)
    for name, k, decimals in (("k = 5", 5, None), ("k = 50", 50, None), ("k = 5, whole numbers", 5, 0)):
        train, new = split(50_000, 50, 5000, decimals)
        ours = ours_for(train, new, k=k)
        row(
            name,
            duration(ours),
            versus(in_r(train, new, k), ours) if name == "k = 5" else "",
            versus(seconds(with_classifier(KNeighborsClassifier(k, n_jobs=-1), train, new), 2), ours),
            against_intel(ours, train, new, k),
            against_flat_faiss(ours, train.drop(columns="y"), new, k),
        )
    for name, p, n_queries in (("k = 5, L1", 1, 5000), ("k = 5, p = 3, 200 queries", 3, 200)):
        train, new = split(50_000, 50, n_queries)
        ours = ours_for(train, new, 2, k=5, distance="minkowski", p=p)
        theirs = seconds(with_classifier(KNeighborsClassifier(5, p=p, n_jobs=-1), train, new), 1)
        row(name, duration(ours), "", versus(theirs, ours), "", "")
    heading("Peak memory of a prediction from 50,000 x 50", "Queries", "MB")
    for n_queries in (5000, 20_000):
        train, new = split(50_000, 50, n_queries)
        model = pr.knn("y ~ .", train, k=5)
        row(f"{n_queries:,}", f"{peak_bytes(lambda model=model, new=new: model.predict(new)) / 1e6:.0f}")


def few():
    heading("Few dimensions: fit and predict", "Rows x columns", "Queries", "k", "pyr_ch6", "scikit-learn", "intelex")
    for n_rows, n_columns, n_queries, k, decimals in (
        (50_000, 2, 5000, 5, None),
        (50_000, 2, 5000, 1, 2),
        (50_000, 2, 5000, 5, 1),
        (50_000, 3, 5000, 5, None),
        (50_000, 6, 5000, 5, None),
        (50_000, 10, 5000, 5, None),
        (1_000_000, 3, 100_000, 5, None),
    ):
        train, new = split(n_rows, n_columns, n_queries, decimals)
        ours = ours_for(train, new, 3, k=k)
        theirs = seconds(with_classifier(KNeighborsClassifier(k, n_jobs=-1), train, new), 2)
        name = f"{n_rows:,} x {n_columns}" + ("" if decimals is None else f", rounded to {10**-decimals}")
        row(name, f"{n_queries:,}", k, duration(ours), versus(theirs, ours), against_intel(ours, train, new, k))


def interfaces():
    heading("Interfaces: fit and predict, k = 5", "Data", "pandas", "polars", "arrays", "class::knn", "scikit-learn")
    for n_rows, n_columns, n_queries in ((100, 4, 50), (2000, 16, 1000), (10_000, 200, 1000)):
        train, new = split(n_rows, n_columns, n_queries)
        x, y, queries = train.drop(columns="y").to_numpy().copy(), train["y"].cat.codes.to_numpy(), new.to_numpy()
        ours = ours_for(train, new, 10, k=5)
        row(
            f"{n_rows:,} x {n_columns}",
            duration(ours),
            duration(ours_for(pl.from_pandas(train), pl.from_pandas(new), 10, k=5)),
            duration(seconds(lambda x=x, y=y, queries=queries: pr.knn(x=x, y=y, k=5).predict(queries), 10)),
            versus(min(in_r(train, new, 5) for _ in range(1 + 4 * (n_rows < 5000))), ours),
            versus(seconds(with_classifier(KNeighborsClassifier(5), train, new), 10), ours),
        )


def fashion_images():
    """Training pixels and labels, then test pixels and labels, all as uint8. None if they are not installed."""
    folder = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
    if not folder.is_dir():
        print("\nFashion-MNIST is not installed.")
        return None
    parts = []
    for name in ("train", "t10k"):
        for kind, header, shape in (("images-idx3", 16, (-1, 784)), ("labels-idx1", 8, -1)):
            content = gzip.decompress((folder / f"{name}-{kind}-ubyte.gz").read_bytes())
            parts.append(np.frombuffer(content, np.uint8, offset=header).reshape(shape))
    return parts


def fashion(distances=("euclidean",)):
    if (images := fashion_images()) is None:
        return
    x, y, new, truth = images
    for distance in distances:  # Load the kernels.
        pr.knn(x=x[:100], y=y[:100], distance=distance).predict(new[:10])
    heading(
        "Fashion-MNIST as uint8: 1-NN, 60,000 x 784 with 10,000 queries",
        *("Distance", "Accuracy", "pyr_ch6", "scikit-learn", "Faiss flat, float32"),
    )
    for distance in distances:
        ours, labels = timed(lambda distance=distance: pr.knn(x=x, y=y, distance=distance).predict(new))
        theirs = seconds(
            lambda name=distance: KNeighborsClassifier(1, metric=name, n_jobs=-1).fit(x, y).predict(new), 1
        )
        flat = against_flat_faiss(ours, x, new, 1, repeats=1) if distance == "euclidean" else ""
        row(distance, f"{(labels == truth).mean():.2%}", duration(ours), versus(theirs, ours), flat)
    if not importlib.util.find_spec("faiss"):
        print(f"\nFaiss is {ABSENT}.")
        return
    heading("The 10 nearest, for a recall of 0.95", "Method", "Building", "Searching", "Exact search", "Recall")
    exact_index = pr.search.Index(x)
    exact_index.nearest(new[:10])
    exactly, true = timed(lambda: exact_index.nearest(new, 10))
    for method in ("hnsw", "ivf", "pq"):
        building, index = timed(lambda method=method: pr.search.Index(x, method=method))
        searching, found = min(
            (timed(lambda index=index: index.nearest(new, 10)) for _ in range(2)), key=lambda t: t[0]
        )
        recall = (found.distances <= true.distances[:, -1:]).mean()
        row(method, duration(building), duration(searching), versus(exactly, searching), f"{recall:.3f}")


def fashion_all():
    fashion(("euclidean", "manhattan"))


if __name__ == "__main__":
    run_parts([exact, few, interfaces, fashion], [fashion_all])
