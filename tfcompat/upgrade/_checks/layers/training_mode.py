"""Dropout and batch normalization are on or off at other times than they were."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import (
    argument,
    around,
    enclosing_class,
    inside,
    is_self,
    named,
    parameters,
    tensorflow_calls,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import EITHER, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Function, Instance, Items, only
from tfcompat.upgrade._source import Source

_RANDOM = """Dropout SpatialDropout1D SpatialDropout2D SpatialDropout3D AlphaDropout GaussianDropout
    GaussianNoise RandomFlip RandomRotation RandomZoom RandomCrop RandomTranslation RandomContrast
    RandomBrightness""".split()
_HAS_TWO_MODES = frozenset([*_RANDOM, "BatchNormalization", "SpectralNormalization"])
_HOLDS_OTHERS = ("Sequential", "Model", "TimeDistributed", "Bidirectional", "RNN")


def _names_two_modes(node: ast.AST) -> bool:
    """Whether it makes a layer that acts in another way in training."""
    calls = (each for each in ast.walk(node) if type(each) is ast.Call)
    return any(
        last_name(call.func) in _HAS_TWO_MODES
        or any((word.arg or "").endswith("dropout") and literal(word.value) for word in call.keywords)
        for call in calls
    )


def _file_has_two_modes(source: Source) -> bool:
    return source.has(b"dropout") or any(around(source).calls.get(name) for name in _HAS_TWO_MODES)


def _reads_mode(call: Function | None) -> bool:
    return call is not None and any(getattr(each, "id", "") == "training" for each in inside(call.node))


def _may_have_two_modes(callee: ast.expr, sight: uses.Sight) -> bool:
    """For what a layer calls: False only if it is one of Keras's layers, and has one mode."""
    held = only(sight.value(callee))
    held = only(held.each) if type(held) is Items else held
    if type(held) is Instance and held.of.home is None:
        return _file_has_two_modes(sight.source) or _reads_mode(held.of.method("call"))
    if type(held) is not Ref or not held.of_class:
        return True
    made = around(sight.source).definition(callee)
    if held.of_class.name in _HOLDS_OTHERS:
        return (
            _file_has_two_modes(sight.source) or last_name(getattr(made, "func", None)) not in _HOLDS_OTHERS
        )
    return held.of_class.name in _HAS_TWO_MODES or _names_two_modes(made)


def _any_may_have_two_modes(calls: list[ast.Call], sight: uses.Sight) -> bool:
    return any(_may_have_two_modes(call.func, sight) for call in calls)


def _sublayer_calls(function: Any) -> list[ast.Call]:
    """The calls of attributes that are not Keras's methods, of their items, and of the variables of loops."""
    nodes = list(inside(function))
    loops = {
        part.id
        for each in nodes
        if type(each) is ast.For
        for part in ast.walk(each.target)
        if type(part) is ast.Name
    }

    def is_sublayer(callee: Any) -> bool:
        callee = callee.value if type(callee) is ast.Subscript else callee
        if type(callee) is ast.Name:
            return callee.id in loops
        return is_self(getattr(callee, "value", None)) and not callee.attr.startswith(("add_", "compute_"))

    calls = [each for each in nodes if type(each) is ast.Call and is_sublayer(each.func)]
    return sorted(calls, key=lambda call: (call.end_lineno, call.end_col_offset))


def _tensors_as_mode(function: Any, sight: uses.Sight) -> Iterator[ast.expr]:
    """What a `call` passes on as `training`, where an op may have made that."""
    for node in inside(function):
        callee = node.func if type(node) is ast.Call else None
        if callee is None or type(named(sight, callee)) is Ref:
            continue
        given = argument(node, "training", 1 if last_name(callee) == "call" else None)
        if given is None or type(given) is ast.Constant:
            continue
        is_mode = argument(node, "training") or "training" in map(last_name, ast.walk(given))
        made = origins(given, around(sight.source)) if is_mode else ()
        if any(each is call for each in made for call in tensorflow_calls(sight, each, named)):
            yield given


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    cls, method, sight = use.cls, use.function, use.sight
    node: Any = method.node
    layer = objects.extends(cls, usage.LAYER) if node.name == "call" else None
    if layer is None:
        return
    for given in _tensors_as_mode(node, sight):
        yield found("training-tensor", given, layer, certain=False)
    calls = _sublayer_calls(node)
    free = [call for call in calls if not any(word.arg in ("training", None) for word in call.keywords)]
    if "training" not in (*parameters(method), *(each.arg for each in node.args.kwonlyargs)):
        if layer.inherits(usage.MODEL) and free and not cls.method("train_step"):
            yield found(
                "fit-without-training",
                node,
                layer,
                age=EITHER,
                holds=lambda: _any_may_have_two_modes(free, sight),
                rewrite=lambda editor: _add_training(editor, node),
            )
    for index, call in enumerate(calls):
        if type(literal(argument(call, "training"))) is bool:
            later = [
                each
                for each in calls[index + 1 :]
                if each in free and "training" not in map(last_name, each.args)
            ]
            yield found(
                "training-leaks",
                argument(call, "training"),
                layer,
                age=EITHER,
                holds=functools.partial(_any_may_have_two_modes, later, sight),
            )


def _add_training(editor: Editor, function: ast.FunctionDef) -> None:
    given = function.args
    taken = ("training", given.kwarg and given.kwarg.arg)
    if (
        given.vararg
        or given.kwonlyargs
        or any(getattr(each, "id", "") in taken for each in ast.walk(function))
    ):
        raise Unsafe
    last = [*given.args, *given.defaults][-1]
    end = editor.source.span(last)[1]
    if given.defaults and editor.source.code[: editor.source.span(last)[0]].rstrip().endswith(b"("):
        raise Unsafe
    editor.replace_between(end, end, ", training=None")


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node = use.call.ref, use.call.node
    if not ref.inherits(usage.LAYER) or use.call.forwards or literal(argument(node, "rate", 0)) == 0:
        return
    if use.function and use.function.node.name == "call" and enclosing_class(use.function):
        if not hasattr(around(use.sight.source).target(node), "attr"):  # That is state-in-call.
            yield found("random-layer-in-call", node, ref, certain=False)
    elif use.sight.source.has(b"Lambda"):
        code = around(use.sight.source)
        scope = code.scope(node)
        taker = code.call_taking(scope) if type(scope) is ast.Lambda else None
        if taker and last_name(taker.func) == "Lambda":
            yield found("random-layer-in-call", node, ref, certain=False)


CHECK = behaviour_check(
    "fit-without-training training-leaks random-layer-in-call training-tensor",
    {uses.Method: _judge_method, uses.ApiCall: _judge_call},
    calls=_RANDOM,
)
