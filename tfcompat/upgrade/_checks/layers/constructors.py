"""An input, a model or a weight is made from a kind of value that only Keras 2 took."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.origins import container_of, origins
from tfcompat.upgrade._checks.keras.surroundings import api_class, argument, around, is_self, tensorflow_calls
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found, wrapping
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe, argument_spans
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name

_SHAPE_KEYWORDS = {"Input": "shape", "InputLayer": "input_shape"}
_NAME_OF_COUNT = r"(?i)(n|nb|num)_\w+|(\w+_)?(dim|len|length|maxlen|features)"
_OLD_TYPES = {"float": "float32", "double": "float64", "half": "float16"}


def _is_integer(node: Any) -> bool:
    if type(node) is ast.BinOp:
        is_product = type(node.op) is ast.Mult  # A tuple can be multiplied too.
        return all(map(_is_integer, (node.left, node.right))) or not is_product and _is_integer(node.right)
    if type(node) is ast.Subscript:
        return last_name(node.value) == "shape" and type(literal(node.slice)) is int
    return type(literal(node)) is int or last_name(getattr(node, "func", None)) in ("len", "int", "prod")


def _judge_input(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, source = use.call.ref, use.call.node, use.sight.source
    shape = argument(node, _SHAPE_KEYWORDS[ref.name], 0)
    is_judged = ref.name == "Input" and shape and type(use.call.value(shape)) is int  # by input-shape-integer
    if shape and type(shape) not in (ast.Tuple, ast.List) and not is_judged:
        code = around(source)
        values = origins(shape, code)
        are_integers = [
            _is_integer(each) or last_name(container_of(each, code)) == "shape" for each in values
        ]
        if all(are_integers) and _is_integer(code.definition(shape)):
            yield found(
                "input-shape-computed", shape, ref, rewrite=lambda editor: editor.surround(shape, "(", ",)")
            )
        elif any(are_integers):  # Another caller may pass a tuple.
            rewrite = wrapping(shape, "tensorflow.TensorShape")
            yield found("input-shape-computed", shape, ref, certain=all(are_integers), rewrite=rewrite)
        elif type(shape) in (ast.Name, ast.Attribute) and "shape" not in last_name(shape).lower():
            start, end = source.span(shape)
            # `shape=(size)` was meant as a tuple.
            is_bracketed = re.match(
                rb"[=( ]\(\)", source.code[start - 2 : start] + source.code[end : end + 1]
            )
            is_count = re.fullmatch(_NAME_OF_COUNT, last_name(shape)) and ast.Tuple not in map(type, values)
            if is_bracketed or is_count:
                yield found(
                    "input-shape-computed",
                    shape,
                    ref,
                    age=EITHER if is_bracketed else COMMON,
                    certain=False,
                    rewrite=wrapping(shape, "tensorflow.TensorShape"),
                )
    dtype = argument(node, "dtype")
    if dtype and use.call.value(dtype) in tuple(_OLD_TYPES):
        text = f'"{_OLD_TYPES[use.call.value(dtype)]}"'
        yield found("input-dtype-name", dtype, ref, rewrite=lambda editor: editor.replace(dtype, text))
    tensor = argument(node, "tensor")
    if tensor and not use.symbolic and any(tensorflow_calls(use.sight, around(source).definition(tensor))):
        yield found("input-of-tensor", tensor, ref)
    if literal(argument(node, "ragged")) is True:
        yield found("ragged-input", node, ref, age=COMMON, certain=False)


def _judge_weight_shape(use: uses.ApiCall) -> Iterator[Problem]:
    shape = argument(use.call.node, "shape")
    # A literal is judged by add-weight-shape-integer.
    if (
        type(shape) in (ast.Name, ast.Attribute, ast.Call, ast.BinOp)
        and type(use.call.value(shape)) is not int
    ):
        are_integers = [_is_integer(each) for each in origins(shape, around(use.sight.source))]
        if any(are_integers):
            yield found(
                "weight-shape-computed",
                shape,
                use.call.ref,
                certain=all(are_integers),
                rewrite=wrapping(shape, "tensorflow.TensorShape"),
            )


def _judge_model(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, given = use.call.ref, use.call.node, use.call.positionals
    if ref.name == "Sequential":
        layer = argument(node, "layers", 0)
        if layer and not use.call.forwards and api_class(use.sight, layer):
            yield found(
                "sequential-one-layer", layer, ref, rewrite=lambda editor: editor.surround(layer, "[", "]")
            )
    elif use.call.forwards and len(given) == 1 and is_self(given[0]):
        yield found("model-init-self", given[0], ref, rewrite=lambda editor: _drop_self(editor, node))


def _drop_self(editor: Editor, call: ast.Call) -> None:
    if len(call.args) > 1:
        raise Unsafe
    first, *rest = argument_spans(editor.source, call).values()
    editor.replace_between(first[0], rest[0][0] if rest else editor.source.span(call)[1] - 1, "")


def _is_aggregation(node: Any) -> bool:
    return last_name(getattr(node, "value", None)) == "VariableAggregation"


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref = use.call.ref
    if ref.name == usage.MAKES_WEIGHT:
        if (
            ref.parent
            and ref.parent.inherits(data.METRIC)
            and not (use.call.open_ended or len(use.call.positionals) > 2)
        ):
            if "initializer" not in use.call.keywords:
                yield found("metric-weight-initializer", use.call.node, ref, age=EITHER, certain=False)
        yield from _judge_weight_shape(use)
        given: Any = argument(use.call.node, "aggregation")
        if _is_aggregation(given):
            yield found(
                "add-weight-aggregation",
                given,
                ref,
                rewrite=lambda editor: editor.replace(given, f'"{given.attr.lower()}"'),
            )
        elif given and any(map(_is_aggregation, origins(given, around(use.sight.source)))):
            yield found("add-weight-aggregation", given, ref, certain=False)
    elif ref.canonical.startswith("tf.keras."):
        yield from _judge_input(use) if ref.name in _SHAPE_KEYWORDS else _judge_model(use)


CHECK = behaviour_check(
    "input-shape-computed input-of-tensor ragged-input sequential-one-layer model-init-self "
    "input-dtype-name add-weight-aggregation metric-weight-initializer weight-shape-computed",
    {uses.ApiCall: _judge},
    calls=[*_SHAPE_KEYWORDS, "Model", "Sequential", usage.MAKES_WEIGHT],
)
