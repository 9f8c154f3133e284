"""The declaration of naive Bayes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from pyr_ch6.algorithms.bayes.naive_tables import class_tables, columns_with_gaps
from pyr_ch6.algorithms.bayes.word_counts import word_probabilities
from pyr_ch6.core.settings import AtLeast
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RCall, RTwin
from pyr_ch6.frames.values import Factor
from pyr_ch6.models.naive_bayes import mixed
from pyr_ch6.models.naive_bayes.columns import level_counts, levels_by_column, variable_behind
from pyr_ch6.models.naive_bayes.counts import CountsNaiveBayesModel, counts_in
from pyr_ch6.models.naive_bayes.model import NaiveBayesModel
from pyr_ch6.models.naive_bayes.r_object import SAVED
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import FormulaError, InputError, SettingError, listing, warn

MOST_CELLS = 200_000_000
_NOT_YET_FITTED = np.empty(0, dtype=np.int32), np.empty((0, 0))


@dataclass(frozen=True, kw_only=True)
class NaiveBayes(Spec[NaiveBayesModel]):
    """Naive Bayes, as R's ``e1071::naiveBayes``: a normal density per numeric predictor, a frequency table per factor.

    Parameters
    ----------
    laplace
        Added to every count, so that one unseen pair cannot rule out a class. By default 0, and 1 for counts of words.
    distribution
        "mixed" is R's. The others take counts of words, perhaps as a sparse matrix x: "multinomial" uses how often
        each word occurs, and "bernoulli" only whether it does.
    vocabulary
        For counts: the word that each column counts.
    """

    laplace: Annotated[float | None, AtLeast(0)] = None
    distribution: Literal["mixed", "multinomial", "bernoulli"] = "mixed"
    vocabulary: Sequence[str] | None = None

    name = "naive_bayes"
    inputs = Inputs(factors="codes", na_action="pass", keep_unused_levels=True, unseen_levels="missing", sparse=True)
    twin = RTwin(
        "e1071::naiveBayes",
        call=RCall(
            "formula data laplace ... subset na.action",
            "x y laplace ...",
            classes="naiveBayes",
            ignores_others=True,
            defects_met="often",
        ),
        arguments=("laplace", "subset", "na.action"),
        facts={"apriori": EXACT, "tables": Close(rtol=1e-12, of_largest=1e-15)},
        predictions=Close(atol=mixed.TOLERANCE),
        saved=SAVED,
    )

    @property
    def smoothing(self) -> float:
        return float(self.distribution != "mixed") if self.laplace is None else self.laplace

    def check(self, data: Training) -> None:
        x, y = data.x, _response(data)
        if not x.columns and x.sparse is None:
            raise FormulaError("naive_bayes needs a predictor. Name one on the right of '~'.")
        if len(y.levels) < 2 or y.codes.max() < 0:
            raise InputError(f"The response {data.origin.response_name} needs two or more classes, and rows in them.")
        if self.distribution == "mixed":
            self._check_mixed(data)
        else:
            self._check_counts(data)
        width = np.maximum(data.origin.blueprint.n_levels, 2).sum() if x.sparse is None else x.sparse.shape[1]
        if len(y.levels) * max(width, data.origin.n_rows / 10) > MOST_CELLS:
            raise InputError(
                f"{data.origin.response_name} has {len(y.levels):,} classes, too many for "
                f"{data.origin.n_rows:,} rows and {width:,} parameters per class. If it is a measurement, cut it into "
                "classes; drop any identifiers."
            )

    def _check_mixed(self, data: Training) -> None:
        if data.x.sparse is not None or self.vocabulary is not None:
            given = "A vocabulary" if data.x.sparse is None else "A sparse matrix"
            raise SettingError(f"{given} is for counts of words. Add distribution='multinomial' or 'bernoulli'.")
        for column in data.x.columns:
            if column.levels == ():
                raise InputError(f"The predictor {column.name} is missing in every row. Leave it out.")

    def _check_counts(self, data: Training) -> None:
        n_words = len(data.x.columns) if data.x.sparse is None else data.x.sparse.shape[1]
        if factors := [column.name for column in data.x.columns if column.levels is not None]:
            raise InputError(
                f"The {self.distribution} form takes counts, not text or categories as in {listing(factors)}. Count "
                "the words first, as scikit-learn's CountVectorizer does, or use distribution='mixed'."
            )
        if not n_words:
            raise InputError("x has no columns.")
        if self.vocabulary is not None and len(self.vocabulary) != n_words:
            raise SettingError(f"vocabulary has {len(self.vocabulary):,} words for {n_words:,} columns. Give one each.")
        if self.smoothing < 1e-100:
            raise SettingError("For counts, laplace must be above 0: else one new word rules out every class.")

    def train(self, data: Training, rng: RRandom) -> NaiveBayesModel:
        origin, sizes, y = data.origin, _class_sizes(data), _response(data).codes
        if self.distribution != "mixed":
            counts = counts_in(data.x, self.vocabulary)
            shares = word_probabilities(counts, y, sizes, self.smoothing, self.distribution == "bernoulli")
            return CountsNaiveBayesModel(self, origin, sizes, *_NOT_YET_FITTED, shares).with_fitted(counts)
        tables, incomplete = self._tables(data)
        if not self.keep_r_defects and (thin := _thin_classes(tables, incomplete, sizes, origin)):
            warn(f"{thin} The other classes' estimates stand in, where R's probabilities would be NA.")
        return mixed.MixedNaiveBayesModel(self, origin, sizes, *_NOT_YET_FITTED, tables).with_fitted(data.x.values)

    def _tables(self, data: Training) -> tuple[tuple[Floats, ...], list[int]]:
        """Also the positions of those that lack a value."""
        blueprint = data.origin.blueprint
        n_levels = smoothed = level_counts(levels_by_column(blueprint))
        if self.keep_r_defects:
            smoothed = n_levels * [not getattr(value, "is_text", False) for value, _ in variable_behind(blueprint)]
        y = _response(data)
        tables = class_tables(data.x.values, n_levels, y.codes, len(y.levels), self.smoothing, smoothed)
        incomplete = columns_with_gaps(tables, lambda cells: ~np.isfinite(cells))
        for j in incomplete:
            if not n_levels[j] and (wrong := np.abs(data.x.values[j]) > 1e150).any():
                name = blueprint.names[j]
                raise InputError(
                    f"The predictor {name} is infinite or beyond 1e150 in row {data.frame.rows[wrong.argmax()]} "
                    "(from 0). Fix such values, or set them to missing."
                )
        return tables, incomplete

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        if self.distribution != "mixed":
            raise SettingError(f"e1071 has no {self.distribution} form, so this model cannot run in R.")
        return super().r_arguments(origin)

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> NaiveBayesModel:
        tables = tuple(np.array(table, dtype=np.float64) for table in parts["tables"].values())
        classes = np.nan_to_num(parts["fitted_classes"], nan=-1).astype(np.int32)
        sizes, shares = parts["apriori"].astype(np.float64), parts["fitted_probabilities"].astype(np.float64)
        return mixed.MixedNaiveBayesModel(self, origin, sizes, classes, shares, tables)

    def check_for_r(self, data: Training) -> None:
        behind = zip(data.x.names, variable_behind(data.origin.blueprint), strict=True)
        for name, (value, _) in behind:
            if getattr(value, "kind", None) in ("date", "datetime"):
                raise InputError(f"R would make a level of each date in {name}. Pass the dates as numbers.")
        if len(data.x.columns) > len(data.frame.terms.terms):
            raise InputError("R would pool the columns of a term such as poly(x, 2). Pass them as separate columns.")

    def r_defects(self, data: Training) -> list[Defect]:
        fails = Defect("R fails on a computed term that has a name in backticks.", ("fit",), "undefined columns")
        if self.keep_r_defects or self.distribution != "mixed":
            return [fails]
        behind, sizes = variable_behind(data.origin.blueprint), _class_sizes(data)
        cases = [
            (
                self.smoothing > 0 and any(getattr(value, "is_text", False) for value, _ in behind),
                "For a text column R adds laplace to the counts but not to their total.",
                ("tables", "print", "predict"),
            ),
            (any(computed for _, computed in behind), "R's predict skips a transformed predictor.", ("predict",)),
            (not sizes.all(), "A class without rows makes R's probabilities NA.", ("predict raw",)),
            (
                bool(_thin_classes(*self._tables(data), sizes, data.origin)),
                "A class with too few values of a predictor makes R's probabilities NA, and is never predicted.",
                ("predict",),
            ),
        ]
        return [Defect(description, steps) for applies, description, steps in cases if applies] + [fails]


def _response(data: Training) -> Factor:
    """A row without a class is kept, and counts nowhere."""
    assert isinstance(data.y, Factor)
    return data.y


def _class_sizes(data: Training) -> Floats:
    y = _response(data)
    return np.bincount(y.codes + 1, minlength=len(y.levels) + 1)[1:].astype(np.float64)


def _thin_classes(tables: Sequence[Floats], incomplete: list[int], sizes: Floats, origin: Origin) -> str:
    """A sentence on the classes that have rows, but too few values for some table. Empty if there are none."""
    lacks = np.isnan(np.array([tables[j][:, -1] for j in incomplete]).reshape(-1, len(sizes))) & (sizes > 0)
    if not lacks.any():
        return ""
    assert origin.classes is not None
    classes = [origin.classes.levels[k] for k in np.flatnonzero(lacks.any(axis=0))]
    predictors = [origin.blueprint.names[incomplete[j]] for j in np.flatnonzero(lacks.any(axis=1))]
    return f"The class {listing(classes)} has too few values of {listing(predictors)}."
