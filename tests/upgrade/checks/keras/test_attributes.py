from tests.upgrade.marked import assert_fixed, assert_marked


def test_an_attribute_that_the_code_sets_or_tests_for_is_its_own():
    assert_marked("""
        class Block(tf.keras.layers.Layer):
            def __init__(self):
                self._name = "a"
            def call(self, x):
                print(self._name, hasattr(self, "_autocast") and self._autocast)
                return tf.cast(x, self._compute_dtype)  # warning layer-private-attribute
        tf.keras.metrics.Mean()._dtype, unknown._dtype
        tf.keras.optimizers.SGD()._decayed_lr(tf.float32)  # warning optimizer-private-attribute
    """)


def test_the_lines_behind_a_test_for_lr_are_mended_too():
    code = """
        class Warmup(tf.keras.callbacks.Callback):
            def on_epoch_begin(self, epoch, logs=None):
                if not hasattr(self.model.optimizer, "{0}"):
                    raise ValueError
                print(self.model.optimizer.{0})
    """
    assert_fixed(code.format("lr"), code.format("learning_rate"), from_="2.15")


def test_the_axis_of_batch_normalization_as_a_list():
    assert_marked("""
        class Norm(tf.keras.layers.BatchNormalization):
            def call(self, x):
                axes = [each for each in range(4) if each not in self.axis]  # warning normalization-axis-list
                return len(self.axis), axes[self.axis]  # warning normalization-axis-list
        tf.keras.layers.LayerNormalization().axis[0]
    """)


def test_the_type_in_a_config():
    assert_marked(
        """
        config = tf.keras.layers.Dense(1).get_config()
        tf.zeros(1, config["dtype"])  # warning config-dtype
        tf.keras.layers.InputLayer((1,)).get_config()["dtype"], settings["dtype"]
        """,
        from_="2.15",
    )
