"""What an object of unknown type probably is, in code that uses Keras. A guess gives only warnings."""

from __future__ import annotations

import ast
import functools
import re
from typing import Sequence

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._resolve import objects
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import NONE, Value, perhaps
from tfcompat.upgrade._resolve.walk.state import Walk
from tfcompat.upgrade._source import Source

_ONLY_OF_MODELS = "save_weights load_weights train_on_batch test_on_batch predict_on_batch".split()
# A file that is handed its model need not import anything.
_KERAS_WORDS = b"""keras .fit_generator( .evaluate_generator( .predict_generator( .predict_classes(
    .get_layer( .trainable_weights steps_per_epoch= validation_data= use_multiprocessing= .save_weights(
    .load_weights( _on_batch( .model.optimizer on_epoch_end(""".split()
_MODEL_NAME = r"(?i)(\w*_)?(model|net|network|classifier|(auto)?encoder|decoder|discriminator|gan|vae)_?\d*"
_OTHER_OPTIMIZERS = rb"train\.\w*Optimizer|Session\(|import torch"
_LONGEST_NAME = 60
_MODEL_CALL = r"\.(?:compile|get_layer|(?:save|load)_weights|\w+_on_batch|(?:fit|predict)_generator)\("


def is_about_keras(source: Source) -> bool:
    return source.has(*_KERAS_WORDS)


@functools.lru_cache(maxsize=4096)
def _is_named_as_model(name: str) -> bool:
    return bool(re.fullmatch(_MODEL_NAME, name))


@functools.lru_cache(maxsize=8)
def _used_as_models(code: bytes) -> frozenset[str]:
    """The last names of what the file calls a model's method on, wherever it does so."""
    text = code.decode(errors="replace")
    before = (
        text[max(0, call.start() - _LONGEST_NAME) : call.start()] for call in re.finditer(_MODEL_CALL, text)
    )
    return frozenset(re.split(r"\W", each)[-1] for each in before) - {"", "self"}


def receiver_in(walk: Walk, steps: Sequence[ast.Attribute]) -> tuple[int, Ref] | None:
    """Among the steps of a dotted name, the first that may read from a model or an optimizer, and that."""
    models = _used_as_models(walk.source.code)
    for index, step in enumerate(steps):
        name = last_name(step.value)
        if step.attr in _ONLY_OF_MODELS or name in models or _is_named_as_model(name):
            cls = usage.MODEL
        elif name.endswith("optimizer") and _may_be_keras_optimizer(walk, step.value):
            cls = usage.OPTIMIZER
        else:
            continue
        if all(thing in (None, NONE) for _, thing in walk.facts.values.get(step.value) or ()):
            return index, walk.catalog.attribute(walk.sight().keras.respell(cls)).guess()
    return None


def _may_be_keras_optimizer(walk: Walk, node: ast.expr) -> bool:
    """Not a section of the settings, as in ``config.optimizer.lr``, nor one of ``tf.train``."""
    is_held = type(node) is ast.Name or last_name(getattr(node, "value", None)) in ("self", "model")
    return is_held and not walk.source.matches(_OTHER_OPTIMIZERS)


def unknown_layer_output(walk: Walk, node: ast.Call, arguments: list[Value]) -> Value:
    """What ``Something(...)(x)``, or a function's own variable, gives for a tensor of a functional model."""
    is_local = walk.flow.function is not None and last_name(node.func) in walk.flow.scope.names
    may_be_layer = is_local or type(node.func) is ast.Call
    return perhaps(objects.possible_symbolic(arguments)) if may_be_layer else None
