"""A method's name suggests that an object of unknown type is a Keras model, layer or optimizer.

The problems are those that a known model or layer would have, with their ids, but are never sure.
"""

from __future__ import annotations

import ast
import functools
import re
from typing import Iterator

from tfcompat._rules import all_rules, usage
from tfcompat._rules.platforms import KERAS_3
from tfcompat.upgrade._api.catalog import Catalog, Ref
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet
from tfcompat.upgrade._checks.calls.judging import judge_call
from tfcompat.upgrade._checks.check import Check
from tfcompat.upgrade._checks.problems import (
    MISSING_NAME,
    Problem,
    missing,
)
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import Call
from tfcompat.upgrade._resolve.places import last_name

_LAYER_SHAPES = ("input_shape", "output_shape")
_LOSS_SCALE = "tensorflow.keras.mixed_precision.LossScaleOptimizer"
_OF_LOSS_SCALE = ("get_scaled_loss", "get_unscaled_gradients")
_RESET = "reset_states"
_RECURRENT_NAME = r"layer|rnn|lstm|gru|^self$"


@functools.lru_cache(maxsize=None)
def _lost_model_methods() -> frozenset[str]:
    """Lost methods of Keras models that hardly any other class has."""
    symbols = (symbol.rpartition(".") for rule in all_rules() if rule.covers("") for symbol in rule.symbols)
    names = (name for owner, _, name in symbols if owner in (usage.MODEL, usage.SEQUENTIAL))
    return frozenset(name for name in names if name.endswith(("_generator", "_classes")))


def _is_named_as_layer(node: ast.expr) -> bool:
    node = getattr(node, "func", node.value if type(node) is ast.Subscript else node)
    return last_name(node).lower().endswith(("layer", "layers"))


def _lacking(node: ast.Attribute, member: Ref, kind: str, absent: ReleaseSet) -> Problem:
    problem = missing(MISSING_NAME, node, member, absent)
    problem.what, problem.sure = f"if this is a Keras {kind}, it has no `{node.attr}`", NO_RELEASE
    return problem


def _judge_attribute(use: uses.UnknownAttribute) -> Iterator[Problem]:
    node = use.nodes[0]
    if node.attr in _lost_model_methods() and use.catalog.is_tensorflow:
        member = use.catalog.attribute("tensorflow.keras.Sequential").kin().attr(node.attr)
        yield _lacking(node, member, "model", member.absent)
    elif node.attr in _OF_LOSS_SCALE and use.catalog.is_tensorflow:
        member = use.catalog.attribute(_LOSS_SCALE).kin().attr(node.attr)
        yield _lacking(node, member, "optimizer", member.absent & use.catalog.mask(KERAS_3))
    elif node.attr in _LAYER_SHAPES and use.catalog.is_tensorflow and _is_named_as_layer(node.value):
        member = use.catalog.attribute(use.catalog.api.full_path(usage.LAYER)).kin().attr(node.attr)
        problem = _lacking(node, member, "layer", member.absent)
        problem.old = member.catalog.all - member.absent
        yield problem


def _judge_reset(method: ast.Attribute, catalog: Catalog) -> Iterator[Problem]:
    """Of the three kinds of object that had this method, only a recurrent layer still has."""
    if not re.search(_RECURRENT_NAME, last_name(method.value).lower()):
        member = catalog.attribute(catalog.api.full_path(data.METRIC)).kin().attr(_RESET)
        problem = _lacking(method, member, "metric or model", member.absent)
        problem.old, problem.only_in_old_code = catalog.all - member.absent, True
        yield problem


def _judge_call(use: uses.UnknownCall) -> Iterator[Problem]:
    """``self.add_weight("name")`` in a class whose base is from another file."""
    node, catalog = use.node, use.catalog
    if use.method.attr == _RESET and catalog.is_tensorflow and not (node.args or node.keywords):
        yield from _judge_reset(use.method, catalog)
    if use.method.attr != usage.MAKES_WEIGHT or last_name(use.method.value) != "self":
        return
    if node.args and type(node.args[0]) is ast.Constant and catalog.is_tensorflow:
        method = catalog.attribute(catalog.api.full_path(usage.LAYER)).kin().attr(usage.MAKES_WEIGHT)
        for problem in judge_call(Call(node, method, None, use.scope)):
            problem.what, problem.sure = "if this is a Keras layer, " + problem.what, NO_RELEASE
            yield problem


CHECK = Check(
    judges={uses.UnknownAttribute: _judge_attribute, uses.UnknownCall: _judge_call},
    watched=lambda: [*_lost_model_methods(), *_LAYER_SHAPES, *_OF_LOSS_SCALE, _RESET, usage.MAKES_WEIGHT],
)
