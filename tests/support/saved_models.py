"""The models whose saved files every later version must open, and what each must then still answer."""

import warnings
from functools import partial
from pathlib import Path

import numpy as np

import pyr_ch6 as pr
from pyr_ch6.models import MODELS
from tests.support.contract import settings_for, two_species

FOLDER = Path(__file__).parent.parent / "saved_models"
FORMULA = "Species ~ Sepal.Length + scale(Petal.Length) + log(Petal.Width) + shape"


def flowers():
    """Two species, with a text predictor and text row labels."""
    frame = two_species().iloc[::2]
    frame = frame.assign(shape=np.select([frame["Sepal.Width"] < 2.75, frame["Sepal.Width"] < 3.05], ["a", "b"], "c"))
    return frame.set_axis([f"flower {number}" for number in frame.index])


def _fit(name, formula=FORMULA, **settings):
    def fit():
        with warnings.catch_warnings(action="ignore", category=pr.ModelWarning):
            return pr.fit(formula, flowers(), name, seed=1, **settings_for(name) | settings)

    return fit


def _adapt(name, formula=FORMULA, columns=slice(None), **settings):
    def fit():
        target = flowers().iloc[::-2].loc[:, columns]
        target = target.assign(Species=target["Species"].where(np.arange(len(target)) % 4 == 0))
        return _fit(name, formula, target=target, **settings)()

    return fit


# By file name. A model with another layout for some settings, such as regression, adds a case here.
CASES = {name: _fit(name) for name in MODELS} | {
    **{name: _adapt(name) for name in MODELS if hasattr(MODELS[name], "target")},
    "cnn1d-stopped": _fit("cnn1d", "Species ~ . - shape", channels=2, validation=0.2, patience=1),
    "dann-images": _adapt("dann", "Species ~ . - shape", image_shape=(2, 2)),
    "dann-source": _fit("dann", adapt=False),
    "mmd-columns": _adapt("mmd", columns=["Sepal.Width", "shape", "Species"], target_formula="~ ."),
    "knn-scaled": _fit("knn", k=4, scale=True),
    "glm-counts": _fit("glm", "cbind(round(Petal.Width), 2) ~ shape + I(shape == 'a') + offset(Sepal.Width / 9)"),
    "bagging-without-tables": _fit("bagging", nbagg=10, maxdepth=3),
    "c50-boosted": _fit("c50", "shape ~ Sepal.Length + Species", trials=4, earlyStopping=False),
    "calibrated": lambda: pr.calibrate(FORMULA, flowers(), "lda", seed=1),
    "calibrated-isotonic": lambda: pr.calibrate("shape ~ Sepal.Length", flowers(), "svm", method="isotonic", seed=1),
    "lda-cv": _fit("lda", CV=True),
    "multinom-three": _fit("multinom", "shape ~ Sepal.Length + Species"),
    "qda-levels": _fit("qda", "Species ~ Petal.Width + factor(round(100 * Petal.Length) %% 50) + Sepal.Width"),
    "naive_bayes-counts": _fit("naive_bayes", "Species ~ . - shape", distribution="multinomial"),
    "random_forest-regression": _fit("random_forest", "Sepal.Length ~ .", local_imp=True, proximity=True),
    "random_forest-parallel": _fit(
        "random_forest", parallel=True, keep_inbag=True, strata=[0, 1] * 25, sampsize=[9, 9]
    ),
    "reduced": lambda: pr.fit(FORMULA, flowers(), pr.Reduced(by="pca", k=2), seed=1),
    "rpart-anova": _fit("rpart", "Sepal.Length ~ .", weights="Sepal.Width > 2.4", subset=range(45)),
    "svm-novelty": _fit("svm", "~ Sepal.Length + shape", probability=False),
    "svm-regression": _fit("svm", "Sepal.Length ~ .", cross=3, kernel="polynomial"),
    "svm-three": _fit("svm", "shape ~ Sepal.Length + Species", cross=3, class_weights={"a": 2}),
}


def answers(model):
    """As JSON's values."""
    result = {"predict": model.predict(flowers()).tolist(), "fitted": model.predict().tolist()}
    if model.levels and model.prediction_types.probabilities:
        result["predict_proba"] = model.predict_proba(flowers()).to_numpy().ravel().tolist()
    return result


ASKING = {
    "print": lambda model, new: repr(model),
    "summary": lambda model, new: model.summary(),
    "tidy": lambda model, new: model.tidy(),
    "glance": lambda model, new: model.glance(),
    "predict": lambda model, new: model.predict(new),
    "fitted": lambda model, new: model.predict(),
    "predict_proba": lambda model, new: model.predict_proba(new),
    "r_code": lambda model, new: model.r_code(),
}


def uses(model, new):
    """Everything that this model can be asked, as calls without arguments."""
    calls = {use: partial(ask, model, new) for use, ask in ASKING.items()}
    if not (model.levels and model.prediction_types.probabilities):
        del calls["predict_proba"]
    try:
        model.r_code()
    except pr.SettingError:  # Some models, and some settings of others, have no twin in R.
        del calls["r_code"]
    return calls
