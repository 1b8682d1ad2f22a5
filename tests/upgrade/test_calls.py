import pytest

from tests.upgrade.marked import assert_marked
from tfcompat.upgrade import check_source


def test_signatures():
    assert_marked("""
        tf.reduce_sum(x, colour=1)  # error unknown-keyword
        tf.add(1, 2, "name", 4)  # error too-many-arguments
        tf.add(1)  # error missing-argument
        tf.add(1, 2, x=1)  # error duplicate-argument
        tf.add(*pair), tf.add(1, **rest), tf.add(y=1, x=2)
        tf.keras.layers.Dense()  # error missing-argument
        tf.keras.layers.Dense(1, activaton='relu', input_shape=(1,))  # warning unknown-keyword
        tf.data.Dataset.range(2, 3, 4)
    """)


def test_keywords_that_hide_in_kwargs():
    code = """
        tf.keras.optimizers.Adam(lr=0.1)  # {}
        tf.keras.optimizers.SGD(0.1, decay=0.1)  # {}
        tf.keras.layers.LSTM(1, time_major=True)  # {}
        tf.keras.layers.Dense(1, batch_input_shape=(2, 3))  # {}
        tf.keras.optimizers.legacy.Adam()  # {}
    """
    assert_marked(code.format(*[""] * 5), tf="2.10", from_="2.10")
    assert_marked(code.format("warning", "error", "", "", ""), tf="2.15", from_="2.10")
    assert_marked(code.format("error", "warning", "error", "error", "error"), from_="2.10")


def test_keras_under_compat_v1():
    assert_marked("tf.compat.v1.keras.layers.SimpleRNN(1, time_major=True)  # error")


def test_forwarded_keywords_of_layers_are_not_suspected():
    assert_marked("def dense(**options):\n    return tf.keras.layers.Dense(1, **options)", from_="2.15")


def test_partials_and_dicts():
    assert_marked("""
        import functools
        import tensorflow as tf
        functools.partial(tf.reduce_sum, keep_dims=True)  # error keep-dims
        functools.partial(tf.add, 1)
        old, new = {"keep_dims": True}, dict(keepdims=True)
        tf.reduce_sum(x, **old)  # warning keep-dims
        tf.reduce_sum(x, **new)
        def apply(x, drop=tf.nn.dropout):
            return drop(x, keep_prob=1)  # warning
        def forward(x, **options):
            return tf.reduce_sum(x, **options)  # warning hidden-keywords
    """)


@pytest.mark.parametrize(
    ("origin", "target", "mark"),
    [
        ("1.15", "2.22", "warning"),
        (None, "2.22", "warning"),
        ("2.4", "2.22", ""),
        ("1.15", "1.14", ""),
        (None, "1.15", ""),
        ("2.4", "1.15", "warning"),
    ],
)
def test_the_origin_settles_a_silent_change(origin, target, mark):
    assert_marked(f"tf.nn.dropout(x, 0.8)  # {mark}\ntf.nn.dropout(x, 0.5)", from_=origin, tf=target)


def test_the_origin_is_inferred():
    def message(other):
        findings = check_source(f"import tensorflow as tf\ntf.nn.dropout(x, 0.8)\n{other}")
        return "".join(each.message for each in findings if each.line == 2)

    assert "--from" in message("")
    assert "--from" in message("tf.log, tf.keras.layers.Rescaling")
    assert "keep_prob" in message("tf.log") and "--from" not in message("tf.log")
    assert message("tf.keras.layers.Rescaling") == ""


def test_a_function_that_is_passed_on_changes_its_meaning_too():
    assert_marked("train(choose=tf.nn.softmax, resize=tf.image.resize)  # warning", from_="1.15")


def test_a_range_reports_what_breaks_anywhere_in_it():
    code = "tf.log(x)  # {}\ntf.keras.layers.Rescaling  # {}"
    for span in ("1.15-2.6", "1.15..2.6", ">=1.15,<2.7", "1.15,2.6"):
        assert_marked(code.format("error", "error"), tf=span)
    assert_marked(code.format("error", ""), tf="2.6-")


def test_literal_paths():
    assert_marked("""
        model = tf.keras.Sequential()
        model.save("folder")  # error
        model.save(f"{folder}/model.keras"), model.save(folder + "/a.h5")
        model.save(path)  # warning
        model.save_weights(os.path.join(folder, "a.h5"))  # error
    """)


def test_graph_mode():
    v1 = "import tensorflow.compat.v1 as tf\n"
    assert_marked(v1 + "tf.placeholder(tf.float32)  # warning graph-mode\ntf.placeholder(tf.int32)")
    assert_marked(v1 + "tf.disable_eager_execution()\ntf.placeholder(tf.float32)")
    assert_marked(v1 + "with tf.Graph().as_default():\n    tf.placeholder(tf.float32)")


@pytest.mark.parametrize(
    "options",
    [{"tf": "3.0"}, {"tf": 2.1}, {"tf": "2.9-2.1"}, {"from_": "x"}, {"keras": 1}, {"select": ["nope"]}],
)
def test_bad_options(options):
    with pytest.raises(ValueError):
        check_source("", **options)


def test_select_and_ignore():
    code = "tf.log(x)  # {}\ntf.reduce_sum(x, keep_dims=True)  # {}"
    assert_marked(code.format("", "error"), select=["keep-dims"])
    assert_marked(code.format("error", ""), ignore=["keep-dims"])
