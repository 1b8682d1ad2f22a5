"""``compile`` is given a loss, metric or optimizer that Keras 3 refuses, or hands other labels."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import functions_in
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    argument,
    around,
    inside,
    own_function,
    parameters,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import (
    COMMON,
    EITHER,
    behaviour_check,
    found,
    move_to,
    wrapping,
)
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import only

_LONGEST_CHAIN = 4
_SHAPING = ("reshape", "flatten", "squeeze", "expand_dims", "one_hot")
_NEED_NO_SHAPE = ("sparse_", "arg", "categorical_", "softmax_", "update_state")
# The ops that need integers, and the name and position of that parameter.
_TAKE_INDICES = {
    "one_hot": ("indices", 0),
    "gather": ("indices", 1),
    "embedding_lookup": ("ids", 1),
    "sparse_softmax_cross_entropy_with_logits": ("labels", 0),
}


def _judge_compile(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    if not (ref.on_instance and type(node.func) is ast.Attribute):
        return
    loss, metrics = argument(node, "loss", 1), argument(node, "metrics")
    for each, function in functions_in(metrics, sight) if metrics else ():
        if len(function.args.args) > 1:
            yield from _judge_metric(each, function, ref, sight)
    if metrics and (api_class(sight, metrics, data.METRIC) or own_function(sight, metrics)):
        yield found(
            "compile-metric-object", metrics, ref, rewrite=lambda editor: editor.surround(metrics, "[", "]")
        )
    yield from _judge_evaluations(node, loss, use)
    optimizer = only(sight.value(argument(node, "optimizer", 0)))
    if type(optimizer) is Ref and optimizer.of_class and ".train." in optimizer.path:
        yield found("compile-v1-optimizer", argument(node, "optimizer", 0), ref)
    functions: list[Any] = [function for _, function in functions_in(loss, sight)] if loss else []
    for taker in [loss] if type(loss) is ast.Lambda else functions:
        if taker.args.args:
            yield from _integer_labels(taker, taker.args.args[0], ref, sight)


def _judge_metric(given: ast.expr, function: Any, package: Ref, sight: uses.Sight) -> Iterator[Problem]:
    code, (labels, predictions) = around(sight.source), function.args.args[:2]
    names = {last_name(each) for each in inside(function)}
    # Keras 3 has these functions only for the sake of old code.
    age = COMMON if names.isdisjoint(("K", "backend")) else EITHER
    if _combines_labels(function, code):
        yield found("metric-function-labels", given, package, age=age)
        return
    reads = code.reads(labels)
    takers = [code.call_taking(read) for read in reads]
    is_only_shaped = all(call and last_name(call.func) in ("flatten", "reshape") for call in takers)
    if reads and is_only_shaped and "cast" not in names and len(code.writes(predictions)) == 1:

        def cast(editor: Editor) -> None:
            move_to(editor, function)
            for read in reads:
                editor.wrap(read, "tensorflow.cast", f", {predictions.arg}.dtype")

        what = "a metric of your own gets integer labels as they are, and not as floats,"
        yield found("metric-function-labels", given, package, what=what, age=age, rewrite=cast)


def _judge_evaluations(compiling: Any, loss: ast.expr | None, use: uses.ApiCall) -> Iterator[Problem]:
    source, model = use.sight.source, compiling.func.value
    if (
        loss
        or use.call.open_ended
        or source.has(b"add_loss")
        or type(only(use.sight.value(model))) is not Ref
    ):
        return
    code = around(source)
    if len(code.method_calls(model, "compile")) == 1:
        for call in code.method_calls(model, "evaluate"):
            yield found("evaluate-without-loss", call, use.call.ref, certain=False)


def _takers(value: ast.AST, code: Surroundings) -> Iterator[ast.Call]:
    """The call that it is passed to, and those that take the result in turn."""
    call = code.call_taking(value)
    while call:
        yield call
        call = code.call_taking(call) if last_name(call.func) in ("cast", "convert_to_tensor") else None


def _combines_labels(function: Any, code: Surroundings, position: int = 0) -> bool:
    """Whether it takes its labels into arithmetic or a comparison without first giving them a shape."""
    reads = code.reads(function.args.args[position])
    takers = (last_name(call.func) for read in reads for call in _takers(read, code))
    return bool(reads) and not any(name in _SHAPING or name.startswith(_NEED_NO_SHAPE) for name in takers)


def _is_made_of(node: Any, labels: ast.arg, code: Surroundings, depth: int = 0) -> bool:
    """Whether it is the labels, or a part of them, in any shape."""
    made = code.producer(node)
    if type(made) is ast.Subscript:
        inner: Any = made.value
    elif last_name(getattr(made, "func", None)) in ("reshape", "flatten", "squeeze", "expand_dims"):
        inner = next(iter(made.args), None)
    else:
        return getattr(made, "id", None) == labels.arg
    return inner is not None and depth < _LONGEST_CHAIN and _is_made_of(inner, labels, code, depth + 1)


def _integer_labels(function: Any, labels: ast.arg, package: Ref, sight: uses.Sight) -> Iterator[Problem]:
    for node in inside(function):
        if type(node) is ast.Call and last_name(node.func) in _TAKE_INDICES:
            given = argument(node, *_TAKE_INDICES[last_name(node.func)])
            if (
                given
                and _is_made_of(given, labels, around(sight.source))
                and "ops" != last_name(getattr(node.func, "value", None))
            ):
                yield found(
                    "loss-integer-labels",
                    given,
                    package,
                    certain=False,
                    rewrite=wrapping(given, "tensorflow.cast", ', "int64"'),
                )


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    method = use.function
    node: Any = method.node
    kind = data.METRIC if node.name == "update_state" else usage.LOSS
    base = objects.extends(use.cls, kind) if node.name in ("call", "update_state", "__init__") else None
    if base is None or not parameters(method):
        return
    if node.name == "__init__":
        for parameter, default in zip(reversed(node.args.args), reversed(node.args.defaults)):
            if parameter.arg == "reduction" and literal(default) == "auto":
                text = use.sight.source.text(default).replace("auto", "sum_over_batch_size")
                rewrite = functools.partial(Editor.replace, node=default, text=text)
                yield found("loss-default-auto", default, base, certain=False, rewrite=rewrite)
        return
    if kind == usage.LOSS:
        yield from _integer_labels(node, node.args.args[1], base, use.sight)
    if len(parameters(method)) > 1 and _combines_labels(node, around(use.sight.source), 1):
        yield found(
            "loss-class-labels" if kind == usage.LOSS else "metric-function-labels",
            node.args.args[1],
            base,
            age=COMMON,
        )


CHECK = behaviour_check(
    "loss-integer-labels metric-function-labels compile-v1-optimizer compile-metric-object "
    "evaluate-without-loss loss-class-labels loss-default-auto",
    {uses.ApiCall: _judge_compile, uses.Method: _judge_method},
    calls=["compile"],
)
