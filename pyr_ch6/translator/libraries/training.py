"""caret's ``train``."""

from pyr_ch6.models import declaration_named
from pyr_ch6.rbase.core.registry import HELPERS
from pyr_ch6.rbase.training.control import RESAMPLINGS, USE_TUNE
from pyr_ch6.rbase.training.methods import METHODS
from pyr_ch6.rsyntax.nodes import Argument, Call, Node
from pyr_ch6.runtime.errors import listing
from pyr_ch6.translator import calls
from pyr_ch6.translator.arguments import match, required
from pyr_ch6.translator.code import Code
from pyr_ch6.translator.kinds import Type
from pyr_ch6.translator.libraries.models import data as model_data
from pyr_ch6.translator.libraries.models.fitting import matched_arguments
from pyr_ch6.translator.libraries.models.settings import Settings
from pyr_ch6.translator.rules import UntranslatableError, rule
from pyr_ch6.translator.translator import Translator

_OPTIONS = {"method": "method", "preProcess": "pre_process", "metric": "metric", "maximize": "maximize"}
_OPTIONS |= {"trControl": "tr_control", "tuneGrid": "tune_grid", "tuneLength": "tune_length"}
_CHOICES = {
    "method": tuple(METHODS),
    "preProcess": ("center", "scale", "range", "medianImpute", "pca", "zv", "nzv"),
}
_CONTROL_CHOICES = {
    "method": RESAMPLINGS,
    "search": ("grid",),
    "sampling": ("down", "up"),
    "selectionFunction": ("best",),
}
# The further arguments that each method is known to pass on to its model unchanged.
_PASSED = {"glm": ("family", "maxit"), "multinom": ("trace", "maxit", "MaxNWts"), "treebag": ("nbagg",)}
_PASSED |= {"rpart": ("parms",), "lda": ("prior",), "qda": ("prior",)}


def _check(name: str, code: Code, choices: tuple[str, ...], node: Node) -> None:
    known = code.type.constant
    for item in known if isinstance(known, list) else [known]:
        if isinstance(item, str) and item not in choices:
            raise UntranslatableError(
                f"caret's {name} is offered as {listing(choices)}, not {item!r}. {USE_TUNE}", node
            )


@rule("trainControl")
def _control(t: Translator, call: Call) -> Code:
    """``r.train_control``."""
    for name, node in call.arguments:
        if name and not any(known.startswith(name) for known in HELPERS["trainControl"].parameters):
            raise UntranslatableError(f"The argument {name!r} of trainControl() is not offered. {USE_TUNE}", node)
    bound = calls.bind(t, call, HELPERS["trainControl"])
    for name in _CONTROL_CHOICES.keys() & bound.named.keys():
        _check(name, bound.named[name], _CONTROL_CHOICES[name], bound.nodes[name])
    return bound.code()


@rule("train")
def _train(t: Translator, call: Call) -> Code:
    """``r.train``, for the methods glm, lm, lda, qda, multinom, rpart, treebag, rf and knn."""
    rival = next((name for name in reversed(t.packages) if name in ("caret", "mlr")), "caret")
    if rival != "caret":
        raise UntranslatableError(f"This is {rival}'s train(), which is not offered. {USE_TUNE}")
    arguments = [
        Argument("x" if name == "form" else "y" if name == "data" else name, node) for name, node in call.arguments
    ]
    later = ("weights", "subset", "na.action", *list(_OPTIONS)[2:])
    if {"x", "y"} <= {name for name, _ in call.arguments}:  # A data argument beside these is one of the model's.
        arguments = [one for one in call.arguments if one.name != "data"]
    given, others = match(Call(call.function, tuple(arguments)), "x", "y", "method", "preProcess", "...", *later)
    if "weights" in given:
        raise UntranslatableError(f"train() is offered without weights. {USE_TUNE}", given["weights"])
    first = t.expression(required(call, given, "x"))
    second = t.expression(given["y"]) if "y" in given else None
    if first.type.kind == "formula" or any(name in ("form", "data") for name, _ in arguments):
        data = model_data.formula_data(t, first, second, {"subset": given["subset"]} if "subset" in given else {})
    elif "subset" in given:
        raise UntranslatableError("subset is offered with a formula.", given["subset"])
    else:
        data = model_data.xy_data(first, second)
    options = {ours: t.expression(given[name]) for name, ours in _OPTIONS.items() if name in given}
    for name in _CHOICES.keys() & given.keys():
        _check(name, options[_OPTIONS[name]], _CHOICES[name], given[name])
    if "na.action" in given and not (data.is_xy and first.type.kind != "unknown"):
        options["na_action"] = model_data.na_action(given["na.action"])
    method = options["method"].type.constant if "method" in options else "rf"
    t.draws(call)
    settings = _settings(t, call, method, others) if others else {}
    return model_data.by_r_rules("r.train", data, **options, **settings).typed(Type("object", tag="train"))


def _settings(t: Translator, call: Call, method: str | None, others: list[Argument]) -> dict[str, Code]:
    if method is None:
        raise UntranslatableError("To pass settings on to the model, write train()'s method out.", others[0].value)
    declaration = declaration_named(METHODS[method].model)
    for name, node in others:
        is_offered = name not in ("mtry", "strata") if method == "rf" else name in _PASSED.get(method, ())
        if not name or not is_offered:
            raise UntranslatableError(f"With {method!r}, train() does not pass on this argument. {USE_TUNE}", node)
    settings = Settings(declaration)
    settings.add_all(t, call, matched_arguments(t, Call(call.function, tuple(others)), declaration, is_xy=False))
    return settings.codes
