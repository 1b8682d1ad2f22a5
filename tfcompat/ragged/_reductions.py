"""Kernels that reduce axes away."""

from __future__ import annotations

import math
from typing import Any, Callable

import tensorflow.compat.v2 as tf

from tfcompat.ragged._arguments import kernel, resolve_axes
from tfcompat.ragged._blocks import highest, lowest
from tfcompat.ragged._lines import Lines


def _reduce(op: Callable[..., Any], x: Any, axis: Any, keepdims: Any, fill: Any = None) -> Any:
    lines = Lines(x, axis)
    return lines.assemble(lines.reduce(lambda block, axes: op(block, axes, keepdims=True), fill), keepdims)


@kernel(tf.math.reduce_sum)
def reduce_sum(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Any:
    """``tf.reduce_sum``, as accurate on long rows as the dense op. An empty row gives 0."""
    return _reduce(tf.math.reduce_sum, input_tensor, axis, keepdims)


@kernel(tf.math.reduce_max)
def reduce_max(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Any:
    """``tf.reduce_max``. An empty row gives -inf, or the least integer."""
    return _reduce(tf.math.reduce_max, input_tensor, axis, keepdims, lowest(input_tensor.dtype))


@kernel(tf.math.reduce_min)
def reduce_min(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Any:
    """``tf.reduce_min``. An empty row gives inf, or the greatest integer."""
    return _reduce(tf.math.reduce_min, input_tensor, axis, keepdims, highest(input_tensor.dtype))


@kernel(tf.math.reduce_logsumexp)
def reduce_logsumexp(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """``tf.reduce_logsumexp``. An empty row gives -inf."""
    return _reduce(tf.math.reduce_logsumexp, input_tensor, axis, keepdims, lowest(input_tensor.dtype))


@kernel(tf.math.reduce_euclidean_norm)
def reduce_euclidean_norm(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """``tf.math.reduce_euclidean_norm``. An empty row gives 0."""
    return _reduce(tf.math.reduce_euclidean_norm, input_tensor, axis, keepdims)


@kernel(tf.math.count_nonzero)
def count_nonzero(
    input: Any, axis: Any = None, keepdims: bool | None = None, dtype: Any = tf.int64, name: str | None = None
) -> Any:
    """``tf.math.count_nonzero``. An empty row gives 0."""
    values = input.flat_values
    nonzero = tf.cast(tf.not_equal(values, tf.zeros([], values.dtype)), tf.int64)
    return tf.cast(reduce_sum(input.with_flat_values(nonzero), axis, keepdims), dtype)


def _mean(lines: Lines, values: Any) -> Any:
    total = lines.sum(values)
    return total / tf.cast(lines.count(total), total.dtype)


def _widen(values: Any) -> Any:
    """Half precision cannot count the values of a long row."""
    return tf.cast(values, tf.float32) if values.dtype in (tf.float16, tf.bfloat16) else values


@kernel(tf.math.reduce_mean)
def reduce_mean(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Any:
    """``tf.reduce_mean``. Integers give a truncated integer. An empty row gives NaN, or the integer 0."""
    lines = Lines(input_tensor, axis)
    if input_tensor.dtype.is_integer:
        total = lines.sum(tf.cast(lines.values, tf.int64))
        mean = tf.truncatediv(total, tf.maximum(lines.count(total), 1))
    else:
        mean = _mean(lines, _widen(lines.values))
    return lines.assemble(tf.cast(mean, input_tensor.dtype), keepdims)


def _spread_about_mean(x: Any, axis: Any, keepdims: Any, *, root: bool) -> Any:
    # The dense op refuses integers, but TensorFlow's ragged one gives float64, and callers rely on that.
    x = tf.cast(x, tf.float64) if x.dtype.is_integer else x
    lines = Lines(x, axis)
    values = _widen(lines.values)
    deviations = values - lines.spread(_mean(lines, values))
    squares = tf.math.real(tf.math.conj(deviations) * deviations)
    variance = _mean(lines, squares)
    return lines.assemble(tf.cast(tf.sqrt(variance) if root else variance, x.dtype.real_dtype), keepdims)


@kernel(tf.math.reduce_variance)
def reduce_variance(
    input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None
) -> Any:
    """``tf.math.reduce_variance``. Integers give float64. An empty row gives NaN."""
    return _spread_about_mean(input_tensor, axis, keepdims, root=False)


@kernel(tf.math.reduce_std)
def reduce_std(input_tensor: Any, axis: Any = None, keepdims: bool = False, name: str | None = None) -> Any:
    """``tf.math.reduce_std``. Integers give float64. An empty row gives NaN."""
    return _spread_about_mean(input_tensor, axis, keepdims, root=True)


@kernel(tf.norm)
def norm(
    tensor: Any,
    ord: Any = "euclidean",
    axis: Any = None,
    keepdims: bool | None = None,
    name: str | None = None,
) -> Any:
    """``tf.norm``. An empty row gives 0, except that for ``ord=inf`` it gives -inf, like the dense op."""
    axes = [] if axis is None else resolve_axes(tensor, axis)
    if axis is not None and len(axes) not in (1, 2):
        raise ValueError(f"axis must be None, an integer or a pair of integers, not {axis!r}.")
    if len(axes) == 2 and min(axes) < tensor.ragged_rank:
        if ord not in ("fro", "euclidean"):
            raise ValueError(
                f"The matrix norm ord={ord!r} is not defined for axis={axis!r}, where the rows of the matrix "
                "differ in length. Use ord='fro', or to_tensor() to pad them with zeros."
            )
        ord = "euclidean"
        if max(axes) > tensor.ragged_rank:
            return reduce_euclidean_norm(tensor, axes, keepdims)

    def dense_norm(block: Any, block_axes: list[int]) -> Any:
        return tf.norm(
            block, ord, tuple(block_axes) if len(block_axes) == 2 else block_axes[0], keepdims=True
        )

    lines = Lines(tensor, axis)
    norms = lines.reduce(dense_norm)
    if ord == math.inf:
        norms = tf.where(tf.equal(lines.count(norms), 0), tf.constant(-math.inf, norms.dtype), norms)
    return lines.assemble(norms, keepdims)
