from tests.upgrade.marked import assert_marked

NET = """
class Net(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.heads = [tf.keras.layers.Dense(2)]
    def grow(self):
        self.heads.append(tf.keras.layers.Dense(2))
    def compile(self, rate):
        self.tracker = tf.keras.metrics.Mean()
    def count(self):
        self.size = len(self.heads)
    def call(self, x, training=None):
        return self.heads[0](x)
"""


def test_parts_that_come_after_the_first_call():
    assert_marked(
        NET
        + """
net = Net()
net.grow()
net.first = tf.keras.layers.Dense(1)
net(tf.ones((1, 1)))
net.count()
net.label = "a"
net.head = tf.keras.layers.Dense(1)  # warning state-after-build
net.heads.append(Net())  # warning state-after-build
net.grow()  # warning state-after-build
net.compile(0.1)  # warning state-after-build
net(tf.ones((1, 1)))
"""
    )


def test_fit_builds_too_and_only_a_subclass_is_locked():
    assert_marked(
        NET
        + """
net = Net()
net.fit(x, y)
net.grow()  # warning state-after-build
stack = tf.keras.Sequential()
stack(x)
stack.head = tf.keras.layers.Dense(1)
other = Net()
other(x)
other = Net()
other.grow()
"""
    )


def test_parts_that_a_helper_of_call_makes():
    assert_marked(
        """
        class Late(tf.keras.layers.Layer):
            def _build(self, shape):
                self.first = tf.keras.layers.Dense(shape[-1])  # warning state-in-call
                self.second = tf.keras.layers.Dense(2)
            def _prepare(self, x):
                self._build(x.shape)
            def call(self, x):
                self._prepare(x)
        class Early(tf.keras.layers.Layer):
            def _make(self):
                self.bias = self.add_weight(shape=(1,))
            def build(self, shape):
                self._make()
            def call(self, x):
                if not self.built:
                    self._make()
        """
    )
