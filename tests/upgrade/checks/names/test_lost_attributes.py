from tests.upgrade.marked import assert_marked


def test_private_attributes_of_keras_2():
    assert_marked(
        """
        class Kernel(tf.keras.layers.MultiHeadAttention):
            def __init__(self):
                super().__init__(2, 2)
                self._query_shape = None
            def call(self, query, value, key=None):
                if self._built_from_signature:  # warning keras-private-attribute
                    return self._activity_regularizer  # This class has kept it.
                return self._query_shape, self._key_dim, self._built_from_signature
        class Own(tf.keras.layers.Layer):
            def get(self):
                return self._activity_regularizer  # warning keras-private-attribute
        class Plain:
            def get(self):
                return self._activity_regularizer
        def run(model, x):
            return model._flatten_to_reference_inputs(x)  # warning keras-private-attribute
        """
    )


def test_the_internal_module():
    assert_marked("tf.keras.__internal__.layers  # error keras-internal\ntf.__internal__.nest")


def test_attributes_that_a_method_no_longer_sets():
    assert_marked(
        """
        tf.keras.layers.LeakyReLU().alpha  # warning keras-lost-attribute
        tf.keras.layers.ELU().alpha, settings.alpha
        class Own(tf.keras.layers.DepthwiseConv2D):
            def call(self, x):
                return self.depthwise_kernel  # warning keras-lost-attribute
        class Saver(tf.keras.callbacks.ModelCheckpoint):
            def on_epoch_end(self, epoch, logs=None):
                self.epochs_since_last_save += 1  # warning keras-lost-attribute
                self.period = 1
        """
    )
