"""Functions that are stored or passed, and paths that are built."""

from tests.upgrade.marked import assert_fixed, assert_marked


def test_stored_and_passed_functions():
    assert_marked("""
        def apply(reduce, x):
            return reduce(x, keep_dims=True)  # warning keep-dims
        apply(tf.reduce_sum, x)
        table = {"sum": tf.reduce_sum, "max": tf.reduce_max}
        table.get("sum")(x, keep_dims=True)  # error keep-dims
        table[name](x, keep_dims=True)  # error keep-dims
        for name, reduce in table.items():
            reduce(x, keep_dims=True)  # error keep-dims
        [reduce(x, keep_dims=True) for reduce in table.values()]  # error keep-dims
        table.get(name, mine)(x, keep_dims=True)  # warning keep-dims
    """)


def test_the_end_of_a_path_is_followed():
    assert_marked("""
        model = tf.keras.Sequential()
        path = os.path.join(folder, "m.h5")
        model.save(path), model.save(str(Path(folder) / "m.h5")), model.save(base.with_suffix(".keras"))
        name = "m.h5"
        model.save(join(folder, name)), model.save(f"{folder}/{name}")
        class Saver:
            def __init__(self):
                self.path = f"{folder}/m.h5"
            def save(self, other="best.h5"):
                model.save(self.path), model.save(other)
        model.save(path + suffix)  # warning save-suffix
        wrong = f"{folder}/m.tf"
        model.save(wrong)  # error save-suffix
    """)


def test_a_function_that_is_called_out_of_sight_keeps_its_meaning():
    code = "list(map({0}.nn.dropout, xs, keeps))\nrun(step={0}.nn.dropout), map(tf.transpose, xs)"
    assert_fixed(code.format("tf"), code.format("tf.compat.v1"))
    assert_marked(code.format("tf"), from_="2.4")


def test_other_ways_to_make_an_object():
    assert_marked("""
        import functools, tensorflow as tf
        class Maker:
            @staticmethod
            def optimizer():
                return tf.keras.optimizers.SGD()
            @property
            def held(self):
                return tf.keras.optimizers.SGD()
        @functools.lru_cache()
        def cached():
            return tf.keras.optimizers.SGD()
        @other
        def wrapped():
            return tf.keras.optimizers.SGD()
        short = lambda: tf.keras.optimizers.SGD()
        prepared = functools.partial(tf.reduce_sum, x)
        Maker.optimizer().get_updates  # error
        Maker().held.get_updates  # error
        cached().get_updates  # error
        short().get_updates  # error
        wrapped().get_updates
        prepared(keep_dims=True)  # error keep-dims
    """)


def test_a_keras_tensor_is_followed_into_whatever_is_called():
    assert_marked("""
        import functools, tensorflow as tf
        x = tf.keras.Input((3,))
        square = lambda t: tf.square(t)  # error keras-tensor
        tf.exp(square(x))  # error keras-tensor
        unused = lambda t: tf.square(t)
        tf.keras.layers.Lambda(lambda t: tf.square(t))(x)
        def prepared(t, units):
            return tf.nn.relu(t)  # error keras-tensor
        functools.partial(prepared, units=3)(x)
        def first(t):
            return tf.nn.relu(t)  # error keras-tensor
        def second(t):
            return tf.nn.elu(t)  # error keras-tensor
        def stack(t, block):
            return block(t)
        stack(x, first), stack(x, block=second)
        def join(a, b):
            tf.square(a)
            return tf.square(b)  # error keras-tensor
        pair = [1.0, x]
        join(*pair)
        tf.concat([*[x for _ in range(2)], x], 1)  # error keras-tensor
        tf.einsum("ij,ik->ijk", x, x)  # error keras-tensor
        tf.nn.swish(x)  # error keras-tensor
        tf.cast(x != 0, "float32")  # error keras-tensor
        tf.square(functools.reduce(lambda t, layer: layer(t), layers, x))  # warning keras-tensor
    """)


def test_a_keras_tensor_is_followed_through_kwargs():
    assert_marked("""
        def gate(x):
            return tf.sigmoid(x)  # error keras-tensor
        def square(x):
            return tf.square(x)  # error keras-tensor
        def logged(name, **kwargs):
            return square(**kwargs)
        first = tf.keras.Input((2,))
        gate(**{"x": first}), logged("a", x=first)
    """)


def test_a_lambda_that_calls_itself_ends():
    assert_marked("""
        again = lambda t, n: again(tf.square(t), n - 1) if n else t  # error keras-tensor
        again(tf.keras.Input((3,)), 2)
    """)


def test_an_annotation_does_not_hide_a_keras_tensor():
    assert_marked("""
        def block(inputs: tf.Tensor) -> tf.Tensor:
            return tf.identity(inputs)  # error keras-tensor
        def plain(inputs: tf.Tensor) -> tf.Tensor:
            return tf.identity(inputs)
        tf.square(block(tf.keras.Input((2,))))  # error keras-tensor
        plain(tf.ones(2))
    """)


def test_a_tensor_may_come_out_of_a_layer_of_unknown_class():
    assert_marked("""
        def build(make_block):
            block = make_block(2)
            return block(tf.keras.Input((2,))).get_shape()  # warning keras-tensor-attribute
    """)
