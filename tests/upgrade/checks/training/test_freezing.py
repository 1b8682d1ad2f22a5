from tests.upgrade.marked import assert_fixed, assert_marked


def test_a_gan():
    assert_marked("""
        def define_gan(generator, critic):
            critic.trainable = False  # warning freeze-after-compile
            gan = tf.keras.Sequential([generator, critic])
            gan.compile()
        def define_critic():
            model = tf.keras.Sequential()
            model.compile()
        def train(d_model, gan):
            d_model.train_on_batch(x), gan.train_on_batch(x)
    """)


def test_fine_tuning_is_right_with_a_second_compile():
    assert_marked("""
        base.trainable = False
        model = tf.keras.Sequential([base])
        model.compile(), model.fit(x)
        base.trainable = True
        for layer in base.layers[:-2]:
            layer.trainable = False
        model.compile()
        model.fit(x)
        base.trainable = False  # warning freeze-after-compile
        model.fit(x)
    """)


def test_each_compile_keeps_what_is_trainable_if_all_are_in_sight():
    code = """
        {imports}critic.compile("sgd", "mse")  # first{kept[0]}
        critic.trainable = False
        if ready: both.compile("sgd", "mse"){kept[1]}
        critic.train_on_batch(x, y), both.train_on_batch(x, y)
    """
    keep = "tfcompat.shims.keras_2.keep_trainable"
    old = code.format(imports="", kept=["", ""])
    new = code.format(
        imports="import tfcompat.shims.keras_2\n        ",
        kept=[f"\n        {keep}(critic)", f"; {keep}(both)"],
    )
    assert_fixed(old, new, from_="2.15")
    elsewhere = old.replace("if ready: both.compile", "print")
    assert_fixed(elsewhere, elsewhere, from_="2.15", left=["freeze-after-compile"])


def test_a_helper_that_freezes_what_it_is_given():
    assert_marked("""
        def set_trainable(net, flag):
            net.trainable = flag  # warning freeze-after-compile
        critic = tf.keras.Sequential()
        critic.compile()
        set_trainable(critic, False)
        critic.train_on_batch(x, y)
    """)


def test_a_frozen_model_held_its_layers_back_only_as_a_layer_itself():
    assert_marked("""
        nested, joined = make(), make()
        nested.trainable = False
        joined.trainable = False
        tf.keras.Sequential([nested]), tf.keras.Model(joined.input, joined.output)
        for layer in nested.layers[-2:]:
            layer.trainable = True  # warning thaw-inside-frozen
        joined.layers[-1].trainable = True
    """)


def test_the_penalty_of_a_frozen_layer():
    assert_marked(
        """
        base = tf.keras.layers.Dense(1, kernel_regularizer="l2")
        base.trainable = False  # warning frozen-regularizer
        tf.keras.layers.Dense(1, kernel_regularizer="l2", trainable=False)  # warning frozen-regularizer
        tf.keras.layers.Dense(1, kernel_regularizer=None, trainable=False)
        """,
        from_="2.15",
    )
