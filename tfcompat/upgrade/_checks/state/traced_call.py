"""A ``tf.function`` in a layer keeps the graph that was traced to build it, with constants for weights."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import inside, is_self, named
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import EITHER, behaviour_check, found
from tfcompat.upgrade._checks.state.late_parts import reached_from
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.values import Function
from tfcompat.upgrade._source import pattern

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


def _judge(use: uses.Method) -> Iterator[Problem]:
    method = use.function
    decorator = next((each for each in method.node.decorator_list if _is_function(each, use.sight)), None)
    layer = objects.extends(use.cls, usage.LAYER) if decorator else None
    if decorator is None or layer is None or method not in reached_from(use.cls, "call"):
        return
    if _may_read_late_weights(method, has_build=bool(use.cls.method("build"))):
        yield found(
            "function-freezes-weights",
            decorator,
            layer,
            age=EITHER,
            certain=False,
            rewrite=lambda editor: _convert_only(editor, decorator),
        )


CHECK = behaviour_check("function-freezes-weights", {uses.Method: _judge})
