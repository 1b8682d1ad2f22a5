from tests.upgrade.marked import assert_fixed, assert_marked


def test_a_default_hard_sigmoid_is_replaced_unless_it_is_read_as_text():
    code = """
        {}def dense(gate={}): return tf.keras.layers.Dense(1, activation=gate)
        def label(gate="hard_sigmoid"): return gate.upper()
    """
    new = code.format("import tfcompat.shims.keras_2\n        ", "tfcompat.shims.keras_2.old_hard_sigmoid")
    assert_fixed(code.format("", '"hard_sigmoid"'), new, from_="2.15", left=["hard-sigmoid-name"])


def test_a_registered_name_that_keras_has_too_or_that_compile_is_given():
    assert_marked("""
        objects = tf.keras.utils.get_custom_objects
        objects().update({"swish": own, "Block": Block})  # warning custom-object-name
        objects()["dice"] = dice  # warning custom-object-name
        objects()["relu"], model.compile("sgd", "dice")
    """)


def test_registered_names_and_the_names_of_a_scope():
    assert_marked(
        """
        def block(activation="graphs>leaky"):  # warning custom-object-name
            return make(config={"class_name": "graphs>Pool"}, query="a>b")
        own = {"dice": dice}
        with tf.keras.utils.custom_object_scope(own):
            tf.keras.losses.get(name)  # warning custom-object-name
            trainer(loss="dice")  # warning custom-object-name
            trainer(loss="mse", title="dice")
        """,
        from_="2.15",
    )
