from tests.upgrade.marked import assert_marked


def test_a_loss_that_closes_over_a_tensor_of_the_model():
    assert_marked("""
        def weighted(weights):
            def loss(y_true, y_pred): return y_pred * weights
            return loss
        def sized(y_true, y_pred): return y_pred * x.shape[1] * scale
        x, scale = tf.keras.Input((2,)), 2.0
        tf.keras.Model(x, x).compile("sgd", [weighted(x)])  # warning keras-tensor-in-loss
        tf.keras.Model(x, x).compile("sgd", sized)
    """)


def test_an_added_loss_with_a_value_for_each_sample():
    assert_marked("""
        class Cost(tf.keras.layers.Layer):
            def __init__(self):
                self.cost = tf.keras.backend.ctc_batch_cost
            def call(self, labels, x):
                loss = self.cost(labels, x, a, b)
                self.add_loss(2 * loss)  # warning add-loss-vector
                self.add_loss(tf.reduce_mean(loss))
    """)


def test_a_model_whose_only_loss_is_added():
    assert_marked(
        """
        class Coder(tf.keras.Model):
            def call(self, x, training=None):
                self.add_loss(tf.reduce_mean(x))
                return x
        alone, supervised = Coder(), Coder()
        alone.compile("sgd")  # warning added-loss-mean
        supervised.compile("sgd", "mse")
        alone.fit(x), supervised.fit(x, x)
        """,
        from_="2.15",
    )
