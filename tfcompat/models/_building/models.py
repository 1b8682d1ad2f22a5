"""Builds the layers of a plan and connects them."""

from __future__ import annotations

import collections
import inspect
import json
import re
from typing import Any, Tuple

import tensorflow as tf

from tfcompat._rules.saved import built_in
from tfcompat._rules.saved.records import LAYER, OPERATION, OWN, Config
from tfcompat.models import _limits
from tfcompat.models._building import objects, vocabularies
from tfcompat.models._building.structure import ORIGINS, Layer, Origin
from tfcompat.models._errors import ModelError, failing_as
from tfcompat.models._formats.description import Group, Saved, product
from tfcompat.models._own import keras_ops
from tfcompat.models._own.base import IS_KERAS_3, Tensor, keras, serialized
from tfcompat.models._own.meanings import AddLoss, Wrapper
from tfcompat.models._own.ops import Op, encoded
from tfcompat.models._plan import Plan, pure
from tfcompat.models._plan.graphs import (
    Call,
    Constant,
    Graph,
    Output,
    Spec,
    Structure,
    leaves,
    mapped,
    outputs_in,
)
from tfcompat.models._plan.modes import fixed_mode
from tfcompat.models._plan.needs import Supplied

_RECURRENT = {*built_in.RECURRENT.split(), "Bidirectional", OWN + "Bidirectional"}
_OPS = [*built_in.OPS.split(), OWN + "TensorFlowOp"]
_ADDED_LOSS, _ADDED_METRIC = OWN + "AddedLoss", OWN + "AddedMetric"  # from code that `fix` wrote

_SideOutput = Tuple[Spec, Tensor]


def _unique(name: str, taken: set[str]) -> str:
    name = name.replace("/", "_") if IS_KERAS_3 else name
    while name in taken:
        name += "_"
    taken.add(name)
    return name


