import warnings

import pytest

from tests.graph_editor.graphs import tf, v1
from tfcompat import graph_editor as ge


def mean_by_hand(x):
    return tf.reduce_sum(x, 0) / tf.cast(tf.shape(x)[0], tf.float32)


@pytest.mark.parametrize(
    "build, old, new, warns",
    [
        (mean_by_hand, [2], [3], True),
        (mean_by_hand, [None], [3], False),
        (mean_by_hand, [2], [2], False),
        (tf.reduce_sum, [2], [2, 2], True),
        (tf.reduce_sum, [2], [3], False),
    ],
)
def test_a_constant_from_the_old_shape_is_named(build, old, new, warns):
    with tf.Graph().as_default(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        x = v1.placeholder(tf.float32, old)
        ge.graph_replace(build(x), [(x, tf.ones(new))])
    assert [w.filename for w in caught if "still uses the constant" in str(w.message)] == [__file__] * warns
