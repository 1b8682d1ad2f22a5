"""Custom objects, weights alone, and what the loader refuses."""

import json
import sys

import numpy as np
import pytest

from tests.models import files
from tests.models.conftest import SAMPLES
from tests.models.samples import own_code
from tests.support import import_tensorflow, python_in, run_python
from tfcompat import models

X = np.array([[1.0, 1.0]], "float32")
GIVEN = {**own_code.custom_objects, "double": lambda x, by: x * by}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    run_python(SAMPLES / "own_code.py", folder, python=python_in("tf215"))
    return folder


def assert_as_saved(model, saved, name):
    np.testing.assert_allclose(model(own_code.X), np.load(saved / f"{name}.npy"), rtol=1e-4)


@pytest.mark.parametrize("file", ["custom.h5", "custom.keras", "custom", "tower"])
def test_custom_objects(saved, file):
    model = models.load_model(saved / file, custom_objects=GIVEN)
    assert_as_saved(model, saved, file.partition(".")[0])


@pytest.mark.parametrize("file", ["swapped.h5", "swapped.keras", "swapped"])
def test_a_layer_may_list_its_weights_in_its_own_order(saved, file):
    assert_as_saved(models.load_model(saved / file, custom_objects=GIVEN), saved, "swapped")


def test_its_own_order_holds_in_a_file_of_the_installed_keras(tmp_path):
    model = own_code.swapped()
    model.save(tmp_path / "model.h5")
    loaded = models.load_model(tmp_path / "model.h5", custom_objects=GIVEN)
    np.testing.assert_allclose(loaded(own_code.X), model(own_code.X), rtol=1e-6)


@pytest.mark.parametrize("file", ["custom.h5", "custom.keras", "custom"])
def test_all_that_is_missing_is_listed_at_once(saved, file):
    with pytest.raises(models.ModelError) as caught:
        models.load_model(saved / file)
    assert all(f"{key!r}: ..." in str(caught.value) for key in ["Attention", "double", "cubed", "root_error"])
    assert "bytecode" in str(caught.value)


def test_a_scope_supplies_objects_and_a_loss_is_not_needed_without_compile(saved, keras):
    with keras.utils.custom_object_scope({key: GIVEN[key] for key in ("Attention", "double", "cubed")}):
        with pytest.raises(models.ModelError, match="or compile=False"):
            models.load_model(saved / "custom.h5")
        assert_as_saved(models.load_model(saved / "custom.h5", compile=False), saved, "custom")


@pytest.mark.parametrize(
    "file", ["_weights.h5", "_checkpoint/weights", "_checkpoint", "_managed/ckpt-1.index", ""]
)
@pytest.mark.parametrize("name", ["plain", "tower"])
def test_weights_for_a_model_built_by_its_code(saved, name, file):
    model = own_code.plain() if name == "plain" else own_code.Tower()
    model(own_code.X)
    models.load_weights(model, saved / f"{name}{file}")
    assert_as_saved(model, saved, name)


@pytest.mark.parametrize("file", ["plain_weights.h5", "plain_checkpoint/weights", "plain.keras"])
@pytest.mark.parametrize("last", [[], [4, 4], [5]], ids=["left over", "missing", "shape"])
def test_weights_that_do_not_fit_change_nothing(saved, keras, file, last):
    layers = [keras.Input((4,)), keras.layers.Dense(4), keras.layers.BatchNormalization()]
    model = keras.Sequential(layers + [keras.layers.Dense(units) for units in last])
    before = model.get_weights()
    with pytest.raises(models.ModelError, match="dense"):
        models.load_weights(model, saved / file)
    np.testing.assert_equal(model.get_weights(), before)


def test_old_weights_warn_of_new_gates(tmp_path, keras):
    arrays = {"kernel": np.ones((1, 4)), "recurrent_kernel": np.ones((1, 4)), "bias": np.ones(4)}
    path = files.write(tmp_path / "w.h5", None, {"lstm_1": arrays}, version="2.2.4")
    with pytest.warns(models.TranslationWarning, match="hard sigmoid"):
        models.load_weights(keras.Sequential([keras.Input((2, 1)), keras.layers.LSTM(1)]), path)


def test_a_vocabulary_file_is_read_only_from_inside_the_model(saved, tmp_path):
    import tensorflow as tf

    (saved / "words.txt").write_text("secret\n")
    assert models.load_model(saved / "lookup")(tf.constant([["pear"], ["secret"]])).numpy().tolist() == [
        [2],
        [0],
    ]
    config = files.functional(
        files.start(), files.layer("StringLookup", "s", "x", vocabulary=str(saved / "words.txt"))
    )
    with pytest.raises(models.ModelError, match="outside the model"):
        models.load_model(files.write(tmp_path / "m", config, {}))


def _after_input(kind, **config):
    return files.functional(files.start(), files.layer(kind, "bad", "x", **config))


