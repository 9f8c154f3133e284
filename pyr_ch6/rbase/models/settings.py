"""From R's arguments to a model's settings."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pyr_ch6.core.settings import Setting, choices_of, settings_of
from pyr_ch6.core.spec import Spec
from pyr_ch6.core.twin import RPART_CONTROL, RCall
from pyr_ch6.models import MODELS
from pyr_ch6.rbase.core.arguments import choice_of, function_of
from pyr_ch6.rbase.core.coercion import atomic, field_of, grid_of, scalars_of
from pyr_ch6.rbase.core.registry import declared, r_function
from pyr_ch6.rbase.core.values import is_frame
from pyr_ch6.rbase.models.shapes import Report, constant
from pyr_ch6.runtime.errors import InputError, SettingError, suggestion

__all__ = ["binomial", "gaussian", "glm_control", "poisson", "quasibinomial", "quasipoisson", "rpart_control"]

# The models that scripts can call, by R's function. One whose twin needs a wrapper has to say how.
TWINS = {
    twin.function: declaration
    for declaration in MODELS.values()
    if (twin := declaration.twin) is not None and (twin.wrapper is None or twin.call is not None)
}
# R goes by position in these, whatever their names.
_BY_POSITION = ("prior", "cost", "start", "scale")
_INVERSES = {"logit": "plogis", "probit": "pnorm", "log": "exp", "identity": "identity"}


def setting_names(declaration: type[Spec[Any]]) -> dict[str, str]:
    """Our name for each setting, by R's."""
    twin = declaration.twin
    assert twin is not None
    return {twin.path_of(name).rpartition("$")[2]: name for name in settings_of(declaration)}


def call_of(declaration: type[Spec[Any]]) -> RCall:
    twin = declaration.twin
    assert twin is not None
    names = ["subset", "na.action", *["weights"] * declaration.inputs.weights, *setting_names(declaration)]
    return twin.call or RCall(f"formula data ... {' '.join(names)}")


def setting_value(setting: Setting, given: Any) -> Any:
    """R's value as the setting takes it. R cuts fractions off, and lets a choice be abbreviated."""
    for reading in _readings(setting, given):
        with contextlib.suppress(SettingError):
            setting.checked(reading)
            return reading
    return setting.checked(given)


def _readings(setting: Setting, given: Any) -> Iterator[Any]:
    read = atomic(given)
    if read.dim is not None and len(read.dim) == 2 and min(read.dim) > 1:
        yield grid_of(read).tolist()
        return
    items = [item.item() if isinstance(item, np.generic) else item for item in scalars_of(read)]
    if len(items) == 1:
        (item,) = items
        yield item
        if isinstance(item, str):
            choices = [choice for choice in choices_of(setting.annotation) if isinstance(choice, str)]
            yield from [choice_of(item, setting.name, choices)] if choices else []
            yield from {"TRUE": [True], "T": [True], "FALSE": [False], "F": [False]}.get(item.upper(), [])
        elif isinstance(item, int | float) and np.isfinite(item):
            yield from (int(item), bool(item))
    if read.names and setting.name not in _BY_POSITION:
        yield dict(zip(read.names, items, strict=True))
    yield items


def settings_from(declaration: type[Spec[Any]], given: Mapping[str, Any]) -> dict[str, Any]:
    """Settings by our names. A list such as ``control`` or a family is taken apart."""
    known, by_r_name = settings_of(declaration), setting_names(declaration) | dict(call_of(declaration).listed_as)
    flat: dict[str, Any] = {}
    for name, item in given.items():
        item = item() if name == "family" and callable(item) else item
        if name == "family" and isinstance(item, Report):
            flat |= {key: field_of(item, key) for key in ("family", "link")}
        elif name in known:
            flat[name] = item
        elif isinstance(item, dict) or is_frame(item):
            if call_of(declaration).lists.get(name) == RPART_CONTROL:  # Its defaults replace the model's own.
                item = rpart_control(**{choice_of(key, name, list(rpart_control())): item[key] for key in item})
            # An option that is not offered may still be listed as off.
            listed = call_of(declaration).lists.get(name, "").split()
            off = [key for key in item if key in listed and key not in by_r_name and not np.any(item[key])]
            inner = {key: item[key] for key in item if key not in (*idle_names(declaration), *off, "seed")}
            flat |= {by_r_name[choice_of(key, name, list(by_r_name))]: one for key, one in inner.items()}
        elif item is not None and not (isinstance(item, tuple) and not item):
            raise SettingError(f"{declaration.name} has no setting {name!r}. {suggestion(name, known, 'settings')}")
    return {name: setting_value(known[name], item) for name, item in flat.items() if item is not None}


def idle_names(declaration: type[Spec[Any]]) -> list[str]:
    # Runners-up to a split change no prediction, and only rpart itself reports them.
    return [*call_of(declaration).idle.split(), *{"maxcompete"} - settings_of(declaration).keys()]


@r_function("rpart.control", package="rpart", gives="list", ignores_others=True)
def rpart_control(
    minsplit: Any = None,
    minbucket: Any = None,
    cp: Any = 0.01,
    maxcompete: Any = 4,
    maxsurrogate: Any = 5,
    usesurrogate: Any = 2,
    xval: Any = 10,
    surrogatestyle: Any = 0,
    maxdepth: Any = 30,
) -> dict[str, Any]:
    """The settings of a tree, as a list."""
    if minsplit is None:
        minsplit = 20 if minbucket is None else minbucket * 3
    sizes = {"minsplit": minsplit, "minbucket": np.round(minsplit / 3) if minbucket is None else minbucket, "cp": cp}
    surrogates = {"maxsurrogate": maxsurrogate, "usesurrogate": usesurrogate, "surrogatestyle": surrogatestyle}
    return sizes | {"maxcompete": maxcompete} | surrogates | {"maxdepth": maxdepth, "xval": xval}


@r_function("glm.control", package="stats", gives="list")
def glm_control(epsilon: Any = 1e-8, maxit: Any = 25, trace: Any = False) -> dict[str, Any]:
    """The settings of a glm's iterations, as a list."""
    return {"epsilon": epsilon, "maxit": maxit, "trace": trace}


def family_of(name: str, link: str) -> Report:
    others = dict.fromkeys(["linkfun", "linkinv", "variance", "dev.resids", "aic", "mu.eta"])
    fields = {"family": constant(name), "link": constant(link), **others}
    if link in _INVERSES:
        fields["linkinv"] = constant(function_of(_INVERSES[link]))
    return Report(lambda: f"\nFamily: {name} \nLink function: {link} \n", ("family",), fields)


def _family(name: str, usual_link: str) -> Any:
    def family(link: Any = usual_link) -> Report:
        if not isinstance(link, str):
            raise InputError(f"The link of {name}() must be a name, such as {usual_link!r}.")
        return family_of(name, link)

    return declared(family, name, "A glm's family, with the fields ``family`` and ``link``.", package="stats")


binomial, quasibinomial = _family("binomial", "logit"), _family("quasibinomial", "logit")
poisson, quasipoisson = _family("poisson", "log"), _family("quasipoisson", "log")
gaussian = _family("gaussian", "identity")
