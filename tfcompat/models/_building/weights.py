"""Pairs each stored weight with a variable. Nothing is assigned until all of them have found their place."""

from __future__ import annotations

import collections
import functools
import re
from typing import Any, Callable, Iterator, NamedTuple

import numpy as np
import tensorflow as tf

from tfcompat._rules.saved.writers import Writer, up_to
from tfcompat.models._building import structure, vocabularies
from tfcompat.models._building.structure import ORIGINS, Layer, Node, Summary, Variable, name_of, origin_of
from tfcompat.models._errors import ModelError, failing_as
from tfcompat.models._formats.description import CLASSES, LISTS, Array, Group, Values, Weights
from tfcompat.models._own.base import IS_KERAS_3, keras
from tfcompat.models._plan import places

_ROLES = set(
    "kernel bias gamma beta moving_mean moving_variance recurrent_kernel embeddings pointwise_kernel "
    "alpha".split()
)
# Keras's own lists of variables, and state that is not a weight.
_NOT_WEIGHTS = re.compile(
    r"_?(optimizer|keras_api|(layer_|compile_)?metrics|compiled_\w+|loss_tracker|metrics_variables|"
    r"((non_)?trainable_)?variables|(layer_)?regularization_losses|signatures|states?|"
    r"save_counter|rng|random_generator|seed_generators?|generator|_?(train|test|predict)_counter)"
)
_OLD_NAMES = {"kernel": ("depthwise_kernel",), "u": ("vector_u", "sn_u"), "vector_u": ("sn_u",)}
_CHUNK = 2**21


class Slot(NamedTuple):
    variable: Variable
    owners: tuple[Layer, ...]  # the outermost first


def _role(name: str) -> str:
    return re.sub(r"(_\d+)?(:\d+)?$", "", name.rpartition("/")[2])


def _title(layer: Layer) -> str:
    return f"layer {origin_of(layer).name!r} ({origin_of(layer).kind})"


def _slots(node: Node, owners: tuple[Layer, ...] = ()) -> Iterator[Slot]:
    owners += (node.layer,)
    own = [Slot(each, owners) for each in node.variables]
    is_model = isinstance(node.layer, keras.Model)  # A model lists its own weights last.
    yield from () if is_model else own
    for child in node.children:
        yield from _slots(child, owners)
    yield from own if is_model else ()


def slots_of(node: Node) -> list[Slot]:
    first: dict[int, Slot] = {}
    for slot in _slots(node):
        first.setdefault(id(slot.variable), slot)
    return list(first.values())


def _trainable_first(slots: list[Slot]) -> list[Slot]:
    return sorted(
        slots, key=lambda slot: not (slot.variable.trainable and all(each.trainable for each in slot.owners))
    )


def _in_own_order(slots: list[Slot], layer: Layer) -> list[Slot]:
    """With the slots of one layer in the order that its class gives them. The others keep their places."""
    listed = [*layer.trainable_weights, *layer.non_trainable_weights]
    places = {id(variable): index for index, variable in enumerate(listed)}
    own = iter(sorted((s for s in slots if id(s.variable) in places), key=lambda s: places[id(s.variable)]))
    return [next(own) if id(slot.variable) in places else slot for slot in slots]


def _orders(node: Node) -> Iterator[list[Slot]]:
    """Releases listed the trainable weights first or went layer by layer, and differed on what was frozen."""
    slots = slots_of(node)
    reordering = [each.layer for each in node.walk() if structure.lists_own_weights(each.layer)]
    if reordering:
        yield _trainable_first(functools.reduce(_in_own_order, reversed(reordering), slots))
    yield _trainable_first(slots)
    if node.children:
        yield sorted(slots, key=lambda slot: not (slot.variable.trainable and slot.owners[-1].trainable))
        yield slots
        tracked = {id(each): index for index, each in enumerate(node.layer.weights)}
        yield sorted(slots, key=lambda slot: (not slot.variable.trainable, tracked.get(id(slot.variable), 0)))


