"""Reads the config of any release and format into parts and graphs. Nothing is looked up or imported."""

from __future__ import annotations

import collections
import dataclasses

from tfcompat._rules.saved import built_in, records
from tfcompat._rules.saved.records import LAYER, OPERATION, Config
from tfcompat._rules.saved.writers import Writer
from tfcompat.models import _limits
from tfcompat.models._errors import ModelError
from tfcompat.models._formats.description import Json, too_deep
from tfcompat.models._plan.graphs import (
    Call,
    Code,
    Constant,
    Graph,
    Output,
    Spec,
    Step,
    Structure,
    mapped,
    outputs_in,
)

_FAMILY_BY_ENDING = {
    "initializer": records.INITIALIZER,
    "regularizer": records.REGULARIZER,
    "constraint": records.CONSTRAINT,
    "learning_rate": records.SCHEDULE,
    "optimizer": records.OPTIMIZER,
    "optimizer_config": records.OPTIMIZER,
    "loss": records.LOSS,
    "metrics": records.METRIC,
}
_POLICIES = ("Policy", "PolicyV1", "DTypePolicy", "FloatDTypePolicy")
_MODELS = built_in.MODELS.split()
_KEEP_STRUCTURE = set(built_in.OPS.split()) - {"TensorFlowOpLayer"}
_LAYERS_AND_OPERATIONS = f"{built_in.MERGES} Dot Flatten Identity ReLU Reshape Softmax".split()
_KERAS_PACKAGES = ("keras", "tf_keras", "tensorflow")
_WITH_SIDE_OUTPUTS = "FunctionalWithSideOutputs"  # what `shims.keras_2.add_loss` makes of a model
_CONSTANT = "_CONSTANT_VALUE"


def _is_reference(value: Json) -> bool:
    return (
        isinstance(value, (list, tuple))
        and len(value) in (3, 4)
        and isinstance(value[0], str)
        and type(value[1]) is int
    )


def _is_operation(kind: str, config: Config, module: str) -> bool:
    """Some share a name with a layer, and an HDF5 file does not name their modules."""
    if module:
        return module.startswith(("keras.src.ops", "keras.src.activations"))
    is_only_a_layer = ">" in kind or (
        built_in.family_of(kind) == LAYER and kind not in _LAYERS_AND_OPERATIONS
    )
    return not (is_only_a_layer or "trainable" in config or "layers" in config)