class Builder:
    def __init__(self, saved: Saved, plan: Plan) -> None:
        self.saved = saved
        self.plan = plan
        self.writer = plan.writer
        self.made: dict[Spec, Any] = {}

    def outermost(self, spec: Spec) -> Layer:
        model = self.part(spec)
        if not isinstance(model, keras.Model):
            raise ModelError(f"the file holds {spec} and not a model")
        if self.saved.weights and (spec.graph is None or not model.built):
            self._build_by_calling(spec, model)
        return model

    def places(self) -> dict[int, Group]:
        return {id(layer): spec.stored for spec, layer in self.made.items() if spec.stored is not None}

    def freeze(self) -> None:
        """Only setting the attribute reaches the layers inside."""
        for spec, layer in self.made.items():
            if spec.family == LAYER and spec.config.get("trainable") is False:
                layer.trainable = False

    def _build_by_calling(self, spec: Spec, model: Layer) -> None:
        """A subclassed model makes its weights at its first call."""
        described = spec.build.get("spec") or spec.build.get("input_shape")
        if described is None:
            if spec.graph or not model.built:
                raise ModelError(
                    f"the file does not say what inputs {spec} takes; build the model yourself, and pass it "
                    f"to "
                    "`tfcompat.models.load_weights`"
                )
            return

        def zeros(value: Structure) -> Structure:
            if isinstance(value, dict) and "ragged" not in value:
                return {key: zeros(each) for key, each in value.items()}
            if not isinstance(value, dict) and any(isinstance(each, (list, tuple, dict)) for each in value):
                return list(map(zeros, value))
            shape, dtype = (value["shape"], value["dtype"]) if isinstance(value, dict) else (value, "float32")
            _check_input(shape, spec)
            return tf.zeros([size or 1 for size in shape], dtype)

        with failing_as(f"{spec} cannot be called on the inputs that the file describes"):
            model(zeros(described))

    # Parts

    def part(self, spec: Spec) -> Any:
        if spec not in self.made:
            with failing_as(f"{spec} cannot be built"):
                made = self.made[spec] = self._make(spec)
            if spec.family == LAYER and made not in ORIGINS:
                ORIGINS[made] = Origin(spec.name, spec.saved_kind)
        return self.made[spec]

    def value(self, value: Any) -> Any:
        if isinstance(value, Spec):
            return (
                self._wrapped(value, value.wrapping) if getattr(value, "wrapping", None) else self.part(value)
            )
        if isinstance(value, Constant):
            return objects.array_of(value)
        return value.function if isinstance(value, Supplied) else value

    def _make(self, spec: Spec) -> Any:
        if spec.graph is not None and (spec.replacement is None or not _has_own_config(spec.replacement)):
            return self._model(spec, spec.graph)
        if spec.kind == "Lambda" and not spec.is_custom:
            return self._replacement(spec)
        config = objects.without_input_keys(spec, spec.config)
        if spec.is_custom:
            return self._custom(spec, config)
        cls = objects.class_of(spec)
        objects.check_keys(spec, cls, config)
        config = {
            key: objects.resolved(key, mapped(self.value, value), spec) for key, value in config.items()
        }
        if spec.kind in built_in.LOOKUPS.split():
            is_required = self.saved.weights is not None
            config.update(vocabularies.arguments_of(spec, config, is_required=is_required))
        if spec.kind == "Discretization" and config.get("bin_boundaries") is not None:
            config["num_bins"] = None
        if not objects.has_arg(cls, "trainable", accept_all=True):  # `freeze` sets it.
            config.pop("trainable", None)
        return cls(**config)

    def _custom(self, spec: Spec, config: Config) -> Any:
        def as_config(value: Any) -> Any:
            if isinstance(value, Spec) and not value.is_live:
                return serialized(self.part(value))
            is_own = isinstance(value, str) and value.startswith(OWN)
            return serialized(objects.activation(value, spec)) if is_own else self.value(value)

        if not inspect.isclass(spec.replacement):
            return spec.replacement
        if any("without config" in key for key in spec.text):
            config = {"name": spec.name} if objects.has_arg(spec.replacement, "name", accept_all=True) else {}
        config = mapped(as_config, config)
        return (
            spec.replacement.from_config(config)
            if hasattr(spec.replacement, "from_config")
            else spec.replacement(**config)
        )

    def _replacement(self, spec: Spec) -> Layer:
        given, name = spec.replacement, spec.config.get("name", spec.name)
        if isinstance(given, keras.layers.Layer):
            return given
        if inspect.isclass(given):
            return spec.replacement(name=name)
        if spec.config.get("mask") is not None:
            raise ModelError(
                f"{spec} also computes a mask, so pass a layer under its name, and not a function"
            )
        shape = spec.config.get("output_shape") if spec.config.get("output_shape_type") == "raw" else None
        is_one_shape = isinstance(shape, (list, tuple)) and all(
            each is None or type(each) is int for each in shape
        )
        arguments = mapped(self.value, spec.config.get("arguments") or {})
        return keras.layers.Lambda(
            given, tuple(shape) if shape and is_one_shape else None, arguments=arguments, name=name
        )

    def _wrapped(self, spec: Spec, options: Config, name: str | None = None) -> Layer:
        layer = self.part(spec)
        return Wrapper(layer, name=name or layer.name, **options) if options else layer

    # Models

    def _model(self, spec: Spec, graph: Graph) -> Layer:
        unknown = set(spec.config) - {"name", "trainable", "dtype", "batch_input_shape", "build_input_shape"}
        if unknown and not spec.is_custom:
            raise ModelError(
                f"{spec} has a setting that no translation explains: {', '.join(sorted(unknown))}"
            )
        taken = {name for name in graph.layers if "/" not in name}
        for layer in graph.layers.values():
            if "/" in layer.name and layer not in self.made:
                layer.config["name"] = _unique(layer.name, taken)
        name = _unique(spec.config["name"], set()) if spec.config.get("name") else None
        if graph.is_sequential:
            model = keras.Sequential(self._sequence(spec, graph), name=name)
        else:
            inputs, outputs, on_the_side = self._connect(graph, taken)
            model = (spec.replacement or keras.Model)(inputs=inputs, outputs=outputs, name=name)
            for layer, tensor in on_the_side:
                _add_to_model(model, layer, tensor)
        made = [self.made[layer] for layer in graph.layers.values() if layer in self.made]
        ORIGINS[model] = Origin(spec.name, spec.saved_kind, made)
        return model

    def _input(self, spec: Spec, config: Config) -> Tensor:
        config = {**config, **(config.get("type_spec") or {})}
        shape = next(
            (config[key] for key in ("batch_shape", "batch_input_shape", "shape") if config.get(key)), None
        )
        known = {"batch_shape", "batch_input_shape", "shape", "type_spec", "name", "dtype", "trainable"}
        options = {key: value for key, value in config.items() if key not in known and value}
        with failing_as(f"the input of {spec} cannot be built"):
            if shape is None:
                raise ValueError("its rank is not known")
            _check_input(shape, spec)
            dtype = config.get("dtype") or "float32"
            dtype = "float32" if dtype.startswith("mixed_") else dtype
            return keras.Input(batch_shape=tuple(shape), dtype=dtype, name=config.get("name"), **options)

    def _sequence(self, spec: Spec, graph: Graph) -> list[Layer]:
        specs = list(graph.layers.values())
        if specs and specs[0].kind == "InputLayer":
            start = [self._input(specs[0], specs.pop(0).config)]
        else:
            start = [self._input(spec, config) for config in [_first_input(spec)] if config]
        for layer in specs:
            if layer.keywords:
                raise ModelError(f"{layer} needs arguments that a Sequential model cannot pass")
        return start + [self._wrapped(layer, layer.wrapping) for layer in specs]

    def _connect(self, graph: Graph, taken: set[str]) -> tuple[Structure, Structure, list[_SideOutput]]:
        _pass_automatic_names(graph)
        tensors = {
            (name, 0): [self._input(layer, layer.config)]
            for name, layer in graph.layers.items()
            if layer.kind == "InputLayer"
        }

        def tensor(value: Any) -> Any:
            return (
                tensors[value.layer, value.call][value.index]
                if isinstance(value, Output)
                else self.value(value)
            )

        variants: dict[tuple[str, bool | None], Layer] = {}
        calls = collections.Counter(step.name for step in graph.steps)
        losses, on_the_side = [], []
        for name, number, call in graph.steps:
            spec = graph.layers[name]
            with failing_as(f"{spec} cannot be called as it was"):
                if (
                    spec.saved_kind in ("AddLoss", "AddMetric")
                    and self.writer.keras == 2
                    and not spec.is_custom
                ):
                    result = tensor(call.args[0])
                    losses += [result] * (spec.saved_kind == "AddLoss")
                elif spec.kind in (_ADDED_LOSS, _ADDED_METRIC):
                    result = tensor(call.args[0])
                    on_the_side.append((spec, result))
                elif spec.family == OPERATION or (spec.kind in _OPS and not spec.is_custom):
                    result = self._op(spec, call, tensor, _unique(name, taken) if number else None)
                else:
                    if spec.kind == "Dot":
                        spec.ranks = tuple(len(tensor(each).shape) for each in outputs_in(call.args))
                        self.plan.translate(spec)
                    mode = fixed_mode(spec, call) if IS_KERAS_3 and self.writer.keras == 2 else None
                    if (name, mode) not in variants:
                        options = spec.wrapping if mode is None else {**spec.wrapping, "training": mode}
                        # A layer that is called in several modes has a wrapper for each.
                        is_one_of_several = mode is not None and calls[name] > 1
                        wrapper_name = _unique(name, taken) if is_one_of_several else None
                        variants[name, mode] = self._wrapped(spec, options, wrapper_name)
                    args, kwargs = mapped(tensor, self._arguments(spec, call))
                    result = variants[name, mode](*args, **kwargs)
            tensors[name, number] = [each for each in leaves(result) if each is not None]
        with failing_as("the outputs of the model cannot be found"):
            outputs = {each: tensor(each) for each in outputs_in(graph.outputs)}
        if losses:  # Keras 3 runs only the layers that lead to an output.
            first = next(iter(outputs))
            outputs[first] = AddLoss(name=_unique("add_loss", taken - {"add_loss"}))(
                [outputs[first], *losses]
            )
        return mapped(tensor, graph.inputs), mapped(outputs.__getitem__, graph.outputs), on_the_side

    def _arguments(self, spec: Spec, call: Call) -> tuple[list[Any], Config]:
        args, kwargs = list(call.args), {**call.kwargs, **spec.keywords}
        if not spec.is_custom:
            kwargs = {key: value for key, value in kwargs.items() if value is not None}
        if spec.kind in _RECURRENT and isinstance(args[0], list) and not spec.is_custom:
            if not spec.config.get("num_constants"):
                args[0], *kwargs["initial_state"] = args[0]
        if spec.kind == "Lambda" and not objects.takes_keyword(self.part(spec), "mask"):
            kwargs.pop("mask", None)
        if self.writer.keras == 3 and not IS_KERAS_3:
            # Keras 3 notes the mode and the masks that it passes by itself, as Keras 2 does at each call.
            kwargs.pop("training", None)
            passed = [
                key
                for key in kwargs
                if key.endswith("mask") and not objects.takes_keyword(self.part(spec), key)
            ]
            kwargs = {key: value for key, value in kwargs.items() if key not in passed}
        elif "training" in kwargs and not objects.takes_keyword(self.part(spec), "training"):
            del kwargs["training"]
        return args, kwargs

    def _op(self, spec: Spec, call: Call, tensor: Any, name: str | None) -> Structure:
        args, kwargs = list(call.args), dict(call.kwargs)
        function = pure.function_of(spec) or keras_ops.PREFIX + spec.kind
        if spec.family == OPERATION:
            kwargs.update({key: value for key, value in spec.config.items() if key != "name"})
            if IS_KERAS_3:
                args = [kwargs.pop("subscripts"), *args] if "subscripts" in kwargs else args
                return objects.operation(spec)(*mapped(tensor, args), **mapped(tensor, kwargs))
            if function not in keras_ops.FUNCTIONS:
                raise ModelError(f"{spec} is an operation of Keras 3 that tfcompat cannot rebuild on Keras 2")
            if spec.kind == "ConvertToTensor":
                kwargs = {"dtype": kwargs.get("dtype")}
        elif spec.kind == OWN + "TensorFlowOp":
            remaining = iter(leaves(args))
            args, kwargs = spec.config["arguments"]
            args, kwargs = mapped(
                lambda each: next(remaining) if each == "<input>" else each,
                [args, dict(sorted(kwargs.items()))],
            )
        elif spec.kind == "TensorFlowOpLayer":
            inputs = list(leaves(args))
            for index, value in sorted((int(key), value) for key, value in spec.config["constants"].items()):
                inputs.insert(index, value)
            args, kwargs = [inputs, spec.config["node_def"].get("attr", {})], {}
        if kwargs.get("name") is None:
            kwargs.pop("name", None)
        outputs: list[Output] = []
        constants = mapped(
            lambda each: each if isinstance(each, Output) else self.value(each), [args, kwargs]
        )
        arguments = encoded(constants, lambda each: isinstance(each, Output), outputs)
        if not outputs:
            raise ModelError(
                f"the file does not record the inputs of {spec}; the release that wrote it lost them"
            )
        layer = Op(
            function,
            json.dumps(arguments),
            name=name or (spec.config["name"] if "/" in spec.name else spec.name),
        )
        return layer(list(map(tensor, outputs)))


