"""R's model frame: compute the variables on all rows, apply ``subset``, drop incomplete rows, then levels."""

import functools
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from pyr_ch6.frames.evaluate import Memory, evaluate
from pyr_ch6.frames.roughfix import roughly_filled
from pyr_ch6.frames.tables import Table, as_value
from pyr_ch6.frames.terms import Terms
from pyr_ch6.frames.values import Factor, Numbers, Value
from pyr_ch6.frames.variables import Block, Variables, outside
from pyr_ch6.rsyntax.nodes import Name, Node, call, names_in
from pyr_ch6.rsyntax.parser import parse_expression
from pyr_ch6.runtime.arrays import Array, Bools, Floats, Ints
from pyr_ch6.runtime.errors import InputError, SettingError, listing, suggestion, warn

NaAction: TypeAlias = Literal["omit", "exclude", "fail", "pass", "rpart", "roughfix"]


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """The variables of a formula on the rows that a fit uses.

    Parameters
    ----------
    values, memories
        One per variable of ``terms``; and by position, what the functions of any have learnt.
    rows, candidates
        Positions in the data: of the rows kept, and of those that ``subset`` chose, incomplete ones included.
    given
        ``subset`` and ``weights`` as R must get them: a checked expression, or an array over the data's rows.
    """

    terms: Terms
    table: Table
    values: Variables
    memories: dict[int, Memory]
    weights: Floats | None
    rows: Ints
    candidates: Ints
    complete: Bools | None
    na_action: NaAction
    given: dict[str, Node | Array]

    @property
    def n_omitted(self) -> int:
        return len(self.candidates) - len(self.rows)


def na_action_named(name: object) -> NaAction:
    """Accept R's spelling too: ``"na.omit"`` is ``"omit"``."""
    actions: tuple[NaAction, ...] = get_args(NaAction)
    for action in actions:
        if name in (action, f"na.{action}", f"na_{action}"):
            return action
    raise SettingError(f"There is no na_action {name!r}. {suggestion(str(name), actions, 'choices')}")


def build_model_frame(
    terms: Terms,
    table: Table,
    *,
    subset: Any = None,
    weights: Any = None,
    na_action: NaAction = "omit",
    keep_unused_levels: bool = False,
    keep_blank_rows: bool = False,
) -> ModelFrame:
    expressions = {
        name: Name(text) if text in table else parse_expression(text)
        for name, text in (("subset", subset), ("weights", weights))
        if isinstance(text, str)
    }
    table.load([*terms.columns, *(name.name for node in expressions.values() for name in names_in(node))])
    if not table.names or not table.n_rows:
        raise InputError(f"The data has no {'rows' if table.names else 'columns'}. Check how it was read or filtered.")
    if terms.response_was_a_term:
        warn(f"The response {terms.variables[0].label} also stands on the right of '~', and was dropped there.")
    block = None if na_action == "roughfix" else Block.read(table, terms.lone_columns)
    names, last = list(terms.variable_names), len(terms.variables)
    positions = outside(range(last), block.columns.variables.tolist() if block else ())
    memories: dict[int, Memory] = {k: {} for k in positions}
    single = {k: evaluate(terms.variables[k].expression, table, terms.source, memory) for k, memory in memories.items()}
    values = Variables(single, block)

    given: dict[str, Node | Array] = {}
    if weights is not None:
        value = evaluate(expressions["weights"], table, weights) if isinstance(weights, str) else weights
        values.single[last] = Numbers(_checked_weights(value, table))
        names.append("weights")
        given["weights"] = expressions.get("weights", _checked_weights(values[last], table))
        _warn_if_weights_predict(terms, expressions.get("weights"))
    candidates = np.arange(table.n_rows)
    if subset is not None:
        chosen = evaluate(expressions["subset"], table, subset) if isinstance(subset, str) else subset
        if isinstance(subset, str) and getattr(chosen, "kind", None) != "logical":
            raise InputError(f"subset={subset!r} must be a condition, such as 'x > 0'. Pass positions as a list.")
        given["subset"] = candidates = _chosen_rows(chosen, table)
        values = values.take(candidates)
        if isinstance(subset, str):
            # Where the condition is NA, R would make up a row of NAs.
            given["subset"] = call("which", expressions["subset"]) if chosen.any_missing() else expressions["subset"]

    if na_action == "roughfix":
        values = values.with_single(lambda k, value: roughly_filled(value, names[k]))
    # Given the response alone, rpart's rule drops just the rows that lack it.
    judged = Variables({0: values[0]}) if keep_blank_rows and na_action == "rpart" else values
    complete = _complete_rows(names, judged, na_action, terms.has_response)
    if complete is not None:
        values = values.take(complete)
    kept_weights = values.single.pop(last, None)
    return ModelFrame(
        terms=terms,
        table=table,
        values=values.with_single(lambda k, value: _final_levels(names[k], value, keep_unused_levels)),
        memories={k: memory for k, memory in memories.items() if memory},
        weights=kept_weights.values if isinstance(kept_weights, Numbers) else None,
        rows=candidates if complete is None else candidates[complete],
        candidates=candidates,
        complete=complete,
        na_action=na_action,
        given=given,
    )


