"""A test for ``tf.Tensor`` that was true of the tensors of a graph, or of a functional model."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat.upgrade._checks.keras.surroundings import around, type_test
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import EITHER, behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.values import Symbolic, only

_LOOKAHEAD = 80  # bytes; it spares most files a pass over their syntax


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    if getattr(node, "attr", "") == "Tensor" and use.sight.source.has(b"Input", b".input", b".output"):
        test = type_test(node, use.sight)
        tested = only(use.sight.value(test.args[0])) if test else None
        if type(tested) is Symbolic and getattr(only(use.sight.value(node)), "canonical", "") == "tf.Tensor":
            yield found("keras-tensor-instance", test, tested.made_by, age=EITHER)
    if type(node) is not ast.Call or getattr(node.func, "id", "") != "type":
        return
    source = use.sight.source
    end = source.span(node)[1]
    if b"Tensor" in source.code[end : end + _LOOKAHEAD]:
        test = around(source).parents[node]
        others = [part for each in getattr(test, "comparators", ()) for part in getattr(each, "elts", [each])]
        yield found(
            "exact-tensor-type",
            test,
            use.sight.catalog.module("tensorflow"),
            age=EITHER,
            holds=lambda: any(
                getattr(only(use.sight.value(each)), "canonical", "") == "tf.Tensor" for each in others
            ),
        )


CHECK = behaviour_check(
    "exact-tensor-type keras-tensor-instance", {uses.Watched: _judge}, watched=["type", "Tensor"]
)
