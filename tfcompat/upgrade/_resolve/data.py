"""Which expressions are tensors, shapes, weights, masks or logs, and what containers hold."""

from __future__ import annotations

import ast
import functools
import re
from typing import Any

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._api.releases import ANY_RELEASE
from tfcompat.upgrade._resolve.values import (
    NONE,
    Data,
    Items,
    Keywords,
    Symbolic,
    TensorArgument,
    Value,
    merge,
    only,
    perhaps,
    restrict,
)

TENSOR = "tensor"  # one of TensorFlow's own
SHAPE = "shape"  # one that Keras hands out, or an item of it, as a layer may have several inputs
WEIGHT = "weight"
MASK = "mask"  # the argument of `call` or `compute_mask`
LOGS = "logs"  # the argument of a callback's method
HISTORY = "history"  # the dict that `fit` fills

CALLBACK = "tf.keras.callbacks.Callback"
METRIC = "tf.keras.metrics.Metric"
CONSTRAINT = "tf.keras.constraints.Constraint"
_IMAGES = "tf.keras.preprocessing.image."
_HISTORY_CLASS = "tf.keras.callbacks.History"

_MAKES_TENSOR = re.compile(
    r"tf\.(constant|convert_to_tensor|ones|zeros|fill|eye|range|(ones|zeros)_like|cast|reshape|concat|stack"
    r"|matmul|expand_dims|squeeze|transpose|(math\.)?reduce_\w+|random\.(normal|uniform))$"
)
_WEIGHT_LISTS = frozenset(
    f"{prefix}{noun}" for prefix in ("", "trainable_", "non_trainable_") for noun in ("weights", "variables")
)
_WEIGHTS = frozenset("kernel recurrent_kernel bias gamma beta embeddings moving_mean moving_variance".split())
_OBJECT_LISTS = {"layers": usage.LAYER, "metrics": METRIC}
_TAKES_SHAPE = ("build", "compute_output_shape")


@functools.lru_cache(maxsize=None)
def _interned(kind: str, package: Ref) -> Data:
    return Data(kind, package)


def of_kind(kind: str, made_by: Ref) -> Data:
    return _interned(kind, made_by.catalog.module(made_by.root))


@functools.lru_cache(maxsize=None)
def symbolic(made_by: Ref) -> Symbolic:
    return Symbolic(made_by)


@functools.lru_cache(maxsize=None)
def passed_in(thing: Any) -> Any:
    """A tensor or shape as an imported function is given it, apart from those that it makes itself."""
    return thing._replace(is_passed=True)


def value_of(argument: TensorArgument, package: Ref) -> Value:
    thing = of_kind(SHAPE, package) if argument.is_shape else symbolic(package)
    value: Value = ((ANY_RELEASE, passed_in(thing)),)
    value = value if argument.is_sure else perhaps(value)
    return ((ANY_RELEASE, Items(value)),) if argument.is_list else value


def _kin(ref: Ref, name: str) -> Ref:
    cls = ref.catalog.attribute(ref.respell(name))
    return cls.guess() if ref.is_guessed else cls.kin()


def _list_of(thing: object) -> Items:
    return Items(((ANY_RELEASE, thing),))


def held_by(ref: Ref) -> Ref | Data | Symbolic | Items | None:
    """What an attribute of an instance of a Keras class holds."""
    owner, name = ref.parent, ref.name
    if owner is None or not owner.of_class or not ref.catalog.is_tensorflow:
        return None
    if name == "history":
        if owner.inherits(_HISTORY_CLASS):
            return of_kind(HISTORY, ref)
        return _kin(ref, _HISTORY_CLASS) if owner.inherits(usage.MODEL) else None
    if name in _OBJECT_LISTS:
        return _list_of(_kin(ref, _OBJECT_LISTS[name])) if owner.inherits(usage.MODEL) else None
    if name in _WEIGHT_LISTS:
        return (
            _list_of(of_kind(WEIGHT, ref)) if owner.inherits(usage.LAYER) or owner.inherits(METRIC) else None
        )
    if name in _WEIGHTS:
        is_built_in = ref.present and owner.inherits(usage.LAYER)
        return of_kind(WEIGHT, ref) if is_built_in else None
    if name in ("input", "output", "inputs", "outputs") and owner.inherits(usage.LAYER):
        tensor = symbolic(ref.catalog.module(ref.root))
        return _list_of(tensor) if name.endswith("s") else tensor
    return None


