"""A layer's name is put together with a slash, or a name is one that Keras no longer gives."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.origins import container_of, origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, argument, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Symbolic

_GIVEN_BY_KERAS_2 = r"input_\d+|\w+_input|tf\..*|tf_op_layer_.*|.*/.*|fc1000|probs|Logits"
_MOST_PARTS = 50
_TAKE_INPUTS = ("fit", "evaluate", "predict", "train_on_batch", "test_on_batch", "predict_on_batch")


def _has_slash(name: Any, code: Surroundings, seen: set[ast.AST]) -> bool:
    """Whether the text that an expression puts together has one."""
    for node in origins(name, code) if len(seen) < _MOST_PARTS else ():
        kind = type(node)
        parts: list[Any] = []
        if kind is ast.Constant and type(node.value) is str and "/" in node.value:
            return True
        if kind is ast.JoinedStr:
            parts = [each.value if type(each) is ast.FormattedValue else each for each in node.values]
        elif kind is ast.BinOp and type(node.op) in (ast.Add, ast.Mod):
            parts = [node.left, node.right]
        elif kind is ast.Call and getattr(node.func, "attr", "") in ("format", "join"):
            parts = [node.func.value]
        if node not in seen:
            seen.add(node)
            if any(_has_slash(each, code, seen) for each in parts):
                return True
    return False


def _is_old_name(node: Any, sight: uses.Sight) -> bool:
    """One that only Keras 2 would give, and that the file gives to nothing."""
    name = node.value if type(node) is ast.Constant else None
    if type(name) is not str or not re.fullmatch(_GIVEN_BY_KERAS_2, name):
        return False
    return not sight.source.matches(rb"name\s*=\s*['\"]" + re.escape(name.encode()))


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    call, ref, sight = use.call, use.call.ref, use.sight
    if ref.name == "get_layer":
        name = argument(call.node, "name", 0)
        if _is_old_name(name, sight):
            yield found("default-layer-name", name, ref, age=EITHER, certain=False)
    elif ref.name in _TAKE_INPUTS and ref.on_instance:
        for key in getattr(argument(call.node, "x", 0), "keys", ()):
            if _is_old_name(key, sight):
                yield found("default-layer-name", key, ref, age=EITHER, certain=False)
    elif "name" in call.keywords and (
        ref.name == usage.MAKES_WEIGHT or ref.kind("class") and ref.inherits(usage.LAYER)
    ):
        name = call.keywords["name"].value
        if type(name) is not ast.Constant and "/" not in str(call.value(name)) and sight.source.has(b"/"):
            code = around(sight.source)
            if _has_slash(name, code, set()):
                is_certain = all(_has_slash(each, code, set()) for each in origins(name, code))
                problem = found("built-name-slash", name, ref, certain=is_certain)
                if ref.name != usage.MAKES_WEIGHT:  # A metric was a layer too, and still takes a slash.
                    problem.narrow(ref.inherits(usage.LAYER))
                yield problem


def _judge_tensor_name(use: uses.DataAttribute) -> Iterator[Problem]:
    """One that is only printed does no harm, and an input mostly has a name from the code."""
    if use.node.attr == "name" and type(use.owner) is Symbolic:
        code = around(use.sight.source)
        made = (container_of(each, code) or each for each in origins(use.node.value, code))
        is_input = any("input" in last_name(getattr(each, "func", each)).lower() for each in made)
        taker = code.call_taking(use.node)
        if not (is_input or taker and last_name(taker.func) == "print"):
            yield found("keras-tensor-name", use.node, use.owner.made_by, age=COMMON)


# The rules on slashes already have every call that passes a name shown.
CHECK = behaviour_check(
    "default-layer-name built-name-slash keras-tensor-name",
    {uses.ApiCall: _judge, uses.DataAttribute: _judge_tensor_name},
    calls=["get_layer", *_TAKE_INPUTS],
    sees_all_calls=True,
)