@pytest.mark.parametrize(
    "config, words",
    [
        (files.dense(sparkle=True), "'dense' .*`sparkle`"),
        (files.dense(activation="sparkle"), "'sparkle': ..."),
        (files.dense(activation={"module": "this", "class_name": "function", "config": "s"}), "'s': ..."),
        (
            files.dense(kernel_initializer={"module": "this", "class_name": "Zeros", "config": {}}),
            "'Zeros': ...",
        ),
        (files.dense(units=2), r"'dense' .*shape \(2, 2\).*\(2, 1\)"),
        (files.dense(use_bias=False), "'dense' .*left over: bias"),
        (files.dense(units=10**10), "'dense' asks for a weight"),
        (_after_input("ReLU"), "weights for layer 'dense'"),
        (_after_input("TFOpLambda", function="io.write_file"), "'bad' .*'io.write_file'"),
        (_after_input("TFOpLambda", function="keras.ops.Add.__globals__"), "pure ops|cannot be called"),
        (_after_input("TensorFlowOpLayer", node_def={"op": "ReadFile"}, constants={}), "ReadFile"),
        (_after_input("tfcompat>Op", function="print", arguments="[]"), "'print'"),
        (_after_input("InstanceMethod", attr_name="__reduce__"), "pure ops"),
        (_after_input("TFSMLayer", filepath="elsewhere"), "'TFSMLayer': ..."),
        (_after_input("Lambda", function="system", function_type="function", module="os"), "'bad': ..."),
        (files.functional(files.start((10**6, 10**6)), files.layer("ReLU", "r", "x")), "more elements"),
    ],
)
def test_refusals_name_the_cause(tmp_path, config, words):
    with pytest.raises(models.ModelError, match=words):
        models.load_model(files.write(tmp_path / "model", config))
    assert "this" not in sys.modules


def test_a_function_is_the_users_if_the_writer_lacked_it(tmp_path):
    path = files.write(tmp_path / "m", files.dense(activation="gelu"), version="2.2.4")
    with pytest.raises(models.ModelError, match="'gelu': ..."):
        models.load_model(path)
    assert models.load_model(path, custom_objects={"gelu": abs})(-X).numpy().item() == 2.5


def test_json_is_text_and_weights_are_not_a_model(tmp_path):
    path = files.write(tmp_path / "w.h5", None)
    model = models.model_from_json(json.dumps(files.dense()))
    models.load_weights(model, path)
    assert model(X).numpy().item() == 3.5
    with pytest.raises(models.ModelError, match="load_weights"):
        models.load_model(path)
    with pytest.raises(models.ModelError, match="not a path"):
        models.model_from_json("model.json")
    with pytest.raises(FileNotFoundError):
        models.load_model(tmp_path / "absent")


def test_a_long_chain_leaves_the_process_as_it_was(tmp_path, keras):
    chain = [files.layer("ReLU", str(n), str(n - 1) if n else "x") for n in range(1200)]
    before = sys.getrecursionlimit(), keras.layers.Layer.add_weight
    assert (
        len(
            models.load_model(files.write(tmp_path / "m", files.functional(files.start(), *chain), {})).layers
        )
        == 1201
    )
    assert (sys.getrecursionlimit(), keras.layers.Layer.add_weight) == before


@pytest.mark.parametrize("file", ["model.h5", "model.keras"])
def test_files_of_the_installed_keras(tmp_path, keras, file):
    x = keras.Input((4,))
    model = keras.Model(x, keras.ops.mean(keras.layers.Dense(3, "hard_sigmoid")(x) * 2, 1, keepdims=True))
    model.compile("adam", "mse")
    model.train_on_batch(own_code.X, own_code.X[:, :1])
    model.save(tmp_path / file)
    loaded = models.load_model(tmp_path / file)
    for each in (model, loaded):
        each.train_on_batch(own_code.X, own_code.X[:, :1])
    np.testing.assert_allclose(loaded(own_code.X), model(own_code.X), rtol=1e-6)


@pytest.mark.parametrize("name", ["model.h5", "model.keras"])
def test_a_model_with_the_ops_that_fix_writes_is_loaded(keras, tmp_path, name):
    from tfcompat.shims import keras_2

    x = keras.Input((2,))
    sums = keras_2.op(import_tensorflow().cumsum)(x, axis=1)
    keras.Model(x, keras_2.op(keras.backend.square)(sums)).save(tmp_path / name)
    assert models.load_model(tmp_path / name)(X).numpy().tolist() == [[1, 4]]


@pytest.mark.parametrize("name", ["model.h5", "model.keras"])
@pytest.mark.parametrize("is_nested", [False, True])
def test_a_model_with_the_losses_that_fix_adds_trains_on(keras, tmp_path, name, is_nested):
    from tfcompat.shims import keras_2

    x = keras.Input((4,))
    model = keras.Model(x, keras.layers.Dense(4)(x))
    size = keras_2.op(keras.backend.mean)(keras.layers.Dense(2)(x) ** 2)
    keras_2.add_loss(model, size)
    keras_2.add_metric(model, size, "size")
    if is_nested:
        outer = keras.Input((4,))
        model = keras.Model(outer, keras.layers.Dense(4)(model(outer)))
    model.compile("adam", "mse")
    model.fit(own_code.X, own_code.X, verbose=0)
    model.save(tmp_path / name)
    loaded = models.load_model(tmp_path / name)
    before, after = (
        each.fit(own_code.X, own_code.X, epochs=2, verbose=0).history for each in (model, loaded)
    )
    assert after.keys() == before.keys() == {"loss", "size"}
    np.testing.assert_allclose(list(after.values()), list(before.values()), rtol=1e-5)