class Parser:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.layers = 0

    def value(self, value: Json, family: str | None = None, depth: int = 0) -> Structure:
        if not isinstance(value, (list, dict)):
            return value
        if depth > _limits.NESTING:
            raise too_deep()
        if isinstance(value, list):
            return [self.value(each, family, depth + 1) for each in value]
        if isinstance(value.get("class_name"), str):
            return self._tagged(value, family, depth + 1)
        if value.get("type") == "ndarray" and len(value) == 2:  # Standalone Keras, up to 2.1
            return self.value(value["value"], None, depth + 1)
        # `__tuple__` and the like were read above, so what remains is a plain mapping.
        return {key: self.value(each, family, depth + 1) for key, each in value.items()}

    def config(self, config: Config, depth: int = 0) -> Config:
        def family(key: str) -> str | None:
            return next((each for ending, each in _FAMILY_BY_ENDING.items() if key.endswith(ending)), None)

        return {
            key: self.value(value, family(key), depth + 1) if isinstance(value, (list, dict)) else value
            for key, value in config.items()
        }

    def _tagged(self, value: Config, family: str | None, depth: int) -> Structure:
        tag, config = value["class_name"], value.get("config")
        if tag in ("__tuple__", "TensorShape", "__tensorshape__"):
            items = self.value(value.get("items", config), family, depth)
            items = items["value"] if isinstance(items, dict) else items
            return None if items is None else tuple(items)
        if tag in ("__numpy__", "__tensor__"):
            return Constant(self.value(config["value"], None, depth), config["dtype"])  # type: ignore[index]
        if tag == "__keras_tensor__":
            return Output(*self.value(value["config"]["keras_history"], None, depth))
        if tag == "__slice__":
            return slice(
                *(self.value(value["config"][key], None, depth) for key in ("start", "stop", "step"))
            )
        if tag == "__ellipsis__":
            return ...
        if tag == "__bytes__":
            return (config or value)["value"]
        if tag == "__lambda__":
            return Code()
        if tag == "function":
            return str(config)
        if tag in ("TypeSpec", "__typespec__"):
            kind = str(value.get("type_spec") or value.get("spec_name"))
            shape, dtype = self.value(value.get("serialized", config), None, depth)[:2]
            return {"shape": shape, "dtype": dtype, "ragged": "Ragged" in kind, "sparse": "Sparse" in kind}
        if tag in _POLICIES:
            return str(value["config"]["name"])
        return self.part(value, family, depth)

    def part(self, entry: Config, family: str | None = None, depth: int = 0) -> Spec:
        saved_kind = entry["class_name"]
        kind = saved_kind.rpartition(">")[2]
        config = entry.get("config")
        config = {"layers": config} if isinstance(config, list) else {} if config is None else config
        module = str(entry.get("module") or "")
        if family is None:
            family = built_in.family_of(kind) or LAYER
            if self.writer.keras == 3 and "inbound_nodes" in entry:
                family = OPERATION if _is_operation(saved_kind, config, module) else LAYER
        spec = Spec(kind, {}, family, saved_kind=saved_kind, text=config)
        spec.name = str(entry.get("name") or config.get("name") or "")
        spec.registered_name = entry.get("registered_name") and str(entry["registered_name"])
        spec.is_live = bool(entry.get("__passive_serialization__"))
        spec.is_custom = not self._is_built_in(spec, module)
        own_names = (
            name for name in (spec.registered_name, saved_kind) if name and name.startswith(records.OWN)
        )
        spec.kind = next(own_names, kind)
        if kind == _WITH_SIDE_OUTPUTS:  # Its layers say what was added to it.
            spec.kind, spec.is_custom = "Functional", False
        spec.build = self.value(entry.get("build_config") or {}, None, depth)
        if family in (LAYER, OPERATION):
            self.layers += 1
            if self.layers > _limits.LAYERS:
                raise ModelError(f"the model has more layers than the limit of {_limits.LAYERS:,}")
        if "input_layers" in config and "layers" in config:
            spec.graph = self._functional(config, depth + 2)
        elif kind == "Sequential" and not spec.is_custom:
            spec.graph = self._sequential(config["layers"], depth + 2)
        elif kind in _MODELS:
            spec.is_custom = True  # A subclass that its author called Model.
        rest = {key: config[key] for key in config if not (spec.graph and key.endswith("layers"))}
        spec.config = self.config(rest, depth)
        if family == LAYER and kind != "InputLayer":
            spec.input_shape = spec.config.get("batch_input_shape") or spec.config.get("build_input_shape")
        return spec

    def _is_built_in(self, spec: Spec, module: str) -> bool:
        if any(str(name).startswith(records.OWN) for name in (spec.saved_kind, spec.registered_name)):
            return True
        if module and module.partition(".")[0] not in _KERAS_PACKAGES:
            return False
        # Keras 2 registered its own newer optimizers as it did its users'.
        is_own_optimizer = spec.family == records.OPTIMIZER and spec.saved_kind.startswith(
            ("Custom>", "experimentalOpt")
        )
        if spec.saved_kind != spec.kind and not is_own_optimizer:
            return False
        if self.writer.keras == 3:
            return bool(module) or spec.family == OPERATION or built_in.family_of(spec.kind) is not None
        telltale = built_in.TELLTALE_KEYS.get(spec.kind)
        return built_in.had(self.writer, spec.family, spec.kind) and (not telltale or telltale in spec.text)

    def _layers(self, entries: list[Config], depth: int) -> dict[str, Spec]:
        if depth > _limits.NESTING:
            raise too_deep()
        layers: dict[str, Spec] = {}
        for index, entry in enumerate(entries):
            spec = self.part(
                entry, None if self.writer.keras == 3 and "inbound_nodes" in entry else LAYER, depth + 2
            )
            spec.name = spec.name or f"{spec.kind.lower()}_{index}"
            if spec.name in layers:
                raise ModelError(f"two layers of one model are called {spec.name!r}")
            layers[spec.name] = spec
        return layers

    def _sequential(self, entries: list[Config], depth: int) -> Graph:
        return Graph(self._layers(entries, depth), [], is_sequential=True)

    def _functional(self, config: Config, depth: int) -> Graph:
        layers = self._layers(config["layers"], depth)
        steps = [
            Step(name, number, self._call(self.value(node, None, depth), spec, layers))
            for (name, spec), entry in zip(layers.items(), config["layers"])
            for number, node in enumerate(entry.get("inbound_nodes", ()))
        ]
        inputs, outputs = (
            _references(self.value(config[key], None, depth), layers)
            for key in ("input_layers", "output_layers")
        )
        graph = Graph(layers, steps, *(each[0] if _is_single(each) else each for each in (inputs, outputs)))
        self._count_calls_from_zero(graph)
        graph.steps = _in_order(graph)
        return graph

    def _call(self, node: Structure, spec: Spec, layers: dict[str, Spec]) -> Call:
        if isinstance(node, dict) and "args" in node and self.writer.keras == 3:
            return Call(list(node["args"]), node.get("kwargs", {}))
        kwargs: Config = {}

        def first_argument(value: Structure) -> Structure:
            if _is_reference(value):
                kwargs.update(value[3] if len(value) == 4 else {})
                return value[2] if value[0] == _CONSTANT else Output(*value[:3])
            if isinstance(value, dict):
                return {key: first_argument(each) for key, each in value.items()}
            if not isinstance(value, (list, tuple)):
                raise ModelError(f"the inputs of {spec} cannot be read")
            return [first_argument(each) for each in value]

        first = first_argument(node)
        if _is_single(first) and spec.kind not in _KEEP_STRUCTURE:
            first = first[0]
        return Call([first], _references(kwargs, layers))

    def _count_calls_from_zero(self, graph: Graph) -> None:
        """Keras counted the making of most nested models as their first call."""
        if self.writer.keras == 3:  # It does so only in the list of outputs.
            shifted = {
                name for name, spec in graph.layers.items() if spec.graph and not spec.graph.is_sequential
            }
        else:
            counts = collections.Counter(step.name for step in graph.steps)
            used = outputs_in([graph.outputs, [step.call for step in graph.steps]])
            shifted = {each.layer for each in used if counts[each.layer] and each.call >= counts[each.layer]}

        def shift(value: Structure) -> Structure:
            is_shifted = isinstance(value, Output) and value.layer in shifted
            return dataclasses.replace(value, call=value.call - 1) if is_shifted else value

        graph.outputs = mapped(shift, graph.outputs)
        if shifted and self.writer.keras == 2:
            graph.steps = [step._replace(call=Call(*mapped(shift, step.call))) for step in graph.steps]


