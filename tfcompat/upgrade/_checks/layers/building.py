"""Keras 3 builds a layer later than Keras 2 did, in a graph that it throws away, or from other shapes."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import (
    argument,
    around,
    inside,
    is_self,
    named,
    parameters,
    starts_sequential,
    tensorflow_calls,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import is_pure
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Instance, only

_ASSIGNS = ("assign", "assign_add", "assign_sub", "set_value")
_MAKE_STATE = ("add_weight", "add_variable", "Variable", "variable", "Constant", "constant_initializer")
_NEED_WEIGHTS = (b"load_weights", b"set_weights", b"count_params", b"output_shape")
_READS_WEIGHTS = rb"\.(get_|(non_)?trainable_)?(weights|variables)\b|\.(inputs?|outputs?)\b"
_OPEN_LENGTH = rb"(Input\(|[( ]shape=|input_shape=)\s*[(\[]None\b"
_SHAPES = ("input_shape", "batch_input_shape", None)


def _keeps_tensor(statement: Any, locals_: set[str], sight: uses.Sight) -> bool:
    """Whether an assignment stores a tensor in the layer. It notes the variables that hold one."""
    value = statement.value
    if type(value) is ast.Call and not any(each is value for each in tensorflow_calls(sight, value, named)):
        return False
    if last_name(getattr(value, "func", None)) in _MAKE_STATE:
        return False
    is_tensor = any(tensorflow_calls(sight, value, named)) or getattr(value, "id", None) in locals_
    target = statement.targets[0]
    if is_tensor and type(target) is ast.Name:
        locals_.add(target.id)
    return is_tensor and is_self(getattr(target, "value", None))


def _judge_eager_call(function: ast.FunctionDef, cls: Class) -> Iterator[Problem]:
    layer = None if cls.method("compute_output_shape") else objects.extends(cls, usage.LAYER)
    reads = [each for each in inside(function) if type(each) is ast.Call and last_name(each.func) == "numpy"]
    if layer and reads:
        yield found("call-is-traced", reads[-1], layer, certain=False)


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    method, sight = use.function, use.sight
    node: Any = method.node
    if node.name == "call" and sight.source.has(b"run_eagerly=True"):
        yield from _judge_eager_call(node, use.cls)
    layer = objects.extends(use.cls, usage.LAYER) if node.name in ("build", "compute_output_shape") else None
    if layer is None:
        return
    parts = sorted(
        (each for each in inside(node) if type(each) in (ast.Assign, ast.Call)), key=lambda each: each.lineno
    )
    is_traced = node.name == "build" and not node.decorator_list and not sight.source.has(b"init_scope")
    shape, locals_ = next(iter(parameters(method)), ""), set[str]()
    for part in parts:
        if type(part) is ast.Assign:
            if is_traced and _keeps_tensor(part, locals_, sight):
                is_traced = False
                yield found(
                    "tensor-in-build",
                    part,
                    layer,
                    age=EITHER,
                    certain=False,
                    rewrite=lambda editor: _decorate(editor, node),
                )
        elif is_traced and last_name(part.func) in _ASSIGNS:
            is_traced = False
            yield found(
                "assign-in-build", part, layer, age=EITHER, rewrite=lambda editor: _decorate(editor, node)
            )
        elif _tests_for_tuple(part, shape, sight):
            yield found("shape-taken-for-list", part, layer, age=EITHER)


def _decorate(editor: Editor, function: ast.FunctionDef) -> None:
    editor.insert_before(function, "@" + editor.name(SHIMS + "eager"))


def _takes_apart(node: Any, shape: str) -> bool:
    is_unpacking = type(node) is ast.Assign and type(node.targets[0]) in (ast.Tuple, ast.List)
    return (is_unpacking or type(node) is ast.Subscript) and last_name(node.value) == shape


def _tests_for_tuple(call: Any, shape: str, sight: uses.Sight) -> bool:
    if (
        last_name(call.func) != "isinstance"
        or len(call.args) != 2
        or getattr(call.args[0], "id", "") != shape
    ):
        return False
    kinds = {last_name(each) for each in ast.walk(call.args[1])}
    whole = around(sight.source).parents[call]
    if "TensorShape" in kinds and "tuple" not in kinds:  # What is no shape is then taken for a list of them.
        is_negated = type(whole) is ast.UnaryOp
        branch = around(sight.source).parents[whole] if is_negated else whole
        rest: Any = getattr(branch, "body" if is_negated else "orelse", [])
        parts = (part for each in (rest if isinstance(rest, list) else [rest]) for part in ast.walk(each))
        return any(_takes_apart(part, shape) for part in parts)
    reads_item = type(whole) is ast.BoolOp and ast.Subscript in map(type, ast.walk(whole))
    return {"tuple", "list"} <= kinds and "TensorShape" not in kinds and not reads_item


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    if ref.name == "TimeDistributed":
        given = argument(node, "layer", 0)
        held = only(sight.value(given))
        if type(held) is Instance and not held.of.method("compute_output_shape"):
            base = objects.layer_base(held)
            if base and base.name in ("Layer", "Model"):
                yield found("time-distributed-own-layer", given, ref, certain=False)
        elif getattr(getattr(held, "of_class", None), "name", "") == "BatchNormalization":
            yield found("time-distributed-statistics", node, ref, age=EITHER)
        if sight.source.matches(_OPEN_LENGTH):
            yield found("time-distributed-open-length", node, ref, age=EITHER)
    elif not any(word.arg in _SHAPES for word in node.keywords) and not use.call.forwards:
        is_needed = sight.source.has(*_NEED_WEIGHTS)
        may_be_needed = is_needed or sight.source.matches(_READS_WEIGHTS)
        if may_be_needed and starts_sequential(node, around(sight.source)):
            yield found(
                "embedding-not-built",
                node,
                ref,
                age=EITHER if is_needed else COMMON,
                certain=False,
                rewrite=lambda editor: _give_shape(editor, node),
            )


def _give_shape(editor: Editor, call: ast.Call) -> None:
    length = argument(call, "input_length")
    if length and (not is_pure(length) or type(length) in (ast.Tuple, ast.List)):
        raise Unsafe
    editor.add_keyword(call, "input_shape", f"({editor.source.text(length) if length else None},)")


CHECK = behaviour_check(
    "call-is-traced tensor-in-build assign-in-build shape-taken-for-list embedding-not-built "
    "time-distributed-own-layer "
    "time-distributed-statistics time-distributed-open-length",
    {uses.Method: _judge_method, uses.ApiCall: _judge_call},
    calls=["Embedding", "TimeDistributed"],
)
