from tests.upgrade.marked import assert_marked

LAYERS = """
class Cached(tf.keras.layers.Layer):
    def call(self, x):
        if self.mask is None:
            self.mask = tf.ones_like(x)  # warning call-runs-twice
class Started(tf.keras.layers.Layer):
    def _start(self, x):
        if not self.is_started:
            self.shift.assign(x)
            self.is_started = True  # warning call-runs-twice
    def call(self, x):
        self._start(x)
class Logged(tf.keras.layers.Layer):
    def call(self, x):
        self.seen.append(x)  # warning call-runs-twice
class Harmless(tf.keras.layers.Layer):
    def call(self, x):
        self.scores, self.total = [], 0
        self.scores.append(tf.nn.softmax(x))
        self.total += 1
        self.last = tf.abs(x)
        if self.size is None:
            self.size = x.shape[-1]
"""


def test_what_a_further_call_would_change():
    assert_marked(LAYERS, from_="2.15")
    assert_marked(LAYERS.replace("  # warning call-runs-twice", ""), from_="2.19")
