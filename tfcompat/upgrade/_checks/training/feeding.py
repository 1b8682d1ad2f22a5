"""``fit`` draws batches from an iterator, a generator or a dataset in another way."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    argument,
    around,
    inside,
    own_function,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._checks.training.batches import LOOPS, SEQUENCE
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.places import last_name

_ITERATORS = ("zip", "iter", "map", "cycle", "chain", "islice", "as_numpy_iterator")
_LOSE_SHAPE = ("from_generator", "py_function", "numpy_function")
_GIVE_SHAPE = (b"set_shape", b"ensure_shape", b"reshape")


def _is_generator(made: Any, sight: uses.Sight) -> bool:
    function = own_function(sight, made.func) if type(made) is ast.Call else None
    return (
        type(made) is ast.GeneratorExp
        or bool(function)
        and any(type(each) in (ast.Yield, ast.YieldFrom) for each in inside(function))
    )


def _is_iterator(made: Any) -> bool:
    callee = getattr(made, "func", None)
    is_plain = type(callee) is ast.Name or last_name(getattr(callee, "value", None)) == "itertools"
    return last_name(callee) in _ITERATORS and (is_plain or last_name(callee) == "as_numpy_iterator")


def _leaves_batches(steps: Any, is_sequence: bool, code: Surroundings) -> bool:
    """Whether the count is rounded down, or is a bare number for a `Sequence`."""
    steps = code.latest(steps)
    if type(steps) is ast.Constant:
        return steps.value is not None and is_sequence
    if type(steps) is ast.Call and last_name(steps.func) == "int" and steps.args:
        return type(getattr(steps.args[0], "op", None)) in (ast.Div, ast.FloorDiv)
    return type(getattr(steps, "op", None)) is ast.FloorDiv


def _judge_loop(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    code = around(sight.source)
    x, validation = argument(node, "x", 0) or argument(node, "generator"), argument(node, "validation_data")
    for given in filter(None, (x, validation)):
        if _is_iterator(code.latest(given)):
            yield found(
                "iterator-as-data",
                given,
                ref,
                rewrite=functools.partial(_make_generator, iterator=given),
            )
    if validation and _is_generator(code.latest(validation), sight):
        yield found("validation-generator", validation, ref, age=COMMON)
    steps = argument(node, "steps_per_epoch", 1 if ref.name == "fit_generator" else None)
    if x and steps and not code.calls["repeat"]:
        made = code.latest(x)
        is_sequence = bool(api_class(sight, x, SEQUENCE)) or last_name(
            getattr(made, "func", None)
        ).startswith("flow")
        if not (_is_generator(made, sight) or _is_iterator(made)) and _leaves_batches(
            steps, is_sequence, code
        ):
            yield found("steps-per-epoch-leftover", steps, ref, age=EITHER)


def _make_generator(editor: Editor, iterator: ast.expr) -> None:
    batch = editor.speller.free_name("batch")
    editor.surround(iterator, f"({batch} for {batch} in ", ")")


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, source = use.call.ref, use.call.node, use.sight.source
    if ref.name not in _LOSE_SHAPE:
        if ref.on_instance and ref.parent and ref.parent.inherits(usage.MODEL):
            yield from _judge_loop(use)
    elif source.has(b"keras") and not source.has(*_GIVE_SHAPE):
        if ref.name == "from_generator":
            has_shape = (
                argument(node, "output_shapes", 2)
                or argument(node, "output_signature")
                or source.has(b"padded_batch")
            )
        else:
            has_shape = False
        reaches_keras = (
            source.has(b".fit(", b".evaluate(") or use.function and use.function.node.name == "call"
        )
        if reaches_keras and not has_shape:
            yield found("data-of-unknown-rank", node, ref, age=EITHER, certain=False)


CHECK = behaviour_check(
    "iterator-as-data validation-generator steps-per-epoch-leftover data-of-unknown-rank",
    {uses.ApiCall: _judge},
    calls=[*LOOPS, *_LOSE_SHAPE],
)
