"""Any of the package's classifiers as a scikit-learn estimator."""

import contextlib
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_is_fitted, validate_data

from pyr_ch6.core.model import Model
from pyr_ch6.core.settings import in_order, settings_of
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Request
from pyr_ch6.frames.design import Design
from pyr_ch6.frames.tables import as_table, as_value
from pyr_ch6.frames.values import Factor, as_factor, level_text
from pyr_ch6.models import DEFAULT_MODEL, MODELS
from pyr_ch6.rmath.stream import RRandom, stream_for
from pyr_ch6.rsyntax.nodes import Call, Name, function_name
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.rsyntax.printer import quote_name
from pyr_ch6.runtime.arrays import Array, Codes, Floats
from pyr_ch6.runtime.columns import Columns
from pyr_ch6.runtime.errors import FormulaError, InputError, SettingError, listing, noting_warnings, warn
from pyr_ch6.workflow.evaluation.held_out import class_scores, scores_among
from pyr_ch6.workflow.evaluation.jobs import ClosedStream, StreamNeededError
from pyr_ch6.workflow.fitting import as_spec, plan, train

__all__ = ["Classifier"]

_OWN_PARAMETERS = ("model", "formula", "na_action", "seed", "random_state")
_SETTINGS = {name for declared in MODELS.values() for name in settings_of(declared)} - set(_OWN_PARAMETERS)
_ROWS_WORTH_A_TRIAL = 200
_KEEPS_INCOMPLETE_ROWS = ("rpart", "pass")


