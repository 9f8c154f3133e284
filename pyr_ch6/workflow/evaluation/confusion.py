"""caret's ``confusionMatrix``: its statistics and its text."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeAlias

import numpy as np

from pyr_ch6.core.settings import Within
from pyr_ch6.core.text import Shown
from pyr_ch6.frames.labelled import DataFrame, Series, named_rows, named_vector
from pyr_ch6.frames.values import NO_ROWS, Factor, as_factor, level_text, named_as
from pyr_ch6.rmath.layout import matrix_lines, pad_to_widest, widest
from pyr_ch6.rmath.numbers import format_number, format_numbers, round_as_r
from pyr_ch6.rmath.options import digits_less
from pyr_ch6.rmath.tables import format_p_values
from pyr_ch6.runtime.arrays import Bools, Floats, Ints
from pyr_ch6.runtime.errors import InputError, SettingError, listing
from pyr_ch6.workflow.evaluation import plots
from pyr_ch6.workflow.evaluation.counts import cross_counts
from pyr_ch6.workflow.evaluation.vectors import checked, level_position, side_by_side

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.frames.counts import CrossCounts

Mode: TypeAlias = Literal["sens_spec", "prec_recall", "everything"]

_HIDDEN = {
    "sens_spec": ("Precision", "Recall", "F1"),
    "prec_recall": ("Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"),
    "everything": (),
}
_TITLES = ("Prediction", "Reference")


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix(Shown):
    """Predictions, as rows, against the truth. ``positive`` is None unless there are two classes."""

    counts: Ints
    classes: Factor
    positive: str | None
    prevalence: Floats
    mode: Mode
    titles: tuple[str, str]

    @property
    def table(self) -> "CrossCounts":
        from pyr_ch6.frames.counts import counts_of

        table: Any = counts_of(self.counts.copy(), [self.classes.labels or self.classes.levels] * 2, self.titles)
        return table  # type: ignore[no-any-return]

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts) / self.counts.sum())

    @property
    def kappa(self) -> float:
        return kappa(self.accuracy, self.counts.sum(axis=1), self.counts.sum(axis=0))

    @property
    def overall(self) -> Series:
        """Accuracy, Kappa, the exact 95% interval, the test against always guessing one class, and McNemar's."""
        return named_vector(np.array(list(self._overall.values())), list(self._overall), "overall")

    @property
    def by_class(self) -> Any:
        """Each class against the rest: a series for the positive class of two, else a frame with a row per class."""
        columns = self._columns()
        if self.positive is None:
            return named_rows(columns, [f"Class: {level}" for level in self.classes.levels])
        place = self.classes.levels.index(self.positive)
        return named_vector(np.array([values[place] for values in columns.values()]), list(columns), self.positive)

    def tidy(self) -> DataFrame:
        """The statistics of every class, one per row."""
        return named_rows({"class": self.classes.levels} | self._columns())

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the counts, shaded by their share of each true class."""
        return plots.plot_confusion(self.counts, self.classes.levels, self.titles, self.accuracy, ax)

    @functools.cached_property
    def _overall(self) -> dict[str, float]:
        from scipy import special

        n, right = int(self.counts.sum()), int(np.trace(self.counts))
        guessing = self.counts.sum(axis=0).max() / n
        upper = np.triu_indices(len(self.counts), 1)
        gaps, totals = np.abs(self.counts - self.counts.T)[upper], (self.counts + self.counts.T)[upper]
        gaps = np.maximum(gaps - (len(self.counts) == 2), 0).astype(np.float64)
        return {
            "Accuracy": self.accuracy,
            "Kappa": self.kappa,
            "AccuracyLower": special.betaincinv(right, n - right + 1, 0.025) if right else 0.0,
            "AccuracyUpper": special.betaincinv(right + 1, n - right, 0.975) if right < n else 1.0,
            "AccuracyNull": guessing,
            "AccuracyPValue": special.betainc(right, n - right + 1, guessing) if right else 1.0,
            "McnemarPValue": special.chdtrc(len(gaps), (gaps**2 / totals).sum()) if totals.all() else math.nan,
        }

    @functools.cached_property
    def _by_class(self) -> dict[str, tuple[Floats, Bools]]:
        """Each statistic, and where R shows it as NA, for want of rows, rather than as NaN."""
        n, hits, prevalence = self.counts.sum(), self.counts.diagonal(), self.prevalence
        predicted, actual = self.counts.sum(axis=1), self.counts.sum(axis=0)
        absent, alone, unpredicted, never = actual == 0, actual == n, predicted == 0, actual < 0
        with np.errstate(invalid="ignore", divide="ignore"):
            recall, precision = hits / actual, hits / predicted
            specificity = (n - actual - predicted + hits) / (n - actual)
            found, cleared = recall * prevalence, specificity * (1 - prevalence)
            return {
                "Sensitivity": (recall, absent),
                "Specificity": (specificity, alone),
                "Pos Pred Value": (found / (found + (1 - specificity) * (1 - prevalence)), absent | alone),
                "Neg Pred Value": (cleared / ((1 - recall) * prevalence + cleared), absent | alone),
                "Precision": (precision, unpredicted),
                "Recall": (recall, absent),
                "F1": (2 * precision * recall / (precision + recall), absent | unpredicted),
                "Prevalence": (prevalence, never),
                "Detection Rate": (hits / n, never),
                "Detection Prevalence": (predicted / n, never),
                "Balanced Accuracy": ((recall + specificity) / 2, absent | alone),
            }

    def _columns(self) -> dict[str, Floats]:
        """NumPy's own NaN where R has NA, which a translated script tells from that of ``0 / 0``."""
        return {name: np.where(is_na, np.nan, values) for name, (values, is_na) in self._by_class.items()}

    def _lines(self) -> list[str]:
        shown = {name: format_number(float(round_as_r(value, digits_less(3)))) for name, value in self._overall.items()}
        p_values = format_p_values([self._overall["AccuracyPValue"], self._overall["McnemarPValue"]], digits_less(3))
        entries = [
            ("", ""),
            ("Accuracy", shown["Accuracy"]),
            ("95% CI", f"({shown['AccuracyLower']}, {shown['AccuracyUpper']})"),
            ("No Information Rate", shown["AccuracyNull"]),
            ("P-Value [Acc > NIR]", p_values[0]),
            ("", ""),
            ("Kappa", shown["Kappa"]),
            ("", ""),
            ("Mcnemar's Test P-Value", p_values[1]),
        ]
        lines = ["Confusion Matrix and Statistics", "", *repr(self.table).split("\n")]
        names = [name for name in self._by_class if name not in _HIDDEN[self.mode]]
        if self.positive is not None:
            cells = self._class_cells(names, self.classes.levels.index(self.positive))
            entries += [("", ""), *zip(names, cells, strict=True), ("", ""), ("'Positive' Class", self.positive)]
            return lines + _labelled_lines([*entries, ("", "")])
        columns = [(f"Class: {level}", self._class_cells(names, k)) for k, level in enumerate(self.classes.levels)]
        lines += ["", "Overall Statistics", *_labelled_lines(entries), "", "Statistics by Class:", ""]
        return lines + matrix_lines(names, columns)

    def _class_cells(self, names: Sequence[str], place: int) -> list[str]:
        texts = format_numbers([self._by_class[name][0][place] for name in names], digits_less(3))
        texts = [
            "NA" if self._by_class[name][1][place] else text.strip() for name, text in zip(names, texts, strict=True)
        ]
        return [text.rjust(widest(texts)) for text in texts]


