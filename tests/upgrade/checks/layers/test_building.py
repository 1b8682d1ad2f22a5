from tests.upgrade.marked import assert_fixed, assert_marked


def test_build_may_make_weights_and_numbers_but_no_tensors():
    assert_marked(
        """
        class Fine(tf.keras.layers.Layer):
            def build(self, shape):
                self.size = int(shape[-1])
                self.scale = self.add_weight(shape=(), initializer=tf.constant_initializer(tf.ones(())))
                if isinstance(shape, (list, tuple)) and isinstance(shape[0], tuple):
                    pass
        class Kept(tf.keras.layers.Layer):
            def build(self, shape):
                steps = tf.range(shape[1])
                self.steps = steps  # warning tensor-in-build
        class Assigned(tf.keras.layers.Layer):
            def build(self, shape):
                self.scale.assign(2.0)  # warning assign-in-build
                if isinstance(shape, (list, tuple)):  # warning shape-taken-for-list
                    pass
        """,
        from_="2.15",
    )


def test_an_embedding_gets_a_shape_only_where_it_starts_a_model_whose_weights_are_needed():
    code = """
        model = tf.keras.Sequential()
        model.add(tf.keras.layers.Embedding(9, 2, input_length=size{}))
        other = tf.keras.Sequential([tf.keras.Input((3,)), tf.keras.layers.Embedding(9, 2)])
        model.load_weights("a.h5")
    """
    assert_fixed(code.format(""), code.format(", input_shape=(size,)"), from_="2.15")
    assert_marked(code.format("").replace('load_weights("a.h5")', "predict(x)"), from_="2.15")


def test_what_is_no_tensor_shape_is_taken_for_several():
    assert_marked(
        """
        class Noise(tf.keras.layers.Layer):
            def build(self, shape):
                if not isinstance(shape, tf.TensorShape):  # warning shape-taken-for-list
                    shape, _ = shape
        class Careful(tf.keras.layers.Layer):
            def build(self, shape):
                if not isinstance(shape, tf.TensorShape):
                    shape = tf.TensorShape(shape)
        """,
        from_="2.15",
    )
