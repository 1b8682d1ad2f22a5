"""A model's own step uses the losses and metrics of ``compile`` as Keras 2 kept them."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import api_class, argument, around, inside, is_self, results
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, only

_COMPILED = ("compiled_loss", "compiled_metrics")


def _judge_metrics(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    """A step that goes through the model's own metrics has other rules."""
    model = api_class(sight, node.value, usage.MODEL) if sight.source.has(b"metrics=") else None
    if model and not is_self(node.value) and type(node.ctx) is ast.Load:
        code = around(sight.source)
        reader = code.parents[node]
        whole = code.parents[reader] if type(reader) is ast.comprehension else reader
        reads_each = any(last_name(each) in ("name", "result") for each in ast.walk(whole))
        if type(reader) is ast.Subscript or getattr(reader, "iter", None) is node and reads_each:
            what = "`metrics` holds one 'compile_metrics' in the place of those that `compile` was given"
            yield found("metrics-names", node, model, what=what, age=COMMON)


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    if getattr(node, "attr", "") == "metrics":
        yield from _judge_metrics(node, use.sight)
    if type(node) is not ast.Attribute or node.attr not in (*_COMPILED, "metrics_names"):
        return
    model = api_class(use.sight, node.value, usage.MODEL) if type(node.ctx) is ast.Load else None
    if model is None or node.attr in use.sight.facts.defined:
        return
    if node.attr in _COMPILED:
        yield found("compiled-loss", node, model, rewrite=lambda editor: _use_shim(editor, node))
    elif not is_self(node.value):
        yield found("metrics-names", node, model, age=EITHER if model.root == "tensorflow" else COMMON)


def _use_shim(editor: Editor, node: ast.Attribute) -> None:
    code = around(editor.source)
    is_called = code.call_of(node) or getattr(code.parents[node], "attr", "") == "update_state"
    # Keras 3 logs what `compute_loss` returns, so the loss would be logged twice there.
    if not is_called or getattr(code.scope(node), "name", "") == "compute_loss":
        raise Unsafe
    editor.surround(node, editor.name(SHIMS + node.attr) + "(", "")
    editor.replace_between(editor.source.span(node.value)[1], editor.source.span(node)[1], ")")


def _judge_step(use: uses.Method) -> Iterator[Problem]:
    step = use.function.node
    model = objects.extends(use.cls, usage.MODEL) if step.name in ("train_step", "test_step") else None
    if model is None or use.cls.method("compute_loss"):
        return
    calls: list[Any] = [each for each in inside(step) if type(each) is ast.Call]
    # A tracker of the loss is given one value, and any other metric is given labels too.
    if any(
        last_name(each.func) == "update_state"
        and len(each.args) == 1
        and type(each.args[0]) is not ast.Starred
        for each in calls
    ):
        return
    callees = [call.func for call in calls if is_self(getattr(call.func, "value", None))]
    of_loss = [each for each in callees if last_name(each) in ("compute_loss", "loss")]
    if of_loss and not use.cls.method("compile"):
        for callee in of_loss:
            is_logged = callee.attr == "compute_loss"  # as Keras 2 logged it
            rewrite = functools.partial(_use_shim, node=callee) if is_logged else None
            yield found(
                "step-loss-not-logged", callee, model, age=EITHER if is_logged else COMMON, rewrite=rewrite
            )
    elif not use.cls.method("metrics") and not any(map(_logs_the_loss, inside(step))):
        # Keras 3 prefers the results of its metrics where they have the same keys.
        for result in results(step):
            logs = around(use.sight.source).definition(result)
            if type(logs) is ast.Dict and [key and literal(key) for key in logs.keys] == ["loss"]:
                yield found("step-loss-not-logged", logs, model, age=EITHER, certain=False)


def _logs_the_loss(node: ast.AST) -> bool:
    return last_name(node) in ("compiled_loss", "result", "train_step", "test_step", "metrics")


def _judge_evaluation(use: uses.ApiCall) -> Iterator[Problem]:
    node, sight = use.call.node, use.sight
    held = only(sight.value(getattr(node.func, "value", node)))
    step = held.of.method("test_step") if type(held) is Instance and not held.of.method("metrics") else None
    if (
        step
        and not argument(node, "return_dict")
        and type(around(sight.source).parents[node]) is not ast.Expr
    ):
        names = {last_name(each) for each in inside(step.node)}
        if names.isdisjoint(("compiled_loss", "compute_loss", "test_step")):
            if "metrics" in names or any(
                getattr(each, "value", None) == "loss" for each in inside(step.node)
            ):
                yield found("evaluate-own-step", node, use.call.ref, age=EITHER)


CHECK = behaviour_check(
    "compiled-loss metrics-names step-loss-not-logged evaluate-own-step",
    {uses.Watched: _judge, uses.Method: _judge_step, uses.ApiCall: _judge_evaluation},
    calls=["evaluate"],
    watched=[*_COMPILED, "metrics_names", "metrics"],
)