def kappa(accuracy: float, predicted: Ints, actual: Ints) -> float:
    """Cohen's kappa, from the accuracy and the number of rows that each class has on either side."""
    chance = float(predicted.astype(np.float64) @ actual) / float(actual.sum()) ** 2
    return (accuracy - chance) / (1 - chance) if chance < 1 else math.nan


def _labelled_lines(entries: Sequence[tuple[str, str]]) -> list[str]:
    values = pad_to_widest([value for _, value in entries])
    return [f"{label and f'{label} :':>25} {value}" for (label, _), value in zip(entries, values, strict=True)]


def confusion_matrix(
    data: Any,
    reference: Any = None,
    *,
    positive: Any = None,
    prevalence: float | Mapping[Any, float] | None = None,
    mode: Mode = "sens_spec",
    dnn: Sequence[str] | None = None,
) -> ConfusionMatrix:
    """Predictions against the truth, with the statistics and text of caret's ``confusionMatrix``.

    Parameters
    ----------
    data, reference
        The predicted classes first, as in caret, then the true ones. Pairs with a missing value are left out.
        Or one square table of counts, with the predictions as rows.
    positive
        Of two classes, the one that sensitivity refers to. As in caret it is the first level, whereas
        glm and roc take the second.
    prevalence
        The positive class's share of the population, or a dict with each class's, for the predictive values.
    mode
        Which statistics to print: "sens_spec", "prec_recall" or "everything".
    dnn
        The titles of the rows and of the columns.
    """
    checked("mode", mode, Mode)
    counts, classes, titles = _given_table(data) if reference is None else _counted(data, reference)
    if len(classes.levels) < 2:
        raise InputError(
            f"A confusion matrix needs two classes or more; found {listing(classes.levels) or 'none'}. "
            "Make the reference categorical, with every class among its categories."
        )
    if not counts.any():
        raise InputError("No row has both a predicted and a true class.")
    if dnn is not None:
        titles = checked("dnn", dnn, Sequence[str])
        if len(titles) != 2:
            raise SettingError("dnn must have two titles: the predictions', then the reference's.")
    place = 0 if positive is None else level_position(classes, positive, "positive")
    named = classes.levels[place] if len(classes.levels) == 2 else None
    shares = counts.sum(axis=0) / counts.sum() if prevalence is None else _given_shares(prevalence, classes, place)
    return ConfusionMatrix(counts, classes, named, shares, mode, titles)