def _from_cudnn(layer: Layer, arrays: list[Array]) -> list[Array]:
    """cuDNN stored each gate's matrix transposed, and two biases side by side."""
    gates = 4 if isinstance(layer, keras.layers.LSTMCell) else 3
    kernel, recurrent, bias = arrays

    def each_gate(array: Array, change: Callable[[Values], Values]) -> Array:
        return Array(
            array.name,
            array.shape,
            lambda: np.hstack([*map(change, np.hsplit(np.asarray(array.read()), gates))]),
        )

    def biases() -> Values:
        both = np.reshape(bias.read(), (2, -1))
        return both.sum(0) if gates == 4 else both

    return [
        each_gate(kernel, lambda gate: gate.reshape(gate.shape[::-1]).T),
        each_gate(recurrent, np.transpose),
        Array(bias.name, (bias.size // 2,) if gates == 4 else (2, bias.size // 2), biases),
    ]


def _converted(slots: list[Slot], arrays: list[Array]) -> list[Array]:
    arrays = list(arrays)
    for index, (slot, array) in enumerate(zip(slots, arrays)):
        cell = slot.owners[-1]
        if (
            isinstance(cell, (keras.layers.LSTMCell, keras.layers.GRUCell))
            and slot.variable is cell.bias
            and index > 1
        ):
            if array.shape == (2 * cell.kernel.shape[1],):
                arrays[index - 2 : index + 1] = _from_cudnn(cell, arrays[index - 2 : index + 1])
    return arrays


def _fits(slot: Slot, array: Array) -> bool:
    return slot.variable.shape is None or tuple(slot.variable.shape) == array.shape


def _agreement(slots: list[Slot], arrays: list[Array]) -> tuple[int, int, int]:
    pairs = list(zip(slots, _converted(slots, arrays)))
    return (
        sum(_fits(*pair) for pair in pairs),
        sum(name_of(slot.variable) == _role(array.name) for slot, array in pairs),
        sum(f"/{origin_of(each).name}/" in f"/{array.name}" for slot, array in pairs for each in slot.owners),
    )


def assign(variable: Variable, array: Array) -> None:
    target = variable.value if IS_KERAS_3 and isinstance(variable, keras.Variable) else variable
    dtype = target.dtype.base_dtype

    def as_tensor(values: Values) -> Values:
        return tf.cast(values, dtype) if tf.is_tensor(values) else np.asarray(values, dtype.as_numpy_dtype)

    with failing_as(f"the weight {array.name!r} cannot be read"):
        if array.read_rows is None or array.size <= _CHUNK or array.shape[0] == 1:
            target.assign(as_tensor(array.read()))
            return
        step = max(1, _CHUNK * array.shape[0] // array.size)  # so that no second copy is ever held
        for start in range(0, array.shape[0], step):
            rows = as_tensor(array.read_rows(slice(start, start + step)))
            # A subscript would read the variable, which makes each assignment copy all of it.
            tf.raw_ops.ResourceStridedSliceAssign(
                ref=target.handle, begin=[start], end=[start + step], strides=[1], value=rows
            )


class Matcher:
    def __init__(self, weights: Weights, known: dict[int, Group]) -> None:
        self.weights = weights
        self.known = known
        self.optimizer = weights.optimizer
        self.nodes: dict[int, Node] = {}
        self._holding: dict[Group, bool] = {}
        self._start()

    def _start(self) -> None:
        self.pairs: dict[int, tuple[Slot, Array]] = {}
        self.lookups: list[tuple[Layer, Group]] = []
        self.done: set[int | Group | Array] = set()
        self.warnings: list[str] = []

    def match(self, model: Layer) -> None:
        node = structure.tree(model, self.nodes)
        if not node.has_state and not model.built:
            raise ModelError("the model has no weights yet; call it on some input first")
        if self.weights.layout == LISTS:
            self._lists(node, self.weights.root)
            return
        root = self.weights.root
        # `tf.train.Checkpoint(model=...)` puts the model below the root.
        inner = {
            name: each
            for name, each in root.children.items()
            if self._holds(each) and not _NOT_WEIGHTS.fullmatch(name)
        }
        is_itself = (
            self.weights.layout == CLASSES
            or "save_counter" not in root.arrays
            or places.numbered_layers(root)
        )
        if is_itself or self.known or inner.keys() & structure.attributes(model).keys():
            self._whole(node, root)
            return
        fitting = [name for name, group in inner.items() if len(inner) == 1 or self._is_match(node, group)]
        chosen = [model.name] if model.name in fitting else fitting
        if len(chosen) != 1:
            raise ModelError(
                f"the checkpoint holds {', '.join(map(repr, inner)) or 'nothing'}, and {len(chosen)} of "
                f"them fit the "
                "model; give the model the name of the one that you mean"
            )
        self._whole(node, inner[chosen[0]])
        self.optimizer = inner[chosen[0]].children.get("optimizer", self.optimizer)

    def _is_match(self, node: Node, group: Group) -> bool:
        try:
            self._whole(node, group)
        except ModelError:
            return False
        return True

    def _pair(self, slot: Slot, array: Array) -> None:
        layer, wanted = slot.owners[-1], name_of(slot.variable)
        title = " in ".join(map(_title, slot.owners[::-1]))
        if not _fits(slot, array):
            hint = (
                "; `reset_after` must be as it was"
                if isinstance(layer, keras.layers.GRUCell) and wanted == "bias"
                else ""
            )
            raise ModelError(
                f"{title} needs a {wanted} of shape {tuple(slot.variable.shape)}, "
                f"but the stored {array.name!r} has the shape {array.shape}{hint}"
            )
        if wanted != _role(array.name) and {wanted, _role(array.name)} <= _ROLES:
            raise ModelError(f"{title} needs a {wanted}, but the file has {array.name!r} in its place")
        self.pairs[id(slot.variable)] = slot, array
        self.done.add(array)

    # One list for each layer

    def _lists(self, node: Node, root: Group) -> None:
        groups = [each for each in root.children.values() if _without_counters(each.arrays, 0)]
        children = [each for each in node.children if each.has_state]
        by_name = {each.name: each for each in groups}
        names = [origin_of(each.layer).name for each in children]
        if self.known or set(names) == set(by_name):
            left = [by_name[name] for name in sorted(by_name.keys() - set(names))]
            pairs = [
                (child, by_name.get(name) or root.children.get(name, Group()))
                for child, name in zip(children, names)
            ]
        else:
            left = groups[len(children) :]
            pairs = list(zip(children, groups + [Group()] * len(children)))
        for child, group in pairs:
            self._list(child, group.arrays)
        if left:
            raise ModelError(
                f"the file has weights for layer {left[0].name!r}, and the model has no place for them"
            )
        self._list(node._replace(children=[]), root.arrays)

    def _list(self, node: Node, stored: dict[str, Array]) -> None:
        orders = list(_orders(node))
        arrays = _without_counters(stored, len(orders[0]))
        if len(arrays) != len(orders[0]):
            wanted = collections.Counter(name_of(slot.variable) for slot in orders[0])
            found = collections.Counter(_role(array.name) for array in arrays)
            raise ModelError(
                f"{_title(node.layer)} has {len(orders[0])} weights, and the file has {len(arrays)} for it "
                f"(missing: {', '.join(wanted - found) or 'none'}; left over: "
                f"{', '.join(found - wanted) or 'none'})"
            )
        slots = max(orders, key=lambda each: _agreement(each, arrays)) if len(orders) > 1 else orders[0]
        for slot, array in zip(slots, _converted(slots, arrays)):
            self._pair(slot, array)

    # A tree of attributes

    def _holds(self, group: Group) -> bool:
        if group not in self._holding:
            self._holding[group] = False
            self._holding[group] = any(not _NOT_WEIGHTS.fullmatch(name) for name in group.arrays) or any(
                self._holds(each) for name, each in group.children.items() if not _NOT_WEIGHTS.fullmatch(name)
            )
        return self._holding[group]

    def _whole(self, node: Node, group: Group) -> None:
        self._start()
        self._layer(node, group)
        for slot in slots_of(node):
            if id(slot.variable) not in self.pairs:
                title = " in ".join(map(_title, slot.owners[:0:-1] or slot.owners))
                raise ModelError(f"the file has no {name_of(slot.variable)} for {title}")
        waiting, seen = [("", group)], {group, *(each for _, each in self.lookups)}
        while waiting:
            path, group = waiting.pop()
            for name, array in group.arrays.items():
                if (
                    array not in self.done
                    and not _NOT_WEIGHTS.fullmatch(name)
                    and _role(array.name) not in _COUNTERS
                ):
                    raise ModelError(
                        f"the model has no place for the stored weight {array.name!r} ({path}{name})"
                    )
            for name, child in group.children.items():
                if child not in seen and not _NOT_WEIGHTS.fullmatch(name):
                    seen.add(child)
                    waiting.append((f"{path}{name}/", child))

    def _layer(self, node: Node, group: Group) -> None:
        layer = node.layer
        if id(layer) in self.done:
            return
        self.done.update([id(layer), group])
        if structure.is_lookup(layer):
            self.lookups.append((layer, group))
            return
        keys = ("0", "1", "2") if self.weights.layout == CLASSES else ("kernel", "recurrent_kernel", "bias")
        # A cuDNN layer had no cell.
        if (
            isinstance(layer, keras.layers.RNN)
            and "cell" not in group.children
            and {*keys} <= {*group.arrays}
        ):
            self._list(node, {key: group.arrays[key] for key in keys})
            self.done.update(group.arrays.values())
            return
        attributes = structure.attributes(layer)
        self._variables(node, group, attributes)
        stored = {
            name.strip("_"): each for name, each in group.children.items() if name not in places.CONTAINERS
        }
        for child in node.children:
            if id(child.layer) in self.known:
                self._layer(child, self.known[id(child.layer)])
        for name, value in attributes.items():
            if name.strip("_") in stored:
                self._attribute(layer, value, stored[name.strip("_")])
        listed = [group.children[name] for name in places.CONTAINERS if name in group.children]
        if self.weights.layout == CLASSES:
            for container in listed:
                self._members(node.children, container)
        else:
            self._in_order(node.children, places.numbered_layers(group))

    def _variables(self, node: Node, group: Group, attributes: dict[str, Any]) -> None:
        names = collections.defaultdict(list)
        for name, value in attributes.items():
            names[id(value)].append(name.lstrip("_"))
        start = 0
        if self.weights.layout == CLASSES and type(node.layer).__name__ == "SpectralNormalization":
            start = len(group.arrays) - 1  # Keras 2 stored the inner kernel here too.
            self.done.update(group.arrays.values())
        for index, variable in enumerate(node.variables, start):
            own = name_of(variable)
            keys = [*names[id(variable)], own, *_OLD_NAMES.get(own, ())]
            keys = [str(index)] if self.weights.layout == CLASSES else keys + [f"_{key}" for key in keys]
            array = next((group.arrays[key] for key in keys if key in group.arrays), None)
            if array is not None:
                self._pair(Slot(variable, (node.layer,)), array)
        if self.weights.layout == CLASSES and isinstance(node.layer, keras.layers.RNN):
            self.done.update(group.arrays.values())  # its states

    def _attribute(self, owner: Layer, value: Any, group: Group) -> None:
        if structure.is_layer(value):
            value = structure.unwrapped(value)
            self._layer(structure.tree(value, self.nodes), group)
        elif self.weights.layout == CLASSES:
            self._members([structure.tree(each, self.nodes) for each in structure.layers_in(value)], group)
        elif isinstance(value, (list, tuple, dict)):
            for key, each in value.items() if isinstance(value, dict) else enumerate(value):
                if structure.is_variable(each) and str(key) in group.arrays:
                    self._pair(Slot(each, (owner,)), group.arrays[str(key)])
                elif str(key) in group.children:
                    self._attribute(owner, each, group.children[str(key)])

    def _members(self, nodes: list[Node], container: Group) -> None:
        for kind, groups in places.by_class(container).items():
            self._in_order(
                [each for each in nodes if places.class_key(origin_of(each.layer).kind) == kind], groups
            )

    def _in_order(self, nodes: list[Node], groups: list[Group]) -> None:
        """Layers without state do not count, as releases differ in which those are."""
        nodes = [each for each in nodes if id(each.layer) not in self.done]
        groups = [each for each in groups if each not in self.done]
        lookups = [each for each in groups if _is_lookup(each)]
        for node, group in zip([each for each in nodes if structure.is_lookup(each.layer)], lookups):
            self._layer(node, group)
        nodes = [each for each in nodes if each.has_state]
        groups = [each for each in groups if each not in lookups and self._holds(each)]
        named = {
            each.arrays[key].name.split("/")[-2]: each
            for each in groups
            for key in list(each.arrays)[:1]
            if "/" in each.arrays[key].name
        }
        names = [origin_of(each.layer).name for each in nodes]
        is_by_name = self.weights.layout != CLASSES and len(named) == len(groups) and set(named) == set(names)
        for node, group in zip(nodes, [named[name] for name in names] if is_by_name else groups):
            if id(node.layer) not in self.done:
                self._layer(node, group)

    # Once all fits

    def assign(self) -> None:
        for slot, array in self.pairs.values():
            if isinstance(slot.variable, Summary):
                layer = slot.owners[-1]
                if IS_KERAS_3:
                    layer.summary = np.asarray(array.read())
                else:
                    layer.summary.assign(array.read())
            else:
                assign(slot.variable, array)
        for layer, group in self.lookups if not self.known else ():
            self._vocabulary(layer, group)
        for node in self.nodes.values():
            if node.variables and isinstance(
                node.layer, (keras.layers.Normalization, keras.layers.Discretization)
            ):
                node.layer.finalize_state()
            if structure.is_lookup(node.layer) and not node.layer.get_vocabulary(
                include_special_tokens=False
            ):
                self.warnings.append(
                    f"the file holds no vocabulary for {_title(node.layer)}; adapt the layer as before"
                )

    def _vocabulary(self, layer: Layer, group: Group) -> None:
        with failing_as(f"the vocabulary of {_title(layer)} cannot be set"):
            config = layer.get_config()
            found = vocabularies.stored_vocabulary(
                group, config, isinstance(layer, keras.layers.IntegerLookup)
            )
            if "idf_weights" in found:
                tokens = found.get("vocabulary") or list(layer.get_vocabulary())
                found = vocabularies.with_idf_weights(tokens, found["idf_weights"], config)
            if found.get("vocabulary"):
                layer.set_vocabulary(**found)

    def doubts(self, model: Layer, writer: Writer) -> list[str]:
        """A file of weights does not say what its layers computed, but its age does."""
        if model in ORIGINS or not IS_KERAS_3 or writer.keras == 3 or self.weights.layout == CLASSES:
            return []
        doubts = []
        for node in self.nodes.values():
            gates = getattr(node.layer, "recurrent_activation", None) if node.variables else None
            is_old_default = writer.surely(up_to("1.15")) or type(node.layer).__name__.startswith("ConvLSTM")
            if keras.activations.hard_sigmoid in (
                gates,
                getattr(node.layer, "activation", None) if not node.children else None,
            ):
                doubts.append(
                    f"{_title(node.layer)} uses Keras 3's `hard_sigmoid`, whose slope is not that of Keras 2"
                )
            elif gates is keras.activations.sigmoid and is_old_default:
                doubts.append(
                    f"{_title(node.layer)} has sigmoid gates, but in {writer} the default was a hard sigmoid"
                )
        return [f"{each}; the old function is `tfcompat.models.layers.hard_sigmoid`" for each in doubts]


_COUNTERS = ("total", "count", "StateVar")


def _without_counters(stored: dict[str, Array], wanted: int) -> list[Array]:
    """Keras 2 listed the state of metrics and of random generators among the weights."""
    arrays = list(stored.values())
    for array in reversed(list(arrays)):
        if len(arrays) > wanted and _role(array.name) in _COUNTERS and array.size <= 3:
            arrays.remove(array)
    return arrays


def _is_lookup(group: Group) -> bool:
    marks = {
        "lookup_table",
        "_table",
        "_lookup_layer",
        "_index_lookup_layer",
        "token_counts",
        "vocabulary.txt",
    }
    return bool(marks & {*group.children, *group.arrays})
