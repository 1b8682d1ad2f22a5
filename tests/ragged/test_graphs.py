"""The kernels in tf.function and in graphs, where only the rank is known."""

import pytest

from tests.ragged.oracle import (
    MAIN_CALLS,
    assert_close,
    assert_rows,
    flat,
    gradient,
    gradient_by_rows,
    is_ragged,
    loss,
    make,
    ragged,
    random_rows,
    tf,
)

# Tracing is slow, and the other kernels differ from these only in the dense op that they run.
FAMILIES = (
    *("argmax", "sort", "top_k", "searchsorted", "unique", "cumprod", "softmax_cross", "clip_by_norm"),
    *("reduce_std", "roll", "repeat", "pad", "boolean_mask", "transpose"),
)
each_family = pytest.mark.parametrize(
    "call", [c for c in MAIN_CALLS if c.name.startswith(FAMILIES)], ids=repr
)
v1 = tf.compat.v1


def traced(function, values_shape, splits_dtype=tf.int64):
    """``function`` of a ragged tensor, traced once for any sizes."""

    @tf.function(
        input_signature=[tf.TensorSpec(values_shape), tf.TensorSpec([None], splits_dtype)], autograph=False
    )
    def run(values, splits):
        return function(tf.RaggedTensor.from_row_splits(values, splits, validate=False))

    return lambda x: run(x.values, x.row_splits)


@each_family
def test_function_with_gradient(call, several_blocks):
    def both(x):
        with tf.GradientTape() as tape:
            tape.watch(x.values)
            result = call.on_ragged(x)
            total = loss(result) if call.smooth else None
        assert result.shape.rank is not None
        return result, tape.gradient(total, x.values) if call.smooth else ()

    run = traced(both, [None], tf.int32)
    for lengths in [0, 3, 2, 20, 0, 5], [3, 4], []:
        x = random_rows(lengths, splits="int32", seed=4)
        result, slopes = run(x)
        call.check(result, x)
        if call.smooth:
            assert_close(slopes, gradient_by_rows(call.on_row, x))


@each_family
def test_graph_with_inner_dimensions(call):
    x = random_rows([2, 0, 9], inner=(3,) * call.inner, outer=[1, 2])
    with tf.Graph().as_default(), v1.Session() as session:
        fed = v1.ragged.placeholder(tf.float32, 2, [None] * call.inner)
        feed = {fed.flat_values: x.flat_values.numpy()}
        feed.update(zip(fed.nested_row_splits, (splits.numpy() for splits in x.nested_row_splits)))
        result = call.on_ragged(fed)
        assert flat(result).shape.rank is not None
        result = session.run(result, feed)
    call.check(result, x)
    assert is_ragged(result)


def test_static_shapes_survive():
    @tf.function(autograph=False)
    def shapes(values):
        x = tf.RaggedTensor.from_row_splits(values, [0, 2, 5])
        assert ragged.argmax(x, 1).shape.as_list() == [2, 3]
        assert ragged.reduce_std(x, 1, keepdims=True).shape.as_list() == [2, 1, 3]
        assert ragged.softmax(x, 1).shape.as_list() == [2, None, 3]
        assert ragged.sort(x).shape.as_list() == [2, None, 3]
        assert ragged.top_k(x, 2).values.shape.as_list() == [2, None, 2]
        assert ragged.roll(x, [1, 1], [1, 2]).shape.as_list() == [2, None, 3]
        assert ragged.pad(x, [[0, 0], [1, 1], [1, 0]]).shape.as_list() == [2, None, 4]
        assert ragged.repeat(x, 2, 2).shape.as_list() == [2, None, 6]
        assert [row.shape[1:].as_list() for row in ragged.unstack(x)] == [[3], [3]]

    shapes.get_concrete_function(tf.TensorSpec([5, 3]))


def test_unknown_rank():
    x = make([[1, 2], [], [5]])
    for name in "reduce_sum", "reduce_mean", "reduce_max", "cumsum":
        result = traced(lambda x, name=name: getattr(ragged, name)(x, 1), None)(x)
        assert_rows(result, x, getattr(tf.math, name))
    assert_close(traced(ragged.reduce_sum, None)(x), tf.constant(8.0))
    with pytest.raises(ValueError, match="rank of the ragged tensor"):
        traced(ragged.softmax, None)(x)


def test_options_known_only_at_run_time():
    @tf.function
    def run(x, n):
        return (
            ragged.top_k(x, n).values,
            ragged.roll(x, n, 1),
            ragged.repeat(x, n, 1),
            ragged.pad(x, [[0, 0], [n, 0]]),
            ragged.clip_by_norm(x, tf.cast(n, tf.float32) * 1.5, 1),
        )

    assert [result.to_list() for result in run(make([[2, 4, 4], [1]]), tf.constant(2))] == [
        [[4, 4], [1]],
        [[4, 4, 2], [1]],
        [[2, 2, 4, 4, 4, 4], [1, 1]],
        [[0, 0, 2, 4, 4], [0, 0, 1]],
        [[1, 2, 2], [1]],
    ]
    with pytest.raises(ValueError, match="axis must be a constant"):
        tf.function(ragged.argmax)(make([[1]]), tf.constant(1))


def test_second_derivative():
    x = random_rows([3, 0, 7])

    def second(first):
        with tf.GradientTape() as tape:
            tape.watch(x.values)
            total = loss(first())
        return tape.gradient(total, x.values)

    ours = second(lambda: gradient(ragged.log_softmax, x))

    def by_rows(x):
        return tf.concat([tf.nn.log_softmax(x[0]), tf.nn.log_softmax(x[2])], 0)

    assert_close(ours, second(lambda: gradient(by_rows, x)))


def test_ragged_tensor_value():
    assert ragged.sort(v1.ragged.constant_value([[2, 1], [3]])).to_list() == [[1, 2], [3]]
