"""Losses, metrics and targets are matched to a model's outputs as only Keras 2 matched them."""

from __future__ import annotations

import ast
import functools
import itertools
from typing import Any, Iterator

from tfcompat._records import NamedTuple
from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    api_class,
    argument,
    around,
    own_function,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import is_pure, literal
from tfcompat.upgrade._resolve.places import last_name

_SEQUENCES = (ast.List, ast.Tuple)
_SCORES = ("evaluate", "evaluate_generator", "train_on_batch", "test_on_batch")
_MOST_SCORES = 10
_TAKE_TARGETS = ("fit", "evaluate", "train_on_batch", "test_on_batch")


class _Outputs(NamedTuple):
    length: int  # 0 if the source does not show it
    names: list[Any]  # in their order, as far as they are written out
    is_dict: bool = False
    is_collected: bool = False  # a loop makes them, so there are likely several


_UNKNOWN = _Outputs(0, [])


def _outputs_of(model: ast.expr, code: Surroundings) -> _Outputs:
    made, *others = [each for each in origins(model, code) if literal(each) is not None] or [model]
    is_functional = not others and type(made) is ast.Call and last_name(made.func) == "Model"
    given = argument(made, "outputs", 1) if is_functional else None
    if given is None:
        return _UNKNOWN
    whole, *others = origins(given, code)
    if type(whole) is ast.ListComp or code.method_calls(given, "append", "extend", "insert"):
        return _Outputs(0, [], is_collected=True)
    if others or code.method_calls(given, "pop", "update"):
        return _UNKNOWN
    if type(whole) is ast.Dict:
        return _Outputs(len(whole.keys), _keys(whole), True) if all(whole.keys) else _UNKNOWN
    items = whole.elts if isinstance(whole, _SEQUENCES) else [whole]
    layers = [getattr(origins(each, code)[0], "func", None) for each in items]
    if ast.Starred in map(type, items) or items == [whole] and not _has_one_output(layers[0]):
        return _UNKNOWN
    names = (argument(each, "name") if type(each) is ast.Call else None for each in layers)
    return _Outputs(len(items), [literal(each) for each in names if each])


def _has_one_output(layer: Any) -> bool:
    name = last_name(getattr(layer, "func", None))
    return name in ("Dense", "Activation", "ReLU", "Softmax", "Lambda", "Reshape") or name.startswith("Conv")


def _keys(mapping: Any) -> list[Any]:
    return [literal(each) for each in getattr(mapping, "keys", ()) if each]


def _outputs_by_losses(compiling: ast.Call, code: Surroundings) -> _Outputs:
    """For a model that is made elsewhere."""
    for given in filter(None, (argument(compiling, "loss", 1), argument(compiling, "loss_weights"))):
        whole = code.definition(given)
        if type(whole) is ast.Dict and all(whole.keys):
            return _Outputs(len(whole.keys), _keys(whole), is_dict=True)
        if isinstance(whole, _SEQUENCES) and ast.Starred not in map(type, whole.elts):
            return _Outputs(len(whole.elts), [])
    return _UNKNOWN


def _judge_compile(use: uses.ApiCall, model: ast.expr) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    loss, metrics, weights = (
        argument(node, "loss", 1),
        argument(node, "metrics"),
        argument(node, "loss_weights"),
    )
    if len(getattr(weights, "elts", None) or getattr(weights, "keys", ())) > 1 and loss is not None:
        if type(literal(loss)) is str or own_function(sight, loss) or api_class(sight, loss, usage.LOSS):
            yield found(
                "loss-per-output", loss, ref, rewrite=lambda editor: _repeat_loss(editor, loss, weights)
            )
    if metrics is None and type(loss) is not ast.Dict:
        return
    code = around(sight.source)
    outputs = _outputs_of(model, code)
    if type(loss) is ast.Dict and 0 < len(loss.keys) < outputs.length:
        yield found("loss-for-each-output", loss, ref, certain=False)  # It is `fit` that raises.
    if type(loss) is ast.Dict and len(loss.keys) == 1 and outputs.length == 1 and not outputs.is_dict:
        for batch in _batches_with_key(_keys(loss), code):
            yield found("targets-of-one-output", batch, ref, age=EITHER, certain=False)
    if not outputs.length:
        by_losses = _outputs_by_losses(node, code)
        outputs = by_losses if by_losses.length else outputs
    listed: Any = code.definition(metrics) if metrics else None
    is_flat = isinstance(listed, _SEQUENCES) and not any(isinstance(each, _SEQUENCES) for each in listed.elts)
    if is_flat and listed.elts and (outputs.length > 1 or outputs.is_collected):
        problem = found(
            "metrics-per-output",
            metrics,
            ref,
            age=EITHER,
            certain=outputs.length > 1,
            rewrite=lambda editor: _repeat(editor, metrics, outputs, model, sight),
        )
        if len(listed.elts) == outputs.length and not outputs.is_dict:  # Each output then gets one of them.
            problem.fails, problem.silent = problem.silent, problem.fails
            problem.span = (problem.fails, problem.silent)
        elif outputs.length and len(listed.elts) != outputs.length:
            problem.old = None
        yield problem
    if listed and (outputs.length > 1 or type(listed) is ast.Dict) and _is_reordered(listed, outputs):
        made = set(origins(model, code))
        later = (each for name in _SCORES for each in code.calls[name] if each.lineno >= node.lineno)
        for call in itertools.islice(later, _MOST_SCORES):
            if made.isdisjoint(origins(getattr(call.func, "value", call.func), code)):
                continue
            if not argument(call, "return_dict") and type(code.parents[call]) is not ast.Expr:
                yield found("evaluate-order", call, ref, age=EITHER)


