import json

import pytest

from tests.support import import_tensorflow
from tfcompat import assume_version, tf_version
from tfcompat.shims import l1_l2_regularizer, l1_regularizer, l2_regularizer

tf = import_tensorflow()

WEIGHTS = [[1.0, -2.0], [3.0, -4.0]]
CASES = [(l2_regularizer, (0.1,), 1.5), (l1_regularizer, (0.1,), 1.0), (l1_l2_regularizer, (0.1, 0.2), 4.0)]


@pytest.mark.parametrize(
    "make, scales, expected", [*CASES, (l2_regularizer, (1,), 15), (l1_regularizer, (0,), 0)]
)
def test_one_made_eagerly_has_contribs_meaning_in_every_mode(evaluate, make, scales, expected):
    regularizer = make(*scales)
    assert evaluate(lambda: regularizer(tf.constant(WEIGHTS))) == pytest.approx(expected)


@pytest.mark.parametrize("make, scales, expected", CASES)
def test_scales_may_be_tensors(evaluate, make, scales, expected):
    def build():
        return make(*[tf.constant(scale) for scale in scales])(tf.constant(WEIGHTS, tf.float64))

    assert evaluate(build) == pytest.approx(expected)


@pytest.mark.parametrize("make, scales, expected", CASES)
def test_it_survives_a_layers_config(make, scales, expected):
    layer = tf.keras.layers.Dense(2, kernel_regularizer=make(*scales))
    copy = tf.keras.layers.Dense.from_config(json.loads(json.dumps(layer.get_config())))
    copy(tf.ones((1, 2)))
    copy.kernel.assign(WEIGHTS)
    assert isinstance(copy.kernel_regularizer, tf.keras.regularizers.Regularizer)
    assert float(copy.losses[0]) == pytest.approx(expected)


@pytest.mark.skipif(tf_version() >= (2,), reason="needs tf.contrib")
@pytest.mark.parametrize("make, scales, expected", CASES)
def test_up_to_1_12_it_is_contribs_own(make, scales, expected):
    with assume_version("1.12"):
        regularizer = make(*scales)
    assert regularizer.__module__ == "tensorflow.contrib.layers.python.layers.regularizers"
    assert float(regularizer(tf.constant(WEIGHTS))) == pytest.approx(expected)


@pytest.mark.parametrize("release", ["1.12", tf.__version__])
@pytest.mark.parametrize("scale", [-0.1, -1, float("nan"), float("inf")])
def test_a_negative_or_infinite_scale_is_refused(release, scale):
    for make in (l1_regularizer, l2_regularizer, l1_l2_regularizer, lambda l2: l1_l2_regularizer(0.1, l2)):
        with assume_version(release), pytest.raises(ValueError, match="not negative"):
            make(scale)


@pytest.mark.parametrize("scale", ["0.1", None, True])
def test_a_scale_must_be_a_number(scale):
    with pytest.raises(TypeError, match=type(scale).__name__):
        l2_regularizer(scale)