def per_row_value(given: Any, table: Table, name: str) -> Value:
    """Convert a series, array or list that has one value for each row of the table."""
    value = given if isinstance(given, Numbers | Factor) else as_value(table.aligned(given, name), name)
    if len(value) != table.n_rows:
        raise InputError(f"{name} has {len(value)} values, but the data has {table.n_rows} rows. Give one per row.")
    return value


def _checked_weights(given: Any, table: Table) -> Floats:
    value = per_row_value(given, table, "weights")
    if isinstance(value, Factor) or value.values.ndim > 1:
        raise InputError("weights must be one column of numbers.")
    wrong = (value.values < 0) | np.isinf(value.values)
    if wrong.any():
        row = int(wrong.argmax())
        raise InputError(f"weights must be finite and not negative, but row {row} (from 0) has {value.values[row]}.")
    return value.values


def _warn_if_weights_predict(terms: Terms, weights: Node | None) -> None:
    if isinstance(weights, Name):
        for variable in (terms.variables[position] for position in terms.predictors):
            if variable.name == weights.name and variable.expression.start < 0:
                warn(f"As in R, '.' makes the weights a predictor too. To leave them out, add '- {variable.label}'.")


def _chosen_rows(subset: Any, table: Table) -> Ints:
    labelled = table.positions_of(subset)
    value = (
        subset if isinstance(subset, Numbers | Factor) else as_value(subset if labelled is None else labelled, "subset")
    )
    if isinstance(value, Factor) or value.values.ndim > 1:
        raise InputError("subset must be row positions, one boolean per row, or an R condition such as 'x > 0'.")
    if value.kind == "logical":
        mask = per_row_value(subset, table, "subset")
        assert isinstance(mask, Numbers)
        rows = np.flatnonzero(mask.values == 1)
    else:
        positions = value.values
        wrong = ~((positions >= 0) & (positions < table.n_rows) & (positions == np.floor(positions)))
        if wrong.any():
            raise InputError(
                f"subset holds {positions[wrong][0]:g}, but positions run from 0 to {table.n_rows - 1}. "
                "R counts from 1, so subtract 1; to leave rows out, pass a boolean mask."
            )
        if len(positions) == table.n_rows > 2 and positions.max() <= 1:
            raise InputError("subset is a mask of zeros and ones, which would be read as positions. Make it boolean.")
        rows = positions.astype(np.int64)
    if not rows.size:
        raise InputError("subset chooses no rows.")
    return rows


def _complete_rows(names: list[str], values: Variables, na_action: NaAction, has_response: bool) -> Bools | None:
    """Which rows to keep, or None for all."""
    gaps = {} if na_action == "pass" else values.gaps()
    if not gaps:
        return None
    if na_action == "fail":
        raise InputError(
            f"There are missing values in {listing(names[k] for k in gaps)}. "
            "Fill them in, as na_action='roughfix' does with medians, or drop those rows with na_action='omit'."
        )
    if na_action == "rpart":
        # A row goes if it lacks the response, or every other variable.
        others = [gaps[k] for k in range(has_response, len(values)) if k in gaps]
        dropped = np.zeros(len(values[0]), dtype=np.bool_) | (has_response and gaps.get(0, False))
        dropped |= functools.reduce(np.logical_and, others) if 0 < len(others) == len(values) - has_response else False
    else:
        dropped = functools.reduce(np.logical_or, gaps.values())
    if dropped.all():
        worst = sorted(gaps, key=lambda k: -np.count_nonzero(gaps[k]))[:5]
        counts = ", ".join(f"{names[k]!r} lacks {np.count_nonzero(gaps[k])}" for k in worst)
        raise InputError(
            f"No row is complete enough to use: of {len(dropped)} rows, {counts}. Fill in or drop those columns."
        )
    return ~dropped if dropped.any() else None


def _final_levels(name: str, value: Value, keep_unused: bool) -> Value:
    if not isinstance(value, Factor) or (keep_unused and not value.is_text):
        return value
    used = value.drop_unused()
    if value.contrast is not None and used.contrast is None:
        warn(f"As in R, {name} loses its contrasts because some levels have no rows. Drop those levels first.")
    return used
