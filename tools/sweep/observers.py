"""What a probe can name: fixed inputs, and functions that record all that can be seen of one object.

It runs inside each release, so it is plain Python 3.7 and imports nothing of tfcompat.
"""

import math
import os
import zlib

import numpy as np
import tensorflow as tf

if tf.__version__.startswith("1."):
    tf.compat.v1.enable_eager_execution()


def numbers(*shape, low=-1.0, high=1.0, dtype="float32", salt=0):
    draws = np.random.RandomState(zlib.crc32(repr((shape, salt)).encode())).uniform(low, high, shape)
    return draws.astype(dtype)


def x(*shape, **options):
    return tf.constant(numbers(*shape, **options))


def positive(*shape, salt=0):
    return x(*shape, low=0.05, high=0.95, salt=salt)


def probabilities(*shape):
    return tf.nn.softmax(x(*shape, low=-2, high=2))


def integers(*shape, below=3):
    return x(*shape, low=0, high=below, dtype="int32")


def bits(*shape):
    return tf.cast(integers(*shape, below=2), "float32")


def one_hot(rows, classes):
    return tf.one_hot(integers(rows, below=classes), classes)


def padded(*shape):
    """A batch whose first row ends in a step that is masked."""
    values = numbers(*shape)
    values[0, -1] = 0
    return tf.keras.layers.Masking()(tf.constant(values))


def words():
    return tf.constant([["b a, C"], ["a"]])


def files(kind):
    """A folder with two classes, each of three files of images, text or audio."""
    for index, name in enumerate(["a/0", "a/1", "a/2", "b/0", "b/1", "b/2"]):
        pixels = numbers(4, 6, 3, low=0, high=255, dtype="uint8", salt=index)
        suffix, content = {
            "image": (".png", tf.image.encode_png(pixels)),
            "text": (".txt", name),
            "audio": (".wav", tf.audio.encode_wav(x(4, 1, salt=index), 8000)),
        }[kind]
        tf.io.write_file(os.path.join(kind, name + suffix), content)
    return kind


