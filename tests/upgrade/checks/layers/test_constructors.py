from tests.upgrade.marked import assert_fixed, assert_marked


def test_a_shape_that_is_an_integer():
    assert_fixed(
        """
        count = len(names)
        tf.keras.Input(count), tf.keras.Input(shape=(x.shape[1] + 1))
        tf.keras.Input(shape=(size))
        tf.keras.Input(x.shape[1:]), tf.keras.Input(size), tf.keras.Input(pair * 2), tf.keras.Input((shape))
        """,
        """
        count = len(names)
        tf.keras.Input((count,)), tf.keras.Input(shape=((x.shape[1] + 1,)))
        tf.keras.Input(shape=(tf.TensorShape(size)))
        tf.keras.Input(x.shape[1:]), tf.keras.Input(size), tf.keras.Input(pair * 2), tf.keras.Input((shape))
        """,
        from_="2.15",
    )


def test_what_a_model_is_made_of():
    assert_marked("""
        class Net(tf.keras.Model):
            def __init__(self):
                super().__init__(self)  # error model-init-self
        class Other(tf.keras.Model):
            def __init__(self):
                tf.keras.Model.__init__(self)
        tf.keras.Sequential(tf.keras.layers.ReLU())  # error sequential-one-layer
        tf.keras.Sequential(layers)
    """)


def test_an_aggregation_that_comes_from_a_default():
    assert_marked(
        """
        class Norm(tf.keras.layers.Layer):
            def __init__(self, aggregation=tf.VariableAggregation.MEAN):
                super().__init__()
                self.how = aggregation
            def build(self, shape):
                self.add_weight(shape=(1,), aggregation=self.how)  # warning add-weight-aggregation
        """
    )
