from tests.upgrade.marked import assert_marked

LAYERS = """
import tensorflow as tf, tensorflow_hub as hub, tensorflow_probability as tfp  {warning}
tfp.layers.IndependentNormal(1)(tf.keras.Input((2,)))  {error}
layer = hub.KerasLayer(url)
tf.keras.Sequential([tf.keras.Input((2,)), layer])  {error}
tf.keras.Sequential().add(layer)  {error}
tfp.layers.DenseFlipout(2)  {warning}
hub.load(url), tfp.distributions.Normal(0, 1), tfp.layers.default_loc_scale_fn()
"""


def test_layers_of_keras_2():
    assert_marked(
        LAYERS.format(error="# error keras-2-library", warning="# warning keras-2-library"), tf="2.21"
    )
    assert_marked(LAYERS.format(error="", warning=""), keras=2, tf="2.21")
    assert_marked(LAYERS.format(error="", warning=""), tf="2.15")
    assert_marked(
        LAYERS.format(error="", warning="")
        .replace("tf.keras", "tf_keras")
        .replace("as tf,", "as tf, tf_keras,"),
        tf="2.21",
    )


def test_hub_needs_a_package_that_is_no_longer_installed():
    assert_marked("import tensorflow_hub  # warning keras-2-library")


def test_addons():
    for keras in (2, 3):
        assert_marked("from tensorflow_addons.layers import GELU, WeightNormalization  # error", keras=keras)
    assert_marked("import tensorflow_addons", tf="2.15")
    assert_marked("try:\n    import tensorflow_addons\nexcept ImportError:\n    pass")


def test_probability_needs_tf_keras():
    assert_marked("import tensorflow_probability as tfp  # warning keras-2-library", from_="2.15")
    assert_marked("import tensorflow_probability as tfp", from_="2.15", keras=2)
    assert_marked("from tensorflow_probability.substrates import jax as tfp", from_="2.15")
