"""The static shapes that TensorFlow's own inference cannot restore on a copy."""

from __future__ import annotations

import re
from typing import Any, Mapping

import tensorflow as tf

from tfcompat._tf import graph_ops

# TensorFlow's default names for the constants into which it folds a static shape.
_FOLDED = re.compile(r"(^|/)(Shape|Size|Rank|zeros_like|ones_like|ones_like/Shape)(_\d+)?$")
_REDUCTIONS = frozenset({"Sum", "Mean", "Prod", "Max", "Min", "All", "Any", "EuclideanNorm"})
_STEPS_FROM_CONSTANT = 4  # As in tf.cast(tf.shape(x)[0] * 2, ...).


def _is_within(shape: Any, bound: Any) -> bool:
    """Whether everything of this shape also has the shape ``bound``."""
    if bound.rank is None:
        return True
    return shape.rank == bound.rank and all(b in (None, s) for s, b in zip(shape.as_list(), bound.as_list()))


def fits(new: Any, old: Any) -> bool:
    """Whether what was inferred from the shape of ``old`` also holds for ``new``."""
    if old.dtype == tf.resource:
        return all(map(_is_within, graph_ops.handle_shapes(new), graph_ops.handle_shapes(old)))
    return _is_within(new.shape, old.shape)


def invariant(initial: Any, old: Any) -> Any:
    """The shape of a loop variable, from that of its initial value and the original's invariant."""
    if _is_within(initial, old):
        return old
    if initial.rank != old.rank:
        return initial
    return tf.TensorShape([None if o is None else i for i, o in zip(initial.as_list(), old.as_list())])


def check_invariant(loop: str, initial: Any, after_body: Any) -> None:
    if not initial.is_compatible_with(after_body):
        raise ValueError(
            f"With the replacements, a variable of the loop {loop!r} starts with shape {initial} "
            f"and has shape {after_body} after one iteration."
        )


def common(shapes: list[Any]) -> Any:
    """The most specific shape that covers them all."""
    result = shapes[0]
    for shape in shapes[1:]:
        result = result.most_specific_compatible_shape(shape)
    return result


def stale_constant(copies: Mapping[Any, Any]) -> Any:
    """A constant that Python seems to have taken from a shape that differs in the copies, or None."""
    changed = [
        (old.shape, new.shape, op)
        for op, op_ in copies.items()
        for old, new in zip(op.inputs, op_.inputs)
        if not old.shape.is_compatible_with(new.shape)
    ]
    for old, new, op in changed:
        if op.type in _REDUCTIONS and old.rank != new.rank and op.inputs[1].op.type == "Const":
            if op.inputs[1].shape.as_list() == [old.rank]:  # It was every axis, and no longer is.
                return op.inputs[1].op
    if not any(old.is_fully_defined() or old.rank != new.rank for old, new, _ in changed):
        return None
    near = list(copies)
    for _ in range(_STEPS_FROM_CONSTANT + 1):
        for op in near:
            if op.type == "Const" and _FOLDED.search(op.name):
                return op
        near = list(dict.fromkeys(t.op for op in near for t in op.inputs if t.op not in copies))
    return None
