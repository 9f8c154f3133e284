"""The random stream: the package's public functions, where their arguments mean the same as R's."""

from pyr_ch6.translator.arguments import Bound
from pyr_ch6.translator.code import NOTHING, Code, invoke, literal, shifted
from pyr_ch6.translator.kinds import Rows, Type
from pyr_ch6.translator.rules import idiom
from pyr_ch6.translator.translator import Translator


@idiom("set.seed")
def _set_seed(t: Translator, bound: Bound) -> Code | None:
    t.seeded = True
    seed = bound.only
    return invoke("pr.set_seed", seed).typed(NOTHING.type).hidden() if seed and seed.type.is_number else None


def _population_size(x: Code) -> Code | None:
    """n, for ``sample(n)`` and ``sample(1:n)``."""
    if x.type.is_number:
        return x if x.type.positive or x.type.tag == "count" else None
    count: Code | None = x.type.detail if x.type.tag in ("range", "1:count") and not x.is_variable else None
    return count


@idiom("sample", "sample.int")
def _sample(t: Translator, bound: Bound) -> Code | None:
    x = bound.first
    assert x is not None
    size, replace, prob = (bound.named.get(name) for name in ("size", "replace", "prob"))
    count = _population_size(x)
    are_plain = (size is None or size.type.is_number) and (replace is None or replace.is_literal)
    # 1:0 has two elements. Asked for more than it has, pr.sample raises.
    are_plain = are_plain and (size is not None or x.type.tag != "1:count")
    if count is None or not are_plain or (prob is not None and prob.as_list is None):
        is_long = x.type.kind == "vector" and (x.type.length or 0) > 1
        return bound.code(Type("atomic", x.type.mode, x.type.complete)) if is_long else None
    options = {"replace": literal(bool(replace.type.constant))} if replace else {}
    drawn = invoke("pr.sample", count, *[size] if size else [], **options, **{"prob": prob} if prob else {})
    known = Type("vector", "integer", True, "array", Rows(), positive=True, tag="positions")
    known = known.but(detail=count.type.detail if count.type.tag == "count" else _limit(count))
    if size is not None and size.type.tag == "count" and isinstance(size.type.detail, Rows):
        known = known.but(rows=size.type.detail)
    return shifted(drawn, 1).typed(known)


def _limit(count: Code) -> int | None:
    return count.type.constant if count.is_literal else None


@idiom("runif", "rnorm")
def _draws(t: Translator, bound: Bound) -> Code | None:
    if not all(code.type.is_number and code.type.complete for code in bound.named.values()):
        return None
    count = bound.named["n"]
    length = count.type.constant if count.is_literal and count.type.positive else None
    rows = count.type.detail if count.type.tag == "count" else None
    known = Type("vector", "double", True, "array", rows or Rows(), length, is_double=True)
    return Code(f"p{bound.code()}", known)
