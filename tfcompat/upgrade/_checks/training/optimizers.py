"""An optimizer is shared between models, or subclassed, as those before 2.11 could be."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.optimizer_uses import is_shared
from tfcompat.upgrade._checks.keras.surroundings import argument, around, parameters
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found, wrapping
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import only

_OPTIMIZERS = ("Adam", "SGD", "RMSprop", "Adagrad", "Adadelta", "Adamax", "Nadam", "Ftrl")
_SCHEDULE = "tf.keras.optimizers.schedules.LearningRateSchedule"
_OF_FLOATS = ("rsqrt", "sqrt", "exp", "cos", "log")
_OLD_STEPS = ("_resource_apply_dense", "get_updates")


def _judge_base_call(use: uses.ApiCall) -> Iterator[Problem]:
    """The first parameter of the base class was the name."""
    call, source = use.call, use.sight.source
    if (
        not call.forwards
        or ".legacy." in call.ref.path
        or "learning_rate" in (*call.keywords, *call.unpacked)
    ):
        return
    if call.positionals:
        is_missing = "name" in last_name(call.positionals[0]) or type(literal(call.positionals[0])) is str
    else:
        # A parameter of its own is not in `**kwargs`, unless it is put there.
        is_kept = "learning_rate" in parameters(use.function)
        is_stored = source.matches(
            rb"""\[['"]learning_rate['"]\] *=|update\(|setdefault\(['"]learning_rate"""
        )
        is_missing = not call.starred and (not call.opaque or is_kept and not is_stored)
    if is_missing:
        yield found("optimizer-base-rate", call.node, call.ref)


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node = use.call.ref, use.call.node
    averages = argument(node, "use_ema")
    if averages and use.call.value(averages) is True:
        yield found("optimizer-average-start", averages, ref, age=COMMON)
    if ref.name == "Optimizer":
        yield from _judge_base_call(use) if ref.inherits(usage.OPTIMIZER) else ()
    if ref.name not in _OPTIMIZERS:
        return
    if ".legacy." not in ref.path and not use.call.forwards and is_shared(node, around(use.sight.source)):
        yield found("shared-optimizer", node, ref, age=EITHER, certain=False)
    rate = argument(node, "learning_rate", 0)
    held = only(use.sight.value(rate))
    if type(held) is Ref and held.of_class and held.path == "tensorflow.Variable":
        yield found("learning-rate-variable", rate, ref)
    elif rate and last_name(getattr(rate, "func", None)) in ("constant", "float32"):
        yield found("learning-rate-variable", rate, ref, rewrite=wrapping(rate, "float"))
    if not use.call.keywords.keys().isdisjoint(("clipnorm", "clipvalue")):
        code = around(use.sight.source)
        target = code.target(node)
        if target and code.method_calls(target, "apply_gradients"):
            yield found("apply-gradients-clips", node, ref, age=COMMON)


def _judge_schedule(function: Any, base: Ref, sight: uses.Sight) -> Iterator[Problem]:
    code, step = around(sight.source), function.args.args[1]
    reads = code.reads(step)
    takers = {last_name(call.func) for call in map(code.call_taking, reads) if call}
    if "cast" in takers or len(code.writes(step)) > 1:
        return

    def cast(editor: Editor) -> None:
        line = f'{step.arg} = {editor.name("tensorflow.cast")}({step.arg}, "float32")'
        editor.insert_before(function.body[bool(ast.get_docstring(function))], line)

    needs_float = not takers.isdisjoint(_OF_FLOATS)
    if needs_float or any(type(code.parents[each]) is ast.BinOp for each in reads):
        yield found(
            "schedule-step-integer",
            step,
            base,
            age=EITHER if needs_float else COMMON,
            certain=False,
            rewrite=cast,
        )


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    node: Any = use.function.node
    if node.name == "update_step" and len(parameters(use.function)) == 2 and not node.args.vararg:
        base = objects.extends(use.cls, usage.OPTIMIZER)
        if base:
            yield found("update-step-rate", node, base)
    elif node.name == "__call__" and parameters(use.function):
        base = objects.extends(use.cls, _SCHEDULE)
        if base:
            yield from _judge_schedule(node, base, use.sight)
    elif node.name in _OLD_STEPS and not use.cls.method("update_step"):
        base = objects.extends(use.cls, usage.OPTIMIZER)
        if base and ".legacy." not in base.path:
            yield found("optimizer-subclass", node, base, certain=False)


CHECK = behaviour_check(
    "shared-optimizer optimizer-subclass apply-gradients-clips learning-rate-variable update-step-rate "
    "schedule-step-integer optimizer-base-rate optimizer-average-start",
    {uses.ApiCall: _judge_call, uses.Method: _judge_method},
    calls=[*_OPTIMIZERS, "AdamW", "Adafactor", "Lion", "Optimizer"],
)
