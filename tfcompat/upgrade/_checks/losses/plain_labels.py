"""A loss is given a number or a list of Python as its labels, beside a tensor of predictions."""

from __future__ import annotations

import ast
from typing import Iterator

from tfcompat._rules import UNKNOWN, usage
from tfcompat.upgrade._checks.keras.surroundings import argument
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found, wrapping
from tfcompat.upgrade._resolve import uses

_SPARSE = "sparse_categorical_crossentropy"
_BINARY = ("binary_crossentropy", "BinaryCrossentropy")


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    call, ref = use.call, use.call.ref
    is_object = bool(ref.of_class and ref.inherits(usage.LOSS))
    name = ref.of_class.name if ref.of_class else ref.name
    if not is_object and not (name in (_SPARSE, _BINARY[0]) and ".losses." in ref.canonical):
        return
    labels, predictions = argument(call.node, "y_true", 0), argument(call.node, "y_pred", 1)
    if labels is None or predictions is None or call.value(predictions) is not UNKNOWN:
        return
    is_number = type(call.value(labels)) in (int, float)
    convert = wrapping(labels, "tensorflow.convert_to_tensor")
    if is_number and name in _BINARY:
        what = "a binary cross-entropy does not spread one number over all its labels"
        problem = found("loss-plain-labels", labels, ref, what=what, certain=False)
        problem.advice = "pass a tensor of the predictions' shape, as `tf.ones_like` makes"
        yield problem
    elif is_number and name == _SPARSE:
        yield found("loss-plain-labels", labels, ref, rewrite=convert)
    elif is_object and type(labels) is ast.List and labels.elts:
        # The predictions may be a list too, which Keras 3 pairs with it.
        is_tensor = bool(use.sight.value(predictions))
        yield found("loss-plain-labels", labels, ref, certain=False, rewrite=convert if is_tensor else None)


CHECK = behaviour_check(
    "loss-plain-labels", {uses.ApiCall: _judge}, calls=[_SPARSE, _BINARY[0]], sees_all_calls=True
)
