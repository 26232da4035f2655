"""From the arguments of fastText's training functions to a model, and back to its attributes."""

import os
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, TypeVar

from latent import _core

T = TypeVar("T")

VERBOSE = 2  # fastText's default, and the least at which it shows progress.

# The arguments, in the order in which they may be given by position.
ATTRIBUTES = (
    *("lr", "dim", "ws", "epoch", "minCount", "minCountLabel", "minn", "maxn", "neg", "wordNgrams"),
    *("loss", "bucket", "thread", "lrUpdateRate", "t", "label", "verbose", "pretrainedVectors"),
)
UNSUPERVISED = ("input", "model", *ATTRIBUTES)
SUPERVISED = (
    *("input", *ATTRIBUTES, "seed", "autotuneValidationFile", "autotuneMetric"),
    *("autotunePredictions", "autotuneDuration", "autotuneModelSize"),
    *("cropProb", "cropMin", "cropMax", "cropUnit", "normProb"),
)
ALIASES = {
    "min_count": "minCount",
    "word_ngrams": "wordNgrams",
    "lr_update_rate": "lrUpdateRate",
    "label_prefix": "label",
    "pretrained_vectors": "pretrainedVectors",
    "crop_prob": "cropProb",
    "crop_min": "cropMin",
    "crop_max": "cropMax",
    "crop_unit": "cropUnit",
    "norm_prob": "normProb",
}


def by_name(names: Sequence[str], args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    if len(args) > len(names):
        raise TypeError(f"at most {len(names)} arguments can be given by position")
    given = dict(zip(names, args, strict=False))
    for keyword, value in kwargs.items():
        name = ALIASES.get(keyword, keyword)
        if name not in names:
            raise TypeError(f"unexpected keyword argument '{keyword}'")
        if name in given:
            raise TypeError(f"multiple values for argument '{name}'")
        given[name] = value
    return given


def job_for(thread: int | None, verbose: int | None) -> _core.Job:
    """Progress also takes a terminal."""
    return _core.Job(thread, None if verbose is None or verbose >= VERBOSE else False)


def args_of(model: _core.FastTextModel, **unstored: Any) -> SimpleNamespace:
    """The model's settings, and those of its training that it does not store."""
    settings = model.settings()
    names = [name for name in (*ATTRIBUTES, "model", "seed") if hasattr(settings, name)]
    known = {name: getattr(settings, name) for name in names}
    usual = {"thread": _core.usable_cpus(), "verbose": VERBOSE, "pretrainedVectors": ""}
    return SimpleNamespace(**known | usual | unstored)


def _chosen(name: str, value: object, choices: Mapping[str, T]) -> T:
    for text, choice in choices.items():
        if value == text or value is choice:
            return choice
    raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def train(given: dict[str, Any]) -> tuple[_core.FastTextModel, SimpleNamespace]:
    """Only what was given is passed on. The engine has the defaults, and autotune may vary them."""
    if "input" not in given:
        raise ValueError("training needs an input file")
    options = _core.FastTextOptions()
    for name, value in given.items():
        if name == "model":
            options.model = _chosen(name, value, _core.model_name.__members__)
        elif name == "loss":
            options.loss = _chosen(name, value, _core.loss_name.__members__)
        elif name == "cropUnit":
            options.cropWords = _chosen(name, value, {"char": False, "word": True})
        elif name == "autotuneModelSize":
            options.autotuneModelSize = str(value)
        elif hasattr(options, name):
            try:
                setattr(options, name, value)
            except TypeError:
                raise TypeError(f"{name} cannot be {value!r}") from None

    vectors = os.fspath(given.get("pretrainedVectors", ""))
    validation = given.get("autotuneValidationFile", "")
    job = job_for(given.get("thread"), given.get("verbose"))
    model = _core.FastTextModel.train(given["input"], options, vectors, validation, job)
    kept = ("input", "thread", "verbose", "minCountLabel", "seed")
    unstored = {name: given[name] for name in kept if name in given}
    return model, args_of(model, pretrainedVectors=vectors, **unstored)