def _when_probabilities(wanted: bool) -> Callable[["Classifier"], bool]:
    def check(estimator: "Classifier") -> bool:
        if hasattr(estimator, "models_"):
            return (estimator.models_[0].prediction_types.probabilities is not None) == wanted
        return bool(getattr(estimator._valid_spec(), "probability", True)) == wanted

    return check


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One of the package's models, for Pipeline, GridSearchCV and the rest of scikit-learn.

    A frame's text and categorical columns need no encoder. Fits are repeatable, a row's prediction does not
    depend on the other rows, and a tie that R would draw goes to the first class.

    Parameters
    ----------
    model
        A name such as "svm", or settings such as Svm(cost=10).
    formula
        The predictors, as in "~ log(income) + region". By default, every column.
    na_action
        "omit" drops incomplete training rows. By default they are an error, unless the model can use them.
    seed, random_state
        R's seed for the fit, under either name; 1 by default. ``random_state`` wins if both are set.
    **settings
        The model's settings. They are parameters like the others, so a search can set them.

    Attributes
    ----------
    classes_
        The sorted labels. Settings that list one value per class follow this order.
    model_
        The fitted model, with R's text, fitted parts and plots.
    models_
        It alone or, if a model for two classes was given more, one per class against the rest.
    """

    # Weights are R's, which are not counts of rows. Naming them in fit's signature would promise that they are.
    __metadata_request__fit: ClassVar[dict[str, None]] = {"sample_weight": None}

    def __init__(
        self,
        model: str | Spec[Any] = DEFAULT_MODEL,
        *,
        formula: str | None = None,
        na_action: str | None = None,
        seed: int = 1,
        random_state: Any = None,
        **settings: Any,
    ) -> None:
        self.model = model
        self.formula = formula
        self.na_action = na_action
        self.seed = seed
        self.random_state = random_state
        self._settings = settings

    def __getattr__(self, name: str) -> Any:
        """Settings read and assign as attributes, as other estimators' parameters do."""
        if name in _SETTINGS and name in (parameters := self.get_params()):
            return parameters[name]
        return object.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SETTINGS:
            self.set_params(**{name: value})
        else:
            super().__setattr__(name, value)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With ``deep``, the settings that were not given are listed too."""
        given = {name: getattr(self, name) for name in _OWN_PARAMETERS} | self._settings
        if deep:
            with contextlib.suppress(SettingError):
                spec = as_spec(self.model, {})
                return {name: getattr(spec, name) for name in settings_of(type(spec)) if name != "model"} | given
        return given

    def set_params(self, **params: Any) -> Self:
        """As scikit-learn asks, values are checked only by ``fit``."""
        for name, value in params.items():
            if name in _OWN_PARAMETERS:
                setattr(self, name, value)
            else:
                self._settings = self._settings | {name: value}
        return self

    def fit(self, X: Any, y: Any, **fit_params: Any) -> Self:  # noqa: N803 (scikit-learn's name)
        """Fit the model. ``sample_weight`` becomes R's ``weights``, for the models that take them."""
        weights = fit_params.pop("sample_weight", None)
        if fit_params:
            raise SettingError(f"fit takes only sample_weight; got {listing(fit_params)}.")
        spec = as_spec(self.model, self._settings).as_classifier()
        if y is None:
            raise InputError("Classifier requires y to be passed, but the target y is None.")
        rows = self._checked(X, reset=True, allow_nan=self._takes_missing() or self.na_action is not None)
        classes, response = _encoded(y)
        check_consistent_length(rows, response.codes, weights)
        if not spec.classifies(response):
            raise SettingError(f"With these settings {spec.name} is not a classifier.")
        if weights is not None:
            weights = _checked_weights(weights, spec, response)
        with noting_warnings(silently=True) as notes:
            models = [self._fit_one(spec, rows, response, weights)]
            if not set(models[0].levels) <= set(response.levels):
                notes.clear()
                models = [
                    self._fit_one(spec, rows, _one_against_rest(response, k), weights) for k in range(len(classes))
                ]
        for note in dict.fromkeys(notes):
            warn(note)
        self.classes_, self.models_, self._levels = classes, tuple(models), response.levels
        return self

    @property
    def model_(self) -> Model[Any]:
        if len(self.models_) > 1:
            raise AttributeError("This model was fitted once per class, against the rest. See models_.")
        return self.models_[0]

    def predict(self, X: Any) -> Array:  # noqa: N803
        """One of ``classes_`` per row."""
        x = self._design(X)
        codes: Any = None if len(self.models_) > 1 else self._labels_without_draws(x)
        if codes is None:
            cutoff = getattr(self.models_[0].spec, "cutoff", None)  # A forest divides its votes by it.
            codes = (self._scores(x) / (1 if cutoff is None else in_order("cutoff", cutoff, self._levels))).argmax(
                axis=1
            )
        _refuse_unpredicted(codes < 0)
        labels: Array = self.classes_[codes]
        return labels

    @available_if(_when_probabilities(True))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        """One column per class, in the order of ``classes_``."""
        return self._scores(self._design(X))

    @available_if(_when_probabilities(False))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:  # noqa: N803
        """For a model without probabilities: each class's margin over its strongest rival; of two, the second's."""
        margins = self._scores(self._design(X))
        return margins[:, 1] if margins.shape[1] == 2 else margins

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "models_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self._takes_missing()
        return tags

    def _valid_spec(self) -> Spec[Any] | None:
        try:
            return as_spec(self.model, self._settings)
        except SettingError:
            return None

    def _takes_missing(self) -> bool:
        spec = self._valid_spec()
        return spec is not None and spec.inputs.na_action in _KEEPS_INCOMPLETE_ROWS

    def _checked(self, rows: Any, reset: bool, allow_nan: bool) -> Any:
        """A frame goes on as it is, with its categories and text."""
        rows = rows.collect() if hasattr(rows, "collect") else rows
        if hasattr(rows, "columns"):
            return validate_data(self, rows, reset=reset, skip_check_array=True)
        is_text = (
            isinstance(rows, np.ndarray)
            and rows.dtype.kind in "OU"
            and any(isinstance(cell, str) for cell in rows.flat)
        )
        finite = False if is_text else "allow-nan" if allow_nan else True
        spec, dtype = self._valid_spec(), None if is_text else np.float64
        sparse = "csr" if spec is not None and spec.inputs.sparse else False
        grids = spec is not None and spec.inputs.grids
        return validate_data(
            self, rows, reset=reset, accept_sparse=sparse, dtype=dtype, ensure_all_finite=finite, allow_nd=grids
        )

    def _fit_one(self, spec: Spec[Any], rows: Any, response: Factor, weights: Array | None) -> Model[Any]:
        na_action = self.na_action or (None if self._takes_missing() else "fail")
        if self.formula is None:
            request = Request(x=rows, y=response, weights=weights, na_action=na_action)
        else:
            table = as_table(rows)
            formula, name = _with_response(self.formula, table.names)
            table[name] = response
            request = Request(formula=formula, data=table, weights=weights, na_action=na_action)
        model: Model[Any] = train(*plan(request, spec, {}), self._stream())
        return model

    def _stream(self) -> RRandom:
        if isinstance(self.random_state, np.random.RandomState):
            return stream_for(check_random_state(self.random_state).randint(2**31 - 1))
        return stream_for(self.seed if self.random_state is None else self.random_state)

    def _design(self, rows: Any) -> Design:
        check_is_fitted(self)
        blueprint = self.models_[0].blueprint
        if blueprint.terms is self.models_[0].origin.blueprint.terms:  # Else it predicts a target with other columns.
            rows = self._checked(rows, reset=False, allow_nan=self._takes_missing())
        return blueprint.encode(blueprint.read(rows))

    def _labels_without_draws(self, x: Design) -> Codes | None:
        model = self.models_[0]
        if model.prediction_types.labels_are_likeliest:
            return None  # After a tie, all the work would have to be done again.
        kind = model.prediction_types.response
        try:
            # Some models always draw, and one row shows that.
            if x.values.n_rows > _ROWS_WORTH_A_TRIAL and x.sparse is None:
                model._predict(_first_row(x), kind, ClosedStream())
            labels = model._predict(x, kind, ClosedStream())
        except StreamNeededError:
            return None
        return as_factor(labels).codes_among(self._levels)

    def _scores(self, x: Design) -> Floats:
        per_model: list[Any] = [class_scores(model, x) for model in self.models_]
        if len(per_model) > 1:
            scores = np.column_stack([each[:, 1] for each in per_model])
            scores[scores.sum(axis=1) == 0] = 1
            scores /= scores.sum(axis=1, keepdims=True)
        else:
            scores = scores_among(per_model[0], self.models_[0].levels, self._levels, hasattr(self, "predict_proba"))
        _refuse_unpredicted(np.isnan(scores).any(axis=1))
        return np.asarray(scores)


