"""The code picks a model's layers by position, and Keras 3 no longer counts arithmetic among them."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import api_class, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.facts import Facts


@functools.lru_cache(maxsize=1)
def _has_operators(facts: Facts) -> bool:
    """Whether the file applies an operator to a tensor of a functional model."""
    operations = (ast.BinOp, ast.UnaryOp)
    return any(
        type(node) in operations and data.may_be_symbolic(value) for node, value in facts.values.items()
    )


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    is_listed = getattr(node, "attr", "") == "layers" and sight.source.has(b".layers[")
    model = api_class(sight, node.value, usage.MODEL) if is_listed else None
    if model and model.name == "Model":
        code = around(sight.source)
        reader, cause = code.parents[node], code.variable(node.value)
        # The input layer still comes first.
        if type(reader) is ast.Subscript and reader.value is node and literal(reader.slice) != 0:
            problem = found(
                "operators-are-no-layers",
                reader,
                model,
                age=COMMON,
                holds=lambda: _has_operators(sight.facts),
            )
            problem.cause = cause
            yield problem


CHECK = behaviour_check("operators-are-no-layers", {uses.Watched: _judge}, watched=["layers"])
