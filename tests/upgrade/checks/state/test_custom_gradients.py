from tests.upgrade.marked import assert_fixed

QUANTIZED = """
@tf.custom_gradient
def sign(x):
    return tf.sign(x), lambda upstream: upstream
class Binary(tf.keras.layers.Dense):
    def call(self, x):
        return tf.matmul(sign(x), sign({})) + sign(self.bias * 2)
"""


def test_only_a_bare_weight_is_converted():
    assert_fixed(
        QUANTIZED.format("self.kernel"), QUANTIZED.format("tf.convert_to_tensor(self.kernel)"), from_="2.15"
    )
