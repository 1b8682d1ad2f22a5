from tests.upgrade.marked import assert_fixed, assert_marked


def test_keys_follow_the_names_in_compile():
    code = """
        model = tf.keras.Sequential()
        model.compile(metrics=["accuracy", "mae"])
        class Watch(tf.keras.callbacks.Callback):
            def on_epoch_end(self, epoch, logs):
                return logs.get("{0}"), logs["val_{1}"], logs["{2}"]
        tf.keras.callbacks.ModelCheckpoint("{{val_{0}:.2f}}.keras", monitor='val_{0}')
        def plot(run):
            return run.history["{0}"], settings["lr"]
    """
    assert_fixed(
        code.format("acc", "mean_absolute_error", "lr"), code.format("accuracy", "mae", "learning_rate")
    )


def test_a_key_that_the_code_asks_for_or_logs_itself_is_right():
    assert_marked(
        """
        model = tf.keras.Sequential()
        model.compile(metrics=["acc", tf.keras.metrics.AUC()])
        class Rate(tf.keras.callbacks.Callback):
            def on_epoch_end(self, epoch, logs):
                logs["lr"] = 1
        history = model.fit(callbacks=[tf.keras.callbacks.ReduceLROnPlateau(monitor="val_acc")]).history
        history["acc"], history["auc"], history["lr"]
        """,
        from_="1.15",
    )


def test_a_key_in_a_variable_or_a_table():
    assert_marked("""
        def plot(record, key="lr"):
            return record.history[key]  # warning log-key-lr
        table = pandas.DataFrame(record.history)
        table["lr"]  # warning log-key-lr
        settings["lr"]
    """)


def test_outputs_in_a_dict_are_logged_by_their_keys():
    assert_marked(
        """
        x = tf.keras.Input((2,))
        age, size = tf.keras.layers.Dense(1, name="top")(x), tf.keras.layers.Dense(1, name="size")(x)
        model = tf.keras.Model(x, {"age": age, "size": size})
        history = model.fit(data).history
        history["val_top_loss"]  # warning log-key-dict-output
        history["size_loss"], history["age_loss"]
        tf.keras.callbacks.EarlyStopping("top_loss", mode="min")  # warning log-key-dict-output
        """
    )
