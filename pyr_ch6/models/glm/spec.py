"""The declarations of glm and lpm."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np

from pyr_ch6.algorithms.glm.family import (
    BINOMIAL,
    GAUSSIAN,
    IDENTITY,
    LINKS,
    LOG,
    LOGIT,
    POISSON,
    Family,
    Response,
)
from pyr_ch6.algorithms.glm.fit import Control, Fit, Scoring, score, score_from, summarise
from pyr_ch6.algorithms.glm.least_squares import NonFiniteError
from pyr_ch6.algorithms.glm.predictors import Predictors
from pyr_ch6.algorithms.glm.symptoms import has_extreme_means, is_separated
from pyr_ch6.core.settings import Above, AtLeast
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Inputs, Origin, Training
from pyr_ch6.core.twin import EXACT, Close, Defect, RCall, RTwin
from pyr_ch6.frames.values import Numbers, Value
from pyr_ch6.models.glm.glm_model import GlmModel
from pyr_ch6.models.glm.linear_model import LinearModel
from pyr_ch6.models.glm.lpm_model import MOST_DF_TO_LIST_RESIDUALS, LpmModel
from pyr_ch6.models.glm.r_object import SAVED_GLM, SAVED_LM
from pyr_ch6.models.glm.response import check_response, has_named_classes, is_classes, response_of, warn_of_fractions
from pyr_ch6.models.glm.rows import FRAMES, kept_variables, predictors_of
from pyr_ch6.rmath.stream import RRandom
from pyr_ch6.rsyntax.literals import literal
from pyr_ch6.rsyntax.nodes import Call, Name, call
from pyr_ch6.runtime.errors import InputError, SettingError, listing, warn

M = TypeVar("M", bound=LinearModel[Any], covariant=True)

MOST_COEFFICIENTS = 10_000  # Their cross-products alone take 800 MB.

_PERFECT = 1e-26  # A residual sum of squares that is this share of the total is only rounding.
_FAMILIES = {
    "gaussian": Family(GAUSSIAN, IDENTITY),
    "binomial": Family(BINOMIAL, LOGIT),
    "poisson": Family(POISSON, LOG),
    "quasibinomial": Family(BINOMIAL, LOGIT, quasi=True),
    "quasipoisson": Family(POISSON, LOG, quasi=True),
}
_CLOSE = Close(rtol=1e-8, atol=1e-13, of_largest=1e-11)
_FACTS = {"aliased": EXACT, "iterations": EXACT} | dict.fromkeys(
    ["coefficients", "standard errors", "deviance", "null deviance", "AIC"], _CLOSE
)
_SEPARATION_ADVICE = (
    "If the predictors separate the outcomes, the estimates have no limit, and their standard errors and p-values "
    "mean nothing: drop or merge the predictors with huge standard errors."
)


@dataclass(frozen=True, kw_only=True)
class LinearSpec(Spec[M]):
    """What glm and lpm share.

    Parameters
    ----------
    singular_ok
        Whether a column that earlier ones explain gets a missing coefficient, rather than an error.
    """

    singular_ok: bool = True

    inputs = Inputs(weights=True, offset=True)

    @property
    @abstractmethod
    def chosen_family(self) -> Family: ...

    @property
    @abstractmethod
    def control(self) -> Control: ...

    @abstractmethod
    def _model(self, origin: Origin, response: Response, fit: Fit) -> M: ...

    @classmethod
    def _advice_for(cls, name: str) -> str:
        advice = {
            "offset": "Put it in the formula, as in 'y ~ x + offset(log(n))', so that predictions use it too.",
            "contrasts": "Put them in the formula, as in 'y ~ C(group, sum)'.",
        }
        return advice.get(name) or super()._advice_for(name)

    def check(self, data: Training) -> None:
        columns, terms = data.x.columns, data.frame.terms
        if len(columns) > MOST_COEFFICIENTS:
            widest = int(np.bincount([column.term for column in columns[1:]]).argmax())
            raise InputError(
                f"The model has {len(columns):,} coefficients; the limit is {MOST_COEFFICIENTS:,}. Its widest term is "
                f"{terms.term_label(terms.terms[widest])}. Use fewer predictors, or merge levels."
            )
        check_response(data, self.chosen_family)
        if data.origin.na_action in ("pass", "rpart"):
            data.require_finite_predictors()
        FRAMES[data.origin] = data.frame  # For from_r.

    def train(self, data: Training, rng: RRandom) -> M:
        FRAMES[data.origin] = data.frame
        x, response = predictors_of(data.x), response_of(data.frame, self.chosen_family)
        try:
            result = self._score(data, x, response)
        except (NonFiniteError, InputError) as error:
            # Looking for infinite values first would cost every fit a pass over the data.
            data.require_finite_predictors()
            if isinstance(error, InputError):
                raise
            raise InputError("The predictors or weights are too large to compute with. Rescale them.") from None
        if not self.singular_ok and result.rank < len(x):
            aliased = np.delete(data.x.names, result.solution.kept).tolist()
            raise InputError(f"singular fit encountered: earlier columns explain {listing(aliased)}. Leave them out.")
        self._warn(data, response, result)
        return self._model(data.origin, response, summarise(x, self.chosen_family, response, self.control, result))

    def _score(self, data: Training, x: Predictors, response: Response) -> Scoring:
        return score(x, self.chosen_family, response, self.control)

    def _warn(self, data: Training, response: Response, result: Scoring) -> None:
        return

    def r_defects(self, data: Training) -> list[Defect]:
        defects, response = [], response_of(data.frame, self.chosen_family)
        result = self._score(data, predictors_of(data.x), response)
        if self.chosen_family.distribution == GAUSSIAN and result.deviance <= _PERFECT * (response.y @ response.y):
            steps = ("iterations", "standard errors", "AIC", "print", "summary")
            defects.append(Defect("The fit is perfect, so what R reports of its error is rounding noise.", steps))
        if result.ran_away and not self.keep_r_defects:
            defects.append(Defect("R never checks that the deviance falls, and runs away from the best fit.", ("",)))
        return defects

    def from_r(self, origin: Origin, parts: Mapping[str, Any]) -> M:
        n_columns, rank = len(parts["aliased"]), int(np.count_nonzero(~parts["aliased"]))
        fit = Fit(
            parts["coefficients"],
            parts["whitening"].reshape(rank, rank),
            parts["dependencies"].reshape(n_columns - rank, n_columns),
            parts["eta"],
            deviance=float(parts["deviance"][0]),
            null_deviance=float(parts["null deviance"][0]),
            dispersion=float(parts["dispersion"][0]),
            aic=float(parts["AIC"][0]),
            n_iterations=0 if parts["iterations"] is None else int(parts["iterations"][0]),
            converged=bool(parts["converged"][0]),
        )
        return self._model(origin, response_of(FRAMES[origin], self.chosen_family), fit)


@dataclass(frozen=True, kw_only=True)
class Glm(LinearSpec[GlmModel]):
    """A generalised linear model, as R's ``glm``. family="binomial" is the logit; link="probit" makes it a probit.

    Parameters
    ----------
    family
        A binomial response is a factor or text, whose first level is failure; booleans; proportions, with the
        trials as weights; or cbind(successes, failures). The quasi families estimate their dispersion.
    link
        By default logit for binomial, log for poisson and identity for gaussian.
    start
        The coefficients to start from.
    epsilon
        Stop once the deviance changes by less than this share.
    maxit
        The most iterations.
    singular_ok
        Whether a column that earlier ones explain gets a missing coefficient, rather than an error.
    """

    family: Literal["gaussian", "binomial", "poisson", "quasibinomial", "quasipoisson"] = "gaussian"
    link: Literal["logit", "probit", "cauchit", "cloglog", "log", "identity", "sqrt", "inverse"] | None = None
    start: Sequence[float] | None = None
    epsilon: Annotated[float, Above(0)] = 1e-8
    maxit: Annotated[int, AtLeast(1)] = 25

    name = "glm"
    twin = RTwin(
        "stats::glm",
        call=RCall(
            "formula family data weights subset na.action start etastart mustart offset control model method x y "
            "singular.ok contrasts ... epsilon maxit trace",
            classes="glm lm",
            idle="model x y trace",
            lists={"control": "glm.control epsilon maxit trace"},
        ),
        arguments=("family", "data", "weights", "subset", "na.action", "start", "singular.ok"),
        facts=_FACTS,
        predictions=_CLOSE,
        factor_strings="response",
        texts_show_facts=True,
        order_free=("",),
        saved=SAVED_GLM,
    )

    def __post_init__(self) -> None:
        if isinstance(self.family, str) and (self.family in LINKS or "(" in self.family):
            raise SettingError(
                f"family and link are two settings, as in family='binomial', link='probit'; got {self.family!r:.60}."
            )
        super().__post_init__()

    @property
    def chosen_family(self) -> Family:
        family = _FAMILIES[self.family]
        return family if self.link is None else family._replace(link=LINKS.index(self.link))

    @property
    def control(self) -> Control:
        # Below 1e-13, rounding alone would hide an exact dependency.
        return Control(self.epsilon, self.maxit, min(max(self.epsilon / 1000, 1e-13), 1e-7), self.keep_r_defects)

    def classifies(self, response: Value) -> bool:
        return self.chosen_family.distribution == BINOMIAL and is_classes(response)

    def as_classifier(self) -> Self:
        return replace(self, family="binomial") if self.family == "gaussian" else self

    def check(self, data: Training) -> None:
        if self.family == "gaussian" and self.link in LINKS[: LINKS.index("log")] and is_classes(data.frame.values[0]):
            raise SettingError(f"link={self.link!r} is for a binomial response. Add family='binomial'.")
        super().check(data)
        if self.start is not None and len(self.start) != len(data.x.columns):
            raise SettingError(
                f"start must have one number for each of {listing(data.x.names)}; got {len(self.start)}."
            )
        if self.family == "gaussian" and isinstance(data.y, Numbers) and data.y.is_two_valued():
            warn(
                f"{data.origin.response_name} has two values, but as in R the default family is gaussian. "
                "For a logit add family='binomial'; for least squares on classes use lpm."
            )

    def _score(self, data: Training, x: Predictors, response: Response) -> Scoring:
        if self.start is None:
            return super()._score(data, x, response)
        start = np.array(self.start, dtype=np.float64)
        return score_from(x, self.chosen_family, response, self.control, x.times(start, response.offset), start)

    def _warn(self, data: Training, response: Response, result: Scoring) -> None:
        family = self.chosen_family
        warn_of_fractions(data.frame, family, response)
        if result.diverged:
            warn("step size truncated due to divergence")
        if result.left_bounds:
            warn("step size truncated: out of bounds")
        if result.ran_away and not self.keep_r_defects:
            warn(
                "R's iteration runs away from the best fit on this data, so here steps that raise the deviance were "
                "shortened. For R's very numbers, pass keep_r_defects=True."
            )
        if not result.converged:
            warn("glm.fit: algorithm did not converge. Unless the outcomes are separated, raise maxit.")
        if result.at_boundary:
            warn("glm.fit: algorithm stopped at boundary value. The family's default link has no boundary.")
        if not family.quasi and has_extreme_means(family, result.eta):
            what = "probabilities numerically 0 or 1" if family.distribution == BINOMIAL else "rates numerically 0"
            warn(f"glm.fit: fitted {what} occurred. {_SEPARATION_ADVICE}")
        elif is_separated(family, result):
            warn(f"Some fitted values were still heading for their limit when the fit stopped. {_SEPARATION_ADVICE}")

    def _model(self, origin: Origin, response: Response, fit: Fit) -> GlmModel:
        if self.keep_r_defects and self.family == "gaussian" and response.n_counted < origin.n_rows:
            fit = replace(fit, aic=np.inf)
        return GlmModel(self, origin, response, kept_variables(origin, fit.coefficients), fit)

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments = super().r_arguments(origin)
        if arguments.pop("link", None):
            arguments["family"] = call(self.family, link=literal(self.link))
        elif "family" in arguments:
            arguments["family"] = Name(self.family)
        return arguments

    def r_defects(self, data: Training) -> list[Defect]:
        defects = super().r_defects(data)
        if self.family == "gaussian" and data.weights is not None and not (data.weights.all() or self.keep_r_defects):
            defects.append(Defect("R's AIC is infinite if a row has no weight.", ("AIC", "print", "summary")))
        return defects


@dataclass(frozen=True, kw_only=True)
class Lpm(LinearSpec[LpmModel]):
    """The linear probability model: R's ``lm`` of a response as 0 and 1. Other numbers get plain least squares.

    Parameters
    ----------
    singular_ok
        Whether a column that earlier ones explain gets a missing coefficient, rather than an error.
    """

    name = "lpm"
    twin = RTwin(
        "stats::lm",
        call=RCall(
            "formula data subset weights na.action method model x y qr singular.ok contrasts offset ...",
            classes="lm",
            idle="model x y qr",
            ignores_others=True,
        ),
        arguments=("subset", "weights", "na.action", "singular.ok"),
        facts=_FACTS,
        predictions=_CLOSE,
        texts_show_facts=True,
        order_free=("",),
        saved=SAVED_LM,
    )

    @property
    def chosen_family(self) -> Family:
        return _FAMILIES["gaussian"]

    @property
    def control(self) -> Control:
        return Control(epsilon=0.0, maxit=2, tolerance=1e-7, only_refines=True)

    def classifies(self, response: Value) -> bool:
        return is_classes(response)

    def _model(self, origin: Origin, response: Response, fit: Fit) -> LpmModel:
        fit = replace(fit, n_iterations=0, converged=True)
        has_few = response.n_counted - len(fit.whitening) <= MOST_DF_TO_LIST_RESIDUALS
        listed = tuple(FRAMES[origin].rows.tolist()) if has_few else ()
        return LpmModel(self, origin, response, kept_variables(origin, fit.coefficients), fit, listed_rows=listed)

    def r_arguments(self, origin: Origin) -> dict[str, Any]:
        arguments, formula = super().r_arguments(origin), origin.blueprint.terms.formula
        if origin.classes is None or not has_named_classes(origin):
            return arguments
        assert isinstance(formula, Call)
        (response, predictors), (first, *others) = formula.operands, origin.classes.levels
        event = call("==", response, literal(others[0])) if len(others) == 1 else call("!=", response, literal(first))
        return arguments | {"formula": call("~", call("I", event), predictors)}
