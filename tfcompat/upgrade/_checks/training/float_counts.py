"""A count of steps, units or filters is no int of Python, which Keras 2 made of it."""

from __future__ import annotations

import ast
import functools
from typing import Any, Callable, Iterable, Iterator

from tfcompat.upgrade._checks.keras.origins import container_of, is_numpy_call, origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, argument, around, named
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found, move_to
from tfcompat.upgrade._checks.training.batches import LOOPS
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.places import last_name

_STEPS = ("steps_per_epoch", "validation_steps", "steps")
_SIZES = {
    "Dense": "units",
    "Embedding": "input_dim",
    **{f"Conv{rank}D{suffix}": "filters" for rank in "123" for suffix in ("", "Transpose")},
    **dict.fromkeys(["SeparableConv1D", "SeparableConv2D"], "filters"),
    **dict.fromkeys(["GRU", "SimpleRNN"], "units"),
    "UpSampling1D": "size",
}
_REFUSE_NUMPY = ("Dense", "Embedding", "GRU", "SimpleRNN", "UpSampling1D")
_ROUNDINGS = ("ceil", "floor", "rint", "trunc", "round", "around")
_KEEP_NUMPY_TYPE = ("prod", "product", "sum", "max", "amax", "min", "amin", "choice", "int32", "int64")
_DEEPEST = 3

Quantifier = Callable[[Iterable[bool]], bool]


def _is_whole_float(node: Any, sight: uses.Sight) -> bool:
    """NumPy and TensorFlow round to a float, where the ``math`` module gives an int."""
    if last_name(getattr(node, "func", None)) == "numpy":
        node = getattr(node.func, "value", None)
    if type(node) is not ast.Call or last_name(node.func) not in _ROUNDINGS or not node.args:
        return False
    if getattr(named(sight, node.func), "path", "").startswith(("numpy.", "tensorflow.")) or is_numpy_call(
        node
    ):
        return last_name(node.func) in ("ceil", "floor") or _is_float(node.args[0], sight, any, 1)
    return False


def _is_float(node: Any, sight: uses.Sight, of_origins: Quantifier, depth: int = 0) -> bool:
    def is_one(each: Any) -> bool:
        if type(each) is ast.BinOp:
            parts = [each.left, each.right]
            return type(each.op) is ast.Div or any(_is_float(p, sight, of_origins, depth + 1) for p in parts)
        if type(each) is ast.Call and getattr(each.func, "id", "") in ("max", "min"):
            return of_origins(_is_float(part, sight, of_origins, depth + 1) for part in each.args)
        if type(each) is ast.Name:
            return type(getattr(code.parents[each], "op", None)) is ast.Div  # As in `size /= 2`.
        return _is_whole_float(each, sight) or type(each) is ast.Constant and type(each.value) is float

    code = around(sight.source)
    return depth <= _DEEPEST and of_origins(map(is_one, origins(node, code)))


def _is_numpy_number(node: Any, code: Surroundings, depth: int = 0) -> bool:
    if type(node) is ast.BinOp:
        sides = (each for side in (node.left, node.right) for each in origins(side, code))
        return depth < _DEEPEST and any(_is_numpy_number(each, code, depth + 1) for each in sides)
    whole = container_of(node, code)
    if whole:
        made = (each for each in origins(whole, code) if is_numpy_call(each))
        return any(last_name(each.func) != "shape" for each in made)
    if type(node) is ast.Call and not node.args:  # As in `labels.max()`.
        return getattr(node.func, "attr", "") in ("max", "min")
    return is_numpy_call(node) and last_name(node.func) in _KEEP_NUMPY_TYPE


def _is_number(node: Any, sight: uses.Sight) -> bool:
    is_count = type(node) is ast.BinOp or last_name(getattr(node, "func", None)) in (
        "len",
        "int",
        "max",
        "min",
    )
    return is_count or type(getattr(node, "value", None)) is int or _is_float(node, sight, all)


def _passed(use: uses.ApiCall, name: str) -> Any:
    """The argument, also if it stands in a dict that the call unpacks."""
    word = use.call.unpacked.get(name)
    if word is None:
        return argument(use.call.node, name)
    options = around(use.sight.source).definition(word.value)
    if type(options) is ast.Dict:
        items = zip(options.keys, options.values)
        return next((value for key, value in items if getattr(key, "value", None) == name), None)
    return argument(options, name) if type(options) is ast.Call else None


def _round(editor: Editor, count: ast.expr, is_whole: bool) -> None:
    move_to(editor, count)
    editor.wrap(count, "int" if is_whole else "math.ceil")


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node, sight = use.call.ref, use.call.node, use.sight
    is_layer = ref.name in _SIZES
    if is_layer != bool(ref.kind("class")) or sight.source.python2:  # There a division may give an int.
        return
    for given in [argument(node, _SIZES[ref.name], 0)] if is_layer else [_passed(use, n) for n in _STEPS]:
        if given is None or type(given) is ast.Constant and type(given.value) is not float:
            continue
        code = around(sight.source)
        values = origins(given, code)
        of_numpy = [ref.name in _REFUSE_NUMPY and _is_numpy_number(each, code) for each in values]
        if any(of_numpy) or _is_float(given, sight, any):
            is_whole = is_layer or all(_is_whole_float(each, sight) for each in values)
            is_given = is_layer or all(_is_number(each, sight) for each in values)  # Steps may be None.
            yield found(
                "float-units" if is_layer else "float-steps",
                given,
                ref,
                # Only the latest releases of Keras 3 look at the size of a vocabulary.
                certain=ref.name != "Embedding" and (all(of_numpy) or _is_float(given, sight, all)),
                rewrite=functools.partial(_round, count=given, is_whole=is_whole) if is_given else None,
            )


CHECK = behaviour_check("float-steps float-units", {uses.ApiCall: _judge}, calls=[*LOOPS, *_SIZES])
