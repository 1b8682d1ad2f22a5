"""Python's control flow takes a tensor, in code that only Keras 2 converted with AutoGraph."""

from __future__ import annotations

import ast
import functools
from typing import Any, Collection, Iterator

from tfcompat._rules import UNKNOWN, usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import definition_of, functions_in, origins
from tfcompat.upgrade._checks.keras.surroundings import (
    argument,
    around,
    enclosing_class,
    inside,
    is_self,
    named,
    tensorflow_calls,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found, move_to
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Data, Function, only

_CONVERTED = {"call": (usage.LAYER, usage.LOSS), "update_state": (data.METRIC,)}
_TESTS = (ast.Call, ast.Compare)
_GIVE_LISTS = ("split", "unstack", "flatten", "get_static_value")
_DEEPEST = 3
_MOST_HELPERS = 20
_BRANCHES = (ast.If, ast.While, ast.IfExp, ast.Assert, ast.For)


def _is_tensor(node: Any, sight: uses.Sight, inputs: Collection[ast.arg], depth: int = 0) -> bool:
    """``inputs`` are the parameters that Keras gives tensors."""
    held = only(sight.value(node))
    if type(held) is Data and held.kind in (data.TENSOR, data.WEIGHT):
        return True
    for each in origins(node, around(sight.source)) if depth < _DEEPEST else ():
        kind = type(each)
        if kind is ast.Call and last_name(each.func) not in _GIVE_LISTS and _gives_tensor(each, sight):
            return True
        parts = (
            [each.value] if kind is ast.Subscript else [each.left, each.right] if kind is ast.BinOp else []
        )
        if each in inputs or any(_is_tensor(part, sight, inputs, depth + 1) for part in parts):
            return True
    return False


def _callee(sight: uses.Sight, node: Any) -> Any:
    return only(sight.value(node)) or named(sight, node)


def _gives_tensor(call: ast.Call, sight: uses.Sight) -> bool:
    return next(tensorflow_calls(sight, call, _callee), None) is call


def _is_tensor_test(test: Any, sight: uses.Sight, inputs: Collection[ast.arg], depth: int = 0) -> bool:
    kind = type(test)
    if kind is ast.UnaryOp or kind is ast.BoolOp:
        parts = getattr(test, "values", None) or [test.operand]
        return any(_is_tensor_test(each, sight, inputs, depth) for each in parts)
    if kind is ast.Compare:
        operands = [test.left, *test.comparators]
        if isinstance(test.ops[0], (ast.Is, ast.IsNot, ast.In, ast.NotIn)) or any(
            literal(each) is not UNKNOWN and type(literal(each)) not in (int, float) for each in operands
        ):
            return False
        if any(_is_tensor(each, sight, inputs) for each in operands):
            return True
    elif kind is ast.Name and not depth and test.id != "training":
        made = origins(test, around(sight.source))
        return any(_is_tensor_test(each, sight, inputs, 1) for each in made if type(each) in _TESTS)
    return any(last_name(each.func) not in _GIVE_LISTS for each in tensorflow_calls(sight, test))


def _takes_tensor(node: Any, sight: uses.Sight, inputs: Collection[ast.arg]) -> bool:
    if type(node) is not ast.For:
        return _is_tensor_test(node.test, sight, inputs)
    if last_name(getattr(node.iter, "func", None)) != "range":
        return False
    steps: Any = node.iter
    return _gives_tensor(steps, sight) or any(_is_tensor(each, sight, inputs) for each in steps.args)


def _helpers(function: Any, sight: uses.Sight) -> Iterator[ast.FunctionDef]:
    code = around(sight.source)
    calls = (each for each in inside(function) if type(each) is ast.Call)
    return filter(None, (definition_of(call.func, code) for call in calls))


def _branches_on_tensor(function: Any, sight: uses.Sight, inputs: Collection[ast.arg]) -> bool:
    """AutoGraph also converted the functions that it calls."""
    reached = [function]
    for each in reached:
        if any(isinstance(part, _BRANCHES) and _takes_tensor(part, sight, inputs) for part in inside(each)):
            return True
        helpers = dict.fromkeys(_helpers(each, sight) if len(reached) < _MOST_HELPERS else ())
        reached += [helper for helper in helpers if helper not in reached and not _is_converted(helper)]
    return False


def _inputs(method: Any, base: Ref) -> list[ast.arg]:
    is_given_labels = method.name == "update_state" or base.inherits(usage.LOSS)
    return method.args.args[1 : 3 if is_given_labels else 2]


def _is_converted(function: Any) -> bool:
    names = (last_name(getattr(each, "func", each)) for each in function.decorator_list)
    return any(name in ("function", "autograph") for name in names)


def _convert(editor: Editor, function: Any) -> None:
    if function.decorator_list:
        raise Unsafe
    editor.insert_before(function, "@" + editor.name(SHIMS + "autograph"))


def _judge_branch(use: uses.Watched) -> Iterator[Problem]:
    node, sight, method = use.node, use.sight, use.sight.function
    if not isinstance(node, _BRANCHES) or method is None or _is_converted(method.node):
        return
    base = next(
        filter(None, (enclosing_class(method, name) for name in _CONVERTED.get(method.node.name, ()))), None
    )
    if base is None or sight.source.has(b"executing_eagerly"):
        return
    if _takes_tensor(node, sight, _inputs(method.node, base)):
        # It still works in a layer that is only ever called eagerly.
        where = getattr(node, "test", None) or node.iter  # type: ignore[union-attr]
        yield found(
            "autograph-in-call",
            where,
            base,
            certain=False,
            rewrite=lambda editor: _convert(editor, method.node),
        )


def _judge_helpers(use: uses.Method) -> Iterator[Problem]:
    call, sight = use.function, use.sight
    base = enclosing_class(call) if call.node.name == "call" and not _is_converted(call.node) else None
    if base is None or sight.source.has(b"executing_eagerly"):
        return
    for node in inside(call.node):
        callee: Any = getattr(node, "func", None)
        if type(callee) is ast.Name:
            helper = named(sight, callee) or definition_of(callee, around(sight.source))
        else:
            helper = use.cls.method(callee.attr) if is_self(getattr(callee, "value", None)) else None
        helper = helper.node if type(helper) is Function and not helper.home else helper
        if type(helper) is ast.FunctionDef and helper is not call.node and not _is_converted(helper):
            yield found(
                "autograph-in-call",
                callee,
                base,
                certain=False,
                holds=functools.partial(_branches_on_tensor, helper, sight, _inputs(call.node, base)),
                rewrite=functools.partial(_convert, function=call.node),
            )


def _judge_compile(use: uses.ApiCall) -> Iterator[Problem]:
    node, sight = use.call.node, use.sight
    for given in filter(None, (argument(node, "loss", 1), argument(node, "metrics"))):
        for each, function in () if argument(node, "run_eagerly") else functions_in(given, sight):
            if not _is_converted(function):
                yield found(
                    "autograph-in-call",
                    each,
                    use.call.ref,
                    certain=False,
                    holds=functools.partial(_branches_on_tensor, function, sight, function.args.args[:2]),
                    rewrite=functools.partial(_convert_elsewhere, function=function),
                )


def _convert_elsewhere(editor: Editor, function: ast.FunctionDef) -> None:
    move_to(editor, function)
    _convert(editor, function)


CHECK = behaviour_check(
    "autograph-in-call",
    {uses.Watched: _judge_branch, uses.Method: _judge_helpers, uses.ApiCall: _judge_compile},
    watched=_CONVERTED,
    calls=["compile"],
)