def _counted(data: Any, reference: Any) -> tuple[Ints, Factor, tuple[str, str]]:
    predicted, truth = map(as_factor, side_by_side({"data": data, "reference": reference}))
    predicted = named_as(predicted, truth)
    known = set(truth.levels)
    extra = [level for level in predicted.drop_unused().levels if level not in known]
    if extra:
        truth = _with_predicted_classes(truth, predicted, extra)
    counts = cross_counts([Factor(predicted.codes_among(truth.levels), truth.levels), truth])
    return counts[:-1, :-1], truth.take(NO_ROWS), _TITLES


def _with_predicted_classes(truth: Factor, predicted: Factor, extra: list[str]) -> Factor:
    """Plain labels declare no levels, so a few test rows may lack a class that is rightly predicted elsewhere."""
    fractions = any(isinstance(label, float) for label in predicted.labels or ())
    if truth.is_categorical or fractions or set(truth.levels).isdisjoint(predicted.levels):
        raise InputError(
            f"The predictions hold {listing(extra)}, but the reference's classes are {listing(truth.levels)}. "
            "Pass predicted classes, not probabilities, and label both alike."
        )
    labels = {*(truth.labels or truth.levels), *(predicted.drop_unused().labels or extra)}
    both = as_factor(side_by_side({"The classes": list(labels)})[0])
    return Factor(named_as(truth, both).codes_among(both.levels), both.levels, labels=both.labels)


def _given_table(table: Any) -> tuple[Ints, Factor, tuple[str, str]]:
    counts = np.asarray(table)
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1]:
        raise InputError(
            f"Pass the predicted and the true classes, or one square table of counts; got shape {counts.shape}."
        )
    if counts.dtype.kind not in "iuf" or not (np.isfinite(counts) & (counts >= 0) & (counts == np.floor(counts))).all():
        raise InputError("The table must hold counts: whole numbers from 0.")
    if not hasattr(table, "loc"):
        return counts.astype(np.int64), Factor(NO_ROWS.astype(np.int32), tuple(map(str, range(len(counts))))), _TITLES
    rows, columns = (tuple(map(level_text, side.tolist())) for side in (table.index, table.columns))
    if sorted(rows) != sorted(set(columns)):
        raise InputError(f"The table's rows are {listing(rows)}, but its columns {listing(columns)}. Label both alike.")
    classes = Factor(NO_ROWS.astype(np.int32), columns, labels=tuple(table.columns.tolist()))
    titles = str(table.index.name or ""), str(table.columns.name or "")
    return counts[[rows.index(level) for level in columns]].astype(np.int64), classes, titles


def _given_shares(prevalence: Any, classes: Factor, positive: int) -> Floats:
    prevalence = checked("prevalence", prevalence, Annotated[float | Mapping[Any, float], Within(0, 1)])
    shares = np.full(len(classes.levels), np.nan)
    if isinstance(prevalence, Mapping):
        for label, share in prevalence.items():
            shares[level_position(classes, label, "A key of prevalence")] = share
    elif len(shares) == 2:
        shares[positive], shares[1 - positive] = prevalence, 1 - prevalence
    if np.isnan(shares).any():
        raise SettingError(f"prevalence must be a dict with a share for each of {listing(classes.levels)}.")
    return shares
