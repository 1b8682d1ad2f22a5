"""Read the stack under tf.function: who made a call, and on which line of the unconverted source."""

from __future__ import annotations

import functools
import gc
import sys
from types import FrameType, FunctionType
from typing import Any

_PASSING_ON = ("tfcompat.", "tensorflow.python.autograph.")
_TRACING = ("tensorflow.python.eager.", "tensorflow.python.framework.func_graph")


def called_by_tracing() -> bool:
    """Whether the call that tfcompat is handling came straight from tf.function, and not from user code."""
    frame = sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(_PASSING_ON):
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")).startswith(_TRACING)


def original_line(frame: FrameType) -> tuple[str, int]:
    """The file and line of ``frame``, as they were before any conversion."""
    code = frame.f_code
    here = (code.co_filename, frame.f_lineno)
    if "ag__" not in code.co_freevars + code.co_names:
        return here
    origin = (_map_on_stack(frame) or _map_in_memory(code.co_filename)).get(here)
    return (origin.loc.filename, origin.loc.lineno) if origin else here


def _map_on_stack(frame: FrameType) -> dict[Any, Any]:
    outer = frame.f_back
    while outer is not None:
        if outer.f_code.co_name == "converted_call":
            found = _map_of(outer.f_locals.get("converted_f"), frame.f_code.co_filename)
            if found:
                return found
        outer = outer.f_back
    return {}


@functools.lru_cache(maxsize=64)
def _map_in_memory(filename: str) -> dict[Any, Any]:
    """The slow way, for a result of tf.autograph.to_graph, which nothing on the stack refers to."""
    return next(filter(None, (_map_of(candidate, filename) for candidate in gc.get_objects())), {})


def _map_of(function: Any, filename: str) -> dict[Any, Any]:
    if type(function) is FunctionType and function.__code__.co_filename == filename:
        return getattr(function, "ag_source_map", {})
    return {}
