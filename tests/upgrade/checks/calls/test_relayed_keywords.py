import json

from tests.support import run_python
from tests.upgrade.marked import assert_fixed, assert_marked

LAYERS = """
class Scale(tf.keras.layers.Layer):
    def __init__(self, units, dynamic=False, **kwargs):
        '''The kwargs are those of any layer.'''
        self.old = kwargs.pop("batch_size", None)
        super(Scale, self).__init__(name=str(units), **kwargs)
class Wide(Scale):
    def __init__(self, **options):
        super().__init__(8, **options)
class Sorting(tf.keras.layers.Layer):
    def __init__(self, **kwargs):
        sort_out(kwargs)
        super().__init__(**kwargs)
class Deaf(tf.keras.layers.Layer):
    def __init__(self, **kwargs):
        super().__init__()
"""
CALLS = """
Scale(2, weights=start)  # error layer-weights
Wide(weights=start)  # error layer-weights
Wide(batch_input_shape=(2, 3))  # error batch-input-shape
Scale(2, dynamic=True, batch_size=2, trainable=False), Wide(dynamic=True)
Sorting(weights=start), Deaf(weights=start)
"""


def test_keywords_reach_the_base_through_kwargs():
    assert_marked(LAYERS + CALLS)


def test_the_class_may_be_in_another_file(tmp_path):
    (tmp_path / "parts.py").write_text("import tensorflow as tf\n" + LAYERS)
    (tmp_path / "train.py").write_text("from parts import *" + CALLS)
    result = run_python("-m", "tfcompat", "check", "--format", "json", tmp_path / "train.py", check=False)
    assert [each["line"] for each in json.loads(result.stdout)["findings"]] == [2, 3, 4]


def test_a_keyword_that_the_subclass_sees_first_is_not_rewritten():
    code = """
    class Slow(tf.keras.optimizers.Adam):
        def __init__(self, learning_rate=0.1, **kwargs):
            super().__init__(learning_rate, **kwargs)
    Slow(0.2, lr=0.5)
    """
    assert_fixed(code, code, from_="2.10", left=["optimizer-lr"])