def result_of(ref: Ref) -> Ref | Data | None:
    """What a function or method of TensorFlow returns, if it is one of these kinds."""
    if not ref.on_instance:
        return of_kind(TENSOR, ref) if _MAKES_TENSOR.match(ref.canonical) else None
    owner = ref.parent
    if owner is not None and owner.of_class:
        if ref.name == usage.MAKES_WEIGHT and (owner.inherits(usage.LAYER) or owner.inherits(METRIC)):
            return of_kind(WEIGHT, ref)
        if ref.name == "compute_output_shape" and owner.inherits(usage.LAYER):
            return of_kind(SHAPE, ref)
        if ref.name.startswith("flow") and owner.inherits(_IMAGES + "ImageDataGenerator"):
            return _kin(ref, _IMAGES + "Iterator")
        if ref.name in ("fit", "fit_generator") and owner.inherits(usage.MODEL):
            return _kin(ref, _HISTORY_CLASS)
    return None


def attribute_of(owner: Data | Symbolic, name: str) -> Data | None:
    if name != "shape" or type(owner) is not Symbolic:
        return None
    shape = of_kind(SHAPE, owner.made_by)
    return passed_in(shape) if owner.is_passed else shape


def _layer_parameters(method: str, parameters: list[str], base: Ref) -> dict[str, Data]:
    if method in _TAKES_SHAPE:
        return dict.fromkeys(parameters[:1], of_kind(SHAPE, base))
    if method in ("call", "compute_mask") and "mask" in parameters:
        return {"mask": of_kind(MASK, base)}
    return {}


def _callback_parameters(method: str, parameters: list[str], base: Ref) -> dict[str, Data]:
    is_hook = re.fullmatch(r"on_\w+_(begin|end)", method)
    return dict.fromkeys(parameters[-1:], of_kind(LOGS, base)) if is_hook else {}


def _constraint_parameters(method: str, parameters: list[str], base: Ref) -> dict[str, Data]:
    return dict.fromkeys(parameters[:1], of_kind(WEIGHT, base)) if method == "__call__" else {}


# What Keras passes to a method of a subclass, given the method's name and its parameters after ``self``.
PARAMETERS_BY_BASE = {
    usage.LAYER: _layer_parameters,
    CALLBACK: _callback_parameters,
    CONSTRAINT: _constraint_parameters,
}


def item_of(container: Value, key: object) -> Value:
    """``container[key]``, where the key may be unknown."""
    thing = only(container)
    if thing is None and container and type(container[0][1]) is Items and container[-1][1] is None:
        return element_of(container) if type(key) is int else None
    if type(thing) is Items:
        in_order = thing.in_order
        if in_order is not None and type(key) is int and -len(in_order) <= key < len(in_order):
            return in_order[key]
        return thing.each or None
    if type(thing) is Keywords:
        if type(key) is str:
            return thing.values.get(key) if key in thing.names else thing.others
        held = [thing.values.get(name) for name in sorted(thing.names)]
        return any_of(held + [thing.others] * (not thing.complete))
    is_kept = may_be_symbolic(container) or (type(thing) is Data and thing.kind in (SHAPE, TENSOR))
    return container if is_kept else None


def may_be_symbolic(value: Value) -> bool:
    """Whether it is a tensor of a functional model, or else unknown."""
    kinds = {type(thing) for _, thing in value or () if thing is not None and thing is not NONE}
    return kinds == {Symbolic}


def combined(left: Value, operator: ast.operator, right: Value) -> Value:
    """The result of a binary operation."""
    first, second = only(left), only(right)
    if type(first) is Symbolic or type(second) is Symbolic:
        return left if type(first) is Symbolic else right
    if may_be_symbolic(left) or may_be_symbolic(right):
        return left if may_be_symbolic(left) else right
    if type(first) is Items is type(second) and type(operator) is ast.Add:
        return ((ANY_RELEASE, Items(any_of([first.each, second.each]))),)
    return None


def element_of(iterable: Value) -> Value:
    """What a loop over it binds."""
    thing = only(iterable)
    if thing is None and iterable and len(iterable) == 2 and iterable[1][1] is None:  # Or anything else.
        return perhaps(element_of(iterable[:1]))
    if type(thing) is Data and thing.kind == SHAPE:
        return iterable
    return thing.each or None if type(thing) is Items else None


def any_of(values: list[Value]) -> Value:
    return merge(*(restrict(value, ANY_RELEASE) for value in values)) or None


def inside(value: Value) -> list[Data | Symbolic]:
    """The tensors, shapes and so on that a value may be, or that it holds as a container."""
    found: list[Data | Symbolic] = []
    for _, thing in value or ():
        if type(thing) is Items:
            found += [each for _, each in thing.each or () if type(each) in (Data, Symbolic)]
        elif type(thing) in (Data, Symbolic):
            found.append(thing)
    return found
