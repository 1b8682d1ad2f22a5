from tests.upgrade.marked import assert_fixed, assert_marked, whole
from tfcompat.upgrade import fix_source


def test_steps_are_rounded_up_and_units_down():
    code = """
        steps = len(x) / 32
        model = tf.keras.Sequential([tf.keras.layers.Dense({}), tf.keras.layers.Dense(n // 2)])
        model.fit(x, steps_per_epoch={}, validation_steps=len(x) // 32)
    """
    new = "\n        import math" + code.format("int(n / 2)", "math.ceil(steps)")
    assert_fixed(code.format("n / 2", "steps"), new, from_="2.15")


def test_a_count_is_followed_to_where_it_is_worked_out():
    assert_marked("""
        import numpy as np
        Dense, scale = tf.keras.layers.Dense, 0.5
        def squeeze(units): return Dense(units)  # error float-units
        def either(units): return Dense(units)  # warning float-units
        squeeze(8 * scale), either(8), either(8 / 2)
        for units in np.array([4, 2]):
            Dense(units)  # error float-units
        units = 8 / 2
        units = int(units)
        Dense(units), Dense(np.ones(3).shape[0]), Dense(np.random.randint(3)), Dense(round(8 * scale))
    """)


def test_steps_that_may_be_none_are_not_rounded():
    code = "steps = size / 2 if size else None\ntf.keras.Sequential().fit(x, steps_per_epoch=steps)\n"
    assert_fixed(code, code, from_="2.15", left=["float-steps"])


def test_steps_in_a_dict_of_options():
    code = "options = dict(steps={})\ntf.keras.Sequential().predict(x, **options)\n"
    assert "math.ceil(n / 2)" in fix_source(whole(code.format("n / 2")), from_="2.15").source


def test_other_layers_that_refuse_such_counts():
    assert_marked(
        """
        import numpy as np, tensorflow as tf
        tf.keras.layers.GRU(np.prod(shape))  # error float-units
        tf.keras.layers.SeparableConv2D(size / 2, 3)  # error float-units
        tf.keras.layers.LSTM(np.prod(shape))
        """,
        from_="2.15",
    )
