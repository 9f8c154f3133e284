"""Fit natively and in R, and compare each stage."""

import contextlib
import datetime
import hashlib
import platform
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pyr_ch6.core.model import Model
from pyr_ch6.core.r_script import r_script, twin_of
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.training import Request, Training
from pyr_ch6.core.twin import EXACT, Close
from pyr_ch6.frames.tables.base import SomeRows, Table
from pyr_ch6.frames.values import Factor
from pyr_ch6.rmath.collation import COLLATION
from pyr_ch6.rmath.stream import RRandom, stream_for
from pyr_ch6.rsyntax.printer import label
from pyr_ch6.runtime.arrays import Floats
from pyr_ch6.runtime.errors import InputError, RError, RUnavailableError, SettingError, noting_warnings
from pyr_ch6.runtime.version import __version__
from pyr_ch6.workflow.crosscheck import formula_defects
from pyr_ch6.workflow.crosscheck.compare import Comparison, compare, compare_streams
from pyr_ch6.workflow.crosscheck.report import Report, Step, judged
from pyr_ch6.workflow.crosscheck.rounding import (
    ROUNDING_DECIDES,
    Reading,
    Suspect,
    reading_of_fact,
    reading_of_prediction,
)
from pyr_ch6.workflow.fitting import plan, train

# Polynomials and splines come from other, equally accurate, algorithms than R's.
ROUNDING = Close(rtol=1e-9, atol=1e-12, of_largest=1e-12)


def crosscheck(
    formula: str | None = None,
    data: Any = None,
    model: str | Spec[Any] | None = None,
    *,
    newdata: Any = None,
    seed: int = 1,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    weights: Any = None,
    na_action: str | None = None,
    **settings: Any,
) -> Report:
    """Fit a model here and in real R, and report whether, and where, they part.

    It takes the arguments of ``fit``. The shared random stream is left alone.

    Parameters
    ----------
    newdata
        Rows on which to compare predictions. By default, the rows that the fit used.
    seed
        Both sides start from this seed.
    """
    if seed is None:
        raise SettingError("crosscheck needs a seed, so that its report can be reproduced. The default is 1.")
    request = Request(formula=formula, data=data, x=x, y=y, subset=subset, weights=weights, na_action=na_action)
    with noting_warnings() as notes:
        spec, training = plan(request, model, settings)
        check = _Check(spec, training, stream_for(seed), notes)
        table = (
            SomeRows(training.frame.table, training.frame.rows)
            if newdata is None
            else check.native.blueprint.read(newdata)
        )
        if not table.n_rows:
            raise InputError("newdata has no rows. Leave it out to compare predictions on the training rows.")
        steps = tuple(check.steps(table))
    start = stream_for(seed)
    setting = {
        "Formula": label(training.frame.terms.formula),
        "Data": f"{training.origin.n_rows:,} of {training.frame.table.n_rows:,} rows used; SHA-256 {_digest(training)}",
        "Predicted": f"{table.n_rows:,} {'training' if newdata is None else 'new'} rows",
        "Seed": f"{seed} (Mersenne-Twister, Inversion, {start.sample_kind})",
        **check.environment,
        "Date": datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%d %H:%M UTC"),
    }
    # Per-row vectors are named, not listed: the report is for handing on.
    code = r_script(spec, training.origin, start)._replace(variables={}).text()
    return Report(steps, setting, tuple(dict.fromkeys(notes)), check.native, check.r_model, code)


