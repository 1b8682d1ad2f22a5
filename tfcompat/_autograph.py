"""What tfcompat needs of AutoGraph, by attribute alone, so that TensorFlow stays unimported."""

from __future__ import annotations

from typing import Any, Callable, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def run_unconverted(function: Function) -> Function:
    """Mark bookkeeping that AutoGraph should call as it is. Unlike do_not_convert, it adds no frame."""
    setattr(function, "autograph_info__", None)  # noqa: B010 - TensorFlow 2.1 and later
    setattr(function, "__ag_compiled", True)  # noqa: B010 - earlier releases
    return function
