"""A tensor of a functional model is used as a tensor of TensorFlow's, which it no longer is."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat.upgrade._checks.keras.origins import is_numpy_call, origins
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, applied, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found, members
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe, attribute_name
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.effects import Effect
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Symbolic, only

KERAS_TENSOR = "keras-tensor"
# Keras 2 could not make a layer of these either, or they act once and not at each step.
_NO_LAYER = frozenset(
    "gradients function cond while_loop map_fn scan rnn print print_tensor eval get_value".split()
)
_GIVE_ONE_TENSOR = ("transpose", "permute_dimensions", "reshape", "stack", "einsum")


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    call, ref = use.call, use.call.ref
    if use.possible_symbolic and objects.gives_tensor(ref) and not call.forwards:
        what = "if this is given a tensor of a functional model, `{}` refuses it"
        yield _refusal(use, use.possible_symbolic, what)
    if use.symbolic is None or call.forwards:
        return
    if ref.canonical in ("tf.keras.backend.ndim", "tf.keras.backend.dtype") and len(call.node.args) == 1:
        yield found(
            "keras-tensor-attribute",
            call.node,
            use.symbolic.made_by,
            what=f"`{ref.shown}` refuses the tensors of a functional model",
            rewrite=lambda editor: _read_attribute(editor, call.node, ref.name),
        )
    elif ref.canonical == "tf.is_tensor":
        yield found("keras-tensor-type", call.node, use.symbolic.made_by, age=EITHER)
    elif objects.computes_in_tensorflow(ref):
        yield _refusal(use, use.symbolic, "`{}` refuses the tensors of a functional model")


def _refusal(use: uses.ApiCall, tensor: Symbolic, what: str) -> Problem:
    """The rewrite is right for any other tensor too."""
    call, ref = use.call, use.call.ref
    problem = found(
        KERAS_TENSOR,
        call.node,
        tensor.made_by,
        what=what.format(ref.shown),
        certain=use.symbolic is not None and objects.is_op(ref),
        rewrite=lambda editor: apply_as_layer(editor, call.node, ref.name, use.sight),
    )
    problem.ref = ref
    problem.narrow(~ref.absent)
    return problem


def _read_attribute(editor: Editor, call: ast.Call, name: str) -> None:
    if type(call.args[0]) not in (ast.Name, ast.Attribute, ast.Subscript):
        raise Unsafe
    tensor = editor.source.text(call.args[0])
    text = (
        f"{editor.name('len')}({tensor}.shape)"
        if name == "ndim"
        else f"{editor.name('tensorflow.as_dtype')}({tensor}.dtype).name"
    )
    editor.replace(call, text)


def apply_as_layer(editor: Editor, call: ast.Call, name: str, sight: uses.Sight) -> None:
    code = around(editor.source)
    if name in _NO_LAYER or code.enclosing(call, ast.Lambda):
        raise Unsafe
    if any(
        _needs_mending(each, editor) for each in sight.facts.effects if each.call and each.call.node is call
    ):
        raise Unsafe  # Once it is wrapped, nothing would look at its arguments.
    if name == "shape" and literal(getattr(code.parents[call], "slice", call)) != 0:
        raise Unsafe("a layer would hide the sizes that are known, so read those from `.shape`")
    editor.wrap(call.func, SHIMS + "op")


def _needs_mending(effect: Effect, editor: Editor) -> bool:
    is_meant_as_new = effect.old is not None and not effect.old & editor.origin
    return bool((effect.fails | effect.silent) & editor.speller.target) and not is_meant_as_new


def _judge_attribute(use: uses.DataAttribute) -> Iterator[Problem]:
    node, owner = use.node, use.owner
    if (
        type(owner) is Symbolic
        and node.attr in members("keras-tensor-attribute")
        and type(node.ctx) is ast.Load
    ):
        yield found(
            "keras-tensor-attribute",
            node,
            owner.made_by,
            what=f"a tensor of a functional model has no `{node.attr}`",
            rewrite=lambda editor: read_shape(editor, node),
        )


def read_shape(editor: Editor, node: ast.Attribute) -> None:
    start, end = attribute_name(editor.source, node)
    call = around(editor.source).call_of(node)
    if node.attr == "_keras_shape":
        editor.replace_between(start, end, "shape")
    elif node.attr == "get_shape" and call:
        editor.surround(call, editor.name("tensorflow.TensorShape") + "(", "")
        editor.replace_between(start, editor.source.span(call)[1], "shape)")


def _judge_comparison(use: uses.DataComparison) -> Iterator[Problem]:
    node = use.node
    if type(use.owner) is Symbolic and type(node.ops[0]) is ast.Eq and len(node.ops) == 1:
        if use.operand is node.left and type(literal(node.comparators[0])) in (int, float):
            yield found(
                "keras-tensor-equality",
                node,
                use.owner.made_by,
                rewrite=lambda editor: _call_equal(editor, node),
            )


def _call_equal(editor: Editor, node: ast.Compare) -> None:
    left, right = editor.source.text(node.left), editor.source.text(node.comparators[0])
    editor.replace(node, f"{editor.name(SHIMS + 'op')}({editor.name('tensorflow.equal')})({left}, {right})")


def _is_of_numpy(node: Any, code: Surroundings, depth: int = 0) -> bool:
    def is_one(each: Any) -> bool:
        parts = [each.left, each.right] if type(each) is ast.BinOp else []
        parts += [each.value] if type(each) is ast.Subscript else []
        return is_numpy_call(each) or depth < 2 and any(_is_of_numpy(part, code, depth + 1) for part in parts)

    return any(map(is_one, origins(node, code)))


def _judge_operation(node: ast.BinOp, sight: uses.Sight) -> Iterator[Problem]:
    """On the left, NumPy tries to make an array of the tensor. On the right, its type wins."""
    for array, other in ((node.left, node.right), (node.right, node.left)):
        held = sight.value(other)
        tensor = only(objects.possible_symbolic([held]))
        if tensor and not sight.value(array) and _is_of_numpy(array, around(sight.source)):
            terms = (each for each in _terms(other) if objects.possible_symbolic([sight.value(each)]))
            cast = functools.partial(_cast_like, array=array, tensor=next(terms, other))
            if array is node.left:
                is_certain = only(held) is tensor
                yield found("array-with-keras-tensor", node, tensor.made_by, certain=is_certain, rewrite=cast)
            elif "float32" not in sight.source.text(around(sight.source).definition(array)):
                yield found("array-makes-float64", array, tensor.made_by, age=COMMON, rewrite=cast)


def _terms(node: ast.expr) -> list[ast.expr]:
    return [*_terms(node.left), *_terms(node.right)] if isinstance(node, ast.BinOp) else [node]


def _cast_like(editor: Editor, array: ast.expr, tensor: ast.expr) -> None:
    if type(tensor) is ast.Name:
        dtype = f"{tensor.id}.dtype"
    elif type(getattr(tensor, "func", None)) is ast.Call:  # A new layer gives floats.
        dtype = editor.name("tensorflow.keras.backend.floatx") + "()"
    else:
        raise Unsafe
    editor.wrap(array, "tensorflow.cast", f", {dtype}")


def _judge_unpacking(given: ast.expr, sight: uses.Sight) -> Iterator[Problem]:
    """A layer may give a list, so only the result of an op that moves the batch's axis is sure."""
    callee = applied(getattr(around(sight.source).producer(given), "func", None))
    tensor = only(objects.possible_symbolic([sight.value(given)]))
    if tensor and last_name(callee) in _GIVE_ONE_TENSOR:
        yield found(
            "keras-tensor-unpacked",
            given,
            tensor.made_by,
            certain=only(sight.value(given)) is tensor,
            rewrite=lambda editor: editor.surround(
                given, f"{editor.name(SHIMS + 'op')}({editor.name('tensorflow.unstack')})(", ")"
            ),
        )


def _judge_syntax(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    if type(node) is ast.BinOp:
        yield from _judge_operation(node, sight)
    elif type(node) in (ast.Tuple, ast.List):
        given = around(sight.source).assigned(node)
        yield from _judge_unpacking(given, sight) if given else ()


CHECK = behaviour_check(
    f"{KERAS_TENSOR} keras-tensor-attribute keras-tensor-type keras-tensor-equality "
    "array-with-keras-tensor array-makes-float64 keras-tensor-unpacked",
    {
        uses.ApiCall: _judge_call,
        uses.DataAttribute: _judge_attribute,
        uses.DataComparison: _judge_comparison,
        uses.Watched: _judge_syntax,
    },
)
