"""A ``tf.function`` in a layer keeps the graph that was traced to build it, with constants for weights."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import api_class, around, inside, is_self, named
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import EITHER, behaviour_check, found
from tfcompat.upgrade._checks.state.late_parts import reached_from
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Function
from tfcompat.upgrade._source import pattern

_ID = "function-freezes-weights"
_NEEDS_GRAPH = pattern(rb"get_concrete_function|saved_model\.save\(|\.(?:gradients|hessians)\(")


def _is_function(decorator: Any, sight: uses.Sight) -> bool:
    return getattr(named(sight, getattr(decorator, "func", decorator)), "canonical", "") == "tf.function"


def _may_read_late_weights(method: Function, has_build: bool) -> bool:
    """Weights that the constructor adds have their values before anything is traced."""
    nodes = list(inside(method.node))
    if has_build:
        return any(map(is_self, nodes))
    callees = (getattr(each, "func", None) or getattr(each, "iter", None) for each in nodes)
    return any(is_self(part) for each in callees if each for part in ast.walk(each))


def _convert_only(editor: Editor, decorator: ast.expr) -> None:
    """Keras traces ``call`` itself where it matters, and the shim keeps AutoGraph for that."""
    if type(decorator) is ast.Call and (decorator.args or decorator.keywords):
        raise Unsafe
    if editor.speller.program_has(_NEEDS_GRAPH):
        raise Unsafe("the program may need this `tf.function` for its graph")
    editor.replace(decorator, editor.name(SHIMS + "autograph"))


def _judge_helpers(use: uses.Method) -> Iterator[Problem]:
    """A ``tf.function`` outside the class is given one of the layer's parts."""
    layer = objects.extends(use.cls, usage.LAYER) if use.function.node.name == "call" else None
    for call in inside(use.function.node) if layer else ():
        helper = named(use.sight, call.func) if type(call) is ast.Call else None
        if (
            layer
            and type(helper) is Function
            and "function" in map(_decorator_name, helper.node.decorator_list)
        ):
            holds = functools.partial(_takes_layer, call, use.sight)
            yield found(_ID, call.func, layer, age=EITHER, certain=False, holds=holds)


def _decorator_name(decorator: ast.expr) -> str:
    return last_name(getattr(decorator, "func", decorator))


def _takes_layer(call: ast.Call, sight: uses.Sight) -> bool:
    return any(api_class(sight, each) for each in call.args)


def _judge_wrapping(use: uses.ApiCall) -> Iterator[Problem]:
    """``tf.function(layer.method)`` takes the place of ``call``, or is kept for ``call`` to run."""
    node, sight = use.call.node, use.sight
    if use.call.ref.canonical != "tf.function" or not node.args or type(node.args[0]) is not ast.Attribute:
        return
    layer = api_class(sight, node.args[0].value)
    statement = around(sight.source).parents[node] if layer else None
    if layer is None or type(statement) is not ast.Assign or type(statement.targets[0]) is not ast.Attribute:
        return
    name, cls = statement.targets[0].attr, use.function and use.function.owner
    methods = reached_from(cls, "call") if cls else ()
    if name == "call" or any(last_name(each) == name for method in methods for each in inside(method.node)):
        yield found(_ID, node, layer, age=EITHER, certain=False)


def _judge_decorator(use: uses.Method) -> Iterator[Problem]:
    method = use.function
    decorator = next((each for each in method.node.decorator_list if _is_function(each, use.sight)), None)
    layer = objects.extends(use.cls, usage.LAYER) if decorator else None
    if decorator is None or layer is None or method not in reached_from(use.cls, "call"):
        return
    if _may_read_late_weights(method, has_build=bool(use.cls.method("build"))):
        # Other code may call a helper, and rely on it to make tensors of arrays.
        is_call = method.node.name == "call" and len(method.node.decorator_list) == 1
        rewrite = functools.partial(_convert_only, decorator=decorator) if is_call else None
        yield found(_ID, decorator, layer, age=EITHER, certain=False, rewrite=rewrite)


CHECK = behaviour_check(
    _ID,
    {uses.Method: lambda use: (*_judge_decorator(use), *_judge_helpers(use)), uses.ApiCall: _judge_wrapping},
    calls=["function"],
)
