"""A library that is built on Keras 2 is used with Keras 3."""

from __future__ import annotations

from typing import Iterator

from tfcompat._rules import usage
from tfcompat._rules.platforms import KERAS_3, since
from tfcompat.upgrade._api.catalog import Catalog, Ref, is_under
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet
from tfcompat.upgrade._checks.check import Check
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.program.companions import FIRST_WITHOUT_SETUPTOOLS
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.facts import Facts
from tfcompat.upgrade._resolve.values import Foreign, Items, only

KERAS_2_LIBRARY = "keras-2-library"

_ADDONS = "tensorflow_addons"
_HUB = "tensorflow_hub"
_PROBABILITY = "tensorflow_probability"
_ADVICE = "run the program with `tfcompat run --as 2.15`, or install tf-keras and set TF_USE_LEGACY_KERAS=1"
_TAKES_LAYERS = ("Sequential", "add")


def _applies(catalog: Catalog) -> bool:
    return catalog.is_tensorflow and not catalog.legacy


def _judge_import(use: uses.ForeignImport) -> Iterator[Problem]:
    catalog = use.sight.catalog
    if is_under(use.path, _ADDONS) and _applies(catalog):
        # It imports Keras 2's own modules under the name `keras`, so tf-keras alone does not help.
        what = "tensorflow-addons cannot be imported"
        problem = Problem(KERAS_2_LIBRARY, use.statement, None, what, catalog.mask(since("2.16")))
        problem.symbol = _ADDONS
        problem.advice = "it ended with 2.15; run the program with `tfcompat run --as 2.15`"
        yield problem
    elif is_under(use.path, _HUB) and _applies(catalog):
        what = "TensorFlow Hub imports `pkg_resources`, which is not installed with TensorFlow"
        problem = Problem(
            KERAS_2_LIBRARY, use.statement, None, what, catalog.mask(since(FIRST_WITHOUT_SETUPTOOLS))
        )
        problem.symbol, problem.advice, problem.certain = _HUB, "install `setuptools<82`", False
        yield problem
    elif is_under(use.path, _PROBABILITY) and ".substrates" not in use.path and _applies(catalog):
        what = "TensorFlow Probability imports tf-keras, which is not installed with it or with TensorFlow,"
        problem = Problem(KERAS_2_LIBRARY, use.statement, None, what, catalog.mask(KERAS_3))
        problem.symbol, problem.advice, problem.certain = _PROBABILITY, "install tf-keras", False
        problem.old, problem.only_in_old_code = catalog.all - problem.fails, True
        if not use.sight.source.has(b"tf_keras"):
            yield problem


def _refusal(node: object, path: str, keras: Ref) -> Problem:
    name = path.rstrip("()")
    what = f"`{name}` is a Keras 2 layer, which a model refuses"
    problem = Problem(KERAS_2_LIBRARY, node, None, what, _with_keras_3(keras))
    problem.symbol, problem.advice = name, _ADVICE
    return problem


def _with_keras_3(keras: Ref) -> ReleaseSet:
    return keras.mask(KERAS_3) if _applies(keras.catalog) else NO_RELEASE


def _judge_layer_call(use: uses.ForeignCall) -> Iterator[Problem]:
    yield _refusal(use.node, use.path, use.symbolic.made_by)


def _judge_sequential(use: uses.ApiCall) -> Iterator[Problem]:
    call = use.call
    owner = call.ref.parent if call.ref.name == "add" else call.ref
    if call.held and owner and owner.inherits(usage.SEQUENTIAL):
        for node, value in call.held.items():
            thing = only(value)
            for each in (thing.in_order or [thing.each]) if type(thing) is Items else [value]:
                layer = only(each)
                if type(layer) is Foreign and layer.path.startswith(usage.KERAS_2_LAYERS):
                    yield _refusal(node, layer.path, call.ref)


def _judge_name(use: uses.ForeignName) -> Iterator[Problem]:
    """Inside a subclass such a layer runs, but Keras 3 does not see its weights or its losses."""
    sight, name = use.sight, use.path.rpartition(".")[2]
    if use.path.startswith(usage.KERAS_2_LAYERS) and name[:1].isupper() and _applies(sight.catalog):
        what = f"`{use.path}` is a Keras 2 layer, which a model refuses or does not train"
        problem = Problem(KERAS_2_LIBRARY, use.nodes[-1], None, what, sight.catalog.mask(KERAS_3))
        problem.symbol, problem.advice, problem.certain = use.path, _ADVICE, False
        if sight.source.has(b"keras") and not sight.source.has(b"tf_keras"):
            yield problem


def _stands(problem: Problem, facts: Facts) -> bool:
    """A guess gives way to what is known of the same layer."""
    others = (each for each in facts.effects if each.kind == KERAS_2_LIBRARY and each.certain)
    return problem.certain or all(getattr(each, "symbol", "") != problem.symbol for each in others)


CHECK = Check(
    judges={
        uses.ForeignImport: _judge_import,
        uses.ForeignName: _judge_name,
        uses.ForeignCall: _judge_layer_call,
        uses.ApiCall: _judge_sequential,
    },
    packages=lambda: [_ADDONS, *(each.partition(".")[0] for each in usage.KERAS_2_LAYERS)],
    may_concern=lambda call: "keras" in call.ref.path,
    takes_callee=lambda ref: ref.name in _TAKES_LAYERS,
    ids=(KERAS_2_LIBRARY,),
    stands=_stands,
)
