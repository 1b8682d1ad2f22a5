"""Makes Keras 2 the one Keras of the process, with the methods and weight names that it had in 1.15."""

from __future__ import annotations

import contextlib
import importlib
from types import FunctionType
from typing import Any

from tfcompat.legacy import _installation

# TensorFlow keeps a stale copy of these Keras modules for its own use. Old code must see one of each class.
_COPIES = {
    "layers.base": ["legacy_tf_layers.base", "engine.input_spec"],
    "layers.convolutional": ["legacy_tf_layers.convolutional"],
    "layers.core": ["legacy_tf_layers.core"],
    "layers.pooling": ["legacy_tf_layers.pooling"],
    "layers.layers": [f"legacy_tf_layers.{name}" for name in "base convolutional core pooling".split()],
    "ops.rnn_cell_impl": ["layers.rnn.legacy_cells", "layers.rnn.legacy_cell_wrappers"],
    "ops.rnn_cell": ["layers.rnn.legacy_cells", "layers.rnn.legacy_cell_wrappers"],
}


def _keras(name: str) -> Any:
    return importlib.import_module(f"{_installation.keras_package()}.src.{name}")


def restore() -> None:
    _replace_stale_copies()
    _restore_methods()
    _keep_cells_out_of_weight_names()


def _replace_stale_copies() -> None:
    for name, sources in _COPIES.items():
        stale = vars(importlib.import_module(f"tensorflow.python.{name}"))
        current = {member: value for source in sources for member, value in vars(_keras(source)).items()}
        for member, value in list(stale.items()):
            if isinstance(value, (type, FunctionType)) and ".python.keras." in value.__module__:
                stale[member] = current.get(member, value)
    # This one looks for its classes in a module that does not exist.
    normalization = importlib.import_module("tensorflow.python.layers.normalization")
    vars(normalization)["normalization"] = _keras("legacy_tf_layers.normalization")


def _restore_methods() -> None:
    """In graph mode Keras swaps in its v1 base classes, which have kept some of these."""
    layer, sequential = _keras("engine.base_layer").Layer, _keras("engine.sequential").Sequential
    for owner, method in [
        (layer, apply),
        (layer, get_losses_for),
        (layer, get_updates_for),
        (sequential, predict_classes),
        (sequential, predict_proba),
    ]:
        if not hasattr(owner, method.__name__):
            setattr(owner, method.__name__, method)
    old_layer = _keras("engine.base_layer_v1").Layer
    for owner in old_layer, _keras("legacy_tf_layers.base").Layer:
        if not hasattr(owner, "apply"):
            owner.apply = apply


def apply(self: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    return self(inputs, *args, **kwargs)


def get_losses_for(self: Any, inputs: Any) -> Any:
    return _keras("engine.base_layer_v1").Layer.get_losses_for(self, inputs)


def get_updates_for(self: Any, inputs: Any) -> Any:
    return _keras("engine.base_layer_v1").Layer.get_updates_for(self, inputs)


def predict_proba(self: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    return self.predict(x, batch_size=batch_size, verbose=verbose)


def predict_classes(self: Any, x: Any, batch_size: int = 32, verbose: int = 0) -> Any:
    scores = self.predict(x, batch_size=batch_size, verbose=verbose)
    return scores.argmax(axis=-1) if scores.shape[-1] > 1 else (scores > 0.5).astype("int32")


def _keep_cells_out_of_weight_names() -> None:
    """``lstm/kernel`` became ``lstm/lstm_cell/kernel``, and a Saver finds weights by name."""
    for module in _keras("layers.rnn.base_rnn"), _keras("layers.rnn.stacked_rnn_cells"):
        module.backend = _BackendWithoutScopes(module.backend)


class _BackendWithoutScopes:
    """For the two modules whose only name scope is the one around building a cell."""

    def __init__(self, backend: Any) -> None:
        self._backend = backend

    def __getattr__(self, name: str) -> Any:
        return getattr(self._backend, name)

    def name_scope(self, name: str) -> contextlib.nullcontext[None]:
        return contextlib.nullcontext()
