from tests.upgrade.marked import assert_fixed, assert_marked


def test_plain_values_must_go_by_keyword():
    assert_marked("""
        from elsewhere import Unknown
        class Block(tf.keras.layers.Layer):
            def __init__(self):
                self.drop, self.other = tf.keras.layers.Dropout(0.5), Unknown()
            def helper(self, x, training): return x
            def call(self, x, context=None, training=None):
                self.drop(x, training)  # error positional-training
                self.other(x, training)  # warning positional-training
                self.drop(x, training=training), self.helper(x, training), self.other(x, context)
        Block()(x, y), Block()(x, None, training=True)
        Block()(x, 3)  # error positional-training
    """)


def test_the_layers_of_a_transformer():
    code = """
        class Step(tf.keras.layers.Layer):
            def call(self, x, training{0}, look_ahead{0}): return x
        class Stack(tf.keras.layers.Layer):
            def __init__(self):
                self.steps = [Step() for _ in range(2)]
            def call(self, x, training=False):
                for i in range(2):
                    x = self.steps[i](x, {1}training, {2}(None))
    """
    assert_fixed(code.format("", "", ""), code.format("=None", "training=", "look_ahead="), from_="2.15")


def test_training_that_a_functional_model_fixes():
    code = """
        x = tf.keras.Input((3,))
        tf.keras.layers.Dropout(0.5)(x, training=True)  # warning training-in-functional
        tf.keras.layers.Dropout(0.5)(x, training=False){}
        tf.keras.layers.Dropout(0.5)(tf.ones(3), training=True)
    """
    assert_marked(code.format(""))
    assert_marked(code.format("  # warning training-in-functional"), from_="2.15")


def test_settings_and_sizes_are_passed_by_keyword():
    code = """
        class Part(tf.keras.layers.Layer):
            def call(self, x, size): pass
        class Whole(tf.keras.layers.Layer):
            def __init__(self, size=2):
                self.part, self.size = Part(), size
            def call(self, x):
                _, width = x.shape
                self.part(x, {0}self.size), self.part(x, {0}width), self.part(x, tf.shape(x)[1])
    """
    assert_fixed(code.format(""), code.format("size="), from_="2.15")


def test_data_of_python_as_an_input():
    assert_marked(
        """
        class Count(tf.keras.layers.Layer):
            def call(self, text):
                return tf.strings.length(text)
        words = ["a", "b"]
        Count()(words)  # warning plain-input
        Count()("a")  # error plain-input
        tf.keras.layers.Embedding(3, 2)(1)  # error plain-input
        tf.keras.layers.StringLookup(vocabulary=words)(words), tf.keras.layers.Normalization()([1.0])
        tf.keras.metrics.Mean()(1.0)
        Count()(tf.constant(words)), tf.keras.Model(first, last)([[1.0]]), Count()([first, last])
        """
    )
