"""A layer makes another use of the masks of its inputs."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, argument, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._source import Source

_MERGES = ("Add", "Subtract", "Average", "Maximum", "Minimum", "Concatenate")
_ATTENTION = "MultiHeadAttention"
_LEARNT_MASKS = {_ATTENTION: "attention-uses-mask", "BatchNormalization": "batch-normalization-mask"}
_ENDS_MASK = ("Flatten", "Reshape", "Conv1D", "GlobalAveragePooling1D", "GlobalMaxPooling1D", "Lambda")
_RECURRENT = ("LSTM", "GRU", "SimpleRNN")
_LONGEST_CHAIN = 12


def _has_masks(source: Source) -> bool:
    return source.has(b"mask_zero", b"Masking")


def _masks_of(tensor: Any, code: Surroundings, depth: int = 0) -> frozenset[ast.AST]:
    """The calls of masking layers whose masks a tensor may still carry."""
    if type(tensor) in (ast.List, ast.Tuple):
        return frozenset().union(*(_masks_of(each, code, depth + 1) for each in tensor.elts))
    made = code.producer(tensor)
    if type(made) is not ast.Call or not made.args or depth > _LONGEST_CHAIN:
        return frozenset()
    layer = code.definition(made.func)
    layer = (
        layer.args[0] if last_name(getattr(layer, "func", None)) == "Bidirectional" and layer.args else layer
    )
    name = last_name(getattr(layer, "func", None))
    if (
        name == "Masking"
        or name == "Embedding"
        and literal(argument(layer, "mask_zero")) not in (False, None)
        and argument(layer, "mask_zero")
    ):
        return frozenset([made])
    if name in _ENDS_MASK or name in _RECURRENT and not argument(layer, "return_sequences"):
        return frozenset()
    return _masks_of(made.args[0], code, depth + 1)


def _judge_inputs(node: ast.Call, name: str, source: Source, layer: Ref) -> Iterator[Problem]:
    if node.args and _has_masks(source):
        code, given = around(source), node.args[0]
        if name in _MERGES:
            if len({_masks_of(each, code) for each in getattr(code.producer(given), "elts", ())}) > 1:
                yield found("merged-mask", node, layer, age=COMMON)
        elif any(
            node not in code.ancestors(each) and each.lineno > node.lineno for each in code.reads(given)
        ):
            # What a block is given may have a mask from anywhere in the file.
            if _masks_of(given, code) or ast.arg in map(type, code.writes(given)):
                yield found("attention-clears-mask", node, layer, age=COMMON)


def _judge_layer(use: uses.LayerCall) -> Iterator[Problem]:
    source, given = use.sight.source, use.node.args[:1]
    if (
        use.base.name in _LEARNT_MASKS
        and given
        and _has_masks(source)
        and _masks_of(given[0], around(source))
    ):
        yield found(_LEARNT_MASKS[use.base.name], use.node, use.base, age=COMMON)
    if use.base.name in _MERGES or use.base.name == _ATTENTION:
        yield from _judge_inputs(use.node, use.base.name, use.sight.source, use.base)


def _judge_function(use: Any) -> Iterator[Problem]:
    ref = use.call.ref
    if ref.canonical.startswith("tf.keras.layers."):
        yield from _judge_inputs(use.call.node, ref.name.capitalize(), use.sight.source, ref)


CHECK = behaviour_check(
    "merged-mask attention-clears-mask attention-uses-mask batch-normalization-mask",
    {uses.LayerCall: _judge_layer, uses.ApiCall: _judge_function},
    calls=[name.lower() for name in _MERGES],
)
