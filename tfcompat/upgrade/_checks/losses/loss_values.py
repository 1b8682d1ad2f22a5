"""A loss or a metric gives a value of another rank than Keras 3 expects, or uses a tensor of the model."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.origins import functions_in, origins
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    argument,
    around,
    inside,
    is_self,
    results,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, Symbolic, only

_REDUCTIONS = [prefix + name for prefix in ("", "reduce_") for name in ("sum", "mean")]
_PER_SAMPLE = ("_crossentropy", "_error", "_with_logits", "ctc_batch_cost", "ctc_loss", "mse", "mae")
_ASK_FOR_SHAPE = ("shape", "dtype", "get_shape", "_keras_shape", "int_shape", "ndim")
_DEEPEST = 3


def _terms(value: Any, code: Surroundings, depth: int = 0) -> Iterator[Any]:
    """What the arithmetic behind a value is done on."""
    for each in origins(value, code):
        if type(each) in (ast.BinOp, ast.UnaryOp) and depth < _DEEPEST:
            for part in [each.left, each.right] if type(each) is ast.BinOp else [each.operand]:
                yield from _terms(part, code, depth + 1)
        else:
            yield each


def _is_per_sample(term: Any, code: Surroundings) -> bool:
    if type(term) is not ast.Call:
        return False
    name = last_name(origins(term.func, code)[0])
    axis = argument(term, "axis", 1) if name in _REDUCTIONS else None
    return name.endswith(_PER_SAMPLE) or axis is not None and literal(axis) in (1, -1)


def _is_scalar(term: Any) -> bool:
    is_reduction = last_name(getattr(term, "func", None)) in _REDUCTIONS
    return is_reduction and len(term.args) == 1 and not term.keywords


def _tensors_of_model(function: Any, sight: uses.Sight) -> Iterator[ast.expr]:
    code = around(sight.source)
    for node in inside(function):
        is_free = type(node) is ast.Name and all(
            code.scope(each) is not function for each in code.writes(node)
        )
        if not (is_free or is_self(getattr(node, "value", None)) and type(node) is ast.Attribute):
            continue
        reader = code.parents[node]
        if code.call_of(node) or last_name(getattr(reader, "func", reader)) in _ASK_FOR_SHAPE:
            continue
        made = [getattr(each, "func", None) for each in origins(node, code)]
        held = sight.value(node) or (sight.scope.get(node.id) if is_free else None)
        if type(only(held)) is Symbolic or any(last_name(each) == "Input" for each in made):
            yield node


def _judge_compile(use: uses.ApiCall) -> Iterator[Problem]:
    ref, sight = use.call.ref, use.sight
    loss, metrics = argument(use.call.node, "loss", 1), argument(use.call.node, "metrics")
    for given in filter(None, (loss, metrics)):
        for item, function in functions_in(given, sight):
            tensor = next(_tensors_of_model(function, sight), None)
            if tensor:
                what = f"a loss or metric may not use `{sight.source.text(tensor)}`, a tensor of the model,"
                yield found("keras-tensor-in-loss", item, ref, what=what, certain=False)
            elif given is metrics and sight.source.has(b"mask_zero=True"):
                code = around(sight.source)
                terms = [term for result in results(function) for term in _terms(result, code)]
                if terms and all(map(_is_scalar, terms)):
                    yield found("masked-scalar-metric", item, ref, age=EITHER, certain=False)


def _judge_lone_added_loss(use: uses.ApiCall) -> Iterator[Problem]:
    node: Any = use.call.node
    sight, receiver = use.sight, getattr(node.func, "value", None)
    model = only(sight.value(receiver)) if receiver else None
    if type(model) is not Instance or argument(node, "loss", 1) or use.call.open_ended:
        return
    if sight.source.has(b"self.add_loss(") and not model.of.method("train_step"):
        if around(sight.source).method_calls(receiver, "fit", "evaluate"):
            yield found("added-loss-mean", node, use.call.ref, age=COMMON)


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node = use.call.ref, use.call.node
    if not (ref.on_instance and ref.parent and ref.parent.inherits(usage.LAYER)):
        return
    if ref.name == "compile":
        yield from _judge_compile(use)
        yield from _judge_lone_added_loss(use)
    elif node.args and use.function and use.function.node.name == "call":
        code = around(use.sight.source)
        if any(_is_per_sample(term, code) for term in _terms(node.args[0], code)):
            yield found(
                "add-loss-vector", node.args[0], ref, age=EITHER if ref.root == "tensorflow" else COMMON
            )


CHECK = behaviour_check(
    "keras-tensor-in-loss masked-scalar-metric add-loss-vector added-loss-mean",
    {uses.ApiCall: _judge},
    calls=["compile", "add_loss"],
)
