from tests.upgrade.marked import assert_fixed, assert_marked

RATES = """
optimizer = tf.keras.optimizers.SGD(tf.keras.optimizers.schedules.CosineDecay(0.1, 9))
print(optimizer.learning_rate.numpy())  # warning optimizer-rate-ahead
print(settings.learning_rate)
class Own(tf.keras.optimizers.SGD):
    def rate(self):
        return self.learning_rate
"""


def test_the_rate_under_a_schedule_matters_only_in_old_code():
    assert_marked(RATES, from_="2.15")
    assert_marked(RATES.replace("  # warning optimizer-rate-ahead", ""), from_="2.19")
    assert_marked("print(tf.keras.optimizers.SGD(0.1).learning_rate)", from_="2.15")


def test_the_name_of_an_optimizer():
    assert_marked(
        """
        optimizer = tf.keras.optimizers.Adam()
        if optimizer.name in ("Adam", "SGD"):  # warning optimizer-name
            print(optimizer.name, optimizer.name.lower() == "adam", settings.name == "Adam")
        """
    )


def test_a_history_that_may_not_be_there():
    code = """
    model = tf.keras.Sequential()
    if {} is not None:
        print(model.history.epoch)
    """
    assert_fixed(code.format("model.history"), code.format('getattr(model, "history", None)'), from_="2.15")
