"""A saved network whose parts are damaged gives a clear error, and never a prediction."""

import numpy as np
import pytest

import pyr_ch6 as pr
from tests.support.altered_models import write_altered
from tests.support.saved_models import CASES, flowers

pytestmark = pytest.mark.torch

NETWORKS = ["cnn1d", "dann-images", "mmd-columns", "adda", "mcd"]
CHANGES = {
    "shorter": lambda values: values.ravel()[1:],
    "with another axis": lambda values: values[np.newaxis],
    "whole": lambda values: values.astype(np.int32),
    "logical": lambda values: values > 0,
    "NaN": lambda values: np.full(values.shape, np.nan, np.float32),
    "infinite": lambda values: np.full(values.shape, np.inf, np.float32),
}


@pytest.fixture(scope="module", params=NETWORKS)
def model(request):
    return CASES[request.param]()


def assert_refused(model, path, change):
    with pytest.raises(pr.ModelFileError, match=r"damaged|a wrong value in"):
        pr.load(write_altered(model, path / "m.pyr", change)).predict(flowers())


def with_weights(weights):
    return lambda saved: saved["trained"]["weights"].update(keys=list(weights), values=list(weights.values()))


def test_the_same_weights_written_again_still_predict(model, tmp_path):
    loaded = pr.load(write_altered(model, tmp_path / "m.pyr", with_weights(model.trained.weights)))
    assert loaded.predict_proba(flowers()).equals(model.predict_proba(flowers()))


def test_a_file_cut_short_is_refused(model, tmp_path):
    pr.save(model, path := tmp_path / "m.pyr")
    content = path.read_bytes()
    for size in (len(content) // 10, len(content) // 2, len(content) - 1):
        path.write_bytes(content[:size])
        with pytest.raises(pr.ModelFileError):
            pr.load(path)


def test_a_missing_or_extra_weight_is_refused(model, tmp_path):
    weights = model.trained.weights
    for missing in weights:
        assert_refused(model, tmp_path, with_weights({name: weights[name] for name in weights if name != missing}))
    assert_refused(model, tmp_path, with_weights(weights | {"heads.7.bias": weights["heads.0.bias"]}))


@pytest.mark.parametrize("change", CHANGES)
def test_a_weight_of_the_wrong_shape_or_type_is_refused(model, change, tmp_path):
    weights = model.trained.weights
    for name in [*weights][:6] + [*weights][-2:]:
        assert_refused(model, tmp_path, with_weights(weights | {name: np.asarray(CHANGES[change](weights[name]))}))


def test_a_negative_variance_is_refused(model, tmp_path):
    weights = model.trained.weights
    name = next(name for name in weights if name.endswith("running_var"))
    assert_refused(model, tmp_path, with_weights(weights | {name: -1 - weights[name]}))


@pytest.mark.parametrize("value", [np.nan, -0.5, 2.0])
def test_fitted_values_that_are_no_probabilities_are_refused(model, value, tmp_path):
    assert_refused(model, tmp_path, lambda saved: saved["fitted"].fill(value))


@pytest.mark.parametrize("field", ["hidden", "n_heads", "has_target_encoder"])
def test_a_layout_that_the_weights_do_not_fit_is_refused(model, field, tmp_path):
    layout = model.trained.layout
    wrong = {"hidden": [model.n_parameters] * 40, "n_heads": 3 - layout.n_heads}.get(
        field, not layout.has_target_encoder
    )
    assert_refused(model, tmp_path, lambda saved: saved["trained"]["layout"].update({field: wrong}))


def test_an_encoder_of_lazy_layers_is_no_misfit():
    from torch import nn

    model = pr.dann("Species ~ .", flowers(), adapt=False, encoder=nn.LazyLinear(5), epochs=1, seed=1)
    assert pr.predict(model, flowers(), "features").shape == (len(flowers()), 5)
