"""Seeded cases for c50: made-up data full of ties and gaps, and real data, with random settings."""

import numpy as np
import pandas as pd

from tests.support.r import r_frame
from tests.support.random_trees import as_signal, random_column


def _from(package, name, change=""):
    return f"data({name}, package = '{package}'); d <- {name}; {change or 'd'}"


# The response, and R code for the data.
DATA_SETS = {
    "iris": ("Species", "iris"),
    "Glass": ("Type", _from("mlbench", "Glass")),
    "Vehicle": ("Class", _from("mlbench", "Vehicle")),
    "Soybean": ("Class", _from("mlbench", "Soybean")),
    "HouseVotes84": ("Class", _from("mlbench", "HouseVotes84")),
    "BreastCancer": ("Class", _from("mlbench", "BreastCancer", "d[-1]")),
    "Ozone": ("V3", _from("mlbench", "Ozone")),
    "survey": ("Exer", "MASS::survey"),
    "Cars93": ("Type", "MASS::Cars93[setdiff(names(MASS::Cars93), c('Model', 'Make'))]"),
    "Hitters": ("Division", "ISLR::Hitters"),
    "Carseats": ("ShelveLoc", "ISLR::Carseats"),
    "stagec": ("ploidy", "transform(rpart::stagec, grade = ordered(grade), eet = factor(eet))"),
    "cu.summary": ("Reliability", "rpart::cu.summary"),
    "titanic": (
        "Survived",
        "with(titanic::titanic_train, data.frame(Survived = factor(Survived), Pclass = ordered(Pclass), "
        "Sex = factor(Sex), Age, SibSp, Parch, Fare, Embarked = factor(Embarked, c('C', 'Q', 'S')), "
        "Deck = factor(substr(Cabin, 1, 1), LETTERS[1:7])))",
    ),
}


def real_data(name):
    response, code = DATA_SETS[name]
    return f"{response} ~ .", r_frame(code)


def random_settings(rng, n_rows):
    choices = {
        "trials": [2, 3, 5, 10, 20],
        "CF": [0.01, 0.1, 0.4, 0.75],
        "minCases": [1, 3, 5, 12],
        "subset_levels": [False],
        "noGlobalPruning": [True],
    }
    settings = {name: options[rng.integers(len(options))] for name, options in choices.items() if rng.random() < 0.25}
    if rng.random() < 0.25:
        settings["weights"] = [rng.integers(1, 4, n_rows), 0.05 + rng.random(n_rows)][rng.integers(2)]
    return settings


def real_case(name, seed):
    """Arguments for crosscheck: a random part of the rows is fitted, and the rest predicted."""
    rng, (formula, data) = np.random.default_rng(seed), real_data(name)
    is_fitted = rng.random(len(data)) < 0.8
    case = {"formula": formula, "data": data[is_fitted], "newdata": data[~is_fitted], "model": "c50"}
    return case | random_settings(rng, is_fitted.sum())


def _column(rng, n):
    if rng.random() < 0.1:
        levels = [f"level{k}" for k in range(rng.integers(10, 30))]
        return pd.Series(pd.Categorical(rng.choice(levels, n), levels)).mask(rng.random(n) < rng.choice([0, 0.1, 0.6]))
    column = random_column(rng, n)
    return column.astype(float) if column.dtype == "boolean" else column


def balanced_case(seed):
    """Classes of equal size, so that rounding alone decides the class of a row that is all gaps."""
    rng = np.random.default_rng(seed)
    n_classes = rng.integers(2, 6)
    y = np.repeat(np.arange(n_classes), rng.integers(8, 30))
    n, columns = len(y), {}
    is_blank = rng.random(n) < 0.15
    for k in range(rng.integers(1, 4)):
        tells = rng.random(n) < 0.4
        x = np.where(
            tells, (6 * rng.permutation(n_classes)[y] + rng.integers(0, 6, n)) // n_classes, rng.integers(0, 6, n)
        )
        kind = rng.integers(3)
        column = pd.Categorical.from_codes(x, list("abcdef"), ordered=bool(kind == 1)) if kind else x * 1.0
        columns[f"x{k}"] = pd.Series(column).mask(is_blank | (rng.random(n) < rng.choice([0, 0.3])))
    return {"formula": "y ~ .", "data": pd.DataFrame(columns | {"y": [f"c{k}" for k in y]}), "model": "c50"}


def tied_case(seed, share_missing):
    """A number and a factor that part the weighted rows alike, so that rounding alone chooses between them."""
    rng = np.random.default_rng(seed)
    side = np.arange(n := rng.integers(12, 30)) % 2
    y = np.where(rng.random(n) < 0.8, side, rng.integers(0, 3, n))
    data = pd.DataFrame({"factor": pd.Categorical.from_codes(side, ["a", "b"]), "number": side * 1.0})
    data.loc[rng.random(n) < share_missing] = None
    data["y"] = [f"c{k}" for k in y]
    return {"formula": "y ~ .", "data": data, "weights": rng.random(n) + 0.05, "model": "c50"}


def random_case(seed, sizes=(30, 60, 150, 400, 1500)):
    """Arguments for crosscheck."""
    rng = np.random.default_rng(seed)
    n, n_classes = int(rng.choice(sizes)), int(rng.choice([2, 2, 3, 5]))
    data = pd.DataFrame({f"x{k}": _column(rng, n) for k in range(rng.integers(1, 8))})
    # Shuffling each column on its own makes combinations and gaps that training never saw.
    new = pd.DataFrame({name: column.iloc[rng.integers(0, n, 60)].array for name, column in data.items()})
    score = sum(rng.choice([0, 1, 2]) * as_signal(column) for _, column in data.items()) + rng.integers(0, 30, n) / 10
    codes = np.argsort(np.argsort(score, kind="stable"), kind="stable") * n_classes // n
    data["y"] = pd.Categorical.from_codes(rng.permutation(n_classes)[codes], list("vwxyz")[:n_classes])
    data["y"] = data["y"].mask(rng.random(n) < rng.choice([0, 0, 0, 0.04]))
    return {"formula": "y ~ .", "data": data, "newdata": new, "model": "c50"} | random_settings(rng, n)
