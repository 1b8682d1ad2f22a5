"""A recurrent layer or its cell keeps to the terms that Keras 2 set between them."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import (
    api_class,
    argument,
    around,
    inside,
    is_self,
    parameters,
    results,
    starts_sequential,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Instance, only

_RESET = "reset_states"
_BUILT_IN = ("LSTM", "GRU", "SimpleRNN")


def _has_tensor_shape(size: ast.AST) -> bool:
    return any(last_name(each) == "TensorShape" for each in ast.walk(size))


def _judge_assignment(use: uses.OwnAssignment) -> Iterator[Problem]:
    if use.target.attr == "state_size" and use.written and _has_tensor_shape(use.written):
        layer = objects.extends(use.cls, usage.LAYER)
        if layer:
            yield found("cell-state-size", use.written, layer, certain=False)


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    node: Any = use.function.node
    layer = (
        objects.extends(use.cls, usage.LAYER) if node.name in ("state_size", "get_initial_state") else None
    )
    if layer is None:
        return
    if node.name == "state_size":
        yield from (
            found("cell-state-size", each, layer, certain=False)
            for each in filter(_has_tensor_shape, results(node))
        )
        return
    names = parameters(use.function)
    lost = {"inputs", "dtype"}.intersection(names)
    # Code that tests one of them is ready for None.
    tested = {getattr(each.left, "id", "") for each in inside(node) if type(each) is ast.Compare}
    tested.update(getattr(each.values[0], "id", "") for each in inside(node) if type(each) is ast.BoolOp)
    is_needed = any(getattr(each, "id", "") in lost - tested for each in inside(node))
    if "batch_size" in names and (
        is_needed or lost.intersection(names[: len(names) - len(node.args.defaults)])
    ):
        yield found("cell-initial-state", node, layer, certain=False)


def _judge_layer_call(use: uses.LayerCall) -> Iterator[Problem]:
    word = next((each for each in use.node.keywords if each.arg == "inputs"), None)
    is_own = hasattr(use.layer, "of") and use.layer.of.method("call")
    if word and not is_own and any(map(use.base.inherits, usage.RECURRENT)):
        start = use.sight.source.span(word)[0]
        yield found(
            "rnn-inputs-keyword",
            word.value,
            use.base,
            rewrite=lambda editor: editor.replace_between(start, start + len("inputs"), "sequences"),
        )


def _judge_reset(use: uses.Watched) -> Iterator[Problem]:
    """A layer of unknown class is a recurrent one, as no other took values here."""
    node: Any = use.node
    sight = use.sight
    if getattr(node, "attr", "") != _RESET or not sight.source.has(b"keras"):
        return
    code = around(sight.source)
    held, call = only(sight.value(node.value)), code.call_of(node)
    is_of_variable = any(code.writes(each) for each in ast.walk(node.value) if type(each) is ast.Name)
    is_judged_by_signature = type(held) is Ref and not held.approximate
    values = call and argument(call, "states", 0)
    if values and is_of_variable and type(held) is not Instance and not is_judged_by_signature:
        yield found(
            "reset-states-values",
            values,
            sight.keras,
            certain=False,
            holds=lambda: _RESET not in sight.facts.defined,
        )


def _give_shape(editor: Editor, word: ast.keyword) -> None:
    editor.replace(word, f"input_shape=(None, {editor.source.text(word.value)})")


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    node: Any = use.call.node
    if use.call.ref.name in _BUILT_IN:
        word = use.call.keywords.get("input_dim")
        if (
            word
            and not {"input_length", "input_shape"} & set(use.call.keywords)
            and starts_sequential(node, around(use.sight.source))
        ):
            yield found(
                "rnn-input-dim", word.value, use.call.ref, rewrite=lambda editor: _give_shape(editor, word)
            )
        return
    receiver = getattr(node.func, "value", None)
    layer = api_class(use.sight, receiver, usage.RNN) if receiver and len(node.args) == 1 else None
    if layer and not is_self(receiver):
        given = around(use.sight.source).latest(node.args[0])
        words = " ".join(last_name(each) for each in (node.args[0], *ast.walk(given))).lower()
        if type(given) is not ast.Constant and not any(each in words for each in ("size", "shape", "batch")):
            yield found("rnn-initial-state", node, layer, certain=False)


CHECK = behaviour_check(
    "cell-state-size cell-initial-state rnn-inputs-keyword rnn-initial-state rnn-input-dim "
    "reset-states-values",
    {
        uses.Watched: _judge_reset,
        uses.OwnAssignment: _judge_assignment,
        uses.Method: _judge_method,
        uses.LayerCall: _judge_layer_call,
        uses.ApiCall: _judge_call,
    },
    watched=[_RESET],
    calls=["get_initial_state", *_BUILT_IN],
)
