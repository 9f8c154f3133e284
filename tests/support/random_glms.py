"""Random linear models, and everything that R can say of them."""

import contextlib
import io
import re
import warnings
from functools import partial

import numpy as np
import pandas as pd

import pyr_ch6 as pr

_TERMS = ["a", "b", "c", "f", "g", "o", "t", "a:b", "a * f", "f * t", "poly(c, 2)", "I(a + 2 * b)", "I(c > 0)", "g:a"]
_KINDS = ["factor", "text", "logical", "binary", "proportion", "counts", "poisson", "gaussian", "lpm", "lm"]


def random_case(seed):
    """The formula, frame, model name and settings of a well-behaved problem."""
    rng = np.random.default_rng(seed)
    n, kind = int(rng.integers(250, 1300)), _KINDS[seed % len(_KINDS)]
    a, b, c = rng.normal(size=(3, n))
    frame = pd.DataFrame({"a": a, "b": b * 10.0 ** rng.integers(-3, 4) + rng.choice([0, 50]), "c": c})
    frame["f"] = pd.Categorical(rng.choice(list("pqr"), n))
    frame["g"] = rng.choice(list("uvwxyz"), n)
    frame["o"] = pd.Categorical(rng.choice(list("lmh"), n), list("lmh"), ordered=True)
    frame["t"], frame["w"] = rng.random(n) < 0.5, rng.integers(1, 5, n)
    eta = 0.6 * a - 0.3 * b + 0.4 * (frame["f"] == "q").to_numpy()
    trials = rng.integers(1, 9, n)
    successes, event = rng.binomial(trials, 1 / (1 + np.exp(-eta))), rng.logistic(size=n) < eta
    frame["n"], frame["s"] = trials, successes
    frame["y"] = {
        "factor": pd.Categorical(np.where(event, "no", "yes"), ["yes", "no"]),
        "text": np.where(event, "up", "Down"),
        "lpm": np.where(event, "up", "Down"),
        "logical": event,
        "proportion": successes / trials,
        "poisson": rng.poisson(np.exp(2 + eta / 4)),
        "gaussian": 10 + eta + rng.normal(size=n),
        "lm": eta + rng.normal(size=n),
    }.get(kind, event.astype(int))
    settings = {}
    if kind == "poisson":
        settings = {"family": rng.choice(["poisson", "quasipoisson"]), "link": rng.choice(["log", "sqrt", "identity"])}
    elif kind == "gaussian":
        settings = {"link": rng.choice([None, "log", "inverse"])}
    elif kind not in ("lpm", "lm"):
        family = rng.choice(["binomial", "quasibinomial"], p=[0.85, 0.15])
        settings = {"family": family, "link": rng.choice([None, "probit", "cloglog", "cauchit"])}
    if kind == "proportion" or rng.random() < 0.3:
        settings["weights"] = "n" if kind == "proportion" else "w"
    if rng.random() < 0.2:
        settings["subset"] = "w > 1"
    if rng.random() < 0.3:
        frame.loc[rng.choice(n, 4), "s" if kind == "counts" else "a"] = np.nan
        settings["na_action"] = rng.choice(["omit", "exclude"])
    terms = ["a", *rng.choice(_TERMS[1:], rng.integers(0, 5), replace=False)]
    terms += ["offset(c / 1000)"] * (rng.random() < 0.2)
    keeps_intercept = rng.random() < 0.85 or kind in ("poisson", "gaussian")
    response = "cbind(s, n - s)" if kind == "counts" else "y"
    formula = f"{response} ~ {' + '.join(terms)}{'' if keeps_intercept else ' - 1'}"
    return formula, frame, "lpm" if kind in ("lpm", "lm") else "glm", settings


def outcome(action):
    """What an action prints and returns, or that it was refused."""
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            return f"{action()}\n{printed.getvalue()}"
        except pr.PyrError:
            return "refused"


def differences(seed):
    """Where the native engine and R part on a random case."""
    formula, frame, name, settings = random_case(seed)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        fits = [outcome(partial(pr.fit, formula, frame, name, engine=engine, **settings)) for engine in ("native", "r")]
        if "refused" in fits:
            return [] if fits[0] == fits[1] else [tuple(fits)]
        report = pr.crosscheck(formula, frame, name, **settings)
        if not report.agrees:
            return [(str(report.first_difference()), "")]
        models = [pr.fit(formula, frame, name, engine=engine, **settings) for engine in ("native", "r")]
        test = ["Chisq", "F", "none"][seed % 3]
        scope = [None, "~ . + c + g + a:c + I(b > 0)"][seed // 10 % 2]
        actions = [
            lambda model: model.anova(),
            lambda model: model.anova(test=test),
            lambda model: model.drop1(test=test),
            lambda model: model.step(scope),
            lambda model: model.anova(model.step(trace=False), test=test),
        ]
        found = [pair for action in actions if len(set(pair := [outcome(lambda: action(m)) for m in models])) > 1]  # noqa: B023
        # R prints the rounding noise of a change that is zero.
        found = [(ours, theirs) for ours, theirs in found if not re.search(r" 0 +-?[\d.]+e-(09|1\d)", theirs)]
        for numbers in (lambda model: model.confint(), lambda model: pr.predict(model, frame, "response", se_fit=True)):
            ours, theirs = map(numbers, models)
            if not np.allclose(ours, theirs, rtol=1e-6, atol=1e-8, equal_nan=True):
                found.append((str(ours), str(theirs)))
    return found
