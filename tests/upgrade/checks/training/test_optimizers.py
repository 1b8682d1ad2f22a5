import pytest

from tests.upgrade.marked import assert_fixed, assert_marked, whole
from tfcompat.upgrade import fix_source

LEGACY = "optimizer = tf.keras.optimizers.legacy.Adam(0.1)\n"


@pytest.mark.parametrize(
    "uses",
    [
        "critic.compile(optimizer)\ngan.compile(optimizer=optimizer)\n",
        "for model in models:\n    model.compile(optimizer)\n",
        "optimizer.apply_gradients(zip(g, a.trainable_weights))\n"
        "optimizer.apply_gradients(zip(g, b.weights))\n",
        "def step(model):\n    optimizer.apply_gradients(zip(g, model.trainable_weights))\n",
        "train(optimizer)\n",
    ],
)
def test_a_legacy_optimizer_that_may_be_shared_stays(uses):
    assert_fixed(LEGACY + uses, LEGACY + uses, from_="2.15", left=["legacy-adam"])


@pytest.mark.parametrize(
    "uses",
    [
        "model.compile(optimizer)\n",
        "if a:\n    model.compile(optimizer, 'mse')\nelse:\n    model.compile(optimizer, 'mae')\n",
        "model = make()\nfor g in gs:\n    optimizer.apply_gradients(zip(g, model.trainable_weights))\n",
    ],
)
def test_one_that_serves_one_model_is_replaced(uses):
    assert_fixed(LEGACY + uses, LEGACY.replace("legacy.", "") + uses, from_="2.15")


def test_sharing_worked_up_to_2_10():
    code = "optimizer = tf.keras.optimizers.Adam()  # warning shared-optimizer\n"
    assert_marked(code + "a.compile(optimizer)\nb.compile(optimizer)", from_="2.10")


@pytest.mark.parametrize("origin", ["2.15", None])
def test_a_rate_that_was_ignored_is_left_to_the_user(origin):
    code = whole("tf.keras.optimizers.Adam(lr=0.5)\n")
    result = fix_source(code, from_=origin, to="2.22")
    assert result.source == code
    assert "renaming it changes the numbers" in result.remaining[0].message


@pytest.mark.parametrize(
    "origin, old, new",
    [
        ("2.10", "Adam(lr=0.5)", "Adam(learning_rate=0.5)"),
        ("2.15", "legacy.Adam(lr=0.5)", "Adam(learning_rate=0.5)"),
        ("2.15", "Adam(lr=0.001)", "Adam(learning_rate=0.001)"),
    ],
)
def test_a_rate_that_counted_or_is_the_default_is_renamed(origin, old, new):
    code = "model.compile(tf.keras.optimizers.{})\n"
    assert_fixed(code.format(old), code.format(new), from_=origin)


def test_a_function_that_compiles_a_new_model_each_time():
    code = """
        shared = tf.keras.optimizers.Adam()  # warning shared-optimizer
        once = tf.keras.optimizers.Adam()
        def make():
            model = tf.keras.Sequential()
            model.compile(shared)
        def make_with(optimizer):
            model = tf.keras.Sequential()
            model.compile(optimizer)
        make_with(once)
        for fold in folds:
            make(), make_with(tf.keras.optimizers.Adam())
    """
    assert_marked(code, from_="2.10")


def test_the_base_class_needs_the_rate():
    assert_marked(
        """
        class Kept(tf.keras.optimizers.Optimizer):
            def __init__(self, learning_rate=0.1, name="kept", **kwargs):
                super().__init__(name=name, **kwargs)  # error optimizer-base-rate
        class Named(tf.keras.optimizers.Optimizer):
            def __init__(self, rate, name="named"):
                super().__init__(name)  # error optimizer-base-rate
        class Passed(tf.keras.optimizers.Optimizer):
            def __init__(self, learning_rate=0.1, **kwargs):
                super().__init__(learning_rate, **kwargs)
        class Open(tf.keras.optimizers.Optimizer):
            def __init__(self, **kwargs):
                super().__init__(**kwargs)
        """
    )


def test_a_moving_average_matters_only_in_old_code():
    code = "tf.keras.optimizers.AdamW(use_ema=True)"
    assert_marked(code + "  # warning optimizer-average-start", from_="2.15")
    assert_marked(code, from_="2.19")
