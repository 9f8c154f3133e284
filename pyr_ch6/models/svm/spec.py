"""The declaration of svm."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self, get_args

import numpy as np

from pyr_ch6.algorithms.svm.fit import fit_svm
from pyr_ch6.algorithms.svm.machine import Problem, SvmType
from pyr_ch6.algorithms.svm.packing import first_columns, packed_columns, unpacked
from pyr_ch6.algorithms.svm.scaling import learn_scaling
from pyr_ch6.algorithms.svm.scores import cross_scores
from pyr_ch6.algorithms.svm.similarity import KERNEL_NAMES, Similarity
from pyr_ch6.core.settings import Above, AtLeast, Within
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RCall, RTwin
from pyr_ch6.frames.values import Factor, Value, level_text
from pyr_ch6.models.svm import checks, columns, r_shape
from pyr_ch6.models.svm.model import SvmModel
from pyr_ch6.models.svm.r_object import SAVED
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.runtime.arrays import Floats, Ints
from pyr_ch6.runtime.errors import SettingError, suggestion

_CLOSE = Close(atol=1e-8, of_largest=1e-11)


@dataclass(frozen=True, kw_only=True)
class Svm(Spec[SvmModel]):
    """A support vector machine, as R's ``e1071::svm``. More than two classes get one machine per pair.

    Parameters
    ----------
    type
        "C-classification", "nu-classification", "one-classification", "eps-regression" or "nu-regression".
        By default a factor, text or booleans are classified, numbers are regressed, and a formula without
        a response is one-classification.
    kernel
        "linear", "polynomial", "radial" (Gaussian) or "sigmoid". In Python, the start of a kernel or type will do.
    degree
        Of the polynomial kernel, (gamma u'v + coef0)^degree.
    gamma
        Of all kernels but the linear one. By default, one over the number of columns after factors are coded.
    coef0
        Of the polynomial and sigmoid kernels.
    cost
        The price of a row on the wrong side of its margin, in C-classification and regression.
    nu
        In the nu and one-class types: the least share of rows that are support vectors, and the most that are errors.
    epsilon
        The errors that eps-regression ignores, in units of the scaled response.
    class_weights
        What multiplies the cost of each class: a dict by level, or "inverse" for one over the class's size.
    probability
        Also fit class probabilities or, in regression, sigma. It takes five more fits, on random folds.
    cross
        The number of random folds in which to estimate the accuracy; 0 for none.
    scale
        Whether to standardise the predictors that are not factors, and a numeric response. Or one boolean per term.
    tolerance
        When the optimiser stops.
    shrinking
        Whether the optimiser sets settled rows aside, which is faster.
    cachesize
        The most megabytes of kernel values to keep. It changes only the speed. Unlike R's 40, this suits large data.
    fitted
        It matters only to R. Here fitted values are computed when they are first asked for.
    """

    type: SvmType | None = None
    kernel: Literal["linear", "polynomial", "radial", "sigmoid"] = "radial"
    degree: Annotated[int, AtLeast(0)] = 3
    gamma: Annotated[float | None, AtLeast(0)] = None
    coef0: float = 0.0
    cost: Annotated[float, Above(0)] = 1.0
    nu: Annotated[float, Within(0, 1, open_below=True)] = 0.5
    epsilon: Annotated[float, AtLeast(0)] = 0.1
    class_weights: Annotated[Mapping[Any, float] | Literal["inverse"] | None, Above(0)] = None
    probability: bool = False
    cross: Annotated[int, AtLeast(0)] = 0
    scale: bool | Sequence[bool] = True
    tolerance: Annotated[float, Above(0)] = 0.001
    shrinking: bool = True
    cachesize: Annotated[float, Above(0)] = 1024.0
    fitted: bool = True

    name = "svm"
    inputs = Inputs(intercept="never", keep_unused_levels=True, response="optional")
    twin = RTwin(
        "e1071::svm",
        call=RCall(
            "formula data ... subset na.action scale",
            "x y scale type kernel degree gamma coef0 cost nu class.weights cachesize tolerance epsilon shrinking "
            "cross probability fitted ... subset na.action",
            classes="svm.formula svm",
            ignores_others=True,
        ),
        # R echoes these three last.
        arguments=(
            *("type", "kernel", "degree", "gamma", "coef0", "cost", "nu", "epsilon", "class.weights", "probability"),
            *("cross", "tolerance", "shrinking", "cachesize", "fitted", "subset", "na.action", "scale"),
        ),
        facts={
            "scaling": Close(rtol=1e-14),
            **dict.fromkeys(["labels", "nSV", "index"], EXACT),
            **dict.fromkeys(["coefs", "rho", "probA", "probB", "sigma"], _CLOSE),
            "cross": Close(rtol=1e-8, atol=1e-12),
        },
        predictions=_CLOSE,
        factor_strings="response",
        saved=SAVED,
    )

    def __post_init__(self) -> None:
        for setting, choices in (("type", get_args(SvmType)), ("kernel", KERNEL_NAMES)):
            given = getattr(self, setting)
            matches = [choice for choice in choices if isinstance(given, str) and choice.startswith(given)]
            if len(matches) == 1:
                object.__setattr__(self, setting, matches[0])
        super().__post_init__()

    def classifies(self, response: Value) -> bool:
        if self.type is None:
            return isinstance(response, Factor) or response.kind == "logical"
        return self.type in ("C-classification", "nu-classification")

    def as_classifier(self) -> Self:
        return replace(self, type=self.type or "C-classification")

    def type_for(self, origin: Origin) -> SvmType:
        if self.type is not None:
            return self.type
        if not origin.blueprint.terms.has_response:
            return "one-classification"
        return "eps-regression" if origin.classes is None else "C-classification"

    def gamma_for(self, origin: Origin) -> float:
        return 1 / len(origin.blueprint.columns) if self.gamma is None else self.gamma

    def similarity_for(self, origin: Origin, widths: Ints) -> Similarity:
        return Similarity(KERNEL_NAMES.index(self.kernel), self.gamma_for(origin), self.coef0, self.degree, widths)

    def check(self, data: Training) -> None:
        checks.check_fit(self, data)
        self._weights(data)

    def train(self, data: Training, rng: RRandom) -> SvmModel:
        kind = self.type_for(data.origin)
        scaled = columns.scaled_columns(self, data)[0]
        widths = columns.packed_widths(data.origin.blueprint, scaled)
        values = packed_columns(data.x.values, widths).matrix().T
        packed_scaling = learn_scaling(values, scaled[first_columns(widths)])
        x_scaling = packed_scaling.take(np.arange(len(widths)).repeat(widths))
        checks.check_spreads(x_scaling, data.origin.blueprint.names)
        x = packed_scaling.applied(values).T.copy()

        response = np.array([data.numeric_response() if kind.endswith("regression") else np.zeros(len(x))])
        y_scaling = learn_scaling(response, np.array([kind.endswith("regression") and x_scaling.scaled.any()]))
        checks.check_spreads(y_scaling, [data.origin.response_name])
        y: Floats | Ints = y_scaling.applied(response)[0]
        if data.origin.classes is not None:
            y = data.class_response().codes.astype(np.int64)

        problem = Problem(
            x,
            y,
            kind,
            self.similarity_for(data.origin, widths),
            self.cost,
            self._weights(data),
            self.nu,
            self.epsilon,
            self.tolerance,
            self.shrinking,
            self.cachesize * 2**20,
        )
        checks.check_kernel_range(problem)
        fit = fit_svm(problem, self.probability, self.cross, rng)
        checks.check_result(problem, fit)
        scores = cross_scores(problem, fit.held_out, y_scaling) if self.cross else None
        return SvmModel(
            self,
            data.origin,
            x_scaling,
            y_scaling,
            unpacked(x, widths),
            y.astype(np.float64),
            fit.machines,
            fit.sigmoids,
            fit.sigma,
            scores,
        )

    def _weights(self, data: Training) -> Floats:
        """One per level."""
        if data.origin.classes is None:
            return np.empty(0)
        levels = data.origin.classes.levels
        if self.class_weights == "inverse":
            return 1 / np.bincount(data.class_response().codes, minlength=len(levels)).clip(1)
        by_level = self._weights_by_level(data.origin.classes)
        return np.array([by_level.get(level, 1.0) for level in levels])

    def _weights_by_level(self, classes: Factor) -> dict[str, float]:
        given = self.class_weights if isinstance(self.class_weights, Mapping) else {}
        level_of = dict(zip(classes.labels or (), classes.levels, strict=False))
        by_level = {level_of.get(key, level_text(key)): weight for key, weight in given.items()}
        for level in itertools.filterfalse(classes.levels.__contains__, by_level):
            raise SettingError(
                f"class_weights names {level!r}, which is not a class. {suggestion(level, classes.levels, 'classes')}"
            )
        return by_level

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments = super().r_arguments(origin)
        if origin.classes is None:
            arguments.pop("class_weights", None)  # They have no effect, but R would look for their names.
        else:
            if isinstance(self.class_weights, Mapping):
                arguments["class_weights"] = self._weights_by_level(origin.classes) or None
            if origin.classes.labels and isinstance(origin.classes.labels[0], bool):
                arguments["type"] = self.type_for(origin)  # R would try to regress booleans, and fail.
        return arguments

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> SvmModel:
        return SvmModel(self, origin, *r_shape.fields_from_r(parts))

    def r_defects(self, data: Training) -> list[Defect]:
        defects = []
        if columns.r_misreads_scale(self, data.origin.blueprint) and not self.keep_r_defects:
            defects.append(Defect("R takes the positions in scale for those of terms, not columns.", ("",)))
        if (
            self.class_weights == "inverse"
            and data.origin.classes is not None
            and not data.class_response().used().all()
        ):
            defects.append(Defect("R's inverse weights fail when a class has no rows.", ("",)))
        if data.y is None and data.origin.n_omitted:
            defects.append(Defect("R fails on incomplete rows when there is no response.", ("fit",)))
        if getattr(data.y, "is_text", False) and data.origin.classes is None:
            defects.append(Defect("R fails on a text response, even if it is not used.", ("fit",), "non-numeric"))
        return defects
