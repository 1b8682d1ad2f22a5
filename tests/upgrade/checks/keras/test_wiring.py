from tests.upgrade.marked import assert_fixed, assert_marked


def test_the_tensor_of_an_input_layer_is_its_output():
    code = """
        x = tf.keras.Input((2,), name="image")
        model, stack = tf.keras.Model(x, y), tf.keras.Sequential()
        model.layers[0].{0}, model.get_layer("image").{0}
        model.layers[1].input, model.get_layer("dense").input, stack.layers[0].input
    """
    assert_fixed(code.format("input"), code.format("output"), from_="2.15")


def test_states_that_are_joined_with_a_list():
    code = """
        encoder = tf.keras.layers.LSTM(2, return_state=True)
        outputs, unpacked = {}, encoder(x)
        states = outputs[1:]
        [x] + states, [x] + [unpacked[1]]
    """
    assert_fixed(code.format("encoder(x)"), code.format("list(encoder(x))"), from_="2.15")


def test_only_a_layer_that_is_known_to_have_no_call():
    assert_marked("""
        class Empty(tf.keras.layers.Layer): pass
        class Mixed(Other, tf.keras.layers.Layer): pass
        Empty()(x)  # warning layer-without-call
        Mixed()(x), tf.keras.Sequential().layers[0](x)
    """)


def test_a_model_of_unknown_make_may_be_sequential():
    code = """
    loaded = tf.keras.models.load_model("a.keras")
    print(loaded.output)  # warning sequential-input
    def explain(model, backbone):
        print(model.output)  # warning sequential-input
        return backbone.output, model.get_layer("a").output, model.outputs
    model = tf.keras.applications.VGG16()
    print(model.output)
    """
    assert_marked(code, from_="2.15")
    assert_marked(code.replace("  # warning sequential-input", ""), from_="2.19")
