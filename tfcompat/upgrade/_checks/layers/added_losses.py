"""``add_loss`` is given something other than a tensor inside a layer, or ``loss_functions`` is read."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules.platforms import since
from tfcompat.upgrade._checks.check import ASK_FOR_ORIGIN
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    applied,
    around,
    is_self,
    own_function,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rewrites.models import call_shim, call_shim_of_graph
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import Call, literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, only

_FUNCTIONS = "loss_functions"
_REDUCTIONS = frozenset("mean sum reduce_mean reduce_sum".split())


def _may_be_number(node: Any, sight: uses.Sight) -> bool:
    """Whether it is arithmetic on settings and on variables that somewhere are given a number."""
    code = around(sight.source)
    if type(node) is ast.BinOp:
        sides = [each for each in (node.left, node.right) if type(each) is not ast.Attribute]
        return bool(sides) and all(_may_be_number(each, sight) for each in sides)
    if type(node) is ast.Name:
        values = [code.assigned(each) for each in code.writes(node)]
        # A sum that starts at 0 becomes a tensor.
        return None not in values and any(
            type(literal(each)) in (int, float) for each in filter(None, values)
        )
    return type(literal(node)) in (int, float)


def _is_scalar(node: Any, code: Surroundings) -> bool:
    """Whether it is arithmetic on numbers and on reductions over all axes."""
    if type(node) is ast.Name:
        value = code.definition(node)
        return type(value) is not ast.Name and value.lineno < node.lineno and _is_scalar(value, code)
    if type(node) is ast.BinOp:
        return _is_scalar(node.left, code) and _is_scalar(node.right, code)
    if type(node) is ast.UnaryOp:
        return _is_scalar(node.operand, code)
    if type(node) is ast.Call:
        return last_name(applied(node.func)) in _REDUCTIONS and len(node.args) == 1 and not node.keywords
    return type(literal(node)) in (int, float)


def _require_plain_use(editor: Editor, call: Call) -> None:
    """What a shim adds stays, so the line may not run at each step."""
    node: Any = call.node
    code, receiver = around(editor.source), node.func.value
    scope = code.scope(node)
    name = getattr(scope, "name", "")
    runs_once = name in ("__init__", "build") if is_self(receiver) else name != "call"
    if not runs_once or call.open_ended or node.keywords or len(node.args) != 1:
        raise Unsafe
    compiled = [each for each in code.method_calls(receiver, "compile") if code.scope(each) is scope]
    if compiled and compiled[-1].lineno < node.lineno:
        raise Unsafe("the old releases differ on a loss that is added after `compile`")


def _add_function(editor: Editor, call: Call) -> None:
    _require_plain_use(editor, call)
    call_shim(editor, call)


def _add_tensor(editor: Editor, call: Call, is_symbolic: bool) -> None:
    _require_plain_use(editor, call)
    recent = call.ref.mask(since("2.2"))
    if not editor.origin.within(recent):
        if editor.origin & recent:
            raise Unsafe(f"2.2 changed how such a loss is logged; {ASK_FOR_ORIGIN}")
        # Those releases disagree on what a vector means, and in their graphs a weight is symbolic too.
        if not (is_symbolic and _is_scalar(call.node.args[0], around(editor.source))):
            raise Unsafe("for a scalar, use `tfcompat.shims.keras_2.add_loss(model, loss, by_sample=True)`")
        if editor.source.has(b"regularizer"):
            raise Unsafe("releases before 2.2 could count a regularizer twice in such a model")
        editor.add_keyword(call.node, "by_sample", "True")
    call_shim_of_graph(editor, call)


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    call, sight = use.call, use.sight
    ref, node = call.ref, call.node
    if not (ref.on_instance and node.args and type(node.func) is ast.Attribute and ref.parent):
        return
    loss, is_symbolic = node.args[0], use.symbolic is not None
    is_own_class = type(only(sight.value(node.func.value))) is Instance
    is_model = not is_own_class and ref.parent.inherits("tf.keras.Model")
    if own_function(sight, loss):
        yield found("add-loss-callable", node, ref, rewrite=lambda editor: _add_function(editor, call))
    elif is_symbolic or is_model:
        is_functional = is_model and not ref.parent.inherits("tf.keras.Sequential")
        yield found(
            "symbolic-add-loss",
            node,
            ref,
            certain=is_symbolic,
            rewrite=(lambda editor: _add_tensor(editor, call, is_symbolic)) if is_functional else None,
        )
    elif _may_be_number(loss, sight):
        yield found(
            "add-loss-number",
            loss,
            ref,
            certain=type(loss) is ast.Constant,
            rewrite=lambda editor: editor.wrap(loss, "tensorflow.convert_to_tensor"),
        )


def _judge_attribute(use: uses.Watched) -> Iterator[Problem]:
    node, sight = use.node, use.sight
    if type(node) is ast.Attribute and node.attr == _FUNCTIONS and type(node.ctx) is ast.Load:
        model = api_class(sight, node.value, "tf.keras.Model")
        if model and type(only(sight.value(node.value))) is not Instance:  # A subclass may set it.
            yield found(
                "model-loss-functions", node, model, holds=lambda: _FUNCTIONS not in sight.facts.assigned
            )


CHECK = behaviour_check(
    "symbolic-add-loss add-loss-callable add-loss-number model-loss-functions",
    {uses.ApiCall: _judge, uses.Watched: _judge_attribute},
    calls=["add_loss"],
    watched=[_FUNCTIONS],
)