class _Check:
    def __init__(self, spec: Spec[Any], data: Training, start: RRandom, notes: list[str]) -> None:
        from pyr_ch6.bridge.session import call_r

        self.spec, self.data, self.twin, self.notes = spec, data, twin_of(spec), notes
        versions = call_r("versions", packages=(self.twin.package,))
        self.environment = {
            "Collation": f"ours ICU {COLLATION}, R's {versions['collation'][0]}",
            "R": f"{versions['r'][0]} on {versions['platform'][0]}, {self.twin.package} {versions['packages'][0]}",
            "Python": f"{platform.python_version()} on {platform.machine()}, pyr_ch6 {__version__}",
        }
        self.r_stream = RRandom(start.random_seed)
        self.native: Model[Any] = train(spec, data, start)
        self.r_model: Model[Any] | None = None
        self.defects, self.r_errors = spec.r_defects(data) + formula_defects.of_removed_factors(data), ""
        self.rounded_design: Floats | None = None
        self.has_differed = False
        self.least_tolerance = EXACT
        if not versions["platform"][0].startswith("x86_64") or platform.machine().lower() not in ("x86_64", "amd64"):
            self.widen("Exact agreement is promised on x86-64 only: on this processor R itself rounds differently")
        if imprecision := self.native.imprecision():
            self.widen(*imprecision)

    def widen(self, reason: str, tolerance: Close = ROUNDING) -> None:
        self.least_tolerance = Close(*map(max, tolerance, self.least_tolerance))
        self.notes.append(f"{reason}. Numbers are compared to {tolerance}, and near ties may fall either way.")

    def step(self, name: str, result: Comparison, tolerance: Close = EXACT) -> Step:
        met = [defect for defect in self.defects if defect.r_error in self.r_errors and name.startswith(defect.steps)]
        verdict, detail = judged(result, [defect.description for defect in met if defect.excuses])
        if verdict == "differs" and met:
            detail = f"{detail.rstrip('.')}. {' '.join(defect.description for defect in met)}"
        self.has_differed |= verdict == "differs"
        return Step(name, verdict, str(tolerance), result.n_values, detail)

    def failed(self, name: str, error: RError) -> Step:
        self.r_errors += f"{error}\n"
        return self.step(name, Comparison(f"R failed. {error}"))

    def compared(
        self, name: str, ours: Any, theirs: Callable[[], Any], tolerance: Close = EXACT, again: Reading | None = None
    ) -> Step:
        tolerance, is_first = Close(*map(max, tolerance, self.least_tolerance)), not self.has_differed
        try:
            value = theirs()
        except RUnavailableError:
            raise
        except RError as error:
            return self.failed(name, error)
        result = compare(ours, value, tolerance)
        step = self.step(name, result, tolerance)
        if is_first and step.verdict == "differs" and again:
            suspect = Suspect(self.spec, self.data, again, value)
            if self.rounded_design is not None and suspect.agrees_on(self.rounded_design, self.native, tolerance):
                return _blamed_on_rounding(step, "given the last bits of R's design, ours agrees")
            if name.startswith(self.twin.order_free) and suspect.moves_in_r(result.largest_gap):
                return _blamed_on_rounding(step, "R's own value changes about as much when its rows are shuffled")
        return step

    def steps(self, new: Table) -> Iterator[Step]:
        from pyr_ch6.bridge.engine import fit_in_r, frame_in_r

        try:
            data_steps = list(self.data_steps(frame_in_r(self.spec, self.data)))
            yield from data_steps
            r_fit, parts = fit_in_r(self.spec, self.data, self.r_stream)
        except RUnavailableError:
            raise
        except RError as error:
            yield self.failed("fit", error)
            return
        native, facts = self.native, self.native.facts()
        if all(step.agrees for step in data_steps):
            with contextlib.suppress(RError):
                self.r_model = replace(
                    self.spec.from_r(self.data.origin, parts),
                    r_fit=r_fit,
                    stream_before=native.stream_before,
                    stream_after=self.r_stream.random_seed,
                )
        self.defects += native.r_defects_on(native.blueprint.encode(new))
        fact_steps = [
            self.compared(name, facts[name], partial(parts.get, name), tolerance, reading_of_fact(name))
            for name, tolerance in self.twin.facts.items()
            if facts[name] is not None or parts[name] is not None
        ]
        yield from fact_steps
        for function in self.twin.texts:
            step = self.compared(f"{function} text", native.text(function), partial(r_fit.text, function, {}))
            if step.verdict == "differs" and self.only_rounding_shows(function, fact_steps):
                step = replace(step, verdict="within tolerance", detail="the gaps above show in the printed digits")
            yield step

        ours, after_fit = native.own_stream(), self.r_stream.random_seed
        self.defects += formula_defects.on_new_rows(self.twin, native.blueprint, new)
        for kind in native.prediction_types.offered:
            theirs = partial(native.ask_r, r_fit, new, kind, self.r_stream)
            value, again = native.predicted_value(new, kind, ours), reading_of_prediction(native, new, kind)
            yield self.compared(f"predict {kind}", value, theirs, self.twin.predictions, again)
        yield self.step("random stream after fit", compare_streams(native.own_stream().random_seed, after_fit))
        yield self.step("random stream after predict", compare_streams(ours.random_seed, self.r_stream.random_seed))

    def only_rounding_shows(self, function: str, fact_steps: list[Step]) -> bool:
        verdicts = {step.verdict for step in fact_steps}
        if not self.twin.texts_show_facts or "differs" in verdicts or verdicts == {"identical"} or not self.r_model:
            return False
        with contextlib.suppress(RError):
            return replace(self.r_model, r_fit=None).text(function) == self.r_model.text(function)
        return False

    def data_steps(self, theirs: Mapping[str, Any]) -> Iterator[Step]:
        frame, design = self.data.frame, self.data.x
        yield self.step("rows kept", compare(frame.rows, theirs["rows"], EXACT))
        origin, values = self.data.origin, list(frame.values)
        if self.data.y is not None and origin.response_name in self.spec.r_factor_columns(origin):
            values[0] = self.data.y
        named = zip(frame.terms.variables, values, strict=True)
        levels = {variable.name: list(value.levels) for variable, value in named if isinstance(value, Factor)}
        yield self.step("levels", compare(levels, theirs["levels"] or {}, EXACT))
        result = compare(design.names, theirs["names"], EXACT, "column names, ")
        if not result.difference:
            titles = [f"column {k} ({name})" for k, name in enumerate(design.names)]
            ours = dict(zip(titles, design.values.arrays, strict=True))
            result = compare(ours, dict(zip(titles, theirs["design"].T, strict=True)), ROUNDING)
        if result.largest_gap and not result.difference:
            self.rounded_design = theirs["design"]
            self.widen("The design agrees with R's only up to rounding")
        yield self.step("design", result, ROUNDING if result.largest_gap else EXACT)


def _blamed_on_rounding(step: Step, proof: str) -> Step:
    return replace(step, detail=f"{step.detail.rstrip('.')}. {ROUNDING_DECIDES}: {proof}.")


def _digest(data: Training) -> str:
    """A fingerprint of the formula's columns, the same from any frame library."""
    digest = hashlib.sha256()
    for name in data.frame.terms.columns:
        value = data.frame.table[name]
        digest.update(repr((name, getattr(value, "levels", None))).encode(errors="replace"))
        digest.update(
            value.codes.tobytes()
            if isinstance(value, Factor)
            else np.where(value.missing(), np.nan, value.values).tobytes()
        )
    return digest.hexdigest()[:16]
