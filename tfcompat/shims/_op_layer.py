"""A Keras 3 layer that applies one TensorFlow op, as Keras 2 made for each op in a functional model."""

from __future__ import annotations

import functools
import inspect
from typing import Any, Callable, NamedTuple, TypeVar

import tensorflow as tf

Saved = TypeVar("Saved")

# A saved model names its ops, and loading it must not let it reach files or run code.
_MODULES = ("math", "nn", "linalg", "image", "signal", "random", "strings", "bitwise", "keras.backend", "")
_IMPURE = frozenset(
    "print print_tensor py_function numpy_function function import_graph_def "
    "fixed_unigram_candidate_sampler".split()  # The last reads a vocabulary file.
)
_INPUT = "<input>"


def registered(saved: Saved) -> Saved:
    register = getattr(tf.keras.utils, "register_keras_serializable", None)  # 1.15 has none.
    return register("tfcompat")(saved) if register else saved


@functools.lru_cache(maxsize=None)
def _savable_ops() -> dict[str, Callable[..., Any]]:
    found: dict[str, Callable[..., Any]] = {}
    for path in _MODULES:
        module = functools.reduce(getattr, filter(None, path.split(".")), tf)
        for name, value in vars(module).items():
            if (
                inspect.isfunction(value)
                and name not in _IMPURE
                and not name.startswith(("_", "set_", "clear_"))
            ):
                if path or "name" in inspect.signature(value).parameters:
                    found[f"{path}.{name}".lstrip(".")] = value
    return found


class _Application(NamedTuple):
    function: Callable[..., Any]
    arguments: Any  # the positionals and the keywords, with _INPUT in the place of each of the layer's inputs


@registered
class TensorFlowOp(tf.keras.layers.Layer):
    def __init__(self, function: Callable[..., Any], arguments: Any, **options: Any) -> None:
        super().__init__(**{**options, "autocast": False})
        application = _Application(function, arguments)
        self._application = lambda: application  # Keras would track, and so change, a container.

    def call(self, inputs: list[Any]) -> Any:
        function, arguments = self._application()
        remaining = iter(inputs)
        args, kwargs = tf.nest.map_structure(
            lambda each: next(remaining) if _is_input(each) else each, arguments
        )
        return function(*args, **kwargs)

    def compute_output_spec(self, inputs: list[Any]) -> Any:
        try:
            return super().compute_output_spec(inputs)
        except Exception:
            # Keras marks the product of a dense tensor and a number as sparse.
            if not any(each.sparse for each in inputs):
                raise
            dense = [tf.keras.KerasTensor(each.shape, each.dtype) for each in inputs]
            return super().compute_output_spec(dense)

    def compute_mask(self, inputs: Any, mask: Any = None) -> None:
        return None

    def get_config(self) -> dict[str, Any]:
        function, arguments = self._application()
        name = next((name for name, each in _savable_ops().items() if each is function), None)
        if name is None:
            raise ValueError(
                f"a model that applies {function!r} cannot be saved; call it in a layer of your own"
            )
        arguments = tf.nest.map_structure(
            lambda each: each.name if isinstance(each, tf.DType) else each, arguments
        )
        return {"name": self.name, "op": name, "arguments": tf.keras.utils.serialize_keras_object(arguments)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> TensorFlowOp:
        if config["op"] not in _savable_ops():
            raise ValueError(f"a saved model may not call tf.{config['op']}")
        arguments = tf.keras.utils.deserialize_keras_object(config["arguments"])
        return cls(_savable_ops()[config["op"]], arguments, name=config["name"])


def _is_input(value: object) -> bool:
    return isinstance(value, str) and value == _INPUT


def apply_as_layer(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    is_symbolic = tf.keras.backend.is_keras_tensor
    given = [list(args), kwargs]
    inputs = list(filter(is_symbolic, tf.nest.flatten(given)))
    if not inputs:
        return function(*args, **kwargs)
    return TensorFlowOp(
        function, tf.nest.map_structure(lambda each: _INPUT if is_symbolic(each) else each, given)
    )(inputs)
