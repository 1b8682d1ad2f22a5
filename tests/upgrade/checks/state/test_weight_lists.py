from tests.upgrade.marked import assert_fixed, assert_marked

BLOCK = """
class Block(tf.keras.layers.Layer):
    def __init__(self):
        super().__init__()
        self.norm = tf.keras.layers.BatchNormalization()
        self.dense = tf.keras.layers.Dense(2)
block, other = Block(), Block()
"""


def test_weights_by_position():
    uses = """
block.set_weights(stored)  # warning weights-order
block.get_weights()[2]  # warning weights-order
zip(block.weights, stored)  # warning weights-order
zip(block.weights, other.get_weights())
block.set_weights(other.get_weights())
block.trainable_weights[2]
block.dense.get_weights()[0]
"""
    assert_marked(BLOCK + uses, from_="2.15")
    unmarked = uses.replace("  # warning weights-order", "")
    assert_marked(BLOCK + unmarked, from_="2.22")
    assert_marked(BLOCK.replace("layers.Layer", "Model") + unmarked, from_="2.15")


def test_variables_become_weights_where_a_layer_has_a_seed():
    code = "model = tf.keras.Sequential([tf.keras.layers.{}(0.5)])\nsizes = len(model.{})\n"
    assert_fixed(code.format("Dropout", "variables"), code.format("Dropout", "weights"), from_="2.15")
    assert_fixed(code.format("ReLU", "variables"), code.format("ReLU", "variables"), from_="2.15")
    assert_marked(code.format("Dropout", "variables"), from_="2.22")


def test_variables_that_may_include_those_of_a_metric_stay():
    code = """
        class Net(tf.keras.Model):
            def __init__(self):
                self.drop, self.mean = tf.keras.layers.Dropout(0.5), tf.keras.metrics.Mean()
        len(Net().variables)
    """
    assert_fixed(code, code, left=["layer-variables"], from_="2.15")


def test_the_variables_of_a_guessed_model_stay():
    code = "def count(model):\n    return len(model.variables), tf.keras.layers.Dropout(0.5)\n"
    assert_fixed(code, code, from_="2.15")
