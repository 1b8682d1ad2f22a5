"""Tensors of a functional model that the walk cannot trace to an ``Input``, but whose use gives them away.

They are the arguments of ``compute_mask`` and of a ``__call__`` that replaces Keras's, and the variables of a
function that makes layers and calls them at once. Each rewrite is right for any other tensor too.
"""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.keras_tensor import KERAS_TENSOR, apply_as_layer, read_shape
from tfcompat.upgrade._checks.keras.surroundings import (
    enclosing_class,
    inside,
    is_self,
    named,
    parameters,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import EITHER, behaviour_check, found, members, wrapping
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class


class _Tensors:
    def __init__(self, function: Any, sight: uses.Sight, names: set[str]) -> None:
        self.sight, self.names = sight, names
        self.nodes = sorted(
            (each for each in inside(function) if hasattr(each, "lineno")), key=lambda each: each.lineno
        )

    def is_layer_call(self, node: Any) -> bool:
        maker = named(self.sight, getattr(node.func, "func", node))
        if type(maker) is Class:
            return objects.extends(maker, usage.LAYER) is not None
        return type(maker) is Ref and bool(maker.kind("class") and maker.inherits(usage.LAYER))

    def op(self, node: Any) -> Ref | None:
        """The function of TensorFlow that this call gives one of the tensors to."""
        callee = named(self.sight, node.func) if type(node) is ast.Call else None
        if type(callee) is Ref and objects.gives_tensor(callee):
            return (
                callee
                if any(map(self.holds, [*node.args, *(word.value for word in node.keywords)]))
                else None
            )
        return None

    def holds(self, node: Any) -> bool:
        kind = type(node)
        if kind is ast.Call:
            is_sublayer = is_self(getattr(node.func, "value", None)) and any(map(self.holds, node.args))
            return is_sublayer or self.is_layer_call(node) or self.op(node) is not None
        if kind is ast.Subscript:
            return self.holds(node.value)
        if kind is ast.BinOp:
            return self.holds(node.left) or self.holds(node.right)
        return (
            any(map(self.holds, node.elts))
            if kind in (ast.List, ast.Tuple)
            else getattr(node, "id", "") in self.names
        )

    def problems(self, package: Ref) -> Iterator[Problem]:
        for node in self.nodes:
            if type(node) is ast.Assign and self.holds(node.value):
                self.names.update(each.id for each in node.targets if type(each) is ast.Name)
        for node in self.nodes:
            problem = self._problem(node, package)
            if problem:
                problem.certain, problem.what = False, "if this builds a functional model, " + problem.what
                yield problem

    def _problem(self, node: Any, package: Ref) -> Problem | None:
        report = functools.partial(found, node=node, package=package, age=EITHER)
        ref = self.op(node)
        if ref:
            return report(
                KERAS_TENSOR,
                what=f"`{ref.shown}` refuses its tensors",
                rewrite=lambda editor: apply_as_layer(editor, node, ref.name, self.sight),
            )
        if type(node) is not ast.Attribute:
            return None
        if node.attr in ("get_shape", "set_shape", "_keras_shape") and self.holds(node.value):
            return report(
                "keras-tensor-attribute",
                what=f"its tensors have no `{node.attr}`",
                rewrite=lambda editor: read_shape(editor, node),
            )
        if node.attr in members("shape-tuple") and last_name(node.value) == "shape":
            if self.holds(getattr(node.value, "value", None)):
                return report("shape-tuple", rewrite=wrapping(node.value, "tensorflow.TensorShape"))
        return None


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    node = use.function.node
    layer = objects.extends(use.cls, usage.LAYER) if node.name in ("compute_mask", "__call__") else None
    if (
        layer
        and not layer.inherits(data.METRIC)
        and not any(last_name(each) == "__call__" for each in inside(node))
    ):
        names = parameters(use.function)[: 2 if node.name == "compute_mask" else 1]
        yield from _Tensors(node, use.sight, set(names)).problems(layer)


def _judge_layer_call(use: uses.LayerCall) -> Iterator[Problem]:
    """The whole function is judged at its first such call."""
    function, sight = use.function, use.sight
    if use.symbolic or function is None or type(use.node.func) is not ast.Call:
        return
    judged = sight.facts.judged
    if function.node in judged or enclosing_class(function) and function.node.name != "__init__":
        return
    judged.add(function.node)
    if any(last_name(getattr(each, "func", each)) == "function" for each in function.node.decorator_list):
        return
    tensors = _Tensors(function.node, sight, set())
    for node in tensors.nodes:
        if type(node) is ast.Call and node.args and tensors.is_layer_call(node):
            given = getattr(node.args[0], "elts", node.args[:1])
            tensors.names.update(each.id for each in given if type(each) is ast.Name)
    # Layers that are given data are not part of a functional model.
    if not any(map(data.inside, use.held.values())):
        if tensors.names.intersection(parameters(function)) or sight.source.has(b"Input"):
            yield from tensors.problems(use.base)


CHECK = behaviour_check("", {uses.Method: _judge_method, uses.LayerCall: _judge_layer_call})
