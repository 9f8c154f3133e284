"""Run pieces of R code both in R, in one batch, and through the helpers, and compare the values.

The small evaluator here calls a helper for everything, so that these tests do not depend on the translator.
"""

import inspect
import json
import math
from collections import ChainMap
from pathlib import Path

import numpy as np
import pandas as pd

from pyr_ch6 import rbase as r
from pyr_ch6.rbase.core.arguments import texts_of
from pyr_ch6.rbase.core.coercion import items_of, sides_of
from pyr_ch6.rbase.core.items import Item
from pyr_ch6.rbase.core.positions import row_names_of
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.core.values import is_atomic, is_frame, is_list, vector
from pyr_ch6.rsyntax.matching import DOTS, match_arguments
from pyr_ch6.rsyntax.nodes import Argument, Constant, Name, function_name
from pyr_ch6.rsyntax.parser import parse_program
from pyr_ch6.rsyntax.printer import deparse
from pyr_ch6.runtime.errors import PyrError, noting_warnings
from tests.support.r import run_r

CONSTANTS = {"": r.ALL, "letters": r.letters, "LETTERS": r.LETTERS, "month.name": r.month_name, "pi": math.pi}
PUTS = {"[": r.put, "[[": r.put_element}


def evaluate(node, scope):
    if isinstance(node, Constant):
        if node.value is None:
            return {"null": None, "logical": r.NA, "character": r.NA}.get(node.kind, math.nan)
        if node.value != node.value:
            return r.NAN
        return np.int64(node.value) if node.kind == "integer" else node.value
    if isinstance(node, Name):
        return scope[node.name] if node.name in scope else HELPERS[node.name].function
    name, operands = function_name(node), node.operands
    if function_name(node.function) == "::":
        name = node.function.operands[1].name
    if name in ("{", "("):
        return [evaluate(operand, scope) for operand in operands][-1]
    if name == "<-":
        return _assign(operands[0], evaluate(operands[1], scope), scope)
    if name == "function":
        return _function(node, scope)
    if name == "if":
        return evaluate(operands[1 if r.is_true(evaluate(operands[0], scope)) else 2], scope)
    if name == "$":
        return r.field(evaluate(operands[0], scope), operands[1].name)
    if name == "-" and len(operands) == 1:
        return r.negate(evaluate(operands[0], scope))
    if name == "replicate":
        return r.replicate(evaluate(operands[0], scope), lambda: evaluate(operands[1], scope))
    if name is None or callable(scope.get(name)):
        return evaluate(node.function, scope)(*(evaluate(operand, scope) for operand in operands))
    return _call(HELPERS[name], node.arguments, scope)


def _function(node, scope):
    names = [argument.name for argument in node.arguments[:-1]]

    def function(*positional, **named):
        bound = function.__signature__.bind(*positional, **named).arguments
        return evaluate(node.operands[-1], scope.new_child(dict(bound)))

    function.__signature__ = inspect.Signature(
        [inspect.Parameter(n, inspect.Parameter.POSITIONAL_OR_KEYWORD) for n in names]
    )
    return function


def _call(helper, arguments, scope):
    matched, others = match_arguments(arguments, list(helper.parameters))
    given = {helper.parameters[key].name: evaluate(node, scope) for key, node in matched.items()}
    items = []
    for name, node in others:
        is_labelled = helper.labels == "expressions" or (helper.labels == "names" and isinstance(node, Name))
        item = Item(name, evaluate(node, scope), deparse(node) if is_labelled and not name else None)
        items.append(item if item.name or item.label else item.value)
    keys = list(helper.parameters)
    leading = [helper.parameters[key] for key in keys[: keys.index(DOTS)]] if items else []
    result = helper.function(*(given.pop(p.name, p.default) for p in leading), *items, **given)
    check_declaration(helper, result)
    return result


def _assign(target, value, scope):
    if isinstance(target, Name):
        scope[target.name] = value
        return value
    name, (inner, *others) = function_name(target), target.operands
    if name == "$":
        changed = r.put_field(evaluate(inner, scope), others[0].name, value)
    elif name in PUTS:
        changed = PUTS[name](*(evaluate(operand, scope) for operand in target.operands), value=value)
    else:
        arguments = (*target.arguments, Argument("value", Name("*value*")))
        changed = _call(HELPERS[f"{name}<-"], arguments, scope.new_child({"*value*": value}))
    _assign(inner, changed, scope)
    return value


def check_declaration(helper, result):
    """What the translator relies on must hold for every result."""
    is_scalar = isinstance(result, str | int | float | np.generic) or result is r.NA
    is_vector = type(result) is pd.Series or (type(result) is np.ndarray and result.ndim == 1)
    holds = {
        "nothing": result is None,
        "scalar": is_scalar,
        "vector": is_vector,
        "atomic": is_scalar or is_vector,
        "matrix": is_atomic(result) and len(vector(result).dim or ()) == 2,
        "table": is_atomic(result) and vector(result).is_table,
        "frame": is_frame(result),
        "list": is_list(result),
    }
    name = helper.function.__name__
    assert holds.get(helper.gives, True), f"{name} is declared to give {helper.gives}, but gave {type(result)}"
    assert helper.mode is None or vector(result).mode == helper.mode, f"{name} gave {vector(result).mode}"
    assert not (helper.complete and vector(result).missing().any()), f"{name} is declared complete, but gave NA"


