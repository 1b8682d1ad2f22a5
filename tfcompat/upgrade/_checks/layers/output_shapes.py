"""A ``compute_output_shape`` that Keras 2 never asked, as it traced ``call``, is now believed or misread."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, argument, around, inside, results
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name

_SHAPE = "compute_output_shape"
_OPEN_SIZE = rb"(Input\(|shape=)\s*[(\[]None,"
_REDUCTIONS = [prefix + name for prefix in ("", "reduce_") for name in ("sum", "mean", "max", "min")]


def _drops_axis(result: Any) -> bool:
    """A sum over a new axis gives the input's shape again, so only the axis of the steps counts."""
    if type(result) is not ast.Call or last_name(result.func) not in _REDUCTIONS or len(result.args) > 2:
        return False
    return getattr(argument(result, "axis", 1), "value", None) == 1 and not argument(result, "keepdims")


def _takes_several(call: Any) -> bool:
    """Whether its first statements unpack the input, whatever that is."""
    return any(
        type(each) is ast.Assign
        and type(each.targets[0]) in (ast.Tuple, ast.List)
        and getattr(each.value, "id", None) == call.args.args[1].arg
        for each in call.body
    )


def _changes_shape(call: Any, code: Surroundings) -> bool:
    made = [each for result in results(call) for each in origins(result, code)]
    if not made or len(call.args.args) < 2:
        return False
    if _takes_several(call):
        return all(type(each) in (ast.Call, ast.BinOp) for each in made)
    adds_axis = any(last_name(each) == "stack" for each in inside(call))
    return not adds_axis and all(map(_drops_axis, made))


def _computes_with_size(method: Any) -> bool:
    """Whether it does arithmetic on the second size of its input without asking whether that is known."""
    nodes, shape = list(inside(method)), method.args.args[1].arg
    if any(type(each) in (ast.If, ast.IfExp, ast.BoolOp) for each in nodes):
        return False
    sides = (side for each in nodes if type(each) is ast.BinOp for side in (each.left, each.right))
    return any(
        type(side) is ast.Subscript and last_name(side.value) == shape and literal(side.slice) == 1
        for side in sides
    )


def _judge(use: uses.Method) -> Iterator[Problem]:
    node: Any = use.function.node
    layer = objects.extends(use.cls, usage.LAYER) if node.name in ("call", _SHAPE) else None
    if layer is None or len(node.args.args) < 2 or "compute_output_spec" in use.cls.members:
        return
    shapes, call = results(node), use.cls.method("call")
    if node.name == "call":
        if layer.name == "Embedding" and any(type(each) in (ast.List, ast.Tuple) for each in shapes):

            def use_plain_spec(editor: Editor) -> None:
                if _SHAPE not in use.cls.members:
                    raise Unsafe
                plain = editor.name(layer.respell(usage.LAYER))
                editor.insert_before(node, f"compute_output_spec = {plain}.compute_output_spec")

            yield found("embedding-several-outputs", node, layer, certain=False, rewrite=use_plain_spec)
    elif call and use.sight.source.matches(_OPEN_SIZE) and _computes_with_size(node):
        what = "this works out sizes, which may be None, and is now called"
        yield found("output-shape-trusted", node, layer, what=what, age=COMMON)
    elif call and not call.home and len(shapes) == 1 and shapes[0] is getattr(node.body[-1], "value", None):
        code = around(use.sight.source)
        if code.writes(shapes[0]) == [node.args.args[1]] and _changes_shape(call.node, code):
            what = "this gives the shape of the input, which `call` changes, and is believed"
            yield found("output-shape-trusted", shapes[0], layer, what=what)


CHECK = behaviour_check("output-shape-trusted embedding-several-outputs", {uses.Method: _judge})
