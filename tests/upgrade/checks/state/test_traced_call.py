from tests.upgrade.marked import assert_fixed, assert_marked

NET = """
{}class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.parts = [tf.keras.layers.Dense(1)]
    @{}
    def call(self, x):
        for part in self.parts:
            x = part(x)
        return x
"""


def test_functions_that_call_runs():
    assert_marked(
        """
        class Net(tf.keras.Model):
            @tf.function(reduce_retracing=True)  # warning function-freezes-weights
            def encode(self, x):
                return self.encoder(x)
            @tf.function
            def sample(self, x):
                return self.decoder(x)
            def call(self, x, training=None):
                return self.encode(x)
        class Scale(tf.keras.layers.Layer):
            def build(self, shape):
                self.gain = self.add_weight(shape=())
            @tf.function  # warning function-freezes-weights
            def call(self, x):
                return x * self.gain
        class Shift(tf.keras.layers.Layer):
            @tf.function
            def call(self, x):
                return x + self.offset
        """,
        from_="2.15",
    )


def test_only_autograph_is_kept():
    fixed = NET.format("import tfcompat.shims.keras_2\n", "tfcompat.shims.keras_2.autograph")
    assert_fixed(NET.format("", "tf.function"), fixed, from_="2.15")


def test_a_function_whose_graph_may_be_needed_stays():
    exported = NET.format("", "tf.function") + "Net().call.get_concrete_function(spec)\n"
    for code in (exported, NET.format("", "tf.function(input_signature=specs)")):
        assert_fixed(code, code, from_="2.15", left=["function-freezes-weights"])


def test_functions_that_are_not_decorated_methods():
    assert_marked(
        """
        @tf.function
        def apply(function, x):
            return function(x)
        class Net(tf.keras.Model):
            def __init__(self):
                super().__init__()
                self.part = tf.keras.layers.Dense(1)
                self.fast = tf.function(self.forward)  # warning function-freezes-weights
                self.serve = tf.function(self.forward)
            def forward(self, x): ...
            def call(self, x, training=None):
                y = apply(self.part, x)  # warning function-freezes-weights
                return self.fast(y), apply(tf.abs, x)
        net = Net()
        net.call = tf.function(net.call)  # warning function-freezes-weights
        """,
        from_="2.15",
    )