def described(x):
    if x is None:
        return None
    if not is_atomic(x):
        items, names = items_of(x)
        return {
            "items": list(map(described, items)),
            "names": names,
            "rows": list(row_names_of(x)) if is_frame(x) else None,
        }
    read = vector(x)
    is_text = read.mode in ("character", "factor")
    numbers = np.where(read.not_numbers(), "NaN", np.where(read.missing(), None, read.data)).tolist()
    return {
        "mode": "ordered" if read.ordered else read.mode,
        "data": texts_of(read) if is_text else numbers,
        "levels": list(read.levels) if read.mode == "factor" else None,
        "names": read.names,
        "dim": list(read.dim or ()),
        "sides": [None if side is None else vector(side).data.tolist() for side in sides_of(read)],
        "titles": [getattr(side, "name", None) for side in sides_of(read)],
        "table": read.is_table,
    }


def _comparable(x):
    """Leave out what the Python values cannot hold, as docs/differences-from-r.md lists it."""
    if x is None or "error" in x:
        return x
    names = [name or "" for name in x["names"] or ()]
    names = [name.replace("<NA>", "") for name in names] if any(name not in ("", "<NA>") for name in names) else None
    if "items" in x:
        return {**x, "items": list(map(_comparable, x["items"])), "names": names}
    x = {**x, "names": names}
    if x["mode"] == "integer" and None in x["data"]:
        x["mode"] = "double"
    if x["data"] == [None] and x["levels"] is None:
        x["mode"], x["names"] = "any", None
    if 0 in x["dim"]:
        x["mode"] = "any"
    if x["mode"] == "logical" and len(x["data"]) == 1:
        x["names"] = None
    x["sides"] = [side or None for side in x["sides"]] if any(x["sides"]) else []
    x["titles"] = [
        title or None if side else None for title, side in zip(x["titles"] or [None] * 9, x["sides"], strict=False)
    ]
    if len(x["dim"]) == 1 and not x["table"]:
        x["dim"], x["sides"], x["titles"] = [], [], []
    return x


def _agree(ours, theirs, tolerance):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(_agree(ours[key], theirs[key], tolerance) for key in ours)
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(_agree(a, b, tolerance) for a, b in zip(ours, theirs, strict=True))
    if isinstance(ours, float) and isinstance(theirs, int | float):
        return math.isclose(ours, theirs, rel_tol=tolerance, abs_tol=tolerance / 100)
    return ours == theirs


def _run(code, scope):
    with noting_warnings(silently=True):
        return [None, *(evaluate(node, scope) for node in parse_program(code))][-1]


def _outcome(code, scope):
    r.set_seed(1, sample_kind="Rejection")
    try:
        return _comparable(described(_run(code, scope.new_child())))
    except PyrError as error:
        return {"error": str(error)}
    except Exception as error:
        return {"crash": repr(error)}


def disagreements(cases, setup="", tolerance=0.0, refusals=(), tolerated=()):
    """A line for each case whose value differs from R's, or that only one of the two refuses.

    ``setup`` defines variables for every case. Each case starts from ``set.seed(1)``. ``refusals`` are parts of the
    messages with which a helper may decline what R accepts, and ``tolerated`` those of R's errors where a helper may
    give an answer.
    """
    source = (Path(__file__).parent / "described.R").read_text()
    answers = run_r(f"{source}\ndescribe_cases(setup, cases)", setup=[setup], cases=list(cases))
    scope = ChainMap(dict(CONSTANTS))
    _run(setup, scope)
    before = {name: described(x) for name, x in scope.items() if is_atomic(x) or is_list(x) or is_frame(x)}
    found = []
    for code, answer in zip(cases, answers, strict=True):
        ours, theirs = _outcome(code, scope), _comparable(json.loads(answer))
        refusal = (ours or {}).get("error")
        if refusal is not None and ("error" in (theirs or {}) or any(part in refusal for part in refusals)):
            continue
        if "crash" not in (ours or {}) and any(part in (theirs or {}).get("error", "") for part in tolerated):
            continue
        if not _agree(ours, theirs, tolerance):
            if ours and theirs and ours.keys() == theirs.keys():
                keys = [key for key in ours if not _agree(ours[key], theirs[key], tolerance)]
                ours, theirs = ({key: side[key] for key in keys} for side in (ours, theirs))
            found.append(f"{code}\n    ours: {ours}\n    R:    {theirs}")
    return found + [f"A helper changed {name}" for name, was in before.items() if described(scope[name]) != was]
