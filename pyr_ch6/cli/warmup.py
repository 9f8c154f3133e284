"""``pyr-ch6 warmup``: small calls that between them need every kernel, with every type of argument that it can get."""

import contextlib
import itertools
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click
import numpy as np

from pyr_ch6 import search
from pyr_ch6.cli.status import DONE
from pyr_ch6.core.settings import settings_of
from pyr_ch6.models import MODELS
from pyr_ch6.models.deep.base import NetworkSpec
from pyr_ch6.rmath import draws
from pyr_ch6.runtime import cache
from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.errors import InputError, MissingExtraError, noting_warnings
from pyr_ch6.runtime.threads import Progress
from pyr_ch6.runtime.views import read_only
from pyr_ch6.workflow.features.selection import mrmr
from pyr_ch6.workflow.fitting import fit

_N_ROWS = 120
_FORMULAS = [f"{y} ~ {x}" for y in ("two", "three", "number") for x in ("a + b", "log(a) + b + level + gaps")]
# Each is tried on every model that has all its settings.
_SMALL: dict[str, Any] = {"ntree": 3, "nbagg": 3, "mfinal": 3}
_VARIANTS: list[dict[str, Any]] = [
    {},
    {"family": "binomial"},
    {"probability": True, "cross": 2},
    {"importance": True, "proximity": True},
    {"replace": False, "parallel": True},
    {"CV": True},
    {"coob": True},
    {"trials": 2},
    {"graph": "hc"},
    {"kernel": "linear"},
]


def _columns() -> dict[str, Array]:
    a, b, gaps = np.random.default_rng(1).uniform(1, 2, (3, _N_ROWS))
    number, classes = a + b + gaps, np.array(["p", "q", "r"])
    gaps[::9] = np.nan
    responses = {"two": classes[(number > 4.5) * 1], "three": classes[np.digitize(number, [4.2, 4.8])]}
    return {
        "a": a.round(1),
        "b": b,
        "gaps": gaps,
        "level": np.resize(list("pqrst"), _N_ROWS),
        "number": number,
    } | responses


def _use_model(name: str) -> None:
    declaration, columns = MODELS[name], _columns()
    known = settings_of(declaration).keys()
    small = {setting: value for setting, value in _SMALL.items() if setting in known}
    variants = [variant for variant in _VARIANTS if variant.keys() <= known]
    variants += [variants[-1] | {"weights": "b"}] if declaration.inputs.weights else []
    x = np.asfortranarray(np.column_stack([columns["a"], columns["b"]]))
    inputs: list[dict[str, Any]] = [{"formula": formula, "data": columns} for formula in _FORMULAS]
    inputs += [{"x": form(x), "y": form(columns[y])} for form in (np.copy, read_only) for y in ("two", "number")]
    na_action = "omit" if declaration.inputs.na_action == "fail" else None
    for given, variant in itertools.product(inputs, variants):
        with contextlib.suppress(InputError):  # Not every model takes every response.
            model = fit(model=name, seed=1, na_action=na_action, **given, **small, **variant)
            for kind in model.prediction_types.offered:
                model.predict_as_r(given.get("data", given.get("x")), kind, model.own_stream())
            model.summary()
            if hasattr(model, "get_tree"):
                model.get_tree(0)


def _count_words() -> None:
    from scipy import sparse

    for values, positions, form in itertools.product(
        (np.int64, np.float64), (np.int32, np.int64), (np.copy, read_only)
    ):
        counts = sparse.csr_array(np.eye(4, dtype=values))
        counts.data, counts.indices = form(counts.data), form(counts.indices.astype(positions))
        counts.indptr = counts.indptr.astype(positions)
        fit(model="naive_bayes", x=counts, y=["p", "q"] * 2, distribution="multinomial").predict(counts)


def _search() -> None:
    rng = np.random.default_rng(1)
    for shape, form in itertools.product([(2000, 2), (2000, 12)], (np.copy, read_only)):
        rows = form(rng.random(shape))
        for distance in ("euclidean", "manhattan", "dot"):
            search.nearest(rows, rows[:100], k=2, distance=distance)
            search.within(rows, rows[:2], radius=0.1, distance=distance)
        with contextlib.suppress(MissingExtraError):
            search.Index(rows, method="ivf").nearest(rows[:2], k=2)
    # Indicators, beside clusters so far apart that the search turns to double precision.
    rows = np.column_stack([rng.random(9000) + 1e7 * (np.arange(9000) % 3), np.resize(np.eye(10), (9000, 10))])
    search.nearest(rows, rows[:2])


def _draw() -> None:
    from pyr_ch6 import rbase

    draws.sample(300, 2, prob=np.ones(300))
    draws.sample(300, 2, replace=True, prob=np.ones(300))
    rbase.rbinom(2, 1, 0.5)
    rbase.rexp(2)
    rbase.rpois(2, 1)
    rbase.kmeans(np.eye(4), 2)


def jobs() -> Iterator[Callable[[], object]]:
    yield from (partial(_use_model, name) for name in MODELS if not issubclass(MODELS[name], NetworkSpec))
    yield from (_count_words, _search, _draw, partial(mrmr, "three ~ .", _columns()))


@click.command()
def warmup() -> int:
    """Compile everything now, so that no later call has to. It takes about a minute."""
    cache.require_working()
    started, to_do = time.monotonic(), list(jobs())
    with noting_warnings(silently=True), Progress("Compiling", len(to_do)) as progress:
        for done, job in enumerate(to_do, start=1):
            job()
            cache.require_working()
            progress.show(done)
    click.echo(f"Everything is compiled, in {cache.cache_root()} ({time.monotonic() - started:.0f} s).")
    return DONE
