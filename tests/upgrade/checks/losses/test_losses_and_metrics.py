from tests.upgrade.marked import assert_fixed, assert_marked


def test_labels_that_are_only_flattened_are_cast():
    code = """
        def overlap(y_true, y_pred):
            return tf.reduce_sum(tf.reshape({}, [-1]) * tf.reshape(y_pred, [-1]))
        tf.keras.Sequential().compile("sgd", "mse", metrics=[overlap])
    """
    assert_fixed(code.format("y_true"), code.format("tf.cast(y_true, y_pred.dtype)"), from_="2.15")


def test_the_old_backend_shows_a_metric_to_be_old():
    assert_marked("""
        K = tf.keras.backend
        def old(y_true, y_pred): return K.sum(y_true * y_pred)
        def either(y_true, y_pred): return tf.reduce_sum(y_true * y_pred)
        tf.keras.Sequential().compile("sgd", "mse", metrics=[[old], []])  # warning metric-function-labels
        tf.keras.Sequential().compile("sgd", "mse", metrics=[either])
    """)
