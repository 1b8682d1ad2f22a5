"""A layer's ``call`` changes the layer, and Keras 3 runs it once more, without values, to build it."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    around,
    inside,
    is_self,
    named,
    start_of,
    tensorflow_calls,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._checks.state.late_parts import reached_from
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name

_MAKE_STATE = ("add_weight", "Variable", "build")


def _guard_of(target: ast.Attribute, code: Surroundings) -> ast.If | None:
    """The ``if`` around an assignment that tests the same attribute, so that it runs the first time alone."""
    branches = (each for each in code.ancestors(target) if type(each) is ast.If)
    return next(
        (each for each in branches if any(map(code.reads(target).__contains__, ast.walk(each.test)))), None
    )


def _runs_once(target: ast.Attribute, sight: uses.Sight) -> bool:
    """Whether a first call keeps a tensor, or assigns to a weight and notes that it has."""
    code = around(sight.source)
    guard, value = _guard_of(target, code), code.assigned(target)
    if guard is None or value is None:
        return False
    callees = {last_name(getattr(each, "func", None)) for each in ast.walk(guard)}
    if type(literal(value)) is bool:
        return any(name.startswith("assign") for name in callees)
    return callees.isdisjoint(_MAKE_STATE) and any(tensorflow_calls(sight, code.latest(value), named))


def _is_reset(attribute: ast.Attribute, code: Surroundings) -> bool:
    """Whether the same method starts it anew."""
    plain = (each for each in code.writes(attribute) if code.assigned(each))
    return any(code.scope(each) is code.scope(attribute) for each in plain)


def _changes_layer(node: Any, sight: uses.Sight) -> bool:
    if type(node) is not ast.Attribute or not is_self(node.value):
        return False
    code = around(sight.source)
    reader = code.parents[node]
    if type(reader) is ast.AugAssign and reader.target is node or last_name(reader) == "append":
        return not _is_reset(node, code)
    return type(node.ctx) is ast.Store and _runs_once(node, sight)


def _judge(use: uses.Method) -> Iterator[Problem]:
    layer = objects.extends(use.cls, usage.LAYER) if use.function.node.name == "call" else None
    if layer:
        methods = reached_from(use.cls, "call") - reached_from(use.cls, "__init__", "build")
        nodes = (node for method in methods for node in inside(method.node))
        changes = [node for node in nodes if _changes_layer(node, use.sight)]
        if changes:
            first = min(changes, key=start_of)
            yield found("call-runs-twice", first, layer, age=COMMON, certain=False)


CHECK = behaviour_check("call-runs-twice", {uses.Method: _judge})
