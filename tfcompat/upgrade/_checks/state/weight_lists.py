"""A layer's list of weights or variables has other items in Keras 3, or has them in another order."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, api_class, around, is_self, start_of
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._edits.splicing import attribute_name
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, only

_VARIABLES = ("variables", "non_trainable_variables")
_BY_POSITION = ("weights", "get_weights", "set_weights")
_HAS_SEED = rb"(Dropout(\dD)?|GaussianNoise|Random[A-Z]\w+|LSTM(Cell)?|GRU(Cell)?|SimpleRNN|Attention)\("


def _judge_variables(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    layer = api_class(sight, node.value)
    if layer and sight.source.matches(_HAS_SEED):
        span, name = attribute_name(sight.source, node), node.attr.replace("variables", "weights")
        # Keras 2 counted the variables of a layer's metrics among its weights, and Keras 3 does not.
        is_exact = type(only(sight.value(node.value))) is not Instance and not sight.source.has(b"metrics.")
        yield found(
            "layer-variables",
            node,
            layer,
            age=COMMON,
            holds=lambda: not {node.attr, name} & {*sight.facts.assigned, *sight.facts.defined},
            rewrite=(lambda editor: editor.replace_between(*span, name)) if is_exact else None,
        )


def _has_block_with_statistics(code: Surroundings) -> bool:
    """Whether a layer, which is no model, holds a batch normalization and then another part."""
    for made in code.calls["BatchNormalization"]:
        cls = code.enclosing(made, ast.ClassDef)
        if cls and "Layer" in map(last_name, cls.bases):
            stores = (each for each in ast.walk(cls) if type(each) is ast.Attribute and is_self(each.value))
            parts = (code.assigned(each) for each in stores if type(each.ctx) is ast.Store)
            if any(type(each) is ast.Call and start_of(each) > start_of(made) for each in parts):
                return True
    return False


def _goes_by_position(node: ast.Attribute, code: Surroundings) -> bool:
    """Weights that go from one layer straight to another keep their places."""
    call = code.call_of(node)
    if node.attr == "set_weights":
        given = origins(call.args[0], code) if call and call.args else []
        return any("get_weights" not in map(last_name, ast.walk(each)) for each in given)
    reader = code.parents[call or node]
    if type(reader) is ast.Call and last_name(reader.func) == "zip":
        others = (
            each for given in reader.args for each in origins(given, code) if each is not (call or node)
        )
        return any({"weights", "get_weights"}.isdisjoint(map(last_name, ast.walk(each))) for each in others)
    return type(reader) is ast.Subscript and reader.value is (call or node)


def _judge_order(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    layer = api_class(sight, node.value) if sight.source.has(b"BatchNormalization(") else None
    if layer and layer.name in ("Layer", "Model", "Sequential"):
        code = around(sight.source)
        if _goes_by_position(node, code) and _has_block_with_statistics(code):
            yield found("weights-order", node, layer, age=COMMON)


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    if type(node) is ast.Attribute and type(node.ctx) is ast.Load:
        if node.attr in _VARIABLES:
            yield from _judge_variables(node, use.sight)
        elif node.attr in _BY_POSITION:
            yield from _judge_order(node, use.sight)


CHECK = behaviour_check(
    "layer-variables weights-order", {uses.Watched: _judge}, watched=[*_VARIABLES, *_BY_POSITION]
)
