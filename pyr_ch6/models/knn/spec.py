"""The declaration of k nearest neighbours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from pyr_ch6.algorithms.knn.space import Reduction, Space, learn_space
from pyr_ch6.algorithms.knn.votes import OTHER_TOLERANCE, R_TOLERANCE, Rules
from pyr_ch6.core.settings import AtLeast, Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RTwin
from pyr_ch6.frames.values import Numbers
from pyr_ch6.models.knn.model import KnnModel
from pyr_ch6.nearest.approximate import Method, check_method
from pyr_ch6.nearest.metrics import SMALLEST_P, Distance, Metric
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, SettingError, listing, warn
from pyr_ch6.runtime.memory import require_memory

_IN_R = ("k", "l", "use_all", "scale")


@dataclass(frozen=True, kw_only=True)
class Knn(Spec[KnnModel]):
    """Classify each row by a vote of its nearest training rows, as R's ``class::knn``.

    Parameters
    ----------
    k
        How many neighbours vote.
    l
        The fewest votes for a definite decision. With fewer, the prediction is missing.
    use_all
        Whether all rows that tie with the k-th nearest vote, or exactly k do.
    scale
        Standardise each column by the training rows' mean and standard deviation.
    distance
        With "dot", the largest product is nearest. "kl" is the Kullback-Leibler divergence of the rows' shares.
    p
        The order of the norm, for the distance "minkowski".
    reduce
        Take distances after principal components, neighbourhood components or a random projection.
    components
        How many dimensions reduce keeps: by default all, up to 50.
    mutual
        Let a neighbour vote only if the row would be among its own k nearest.
    fallback
        With mutual: where no neighbour is mutual, let them all vote rather than predict nothing.
    search
        "ivf", "hnsw" and "pq" are Faiss's approximate searches, from the extra "search".
    recall
        The share of the true neighbours that an approximate search must find.
    """

    k: Annotated[int, AtLeast(1)] = 1
    l: Annotated[int, AtLeast(0)] = 0  # noqa: E741 (R's name)
    use_all: bool = True
    scale: bool = False
    distance: Distance = "euclidean"
    p: Annotated[float | None, AtLeast(SMALLEST_P)] = None
    reduce: Reduction | None = None
    components: Annotated[int | None, AtLeast(1)] = None
    mutual: bool = False
    fallback: bool = False
    search: Method = "exact"
    recall: Annotated[float, Within(0, 1, open_below=True)] = 0.95

    name = "knn"
    # Classes without rows stay, because R draws for them.
    inputs = Inputs(intercept="dropped", na_action="fail", keep_unused_levels=True)
    twin = RTwin(
        "class::knn",
        wrapper="knn_model",
        arguments=("subset", "na.action"),
        facts={"centre": EXACT, "spread": EXACT},
        predictions=Close(atol=2e-16),
        texts=("print",),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.metric.name == "kl" and (self.scale or self.reduce or self.mutual):
            raise SettingError(
                "distance='kl' needs values that are not negative, and is not symmetric. "
                "Leave out scale, reduce and mutual, or choose another distance."
            )
        for setting, needed in (("components", "reduce"), ("fallback", "mutual")):
            if getattr(self, setting) and not getattr(self, needed):
                raise SettingError(f"{setting} has no effect without {needed}. Set {needed} too, or leave it out.")

    @classmethod
    def _advice_for(cls, name: str) -> str:
        advice = {
            "prob": "Vote shares come from predict_proba, and R's winning share from pr.predict(..., type='share').",
            "metric": "It is called distance.",
            "n_neighbors": "It is called k.",
        }
        if name in ("train", "test", "cl"):
            return "R's knn(train, test, cl) is pr.knn(x=train, y=cl).predict(test)."
        return advice.get(name) or super()._advice_for(name)

    @property
    def metric(self) -> Metric:
        return Metric.named(self.distance, self.p)

    def rules(self, k: int) -> Rules:
        as_r = self.metric.name == "euclidean"
        return Rules(k, self.l, self.use_all, self.fallback, as_r, R_TOLERANCE if as_r else OTHER_TOLERANCE)

    def check(self, data: Training) -> None:
        n_rows, n_columns, response = data.origin.n_rows, len(data.x.columns), data.origin.response_name
        if not n_columns:
            raise InputError("knn needs a predictor to take distances on. Add one to the right of '~'.")
        require_memory(8 * n_rows * n_columns, "The rows that knn keeps", "Merge levels, or use fewer rows.")
        data.require_finite_predictors()
        classes = data.class_response()
        self.check_k(self.k, n_rows - self.mutual)
        if self.l > self.k:
            raise SettingError(f"l = {self.l} asks for more votes than k = {self.k} neighbours have. Lower l.")
        most = n_columns if self.reduce != "pca" else min(n_rows, n_columns)
        if (self.components or 0) > most:
            raise SettingError(f"components is {self.components}, but this data has at most {most}. Lower it.")
        if self.reduce and n_rows < 2:
            raise InputError("reduce needs at least 2 training rows.")
        check_method(self.search, self.metric)
        given = data.frame.values[0]
        if isinstance(given, Numbers) and len(classes.levels) > 10 and (given.values % 1).any():
            warn(
                f"As in R, each of the {len(classes.levels):,} values of {response} is a class: knn does not regress. "
                f"To classify by ranges, write cut({response}, ...)."
            )

    @staticmethod
    def check_k(k: int, n_rows: int) -> None:
        if k > n_rows:
            raise SettingError(f"k = {k} exceeds the {n_rows} rows that can be neighbours. Lower k.")

    def train(self, data: Training, rng: RRandom) -> KnnModel:
        origin, rows, classes = data.origin, data.x.values.by_rows(), data.class_response().codes
        if self.scale or self.reduce:
            Metric().check(rows, "The training data", data.x.names)
        space = learn_space(rows, classes, self.scale, self.reduce, self.components, rng)
        return KnnModel(self, origin, self.moved(rows, space, "The training data", data.x.names), classes.copy(), space)

    def moved(self, rows: Floats, space: Space, what: str, names: Sequence[str]) -> Floats:
        """Place rows in the space, and refuse any that have no distance there."""
        with np.errstate(invalid="ignore", over="ignore"):
            placed = space.place(rows)
        try:
            self.metric.check(
                placed, f"{what}{', once scaled or reduced,' * (placed is not rows)}", None if self.reduce else names
            )
        except InputError:
            Metric().check(rows, what, names)  # The cause may be there already.
            raise
        return placed

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        given = super().r_arguments(origin)
        if beyond := [name for name in given if name not in _IN_R]:
            raise SettingError(
                f"R's class::knn has nothing like {listing(beyond)}, so this model cannot run there or be checked "
                f"against it. R takes {listing(_IN_R)}."
            )
        return given

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> KnnModel:
        assert origin.classes is not None
        classes = parts["classes"].codes_among(origin.classes.levels)
        rows = np.ascontiguousarray(parts["rows"], np.float64)
        return KnnModel(self, origin, rows, classes, Space(parts["centre"], parts["spread"]))

    def r_defects(self, data: Training) -> list[Defect]:
        description = "R gives up on any k from 500, and on 999 tied rows even if nearer ones follow."
        return [Defect(description, ("predict", "random stream after predict"), r_error="too many ties")]
