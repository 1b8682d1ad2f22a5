"""The code loads what Keras 2 will have written, or makes files that Keras 3 lays out otherwise."""

from __future__ import annotations

import ast
from typing import Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import api_class, argument, own_function, tensorflow_calls
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rewrites.models import load_with_tfcompat
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Instance, only

_RULES = {"load_model": "load-old-model", "model_from_json": "load-old-json"}


def _stays_unbuilt(cls: Class, sight: uses.Sight) -> bool:
    """A model that is given inputs and outputs is functional, and so built."""
    has = sight.source.has
    return not (has(b".built = ", b".build(") or has(b"Input(") and not cls.method("__init__"))


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    call, ref, sight = use.call, use.call.ref, use.sight
    if ref.name in ("Dense", "Activation"):
        given = argument(call.node, "activation", int(ref.name == "Dense"))
        if last_name(given) == "softmax" and sight.source.has(b".save("):
            if getattr(only(sight.value(given)), "canonical", "") in ("tf.nn.softmax", "tf.math.softmax"):
                yield found(
                    "saved-tf-softmax",
                    given,
                    ref,
                    certain=False,
                    rewrite=lambda editor: editor.replace(given, '"softmax"'),
                )
    elif ref.name in ("save_weights", "load_weights"):
        held = only(sight.value(getattr(call.node.func, "value", call.node)))
        if type(held) is Instance and held.of.method("train_step") and not held.of.method("call"):
            base = objects.extends(held.of, usage.MODEL)
            if base and not base.inherits(usage.SEQUENTIAL) and _stays_unbuilt(held.of, sight):
                yield found("save-unbuilt-model", call.node, base, certain=False)
    elif ref.name == "Checkpoint":
        layer = next(filter(None, (api_class(sight, each) for each in call.held)), None)
        if layer and sight.source.has(b"restore"):
            yield found("old-checkpoint", call.node, layer, age=COMMON)
    elif ref.name == "save":
        model = (
            api_class(sight, argument(call.node, "obj", 0), usage.MODEL)
            if ".saved_model." in ref.path
            else None
        )
        if model and not argument(call.node, "signatures", 2):
            yield found("saved-model-signature", call.node, model, age=EITHER)
    elif ref.name == "get_file":
        flags = (argument(call.node, "untar", 2), argument(call.node, "extract"))
        if ref.canonical.startswith("tf.keras.") and any(each and call.value(each) for each in flags):
            yield found("get-file-extracted", call.node, ref, age=COMMON)
    elif ref.name == "Lambda":
        function = (
            own_function(sight, argument(call.node, "function", 0))
            if sight.source.has(b"safe_mode")
            else None
        )
        if type(function) is ast.Lambda and any(tensorflow_calls(sight, function.body)):
            yield found("saved-lambda-globals", function, ref, certain=False)
    elif ref.canonical.startswith("tf.keras."):
        path = call.values(["filepath"]).get("filepath") if ref.name == "load_model" else None
        # Keras 3 knows the .keras format, and the rule load-saved-model has the paths with no suffix.
        if not isinstance(path, str) or path.endswith((".h5", ".hdf5")):
            yield found(
                _RULES[ref.name],
                call.node,
                ref,
                age=EITHER if isinstance(path, str) else COMMON,
                certain=False,
                rewrite=lambda editor: load_with_tfcompat(editor, call),
            )


CHECK = behaviour_check(
    "load-old-model load-old-json old-checkpoint saved-model-signature get-file-extracted "
    "saved-lambda-globals saved-tf-softmax save-unbuilt-model",
    {uses.ApiCall: _judge},
    calls=[
        *_RULES,
        "Checkpoint",
        "save",
        "get_file",
        "Lambda",
        "Dense",
        "Activation",
        "save_weights",
        "load_weights",
    ],
)