def _add_to_model(model: Layer, spec: Spec, tensor: Tensor) -> None:
    from tfcompat.shims import keras_2

    with failing_as(f"{spec} cannot be added to its model"):
        if spec.kind == _ADDED_LOSS:
            keras_2.add_loss(model, tensor, by_sample=spec.config["by_sample"])
        else:
            keras_2.add_metric(model, tensor, spec.config["keys"][0])


def _pass_automatic_names(graph: Graph) -> None:
    """Keras 3 names the operations that it adds by a counter, which could reach the name of a layer."""
    layers = graph.layers.values()
    kinds = {spec.kind for spec in layers if spec.family == OPERATION}
    kinds |= {"Concatenate"} if any(spec.is_masked for spec in layers) else set()
    for kind in kinds if IS_KERAS_3 else ():
        stem = re.sub(r"(?<=[a-z])([A-Z])", r"_\1", kind).lower()
        matches = [re.fullmatch(re.escape(stem) + r"(?:_(\d{1,5}))?", name) for name in graph.layers]
        highest = max((int(each[1] or 0) for each in matches if each), default=-1)
        operation = type(kind, (keras.Operation,), {})
        while highest >= 0 and int(re.sub(r".*_(?=\d+$)|.*", "", operation().name, count=1) or 0) < highest:
            pass