def _is_single(value: Structure) -> bool:
    return isinstance(value, list) and len(value) == 1 and isinstance(value[0], Output)


def _references(value: Structure, layers: dict[str, Spec]) -> Structure:
    if _is_reference(value) and value[0] in layers:
        return Output(*value[:3])
    if isinstance(value, dict):
        return {key: _references(each, layers) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return type(value)(_references(each, layers) for each in value)
    return value


def _in_order(graph: Graph) -> list[Step]:
    done = {(name, 0) for name, spec in graph.layers.items() if spec.kind == "InputLayer"}
    needs = {
        step[:2]: {(each.layer, each.call) for each in outputs_in(step.call)} - done for step in graph.steps
    }
    users = collections.defaultdict(list)
    for step in graph.steps:
        for needed in needs[step[:2]]:
            users[needed].append(step)
    ordered = [step for step in graph.steps if not needs[step[:2]]]
    for step in ordered:  # The list grows.
        done.add(step[:2])
        for user in users[step[:2]]:
            needs[user[:2]].remove(step[:2])
            if not needs[user[:2]]:
                ordered.append(user)
    stuck = [step.name for step in graph.steps if step[:2] not in done]
    stuck += [
        each.layer
        for each in outputs_in([graph.inputs, graph.outputs])
        if (each.layer, each.call) not in done
    ]
    if stuck:
        raise ModelError(
            f"layer {stuck[0]!r} is part of a loop, or needs a tensor that the model does not make"
        )
    return ordered
