"""An attribute that the history does not record, as it is private or set at run time, is gone or changed."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import api_class, around, inside
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, OLD, behaviour_check, found, members
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import attribute_name
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, only

# Each rule, and the class whose instances lack its members.
_LOST = {
    "layer-private-attribute": usage.LAYER,
    "model-input-names": usage.MODEL,
    "optimizer-private-attribute": usage.OPTIMIZER,
    "callback-validation-data": data.CALLBACK,
}
_NOW_PUBLIC = ("_compute_dtype", "_dtype", "_name", "_autocast")
_SETTING = "optimizer-setting-variable"
_OF_SCHEDULE = "optimizer-schedule-attribute"
_AXIS = "normalization-axis-list"
_OLD_KEY = "batch_input_shape"


@functools.lru_cache(maxsize=None)
def rules_by_member() -> dict[str, str]:
    return {name: identifier for identifier in (*_LOST, _SETTING) for name in members(identifier)}


def is_the_users(node: ast.Attribute, sight: uses.Sight) -> bool:
    """Whether the code itself defines the attribute, or tests for it."""
    name, held = node.attr, only(sight.value(node.value))
    ancestry = held.of.ancestry() if type(held) is Instance else []
    return (
        name in sight.facts.assigned
        or name in sight.facts.defined
        or sight.source.has(f"'{name}'".encode(), f'"{name}"'.encode())
        or any(name in each.members or each.home and each.home.assigns(each, name) for each in ancestry)
    )


def _judge_attribute(node: ast.Attribute, identifier: str, sight: uses.Sight) -> Iterator[Problem]:
    owner = api_class(sight, node.value, _LOST.get(identifier, usage.OPTIMIZER))
    if owner is None or owner.inherits(data.METRIC):  # A metric was a layer, and has other attributes now.
        return
    if identifier == _SETTING:
        code = around(sight.source)
        taker = code.call_taking(node)
        if (
            last_name(code.parents[node]) in ("assign", "numpy")
            or taker
            and last_name(taker.func) == "set_value"
        ):
            yield found(identifier, node, owner)
        return
    span = attribute_name(sight.source, node)
    yield found(
        identifier,
        node,
        owner,
        what=f"`{owner.shown}` has no `{node.attr}`",
        certain=False,  # A subclass may set it.
        holds=lambda: not is_the_users(node, sight),
        rewrite=(lambda editor: editor.replace_between(*span, node.attr[1:]))
        if node.attr in _NOW_PUBLIC
        else None,
    )


def _judge_schedule(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    rate = node.value
    if last_name(rate) in ("lr", "learning_rate", "schedule") and sight.source.has(b"keras"):
        rate = around(sight.source).definition(rate)
        if type(rate) is ast.Attribute and rate.attr in ("lr", "learning_rate"):
            owner = api_class(sight, rate.value, usage.OPTIMIZER)
            if owner:
                yield found(_OF_SCHEDULE, node, owner, certain=False)


def _is_read_as_list(node: ast.expr, reader: Any) -> bool:
    if type(reader) is ast.Subscript:
        return reader.value is node
    if type(reader) is ast.Compare:
        return isinstance(reader.ops[0], (ast.In, ast.NotIn)) and reader.left is not node
    if type(reader) is ast.Call:
        return last_name(reader.func) in ("len", "enumerate")
    return getattr(reader, "iter", None) is node


def _judge_axis(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    layer = api_class(sight, node.value, "tf.keras.layers.BatchNormalization")
    if layer and _is_read_as_list(node, around(sight.source).parents[node]):
        yield found(_AXIS, node, layer, certain=False, holds=lambda: "axis" not in sight.facts.assigned)


def _judge_test(call: ast.Call, sight: uses.Sight) -> Iterator[Problem]:
    """``if not hasattr(optimizer, "lr"): raise``, which hides what follows from every other check."""
    code = around(sight.source)
    test = code.parents[call]
    branch = code.parents[test]
    if type(test) is ast.UnaryOp and type(branch) is ast.If and type(branch.body[-1]) is ast.Raise:
        owner: Ref | None = api_class(sight, call.args[0], usage.OPTIMIZER)
        if owner or "optimizer" in last_name(call.args[0]):
            key = call.args[1]
            yield found(
                "optimizer-has-lr",
                key,
                owner or sight.keras,
                certain=False,
                rewrite=lambda editor: _rename_rate(editor, call),
            )


def _rename_rate(editor: Editor, test: ast.Call) -> None:
    """In the test, and wherever its function reads the attribute that it guards."""
    (optimizer, key), text = test.args, editor.source.text
    editor.replace(key, text(key).replace("lr", "learning_rate"))
    for node in inside(around(editor.source).scope(test)):
        if type(node) is ast.Attribute and node.attr == "lr" and text(node.value) == text(optimizer):
            editor.replace_between(*attribute_name(editor.source, node), "learning_rate")


def _judge_config_type(node: ast.Subscript, sight: uses.Sight) -> Iterator[Problem]:
    """An input layer's is still a name."""
    made = around(sight.source).definition(node.value) if sight.source.has(b"get_config()") else None
    if type(made) is ast.Call and last_name(made.func) == "get_config":
        layer = api_class(sight, getattr(made.func, "value", made))
        if layer and layer.name != "InputLayer":
            yield found("config-dtype", node, layer, age=COMMON)


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    kind, sight = type(node), use.sight
    if kind is ast.Attribute:
        if node.attr == "_keras_history":
            reader = around(sight.source).parents[node]
            if getattr(reader, "attr", "") == "layer":
                span = sight.source.span(node)[1], sight.source.span(reader)[1]
                yield found(
                    "keras-history-layer",
                    reader,
                    sight.keras,
                    rewrite=lambda editor: editor.replace_between(*span, "[0]"),
                )
        elif node.attr == "axis":
            yield from _judge_axis(node, sight)
        elif node.attr in members(_OF_SCHEDULE):
            yield from _judge_schedule(node, sight)
        elif node.attr in rules_by_member() and type(node.ctx) is ast.Load:
            yield from _judge_attribute(node, rules_by_member()[node.attr], sight)
    elif kind is ast.Call:
        if len(node.args) == 2 and last_name(node.func) == "hasattr" and literal(node.args[1]) == "lr":
            yield from _judge_test(node, sight)
    elif kind is ast.Subscript and literal(node.slice) == "dtype" and type(node.ctx) is ast.Load:
        yield from _judge_config_type(node, sight)
    elif kind is ast.Subscript and literal(node.slice) == _OLD_KEY and type(node.ctx) is ast.Load:
        whole = around(sight.source).definition(node.value)
        is_from_keras = any(last_name(each) == "get_config" for each in ast.walk(whole))
        if is_from_keras or "config" in sight.source.text(node.value):
            key = node.slice
            yield found(
                "config-batch-shape",
                key,
                sight.keras,
                age=OLD if is_from_keras else COMMON,
                certain=False,
                holds=lambda: not sight.source.has(b'batch_shape"', b"batch_shape'"),
                rewrite=(lambda editor: editor.replace(key, sight.source.text(key).replace("_input", "")))
                if is_from_keras
                else None,
            )


CHECK = behaviour_check(
    " ".join(
        [
            *_LOST,
            _SETTING,
            _OF_SCHEDULE,
            _AXIS,
            "optimizer-has-lr config-batch-shape config-dtype",
            "keras-history-layer",
        ]
    ),
    {uses.Watched: _judge},
    watched=lambda: [
        *rules_by_member(),
        *members(_OF_SCHEDULE),
        "axis",
        "dtype",
        "hasattr",
        "_keras_history",
        _OLD_KEY,
    ],
)