def _has_own_config(cls: Any) -> bool:
    """Whether it is a class that makes its layers itself."""
    return inspect.isclass(cls) and not objects.has_arg(cls, "inputs", accept_all=True)


def _check_input(shape: Structure, spec: Spec) -> None:
    if product(int(size or 1) for size in shape) > _limits.INPUT_ELEMENTS:
        raise ModelError(
            f"the input of {spec} has more elements than the limit of {_limits.INPUT_ELEMENTS:,}"
        )


def _first_input(spec: Spec) -> Config | None:
    """What a Sequential model without an input layer takes, as the config of one."""
    first = next(iter(spec.graph.layers.values()), None) if spec.graph else None
    if first is None:
        return None
    if first.graph is not None:
        starts = [first.graph.layers[each.layer] for each in outputs_in(first.graph.inputs)]
        starts += [each for each in list(first.graph.layers.values())[:1] if each.kind == "InputLayer"]
        inner = starts[0].config if starts else _first_input(first)
        if inner:
            return {**inner, "name": None}
    if isinstance(spec.build.get("spec"), dict) and "ragged" in spec.build["spec"]:
        return spec.build["spec"]
    shape = first.input_shape or spec.input_shape or spec.build.get("input_shape")
    name = f"{first.config.get('name', first.name)}_input"
    return (
        {"shape": shape, "dtype": first.text.get("dtype") and first.config.get("dtype"), "name": name}
        if shape
        else None
    )