def _encoded(y: Any) -> tuple[Array, Factor]:
    """scikit-learn's ``classes_``, and the response with its levels in their order."""
    if not hasattr(y, "to_frame"):  # A series keeps its categories.
        y = column_or_1d(y, warn=True)
    if len(y) and isinstance(getattr(y, "iloc", y)[0], str):
        # Sorting every string would take longer than most fits.
        factor = as_factor(as_value(y, "y")).drop_unused()
        if factor.any_missing():
            raise InputError("y has missing values. Drop those rows.")
        dtype = y.dtype if isinstance(y, np.ndarray) else object
        classes, places = np.unique(np.array(factor.levels, dtype=dtype), return_inverse=True)
        codes = places[factor.codes]
    else:
        y = y if isinstance(y, np.ndarray) else column_or_1d(y)
        if y.dtype.kind not in "iub":
            assert_all_finite(y, input_name="y")
            check_classification_targets(y)
        classes = np.unique(y)
        codes = classes.searchsorted(y)
    if len(classes) < 2:
        raise InputError("y has only one class. A classifier needs two or more.")
    labels = tuple(classes.tolist())
    plain = None if isinstance(labels[0], str) else labels
    return classes, Factor(codes.astype(np.int32), tuple(map(level_text, labels)), labels=plain)


def _checked_weights(given: Any, spec: Spec[Any], response: Factor) -> Array:
    weights = np.asarray(given)
    if not spec.inputs.weights:
        raise SettingError(f"{spec.name} takes no sample_weight, as it takes no weights in R.")
    if weights.ndim == 1 and np.count_nonzero(response.take(weights != 0).used()) < 2:
        raise InputError("sample_weight is zero for all but one class. A classifier needs two or more.")
    return weights


def _one_against_rest(response: Factor, place: int) -> Factor:
    level = response.levels[place]
    return Factor((response.codes == place).astype(np.int32), (f"not {level}", level))


def _with_response(formula: Any, columns: tuple[str, ...]) -> tuple[str, str]:
    """The whole formula, and the name under which y joins the columns. A column of that name is replaced."""
    node = parse_expression(formula) if isinstance(formula, str) else None
    if isinstance(node, Call) and function_name(node) == "~":
        if len(node.operands) == 1:
            name = "y"
            while name in columns:
                name += "_"
            return f"{quote_name(name)} {formula}", name
        if isinstance(left := node.operands[0], Name):
            return formula, left.name
    raise FormulaError(
        f"formula must list the predictors, as in '~ a + log(b)'; y is the response. Got {formula!r:.80}."
    )


def _first_row(x: Design) -> Design:
    values = Columns([column[:1] for column in x.values.arrays], 1)
    return Design(values, x.columns, None if x.offset is None else x.offset[:1])


def _refuse_unpredicted(missing: Array) -> None:
    if missing.any():
        raise InputError(
            f"Row {missing.argmax()} (from 0) has a missing value (NaN), so this model cannot predict it. "
            "Put an imputer before it in the pipeline."
        )
