"""Whether an override takes the same calls as its op, and means the same by an argument left out."""

from __future__ import annotations

import inspect
from typing import Any, Callable

from tfcompat.signatures import getfullargspec, signature
from tfcompat.signatures._model import argspec_parameters

_Parameter = inspect.Parameter


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    """The parameters by ``getfullargspec``, without annotations or a ``self`` that is bound already."""
    spec = getfullargspec(function)
    bound = len(spec.args) > 0 and spec.args[0] not in signature(function).parameters
    return argspec_parameters(spec)[bound:]


def same_value(one: Any, other: Any) -> bool:
    try:
        return one is other or (isinstance(one, bool) == isinstance(other, bool) and bool(one == other))
    except (TypeError, ValueError):  # Arrays, or a DType compared with something else.
        return False


def matches(
    expected: list[inspect.Parameter], actual: list[inspect.Parameter], *, labels: tuple[str, ...]
) -> bool:
    """``labels`` are parameters whose default changes no result, and so may differ."""

    def agree(one: inspect.Parameter, other: inspect.Parameter) -> bool:
        if one.kind != other.kind:
            return False
        if one.kind in (_Parameter.VAR_POSITIONAL, _Parameter.VAR_KEYWORD):
            return True
        if one.name != other.name or (one.default is one.empty) != (other.default is other.empty):
            return False
        return one.name in labels or same_value(one.default, other.default)

    return len(expected) == len(actual) and all(map(agree, expected, actual))


def show(parameters: list[inspect.Parameter]) -> str:
    return str(inspect.Signature(parameters, __validate_parameters__=False))
