"""The code imports the standalone Keras of TensorFlow 1, which computed other numbers than ``tf.keras``."""

from __future__ import annotations

import ast
from typing import Iterator

from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import literal

# The calls whose numbers differ. A model's first `compile` stands for its training.
_DIFFERENT = ("compile", "batch_dot", "load_weights", "get_layer")
_CONVOLUTIONS = ("Convolution2D", "Conv2D")


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node = use.call.ref, use.call.node
    if ref.root != "keras":
        return
    if ref.name in _CONVOLUTIONS:
        sizes = [literal(each) for each in node.args[1:]]
        if len(sizes) == 2 and all(type(each) is int for each in sizes):
            span = use.sight.source.span
            yield found(
                "keras-1-kernel-size",
                node,
                ref,
                age=EITHER if sizes[0] == sizes[1] > 2 else COMMON,
                rewrite=lambda editor: editor.replace_between(
                    span(node.args[1])[0], span(node.args[2])[1], repr(tuple(sizes))
                ),
            )
    elif ref.name != "load_weights" or any(word.arg == "by_name" for word in node.keywords):
        if ref.name != "get_layer" or any(
            type(each) is ast.Constant and type(each.value) is str for each in node.args
        ):
            # It numbered its layers from 1, so weights that are matched by name silently go to others.
            is_by_number = ref.name == "load_weights" and not use.sight.source.matches(rb"(?<!by_)name=")
            yield found("standalone-keras", node, ref, age=EITHER if is_by_number else COMMON)


CHECK = behaviour_check(
    "standalone-keras keras-1-kernel-size", {uses.ApiCall: _judge}, calls=[*_DIFFERENT, *_CONVOLUTIONS]
)
