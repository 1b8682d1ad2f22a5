"""Calls that are common in new code too, and gave other numbers in old code."""

from __future__ import annotations

import ast
from typing import Iterator

from tfcompat.upgrade._checks.keras.surroundings import Surroundings, argument, around, last_dense
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name

_RECURRENT = ("SimpleRNN", "LSTM", "GRU")


def _trains_adaptively(sight: uses.Sight) -> bool:
    """Whether the file compiles a model with an optimizer other than plain gradient descent."""
    code = around(sight.source)
    optimizers = (
        code.definition(argument(call, "optimizer", 0))
        for call in code.calls["compile"]
        if argument(call, "loss", 1)
    )
    names = (
        literal(each) if type(each) is ast.Constant else last_name(getattr(each, "func", None))
        for each in optimizers
    )
    return any(str(name).lower() != "sgd" for name in names)


def _has_loss_for_each_step(code: Surroundings) -> bool:
    """Whether no layer in the file sums a sequence up, but for an encoder that hands its state on."""
    recurrent = [call for name in _RECURRENT for call in code.calls[name]]
    has_decoder = any(argument(call, "return_sequences") for call in recurrent)
    recurrent = [call for call in recurrent if not (has_decoder and argument(call, "return_state"))]
    is_pooled = (
        code.calls["GlobalAveragePooling1D"] or code.calls["GlobalMaxPooling1D"] or code.calls["Flatten"]
    )
    return not is_pooled and all(argument(call, "return_sequences") for call in recurrent)


def _scores_several_labels(compiling: ast.Call, sight: uses.Sight) -> bool:
    """Whether a binary loss and 'accuracy' are given, and the last dense layer has more than one unit."""
    loss, metrics = argument(compiling, "loss", 1), argument(compiling, "metrics")
    if not (loss and metrics and "binary" in sight.source.text(loss).lower()):
        return False
    if not any(literal(each) in ("acc", "accuracy") for each in getattr(metrics, "elts", ())):
        return False
    dense = last_dense(compiling, around(sight.source))
    return dense is not None and literal(argument(dense, "units", 0)) != 1


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node = use.call.ref, use.call.node
    if not ref.canonical.startswith("tf.keras."):
        return
    if ref.name in _RECURRENT:
        rates = (argument(node, name) for name in ("dropout", "recurrent_dropout"))
        if any(rate is not None and use.call.value(rate) for rate in rates):
            yield found("rnn-dropout-mask", node, ref, age=COMMON)
    elif ref.name == "compile":
        if _scores_several_labels(node, use.sight):
            yield found("accuracy-of-several-labels", argument(node, "metrics"), ref, age=COMMON)
    elif ref.name == "MultiHeadAttention":
        if not argument(node, "kernel_initializer") and not use.call.forwards:
            yield found("attention-initial-scale", node, ref, age=COMMON)
    elif ref.name in ("Embedding", "Masking"):
        source = use.sight.source
        is_masking = ref.name == "Masking" or literal(argument(node, "mask_zero")) is True
        if is_masking and source.has(b"compile") and _has_loss_for_each_step(around(source)):
            yield found("masked-loss-mean", node, ref, age=COMMON)
        is_trained = ref.name == "Embedding" and literal(argument(node, "trainable")) is not False
        if is_trained and _trains_adaptively(use.sight):
            yield found("embedding-repeated-rows", node, ref, age=COMMON)
    elif (
        not argument(node, "dtype", 2)
        and getattr(around(use.sight.source).parents[node], "attr", "") != "astype"
    ):
        yield found(
            "to-categorical-float64",
            node,
            ref,
            age=COMMON,
            rewrite=lambda editor: editor.surround(node, "", '.astype("float32")'),
        )


CHECK = behaviour_check(
    "rnn-dropout-mask embedding-repeated-rows to-categorical-float64 masked-loss-mean "
    "attention-initial-scale accuracy-of-several-labels",
    {uses.ApiCall: _judge},
    calls=[
        *_RECURRENT,
        "Embedding",
        "Masking",
        "to_categorical",
        "MultiHeadAttention",
        "compile",
    ],
)
