from tests.upgrade.marked import assert_marked


def test_a_mask_of_several_inputs():
    assert_marked("""
        class Pair(tf.keras.layers.Layer):
            def call(self, inputs, mask=None):
                a, b = inputs
                return a if mask is None else b  # warning mask-list
        class Ready(tf.keras.layers.Layer):
            def call(self, inputs, mask=None):
                return inputs[0] if mask is None or mask[0] is None else inputs[1]
        class Single(tf.keras.layers.Layer):
            def call(self, x, mask=None):
                return x[:, 0] if mask is None else x
    """)


def test_a_required_training_fails_where_it_is_left_out():
    assert_marked("""
        class Block(tf.keras.layers.Layer):
            def call(self, x, training): return x  # warning required-training
        Block()(x, training=True), Block()(x, **options)
        Block()(x)  # error required-training
    """)


def test_the_names_that_an_inherited_build_asks_for():
    assert_marked(
        """
        class Short(tf.keras.layers.GRU):
            def call(self, sequences):  # warning call-parameter-names
                return sequences
        class Same(tf.keras.layers.MultiHeadAttention):
            def call(self, x):  # warning call-parameter-names
                return x
        class Right(tf.keras.layers.LSTM):
            def call(self, sequences, initial_state=None):
                return sequences
        class Whole(tf.keras.layers.LSTM):
            def build(self, shape): ...
            def compute_output_shape(self, shape): ...
            def call(self, x): ...
        class Plain(tf.keras.layers.Dense):
            def call(self, x): ...
        """
    )
