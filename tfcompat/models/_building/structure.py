"""What a live layer holds, in the order in which Keras 2 saved it."""

from __future__ import annotations

import functools
import weakref
from typing import Any, Iterator, NamedTuple

import tensorflow as tf

from tfcompat.models._own.base import IS_KERAS_3, keras
from tfcompat.models._own.meanings import Wrapper

Layer = Any
Variable = Any

_KERAS_PACKAGES = ("keras", "tf_keras", "tensorflow")


class Origin(NamedTuple):
    """What the file said of a layer that was built from it."""

    name: str
    kind: str
    layers: list[Layer] | None = None


# They outlive the loading, for `load_weights` after `model_from_json`.
ORIGINS: weakref.WeakKeyDictionary[Layer, Origin] = weakref.WeakKeyDictionary()


def origin_of(layer: Layer) -> Origin:
    return ORIGINS.get(layer) or Origin(layer.name, type(layer).__name__)


def is_layer(value: Any) -> bool:
    return isinstance(value, keras.layers.Layer) and not isinstance(value, keras.metrics.Metric)


def is_variable(value: Any) -> bool:
    return isinstance(value, (keras.Variable, tf.Variable) if IS_KERAS_3 else tf.Variable)


def is_lookup(layer: Layer) -> bool:
    return isinstance(
        layer, (keras.layers.StringLookup, keras.layers.IntegerLookup, keras.layers.TextVectorization)
    )


def lists_own_weights(layer: Layer) -> bool:
    """Whether a class of the user's overrides the lists from which an HDF5 file takes its order."""
    own = (cls for cls in type(layer).__mro__ if cls.__module__.partition(".")[0] not in _KERAS_PACKAGES)
    return any(name in vars(cls) for cls in own for name in ("trainable_weights", "non_trainable_weights"))


def name_of(variable: Variable) -> str:
    return variable.name.rpartition("/")[2].partition(":")[0]


@functools.lru_cache(maxsize=None)
def _bookkeeping() -> frozenset[str]:
    """The attributes in which Keras keeps its own lists of a layer's parts."""
    return frozenset(
        {*vars(keras.layers.Layer(name="_")), "_functional", "_operations", "_operations_by_depth"}
    )


def attributes(layer: Layer) -> dict[str, Any]:
    """Those that are, or can hold, layers or variables."""
    skipped = _bookkeeping()
    return {
        name: value
        for name, value in vars(layer).items()
        if name not in skipped
        and not name.startswith("_self_")
        and (isinstance(value, (list, tuple, dict)) or is_layer(value) or is_variable(value))
    }


def layers_in(value: Any) -> Iterator[Layer]:
    if is_layer(value):
        yield value
    elif isinstance(value, (list, tuple, dict)):
        for each in [value[key] for key in sorted(value, key=str)] if isinstance(value, dict) else value:
            yield from layers_in(each)


def sublayers(layer: Layer) -> list[Layer]:
    listed = origin_of(layer).layers
    if listed is None:
        if is_lookup(layer):
            return []
        is_model = isinstance(layer, keras.Model)
        listed = list(layer.layers) if is_model else list(layers_in(list(attributes(layer).values())))
    return list({id(each): each for each in map(unwrapped, listed)}.values())


def unwrapped(layer: Layer) -> Layer:
    """The layer as the file has it, without a wrapper that the loader put around it."""
    return layer.layer if isinstance(layer, Wrapper) and layer not in ORIGINS else layer


class Node(NamedTuple):
    layer: Layer
    variables: list[Variable]  # its own
    children: list[Node]
    has_state: bool

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


class Summary:
    """What an adapted `Discretization` learnt. Keras 2 saved it as a weight."""

    name, trainable, shape = "summary", False, None


def tree(layer: Layer, made: dict[int, Node]) -> Node:
    if id(layer) not in made:
        made[id(layer)] = Node(layer, [], [], False)  # in case a part refers to its owner
        children = [tree(each, made) for each in sublayers(layer)]
        inner = {id(each) for child in children for node in child.walk() for each in node.variables}
        # Keras 2 counts the variables of metrics, and the tables of lookups, among the weights.
        inner |= {id(each) for metric in (() if IS_KERAS_3 else layer.metrics) for each in metric.weights}
        own = [] if is_lookup(layer) else [each for each in _weights(layer) if id(each) not in inner]
        if isinstance(layer, keras.layers.Discretization):
            own = (
                [Summary()]
                if layer.num_bins is not None and not (IS_KERAS_3 and layer.bin_boundaries)
                else []
            )
        made[id(layer)] = Node(layer, own, children, bool(own) or any(child.has_state for child in children))
    return made[id(layer)]


def _weights(layer: Layer) -> list[Variable]:
    try:
        return layer.weights
    except ValueError:  # Keras 2 refuses to answer for a model that is not built.
        return []
