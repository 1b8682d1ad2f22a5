"""The static shapes that TensorFlow's own inference cannot restore on a copy."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from tfcompat._tf import graph_ops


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
