from tests.upgrade.marked import assert_fixed, assert_marked


def test_a_loss_that_keras_3_logs_itself_is_left():
    code = """
        class Net(tf.keras.Model):
            def compute_loss(self, x, y, y_pred, sample_weight):
                return self.compiled_loss(y, y_pred)
    """
    assert_fixed(code, code, from_="2.15", left=["compiled-loss"])


def test_a_step_that_returns_only_its_loss():
    assert_marked(
        """
        class Alone(tf.keras.Model):
            def train_step(self, x):
                return {"loss": tf.reduce_mean(self(x))}  # warning step-loss-not-logged
        class Both(tf.keras.Model):
            def train_step(self, x):
                return {"loss": tf.reduce_mean(self(x)), "size": tf.size(x)}
        class Tracked(tf.keras.Model):
            def train_step(self, x):
                self.tracker(self(x))
                return {"loss": self.tracker.result()}
        """,
        from_="2.15",
    )


def test_the_metrics_of_a_compiled_model_are_read_one_by_one():
    assert_marked(
        """
        model = tf.keras.Sequential()
        model.compile("sgd", "mse", metrics=["mae"])
        scores = {each.name: each.result() for each in model.metrics}  # warning metrics-names
        model.metrics[1]  # warning metrics-names
        for each in model.metrics:
            each.reset_state()
        """,
        from_="2.15",
    )
