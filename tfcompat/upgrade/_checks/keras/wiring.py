"""A functional model is wired from tensors that Keras 3 holds in another place, or another container."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, api_class, argument, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, OLD, behaviour_check, found, wrapping
from tfcompat.upgrade._edits.splicing import attribute_name
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import only

_MERGES = ("concatenate", "add", "average", "multiply")


def _is_input_layer(layer: Any, code: Surroundings) -> bool | None:
    """None for the first layer of a model that may be a Sequential one, which hides its input layer."""
    if last_name(getattr(layer, "func", None)) == "get_layer":
        name = argument(layer, "name", 0)
        names = (argument(call, "name") for call in code.calls["Input"])
        is_text = type(getattr(name, "value", None)) is str
        return is_text and any(each and literal(each) == name.value for each in names)
    if type(layer) is not ast.Subscript or last_name(layer.value) != "layers" or literal(layer.slice) != 0:
        return False
    model = getattr(layer.value, "value", None)
    makers = {last_name(getattr(each, "func", None)) for each in origins(model, code)} if model else set()
    return makers == {"Model"} or (False if code.calls["Sequential"] else None)


def _judge_input(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    if type(node) is ast.Attribute and node.attr == "input" and type(node.value) in (ast.Call, ast.Subscript):
        is_input = _is_input_layer(node.value, around(sight.source))
        span = attribute_name(sight.source, node)
        if is_input is not False and type(node.ctx) is ast.Load:
            yield found(
                "input-of-input-layer",
                node,
                sight.keras,
                age=OLD if is_input else COMMON,
                certain=False,
                rewrite=(lambda editor: editor.replace_between(*span, "output")) if is_input else None,
            )


def _may_be_sequential(model: ast.expr, sight: uses.Sight) -> bool:
    """One that was loaded or cloned, or that a function takes from any caller under the name ``model``."""
    things = [thing for _, thing in sight.value(model) or () if thing is not None]
    if any(type(each) is Ref and each.of_class and each.of_class.name == "Sequential" for each in things):
        return True
    if last_name(model) != "model" or not all(getattr(each, "approximate", False) for each in things):
        return False
    code = around(sight.source)
    made = origins(model, code)
    return any(
        type(each) is ast.arg or last_name(getattr(each, "func", None)) == "load_model" for each in made
    )


def _judge_sequential(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    if (
        type(node) is not ast.Attribute
        or node.attr not in ("input", "output")
        or type(node.ctx) is not ast.Load
    ):
        return
    held, model = only(sight.value(node.value)), api_class(sight, node.value, usage.SEQUENTIAL)
    if model and not getattr(held, "approximate", False):
        code = around(sight.source)
        given = [each for call in map(code.call_of, code.reads(node.value)) if call for each in call.args]
        yield found(
            "sequential-input",
            node,
            model,
            certain=not given,  # Only a call on the tensors of a functional model gives it an input.
            holds=lambda: not objects.first_symbolic([sight.value(each) for each in given]),
            rewrite=lambda editor: editor.surround(node, "", "s[0]"),
        )
    elif sight.value(node) and _may_be_sequential(node.value, sight):
        what = f"if this is a Sequential model that was not called, it has no `{node.attr}`"
        problem = found("sequential-input", node, model or sight.keras, what=what, age=COMMON, certain=False)
        problem.cause = around(sight.source).variable(node.value)
        yield problem


def _is_view(node: Any) -> bool:
    return type(node) is ast.Call and not node.args and getattr(node.func, "attr", "") == "values"


def _is_added_to_list(value: ast.AST, code: Surroundings, depth: int = 0) -> bool:
    """Whether it, or a slice of it, is."""
    for read in code.uses(value):
        parent = code.parents[read]
        if type(parent) is ast.BinOp and ast.List in (type(parent.left), type(parent.right)):
            return True
        is_sliced = type(getattr(parent, "slice", None)) is ast.Slice and parent.value is read
        if is_sliced and not depth and _is_added_to_list(parent, code, 1):
            return True
    return False


def _judge_layer(use: uses.LayerCall) -> Iterator[Problem]:
    node, base = use.node, use.base
    call = use.layer.of.method("call") if hasattr(use.layer, "of") else None
    if node.args and _is_view(node.args[0]) and not call:
        yield found("dict-values-as-inputs", node.args[0], base, rewrite=wrapping(node.args[0], "list"))
    if base.name == "Layer" and not call and _is_whole(use.layer):
        yield found("layer-without-call", node, base, certain=False)
    if not call and use.sight.source.has(b"return_state") and any(map(base.inherits, usage.RECURRENT)):
        code = around(use.sight.source)
        made = code.definition(node.func)
        words = (each for each in ast.walk(made) if getattr(each, "arg", "") == "return_state")
        if any(literal(each.value) is True for each in words) and _is_added_to_list(node, code):  # type: ignore[attr-defined]
            yield found("rnn-outputs-tuple", node, base, rewrite=wrapping(node, "list"))


def _is_whole(layer: Any) -> bool:
    """Whether all its members are in sight, and none takes the place of `call`."""
    if not hasattr(layer, "of"):
        return not layer.approximate
    ancestry = layer.of.ancestry()
    is_open = any(len(each.bases) != 1 or "call" in each.attributes for each in ancestry)
    return not is_open and all({"call", "__call__"}.isdisjoint(each.members) for each in ancestry)


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, given = use.call.ref, argument(use.call.node, "inputs", 0)
    if _is_view(given) and (ref.canonical.startswith("tf.keras.layers.") or ref.inherits(usage.MODEL)):
        yield found("dict-values-as-inputs", given, ref, rewrite=wrapping(given, "list"))


CHECK = behaviour_check(
    "input-of-input-layer dict-values-as-inputs rnn-outputs-tuple layer-without-call sequential-input",
    {
        uses.Watched: lambda use: (*_judge_input(use), *_judge_sequential(use)),
        uses.LayerCall: _judge_layer,
        uses.ApiCall: _judge_call,
    },
    watched=["input", "output"],
    calls=["Model", *_MERGES],
)
