"""Read bagged trees that R saved."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyr_ch6.core.saved_fit import SavedFit
from pyr_ch6.core.twin import SavedAs
from pyr_ch6.frames.r_columns import column_value, plain_columns
from pyr_ch6.frames.tables.base import ValuesTable
from pyr_ch6.frames.values import NO_ROWS, Factor
from pyr_ch6.models.rpart.r_object import shared_formula, tree_parts
from pyr_ch6.runtime.checks import require
from pyr_ch6.runtime.errors import InputError


def _read(saved: SavedFit) -> Any:
    fit, members = saved.fit, saved.fit.needed("mtrees").items
    if any(member["bfct"] for member in members):
        raise InputError("It was fitted with comb, whose functions run only in R.")
    first, y, rows = members[0].needed("btree"), column_value(fit.needed("y")), plain_columns(fit["X"])
    assert y is not None
    formula = shared_formula([member.needed("btree") for member in members])
    classes = y.take(NO_ROWS) if isinstance(y, Factor) else None
    origin = saved.origin(saved.blueprint(formula), classes, len(y), None if rows else {})
    parts = {
        "trees": [tree_parts(member.needed("btree")) for member in members],
        "samples": np.array([member.needed("bindx").numbers - 1 for member in members]),
        "oob_nodes": np.full((len(members), len(y)), -1),
        "err": fit["err"].numbers if fit["err"] else None,
    }
    spec = saved.spec(nbagg=len(members), coob=bool(fit["err"]), **saved.numbers_among(first.needed("control")))
    model = spec.from_r(origin, parts)
    if not rows:
        return model
    model.validate()
    require(all(len(column) == len(y) for column in rows.values()), "the training rows")
    x = origin.blueprint.encode(origin.blueprint.read(ValuesTable(rows)))
    return replace(model, oob_nodes=model.ensemble.left_out_ends(x.values, model.samples))


SAVED = SavedAs(("classbagg", "regbagg"), _read)
