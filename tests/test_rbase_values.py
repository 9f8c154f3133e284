"""What the helpers promise beyond R's values: Python's operators on them, warnings, and clear refusals."""

import numpy as np
import pandas as pd
import pytest

import pyr_ch6 as pr
from pyr_ch6 import rbase as r
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.core.subclasses import Tibble
from pyr_ch6.runtime.errors import InputError, ModelWarning

FRAME = pd.DataFrame({"height": [1.5, np.nan, 3.0], "kind": pd.Categorical(["a", "b", "a"])})


def test_every_helper_is_exported_under_its_own_name_with_a_summary():
    for name, helper in HELPERS.items():
        own = helper.function.__name__
        assert helper.function in (getattr(r, own, None), getattr(r, own.removesuffix("_"), None)), name
        assert helper.function.__doc__, name


@pytest.mark.parametrize("compute", [lambda x: x / 2, lambda x: 1 - x, lambda x: -x, lambda x: np.float64(2) * x**2])
def test_python_s_operators_keep_a_table_a_table_and_a_name_on_its_number(compute):
    for table in (pr.table(["a", "b", "a"]), pr.table(["a", "b", "a"], [1, 1, 2])):
        assert type(compute(table)) is type(table)
        np.testing.assert_array_equal(compute(table), compute(table.to_numpy()))
    count = r.take(pr.table(["a", "b", "a"]), "a")
    assert (compute(count), list(r.names(compute(count)))) == (compute(2.0), ["a"])


def test_series_pair_by_position_and_keep_the_first_s_rows():
    total = r.add(pd.Series([1.0, 2.0], index=[7, 3]), pd.Series([10.0, 20.0], index=[3, 7]))

    assert total.to_dict() == {7: 11.0, 3: 22.0}


def test_a_tibble_does_not_drop_match_partly_or_keep_row_numbers():
    tibble = Tibble(FRAME)

    assert isinstance(r.columns(tibble, 1), Tibble)
    assert r.field(tibble, "hei") is None
    assert r.element(tibble, 3, 1) == 3.0
    for index in ([3, 3], [3, np.nan]):
        assert isinstance(r.rows(tibble, index), Tibble)
        assert list(r.rownames(r.rows(tibble, index))) == ["1", "2"]


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: r.put(FRAME["kind"], 1, value="z"), "invalid factor level.*'a', 'b'"),
        (lambda: r.add([1, 2, 3], [1, 2]), "not a multiple"),
        (lambda: r.as_numeric(["1", "one"]), "NAs introduced by coercion"),
        (lambda: r.mean(FRAME["kind"]), "not numeric"),
        (lambda: r.sqrt(-1), "NaNs produced"),
    ],
)
def test_r_s_warnings_are_raised(act, message):
    with pytest.warns(ModelWarning, match=message):
        act()


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: r.columns(FRAME, "heigth"), "no column 'heigth'. Did you mean 'height'"),
        (lambda: r.put(FRAME, r.greater(FRAME["height"], 2), "height", value=0), r"holds NA.*which\(\)"),
        (lambda: r.log(FRAME), "column 'kind' must be numeric"),
        (lambda: r.is_true(r.NA), "condition is NA"),
        (lambda: r.rpois(1, 10), "not reproduced"),
        (lambda: r.put([1], 1e12, value=0), "beyond the longest vector"),
        (lambda: r.rep([1, 2], 2e9), "must be from 0 to"),
        (lambda: r.set_seed(1, "L'Ecuyer-CMRG"), "not offered"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_with_its_cause(act, message):
    with pytest.raises(InputError, match=message):
        act()
