from tests.upgrade.marked import assert_marked


def test_names():
    assert_marked(
        """
        def scoped(name):
            return "/".join(["block", name])
        tf.keras.layers.ReLU(name=scoped("a"))  # error built-name-slash
        tf.keras.layers.ReLU(name=f"block/{index}")  # error built-name-slash
        tf.keras.layers.ReLU(name=f"block_{size / 2}"), tf.keras.layers.ReLU(name=name.replace("/", "_"))
        tf.keras.metrics.Mean(name=f"top/{k}")
        model = tf.keras.Model(tf.keras.Input((1,), name="text_input"), y)
        model.get_layer("text_input"), model.get_layer("dense")
        model.get_layer("conv1/relu")  # warning default-layer-name
        model.predict({"input_1": x})  # warning default-layer-name
        """,
        from_="2.15",
    )


def test_the_name_of_a_tensor():
    assert_marked(
        """
        x = tf.keras.Input((2,), name="pixels")
        model = tf.keras.Model(x, tf.keras.layers.Dense(1)(x))
        names = [each.name.split("/")[0] for each in model.outputs]  # warning keras-tensor-name
        feed = {x.name: 1, model.inputs[0].name: 2}
        print(model.outputs[0].name, [each.name for each in model.inputs])
        """,
        from_="2.15",
    )