def plain(value):
    """A result as JSON: each array is its dtype, shape and values."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, tf.TensorShape):
        return value.as_list()
    if isinstance(value, tf.IndexedSlices):
        value = tf.convert_to_tensor(value)
    elif isinstance(value, tf.SparseTensor):
        value = tf.sparse.to_dense(tf.sparse.reorder(value))
    elif isinstance(value, tf.RaggedTensor):
        value = value.to_tensor()
    if hasattr(value, "numpy") or isinstance(value, (np.ndarray, np.generic)):
        array = np.asarray(value.numpy() if hasattr(value, "numpy") else value)
        kind = array.dtype.kind
        values = (
            array.astype(float)
            if kind in "biuf"
            else np.stack([array.real, array.imag])
            if kind == "c"
            else array
        )
        shown = [repr(each) if kind in "OS" else each for each in values.ravel().tolist()]
        return {"dtype": array.dtype.name, "shape": list(array.shape), "values": shown}
    return value if value is None or isinstance(value, (int, float, str)) else type(value).__name__


def _with_gradients(compute, inputs, weights=()):
    inputs = [each for each in tf.nest.flatten(inputs) if isinstance(each, tf.Tensor)]
    sources = [each for each in inputs if each.dtype.is_floating]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        output = compute()
        parts = [each for each in tf.nest.flatten(output) if isinstance(each, tf.Tensor)]
        parts = [tf.cast(each, "float32") for each in parts if each.dtype.is_floating]
        total = sum(tf.reduce_sum(each * positive(*each.shape.as_list())) for each in parts)
    try:
        gradients = tape.gradient(total, [*sources, *weights]) if parts and (sources or weights) else []
    except LookupError:
        gradients = []
    # No gradient and a gradient of zero train alike.
    gradients = [
        None if each is None or not np.any(tf.convert_to_tensor(each)) else each for each in gradients
    ]
    return {"output": output, "gradients": gradients}


def function(callee, *arguments):
    return _with_gradients(lambda: callee(*arguments), arguments)


def layer(made, inputs):
    arguments = inputs if isinstance(inputs, tuple) else (inputs,)
    if hasattr(made, "adapt") and not getattr(made, "bin_boundaries", None):
        made.adapt(inputs.numpy())
    made(*arguments)
    weights = [each for each in made.weights if "float" in str(getattr(each, "dtype", ""))]
    start = [_constant(each.numpy()) for each in weights]
    for weight in made.trainable_weights:
        weight.assign(numbers(*map(int, weight.shape), salt=1))
    seen = _with_gradients(lambda: made(*arguments), arguments, made.trainable_weights)
    masks = [getattr(each, "_keras_mask", None) for each in tf.nest.flatten(seen["output"])]
    seen.update(masks=masks, initial_weights=start, weight_shapes=[list(map(int, w.shape)) for w in weights])
    try:
        seen["training"] = made(*arguments, training=True)
    except TypeError:  # 1.15 refuses the keyword where `call` does not name it.
        seen["training"] = made(*arguments)
    seen["statistics"] = [each for each in weights if not each.trainable]
    return seen


def _constant(array):
    return float(array.flat[0]) if array.size > 1 and np.all(array == array.flat[0]) else None


def network(made):
    """Its answer to one image, once every kernel has fixed weights of a size that keeps the signal."""
    for each in made.layers:
        weights = each.get_weights()
        for index, weight in enumerate(weights):
            if weight.ndim > 1:
                is_depthwise = weight.shape[-1] == 1
                inputs = np.prod(weight.shape[: -2 if is_depthwise else -1])
                weights[index] = numbers(*weight.shape) * math.sqrt(6 / inputs)
        each.set_weights(weights)
    output = made(x(1, 32, 32, 3), training=False).numpy()
    return {"output": output.ravel()[:40] / np.abs(output).max(), "size": made.count_params()}


def loss(made, y_true, y_pred, weights=None):
    return _with_gradients(lambda: made(y_true, y_pred, sample_weight=weights), y_pred)


def metric(made, *arguments):
    for _ in range(2):
        made.update_state(*arguments)
    return {"result": made.result()}


def optimizer(made, sparse=False):
    weight = tf.Variable(numbers(3, 2))
    for step in range(1, 5):
        gradient = x(3, 2, salt=step) * 2
        if sparse:
            gradient = tf.IndexedSlices(gradient[:2], tf.constant([step % 3, 0]), tf.constant([3, 2]))
        made.apply_gradients([(gradient, weight)])
    if getattr(made, "use_ema", False):  # `fit` ends with this, and only then does the average show.
        made.finalize_variable_values([weight])
    return {"change": (weight - numbers(3, 2)) * 1000}


def schedule(made):
    return {"rates": [float(made(tf.constant(step))) for step in (0, 1, 3, 9)]}


def initializer(made):
    """Draws differ between releases, so only their mean and spread are kept."""
    drawn = np.asarray(made((400, 400)), float)
    spread = float(drawn.std()) + 1e-9
    return {"spread": round(math.log(spread) * 5), "mean": round(float(drawn.mean()) / spread * 5)}


def layers():
    dense = tf.keras.layers.Dense(3, "sigmoid", kernel_initializer="ones", name="out")
    return [tf.keras.layers.InputLayer((2,)), dense]


def training(model, callbacks):
    """The logs of a short `fit`, as a callback sees them at each epoch's end and as the history has them."""
    logs = []
    watcher = tf.keras.callbacks.LambdaCallback(on_epoch_end=lambda _, seen: logs.append(sorted(seen)))
    data = numbers(4, 2), one_hot(4, 3).numpy()
    history = model.fit(
        *data, 2, 3, verbose=0, shuffle=False, validation_data=data, callbacks=[*callbacks, watcher]
    ).history
    values = [[float(np.mean(each)) for each in series] for series in history.values()]
    return {"log_keys": logs[-1], "history_keys": sorted(history), "history": sorted(values)}
