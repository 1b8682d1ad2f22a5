from tests.upgrade.marked import assert_marked


def test_a_method_that_only_keras_had_is_a_warning_on_any_object():
    assert_marked("""
        def train(model):
            model.fit_generator(batches)  # warning fit-generator
            model.fit(batches)
    """)


def test_what_is_compiled_is_taken_for_a_model_in_the_whole_file():
    assert_marked(
        """
        import re
        from tensorflow import keras
        def train(m, other):
            m.compile("sgd", "mse", sample_weight_mode="temporal")  # warning compile-sample-weight-mode
            m.fit(x, y, workers=2)  # warning fit-workers
            other.fit(x, y, workers=2)
            re.compile("a", flags=0)
        """,
        from_="2.15",
    )


def test_the_methods_of_loss_scaling():
    code = "def step(optimizer, loss):\n    return optimizer.get_scaled_loss(loss)"
    assert_marked(code + "  # warning get-scaled-loss")
    assert_marked(code, tf="2.15")
