"""``cross_validate`` and ``compare``."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Request, Training, build_frame, prepare
from pyr_ch6.frames.values import Factor, as_factor
from pyr_ch6.rmath.stream import RRandom, stream_for
from pyr_ch6.runtime.errors import InputError, SettingError, listing, noting_warnings
from pyr_ch6.workflow.evaluation.folds import cross_folds
from pyr_ch6.workflow.evaluation.held_out import Problem
from pyr_ch6.workflow.evaluation.jobs import Contender, Running, run_folds
from pyr_ch6.workflow.evaluation.measures import (
    Judged,
    measure_named,
    measures_for,
)
from pyr_ch6.workflow.evaluation.resampling import describe, documented, folds_setting, judge_folds, report_unscored
from pyr_ch6.workflow.evaluation.results import Comparison, CrossValidation
from pyr_ch6.workflow.fitting import as_spec, plan, with_rows_in_use

if TYPE_CHECKING:
    pass


@documented
def cross_validate(
    formula: str | None = None,
    data: Any = None,
    model: str | Spec[Any] | None = None,
    *,
    folds: Any = 10,
    stratify: bool = False,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    seed: int | None = None,
    n_jobs: int | None = None,
    separate_streams: bool = False,
    **settings: Any,
) -> CrossValidation:
    """Estimate how well a model predicts new rows. The error equals that of e1071's ``tune`` without ranges.

    Parameters
    ----------
    model, **settings
        As for ``fit``.
    """
    folds, rng = folds_setting(folds, settings), stream_for(seed)
    request = Request(formula=formula, data=data, x=x, y=y, subset=subset, weights=weights, na_action=na_action)
    with noting_warnings() as warned:
        spec, training = plan(request, model, settings)
    running = Running("cross_validate", n_jobs, separate_streams, scores=True)
    return _on_same_folds({spec.name: (spec, training)}, folds, stratify, rng, running, warned)[spec.name]


@documented
def compare(
    formula: str | None = None,
    data: Any = None,
    models: Sequence[str | Spec[Any]] | Mapping[str, str | Spec[Any]] = (),
    *,
    measure: str = "error",
    folds: Any = 10,
    stratify: bool = False,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    seed: int | None = None,
    n_jobs: int | None = None,
    separate_streams: bool = False,
) -> Comparison:
    """Cross-validate several models on the same folds, and score them on the same rows.

    Parameters
    ----------
    models
        A list of names or settings, such as ["lda", Svm(cost=10)], or a dict that names them. A response with
        two values is classified.
    measure
        What ranks them: "error", "accuracy", "kappa", "auc", "brier" or "log_loss"; for numbers "error", "rmse"
        or "mae".
    """
    rng = stream_for(seed)
    request = Request(formula=formula, data=data, x=x, y=y, subset=subset, weights=weights, na_action=na_action)
    with noting_warnings() as warned:
        plans = {name: _plan_as_named(name, request, spec) for name, spec in _named(models).items()}
    regressions = [name for name, (_, training) in plans.items() if training.origin.classes is None]
    if 0 < len(regressions) < len(plans):
        raise SettingError(
            f"Only {listing(regressions)} would treat the response as numbers, so the errors could not be compared. "
            "To classify with all, write factor(...) around the response."
        )
    first_response = next(iter(plans.values()))[1].y
    ranking = measure_named(measure, measures_for(first_response)) if first_response is not None else None
    results = _on_same_folds(
        plans, folds, stratify, rng, Running("compare", n_jobs, separate_streams, scores=True), warned
    )
    if lacking := [name for name, result in results.items() if measure not in result.mean]:
        raise SettingError(f"{measure} needs probabilities, which {listing(lacking)} does not give with its settings.")
    if any(np.isnan(result.mean[measure]) for result in results.values()):
        raise InputError(f"No fold could be scored by {measure}. Use fewer folds, or stratify=True.")
    sign = -1 if ranking and ranking.larger_is_better else 1
    return Comparison(dict(sorted(results.items(), key=lambda entry: sign * entry[1].mean[measure])), measure)


def _named(models: Any) -> dict[str, Spec[Any]]:
    if isinstance(models, str) or not isinstance(models, Sequence | Mapping) or not models:
        raise SettingError(f"models must be a list such as ['rpart', pr.Svm(cost=10)], or a dict; got {models!r:.80}.")
    if isinstance(models, Mapping):
        return {str(name): as_spec(model, {}) for name, model in models.items()}
    specs = [as_spec(model, {}) for model in models]
    names = [spec.name for spec in specs]
    named = {describe(spec) if names.count(spec.name) > 1 else spec.name: spec for spec in specs}
    if len(named) < len(specs):
        raise SettingError("models lists the same model twice. Pass a dict that names each.")
    return named


def _plan_as_named(name: str, request: Request, spec: Spec[Any]) -> tuple[Spec[Any], Training]:
    try:
        frame, x_names = build_frame(request, spec.inputs, spec.name)
        response = frame.values[0]
        if frame.terms.has_response and (isinstance(response, Factor) or response.is_two_valued()):
            classes = frame.values.with_single(lambda k, value: value if k else as_factor(value))
            spec, frame = spec.as_classifier(), replace(frame, values=classes)
        spec = with_rows_in_use(spec, frame)
        training = prepare(frame, spec.inputs, spec.classifies, x_names)
        spec.check(training)
    except InputError as error:
        raise type(error)(f"For {name}: {error}") from None
    return spec, training


def _on_same_folds(
    plans: Mapping[str, tuple[Spec[Any], Training]],
    given_folds: Any,
    stratify: bool,
    rng: RRandom,
    running: Running,
    warned: Sequence[str],
) -> dict[str, CrossValidation]:
    problems = {name: Problem.of(training, spec.keep_r_defects) for name, (spec, training) in plans.items()}
    first_name, (_, first) = next(iter(plans.items()))
    folds = cross_folds(given_folds, stratify, first.frame, problems[first_name].response, rng)
    # Each model starts where the folds left the stream, so its result does not depend on its company.
    contenders = [
        Contender(name, problems[name], spec, rng if name == first_name else RRandom(rng.random_seed))
        for name, (spec, _) in plans.items()
    ]
    outcomes = run_folds(contenders, folds, running, functools.partial(judge_folds, folds), warned)
    _require_same_classes(dict(zip(plans, outcomes, strict=True)), problems)
    scored = tuple(np.all([fold.scorable() for fold in by_model], axis=0) for by_model in zip(*outcomes, strict=True))
    report_unscored(outcomes[0], scored)
    frame, held_out = first.frame, tuple(fold.held_out for fold in folds)
    output = frame.table.output.take(frame.candidates) if "subset" in frame.given else frame.table.output
    return {
        name: CrossValidation(
            name, held_out, tuple(outcome), scored, frame.candidates, output, first.origin.response_name
        )
        for name, outcome in zip(plans, outcomes, strict=True)
    }


def _require_same_classes(outcomes: Mapping[str, Sequence[Judged]], problems: Mapping[str, Problem]) -> None:
    merging = {
        name: truth.levels
        for name, folds in outcomes.items()
        if isinstance(truth := folds[0].truth, Factor) and truth.levels != as_factor(problems[name].response).levels
    }
    if 0 < len(merging) < len(outcomes):
        name, levels = next(iter(merging.items()))
        raise SettingError(
            f"{name} only tells apart {listing(levels)}, an easier task than the other models'. "
            "Leave it out, or give the response two classes."
        )
