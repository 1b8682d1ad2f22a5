"""Old code gets the view and modern packages get the real TensorFlow, in one process."""

import importlib
import pickle
import sys
from unittest import mock

import pytest

import tfcompat.legacy

view = tfcompat.legacy.enable()

FORMS = """
import importlib, pydoc
import tensorflow
from tensorflow import __version__
from tensorflow.compat import v1
versions = {tensorflow.__version__, __version__, v1.__version__, pydoc.locate("tensorflow").__version__,
            importlib.import_module("tensorflow").__version__, __import__("tensorflow").__version__}
"""


def versions_seen_by(module):
    namespace = {"__name__": module}
    exec(FORMS, namespace)
    return namespace["versions"]


def real_version():
    importlib.import_module("tensorflow")
    return sys.modules["tensorflow"].__version__


def test_each_importer_gets_its_own_tensorflow():
    assert versions_seen_by("old_library.model") == {"1.15.5"}
    assert versions_seen_by("tensorflow_probability.python") == {real_version()}
    assert real_version().startswith("2.")
    assert not hasattr(sys.modules["tensorflow"], "contrib")


def test_enabling_again_returns_the_view_and_adds_modern_packages():
    assert versions_seen_by("my.new.model") == {"1.15.5"}
    assert tfcompat.legacy.enable(modern=["my.new"]) is view
    assert versions_seen_by("my.new.model") == {real_version()}
    assert versions_seen_by("my.newer") == versions_seen_by("my") == {"1.15.5"}


def test_a_distribution_name_is_refused():
    with pytest.raises(ValueError, match="named as it is imported.*'my-package'"):
        tfcompat.legacy.enable(modern=["my-package"])


def test_an_old_release_of_a_modern_package_is_old(tmp_path, monkeypatch):
    (tmp_path / "tf_agents-0.3.0.dist-info").mkdir()
    (tmp_path / "tf_agents-0.3.0.dist-info/METADATA").write_text("Name: tf-agents\nVersion: 0.3.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert versions_seen_by("tf_agents.networks") == {"1.15.5"}


def test_modern_packages_find_estimator_on_every_copy_of_compat_v1():
    code = """
import tensorflow, tensorflow.compat.v1 as v1, tensorflow.compat.v1.compat.v1
compat = tensorflow.compat
holders = v1, v1.compat.v1, compat.v1, compat.v1.compat.v1, compat.v2.compat.v1
found = {holder.estimator.Estimator for holder in holders}
"""
    namespace = {"__name__": "tensorflow_hub"}
    exec(code, namespace)
    assert namespace["found"] == {view.estimator.Estimator} == {view.compat.v1.compat.v1.estimator.Estimator}


def test_keras_is_tf_keras():
    import keras
    from keras.backend.tensorflow_backend import set_session
    from keras.engine.topology import Layer
    from keras.layers.core import Activation, Dense
    from keras.layers.merge import concatenate
    from keras.layers.recurrent import LSTM
    from keras.utils import np_utils

    assert keras is view.keras
    assert [Layer, Dense, Activation, LSTM, concatenate] == [
        getattr(view.keras.layers, name) for name in "Layer Dense Activation LSTM concatenate".split()
    ]
    assert set_session is view.keras.backend.set_session
    assert np_utils.to_categorical([1]).tolist() == [[0, 1]]
    assert keras.backend.image_dim_ordering() == "tf"
    assert keras.backend.tf is view


def test_the_view_can_be_patched_as_a_module():
    saver = view.train.Saver
    with mock.patch("tensorflow.train.Saver", "fake"), mock.patch.object(view, "Session", "fake"):
        assert view.train.Saver == view.Session == "fake"
    assert view.train.Saver is saver
    assert view.Session.__name__ == "Session"


def test_the_view_pickles_by_name():
    assert pickle.loads(pickle.dumps(view.nn)) is view.nn


def test_a_pickle_of_1_15_finds_its_classes():
    written_on_1_15 = b"ctensorflow.contrib.rnn.python.ops.rnn_cell\nNASCell\n."
    assert pickle.loads(written_on_1_15) is view.contrib.rnn.NASCell
