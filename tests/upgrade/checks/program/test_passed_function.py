from tests.upgrade.marked import assert_marked


def test_a_class_that_cannot_be_made_is_passed_on():
    assert_marked(
        """
        legacy = tf.keras.optimizers.legacy
        train({"optimizer": legacy.Adagrad})  # warning passed-function
        train(optimizer=legacy.Adam)  # warning passed-function
        isinstance(optimizer, (legacy.Optimizer, legacy.Adam)), {legacy.Ftrl: "ftrl"}
        known = {"sgd": legacy.RMSprop}
        known["sgd"]()  # error legacy-optimizer
        """
    )