def _batches_with_key(keys: list[Any], code: Surroundings) -> Iterator[ast.expr]:
    """The targets in pairs that a generator or a dataset may give, if they are dicts with just these keys."""
    for node, parent in code.parents.items():
        if type(parent) is ast.Tuple and parent.elts[1:2] == [node]:
            is_of_fit = getattr(code.parents[parent], "arg", "") == "validation_data"
            if not is_of_fit and _keys(code.definition(node)) == keys:
                yield parent.elts[1]


def _is_reordered(metrics: Any, outputs: _Outputs) -> bool:
    """Whether the outputs, or the metrics of one, are not in the order of their names."""
    groups = getattr(metrics, "values", None) or getattr(metrics, "elts", [])
    if type(metrics) is ast.BinOp:  # As in `[["mae"]] * 2`.
        groups = getattr(metrics.left, "elts", [])
    orders = [outputs.names, _keys(metrics)]
    for group in (metrics, *groups):
        items = [each for each in getattr(group, "elts", ()) if not isinstance(each, _SEQUENCES)]
        orders.append([_metric_name(each) for each in items])
    return any(all(type(each) is str for each in order) and order != sorted(order) for order in orders)


def _metric_name(metric: Any) -> object:
    if type(metric) is ast.Call:
        name = argument(metric, "name")
        return literal(name) if name else last_name(metric.func).lower()
    return last_name(metric) or literal(metric)


def _repeat_loss(editor: Editor, loss: ast.expr, weights: Any) -> None:
    if type(weights) is ast.Dict:
        raise Unsafe("give a dict of losses, with the keys of `loss_weights`")
    editor.surround(loss, "[", f"] * {len(weights.elts)}")


def _repeat(editor: Editor, metrics: ast.expr, outputs: _Outputs, model: ast.expr, sight: uses.Sight) -> None:
    items = around(sight.source).definition(metrics).elts
    if not all(type(literal(each)) is str or own_function(sight, each) for each in items):
        raise Unsafe("each output needs metric objects of its own")
    if outputs.is_dict:
        if not all(type(each) is str for each in outputs.names):
            raise Unsafe
        editor.surround(metrics, f"{editor.name('dict')}.fromkeys({outputs.names!r}, ", ")")
    elif outputs.length:
        editor.surround(metrics, "[", f"] * {outputs.length}")
    elif is_pure(model):
        editor.surround(metrics, "[", f"] * {editor.name('len')}({editor.source.text(model)}.outputs)")
    else:
        raise Unsafe


def _judge_targets(use: uses.ApiCall, model: ast.expr) -> Iterator[Problem]:
    node, source = use.call.node, use.sight.source
    validation = getattr(argument(node, "validation_data"), "elts", [])
    for given in filter(None, (argument(node, "y", 1), *validation[1:2])):
        whole: Any = around(source).definition(given) if source.has(b"{") else None
        if type(whole) is ast.Dict and len(whole.keys) == 1 and str in map(type, _keys(whole)):
            outputs = _outputs_of(model, around(source))
            if not outputs.is_dict and outputs.length < 2:
                key = repr(_keys(whole)[0])
                yield found(
                    "targets-of-one-output",
                    given,
                    use.call.ref,
                    age=EITHER if outputs.length else COMMON,
                    certain=bool(outputs.length),
                    rewrite=functools.partial(_take_item, targets=given, key=key) if outputs.length else None,
                )


def _take_item(editor: Editor, targets: ast.expr, key: str) -> None:
    if type(targets) is ast.Dict:
        editor.replace(targets, editor.source.text(targets.values[0]))
    else:
        editor.surround(targets, "", f"[{key}]")


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref, callee = use.call.ref, use.call.node.func
    if ref.on_instance and type(callee) is ast.Attribute and ref.parent and ref.parent.inherits(usage.MODEL):
        yield from (_judge_compile if ref.name == "compile" else _judge_targets)(use, callee.value)


CHECK = behaviour_check(
    "metrics-per-output loss-per-output loss-for-each-output evaluate-order targets-of-one-output",
    {uses.ApiCall: _judge},
    calls=["compile", *_TAKE_TARGETS],
)
