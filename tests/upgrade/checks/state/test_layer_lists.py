from tests.upgrade.marked import assert_marked

MODEL = """
x = tf.keras.Input((2,))
model = tf.keras.Model(x, tf.keras.layers.Dense(1)({}))
first, every = model.layers[0], list(model.layers)
base = model.layers[:2]{}
"""


def test_positions_matter_only_in_a_model_with_operators():
    assert_marked(MODEL.format("x / 255", "  # warning operators-are-no-layers"), from_="2.15")
    assert_marked(MODEL.format("x", ""), from_="2.15")
    assert_marked(MODEL.format("x / 255", ""), from_="2.19")
