"""A callback sets its model, reads settings that are gone, or is given what Keras 3 refuses."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any, Iterator

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    argument,
    around,
    inside,
    is_self,
    own_function,
    results,
    start_of,
    tensorflow_calls,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Function, Instance, only

_LITERALS = (ast.List, ast.Tuple, ast.Dict)
_SCHEDULE = "tf.keras.optimizers.schedules.LearningRateSchedule"
_RISES = r"(precision|recall|f1_score|(mean|binary)_io_u|true_(posi|nega)tives)(_\d+)?"
_SETS_MONITOR_OP = rb"\.monitor_op\s*=[^=]|_set_monitor_op"
_MONITORS = ("EarlyStopping", "ModelCheckpoint", "ReduceLROnPlateau")
_LOST_PARAMS = ("metrics", "samples", "batch_size", "do_validation")


def _judge_syntax(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    if type(node) is ast.Attribute and node.attr == "model" and type(node.ctx) is ast.Store:
        base, held = api_class(sight, node.value, data.CALLBACK), only(sight.value(node.value))
        kinds = [thing for _, thing in sight.value(node.value) or ()]
        if len(kinds) > 1 and all(type(each) is Ref and each.inherits(data.CALLBACK) for each in kinds):
            yield found("callback-model", node, kinds[0])  # It is any of several, as in a loop.
        ancestry = held.of.ancestry() if type(held) is Instance else []
        if base and not any("model" in each.members for each in ancestry):
            is_overridden = base.name != "Callback" or any("set_model" in each.members for each in ancestry)
            yield found(
                "callback-model",
                node,
                base,
                rewrite=functools.partial(_set_model, target=node, base=base, is_overridden=is_overridden),
            )
    elif type(node) is ast.Subscript and literal(node.slice) in _LOST_PARAMS and type(node.ctx) is ast.Load:
        owner: Any = node.value
        if (
            getattr(owner, "attr", "") == "params"
            and is_self(owner.value)
            and "params" not in sight.facts.assigned
        ):
            base = api_class(sight, owner.value, data.CALLBACK)
            if base:
                yield found("callback-params", node, base, certain=False)


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    method: Any = use.function.node
    is_early = method.name in ("__init__", "on_train_begin", "on_epoch_end")
    base = objects.extends(use.cls, data.CALLBACK) if is_early else None
    if base is None or base.name not in _MONITORS or use.sight.source.matches(_SETS_MONITOR_OP):
        return
    attributes = (
        each for each in inside(method) if getattr(each, "attr", "") in ("monitor_op", "on_epoch_end")
    )
    first = min(attributes, key=start_of, default=None)
    if first and first.attr == "monitor_op" and is_self(first.value):
        yield found("monitor-op-unset", first, base, certain=False)


def _set_model(editor: Editor, target: ast.Attribute, base: Ref, is_overridden: bool) -> None:
    statement = around(editor.source).parents[target]
    if type(statement) is not ast.Assign or len(statement.targets) > 1 or type(statement.value) is ast.Tuple:
        raise Unsafe
    callback, model = editor.source.text(target.value), editor.source.text(statement.value)
    if is_overridden:
        editor.replace(
            statement, f"{editor.name(base.respell(data.CALLBACK))}.set_model({callback}, {model})"
        )
    else:
        editor.replace(statement, f"{callback}.set_model({model})")


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    if ref.name == "LearningRateScheduler":
        schedule = argument(node, "schedule", 0)
        function = own_function(sight, schedule)
        if schedule and api_class(sight, schedule, _SCHEDULE):
            yield found(
                "scheduler-returns-tensor",
                schedule,
                ref,
                certain=False,
                rewrite=lambda editor: _give_floats(editor, schedule),
            )
        elif function:
            yield found(
                "scheduler-returns-tensor",
                schedule,
                ref,
                holds=lambda: _tensor_results(function, sight),
                rewrite=lambda editor: _make_floats(editor, _tensor_results(function, sight)),
            )
        return
    restores = argument(node, "restore_best_weights", 6)
    if restores and use.call.value(restores):
        yield found("early-stopping-restores", restores, ref, age=COMMON)
    monitor = use.call.values(["monitor"]).get("monitor")
    name = monitor[len("val_") :] if isinstance(monitor, str) and monitor.startswith("val_") else monitor
    if not isinstance(name, str) or name == "loss" or len(node.args) > 4 or argument(node, "mode"):
        return
    is_own = type(only(sight.scope.get(name))) is Function
    if is_own or _is_of_no_metric(name, around(sight.source)):
        mode = "max" if name.endswith(("acc", "accuracy", "auc")) else "min"
        yield found(
            "monitor-needs-mode",
            node,
            ref,
            what="" if is_own else f"`EarlyStopping` may not know whether '{monitor}' should rise or fall",
            certain=is_own,
            rewrite=lambda editor: editor.add_keyword(node, "mode", repr(mode)),
        )
    elif re.fullmatch(_RISES, name):
        yield found("monitor-direction", node, ref, age=COMMON)


def _letters(name: str) -> str:
    return name.replace("_", "").rstrip("0123456789").lower()


def _is_of_no_metric(key: str, code: Surroundings) -> bool:
    """Whether it is that of one of several outputs, or one that a callback or a step adds to the logs."""
    given = [argument(call, "metrics") for call in code.calls["compile"]]
    parts = [part for each in filter(None, given) for part in ast.walk(code.definition(each))]
    names = {
        str(getattr(each, "value", "") if type(each) is ast.Constant else last_name(each)) for each in parts
    }
    is_in_sight = bool(given) and all(
        type(code.definition(each)) in _LITERALS for each in filter(None, given)
    )
    is_renamed = key in ("acc", "mean_absolute_error", "mean_squared_error")  # Another rule mends those.
    return is_in_sight and not is_renamed and _letters(key) not in set(map(_letters, names))


def _give_floats(editor: Editor, schedule: ast.expr) -> None:
    epoch = editor.speller.free_name("epoch")
    editor.surround(schedule, f"lambda {epoch}: {editor.name('float')}(", f"({epoch}))")


def _make_floats(editor: Editor, tensors: list[ast.expr]) -> None:
    for each in tensors:
        editor.wrap(each, "float")


def _tensor_results(function: Any, sight: uses.Sight) -> list[ast.expr]:
    code = around(sight.source)
    made = {each: code.latest(each) for each in results(function)}
    return [
        each
        for each, value in made.items()
        if type(value) is ast.Call
        and api_class(sight, value.func, _SCHEDULE)
        or last_name(getattr(value, "func", None)) not in ("float", "numpy")
        and any(tensorflow_calls(sight, value))
    ]


CHECK = behaviour_check(
    "callback-model callback-params scheduler-returns-tensor monitor-needs-mode early-stopping-restores "
    "monitor-direction monitor-op-unset",
    {uses.Watched: _judge_syntax, uses.Method: _judge_method, uses.ApiCall: _judge_call},
    watched=["model", *_LOST_PARAMS],
    calls=["LearningRateScheduler", "EarlyStopping"],
)
