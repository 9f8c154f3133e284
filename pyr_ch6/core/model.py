"""A fitted model: what all of them do alike, and what each must supply."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np

from pyr_ch6.core.r_script import echo, r_script, shown_call
from pyr_ch6.core.text import Text
from pyr_ch6.core.training import Origin
from pyr_ch6.core.twin import Close, Defect
from pyr_ch6.frames.blueprint import Blueprint
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.tables import Output, Table
from pyr_ch6.frames.values import MISSING_CODE, Factor, Value, conform
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Codes
from pyr_ch6.runtime.errors import InputError, SettingError, suggestion
from pyr_ch6.runtime.files import write_atomically

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyr_ch6.core.spec import Spec

S = TypeVar("S", bound="Spec[Any]", covariant=True)


class PredictionTypes(NamedTuple):
    """R's ``type`` values for a model, its default first; and those behind ``predict`` and ``predict_proba``.

    ``options`` are the further arguments of its ``predict`` in R, such as ``se_fit``. Those that a user gives
    reach ``_predict`` as keywords, and the R half's ``predict`` with ``.`` for ``_``.
    ``labels_are_likeliest`` says that ties are common, and that but for them the probabilities give the labels.
    """

    offered: tuple[str, ...]
    response: str
    probabilities: str | None = None
    options: tuple[str, ...] = ()
    labels_are_likeliest: bool = False


class RFit(Protocol):
    """A fit that lives in R. The bridge supplies it."""

    def predict(
        self, table: Table | None, columns: tuple[str, ...], type: str, rng: RRandom, **options: Any
    ) -> Value: ...

    def text(self, function: str, options: Mapping[str, Any]) -> str: ...

    def derive(self, function: str, options: Mapping[str, Any]) -> tuple["RFit", Mapping[str, Any]]: ...

    def rds(self) -> bytes: ...


@dataclass(frozen=True, eq=False, repr=False)
class Model(ABC, Generic[S]):
    """A fitted model. It is the same class with either engine; ``r_fit`` is set if R fitted it.

    ``stream_before`` and ``stream_after`` are the random state around the fit.
    """

    spec: S
    origin: Origin
    _: KW_ONLY
    stream_before: Codes | None = None
    stream_after: Codes | None = None
    r_fit: RFit | None = None

    # What each model supplies

    @property
    @abstractmethod
    def prediction_types(self) -> PredictionTypes: ...

    @abstractmethod
    def _predict(self, x: Design | None, type: str, rng: RRandom) -> Value:
        """One value per row of ``x`` or, if that is None, per training row."""

    @abstractmethod
    def _text(self, function: str, **options: Any) -> list[str]:
        """The lines that an R function such as ``print`` or ``summary`` shows."""

    @abstractmethod
    def _tidy(self) -> Mapping[str, Any]: ...

    @abstractmethod
    def _glance(self) -> Mapping[str, Any]: ...

    @abstractmethod
    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the model, on ``ax`` or in a new figure. Save it with ``.figure.savefig(path)``."""

    def facts(self) -> Mapping[str, Any]:
        """The fitted parts that the cross-check compares, shaped as the twin's R half returns them."""
        return {}

    def imprecision(self) -> tuple[str, Close] | None:
        """If this fit magnifies rounding errors: why, and the tolerance that the cross-check must then allow."""
        return None

    def r_defects_on(self, x: Design) -> list[Defect]:
        """The known defects of R's that the fitted parts or predicting these rows meet, beyond ``Spec.r_defects``."""
        return []

    def validate(self) -> None:
        """Raise ``ModelFileError`` unless every array that a kernel indexes with is in range, and its loops end.

        ``load`` calls this, since a file may come from a stranger. It has by then checked ``spec``, ``origin``, and
        each field against its annotation, dtypes included, but no shape or value. New data is sure to have the
        columns and levels of ``blueprint.columns``. Use ``runtime/checks.py`` and ``tree/checks.py``;
        ``RpartModel.validate`` is the example.
        """
        return

    # What users call

    @property
    def engine(self) -> str:
        return "native" if self.r_fit is None else "r"

    @property
    def classes(self) -> Factor | None:
        return self.origin.classes

    @property
    def levels(self) -> tuple[str, ...]:
        """The classes, in the order of ``predict_proba``. Empty for regression."""
        return () if self.classes is None else self.classes.levels

    def predict(self, new: Any = None) -> Any:
        """Labels, or numbers for regression: one per row of ``new``, or else per training row."""
        return self.predict_as_r(new, self.prediction_types.response, self.own_stream())

    def predict_proba(self, new: Any = None) -> Any:
        """Class probabilities, with one column per level."""
        return self.predict_as_r(new, self.probability_type, self.own_stream())

    def summary(self) -> Text:
        """The text of R's ``summary``."""
        return self.text("summary")

    def tidy(self) -> Any:
        """The model's parts as a frame, one per row."""
        return self.origin.output.table(self._tidy())

    def glance(self) -> Any:
        """A frame of one row that sums up the fit."""
        return self.origin.output.table({name: [value] for name, value in self._glance().items()})

    def r_code(self) -> Text:
        """R code that fits this model to a data frame named ``data``."""
        if self.origin.fitted_in_r is not None:  # The call may be a stranger's, so it stays a comment.
            lines = ["This model was read from an .rds file. R fitted it with:", *self.echoed_call.splitlines()]
            return Text("\n".join(f"# {line}" for line in lines))
        start = None if self.stream_before is None else RRandom(self.stream_before)
        code = r_script(self.spec, self.origin, start).text()
        if (
            start is not None
            and start.fresh_seed is None
            and not np.array_equal(start.random_seed, self.own_stream().random_seed)
        ):
            code = f"# This fit drew from the middle of the random stream. Refit with seed= to repeat it in R.\n{code}"
        return Text(code)

    def save_rds(self, path: str | os.PathLike[str]) -> None:
        """Write R's own fitted object, for ``readRDS``. The model must come from ``engine="r"``."""
        if self.r_fit is None:
            raise InputError("Only a model that R fitted can be saved as .rds. Fit it again with engine='r'.")
        write_atomically(path, self.r_fit.rds())

    def __repr__(self) -> str:
        return str(self.text("print"))

    def _repr_html_(self) -> str:
        return self.text("print")._repr_html_()

    # What the package calls

    @property
    def blueprint(self) -> Blueprint:
        return self.origin.blueprint.forgetful() if self.spec.keep_r_defects else self.origin.blueprint

    @property
    def probability_type(self) -> str:
        if self.prediction_types.probabilities is None:
            raise InputError(self._why_no_probabilities())
        return self.prediction_types.probabilities

    @property
    def echoed_call(self) -> str:
        return echo(shown_call(self.spec, self.origin))

    def own_stream(self) -> RRandom:
        """A copy of the stream as the fit left it, so that predictions repeat and equal R's first."""
        return RRandom.seeded(1) if self.stream_after is None else RRandom(self.stream_after)

    def text(self, function: str, **options: Any) -> Text:
        options = {name: value for name, value in options.items() if value is not None}
        return Text(self.r_fit.text(function, options) if self.r_fit else "\n".join(self._text(function, **options)))

    def predict_as_r(self, new: Any, type: str | None, rng: RRandom, **options: Any) -> Any:
        offered, known = self.prediction_types.offered, self.prediction_types.options
        for name in options:
            if name not in known:
                advice = suggestion(name, known, "options") if known else "It takes only new and type."
                raise SettingError(f"This model's predict has no option {name!r}. {advice}")
        if type is not None and type not in offered:
            raise SettingError(f"This model has no prediction type {type!r}. {suggestion(str(type), offered, 'types')}")
        table = None if new is None else self.blueprint.read(new)
        type, in_r = type or offered[0], self.origin.fitted_in_r
        if table is None and in_r is not None and in_r.results is not None:
            if type not in in_r.results or options:
                self.origin.require_rows("this prediction. Pass new data")
            value = in_r.results[type]
            value = value.take(np.arange(len(value)))
        else:
            value = self.predicted_value(table, type, rng, **options)
        name = self.origin.response_name
        return self.per_training_row(value, name) if table is None else _in_library(value, table.output, name)

    def per_training_row(self, value: Value, name: str) -> Any:
        """In the library of the training data, and with its excluded rows as missing values."""
        padding = self.origin.padding
        return _in_library(value if padding is None else _padded(value, padding), self.origin.output, name)

    def predicted_value(self, table: Table | None, type: str, rng: RRandom, **options: Any) -> Value:
        x = None if table is None else self.blueprint.encode(table)
        if self.r_fit is None or (table is not None and not table.n_rows):
            return self._predict(x, type, rng, **options)
        value = self.ask_r(self.r_fit, table, type, rng, **options)
        return (
            conform(value, self.classes, "R's prediction")
            if isinstance(value, Factor) and self.classes is not None
            else value
        )

    def ask_r(self, r_fit: RFit, table: Table | None, type: str, rng: RRandom, **options: Any) -> Value:
        """R's prediction. Override it for a type that R lacks, and that follows from one it has."""
        return r_fit.predict(table, self.origin.blueprint.terms.columns, type, rng, **options)

    def derived_in_r(self, function: str, **options: Any) -> Self:
        """The model that an R function such as ``prune`` makes of this one."""
        assert self.r_fit is not None
        r_fit, parts = self.r_fit.derive(function, options)
        model: Self = self.spec.from_r(self.origin, parts)
        return replace(model, r_fit=r_fit, stream_before=self.stream_before, stream_after=self.stream_after)

    def _why_no_probabilities(self) -> str:
        return (
            f"This {self.spec.name} is a regression, so it has no class probabilities. "
            f"To classify, write factor({self.origin.response_name}) as the response."
        )


def _padded(value: Value, used: Any) -> Value:
    if isinstance(value, Factor):
        codes = np.full(len(used), MISSING_CODE, dtype=np.int32)
        codes[used] = value.codes
        return replace(value, codes=codes)
    values = np.full((len(used), *value.values.shape[1:]), np.nan)
    values[used] = value.values
    return replace(value, values=values)


def _in_library(value: Value, output: Output, name: str) -> Any:
    if isinstance(value, Factor):
        return output.labels(value, name)
    return (
        output.vector(value.values, name) if value.values.ndim == 1 else output.matrix(value.values, value.column_names)
    )
