"""The code waits for what a metric's ``update_state`` returns, which is now None."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat.upgrade._checks.keras.surroundings import Surroundings, around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.places import last_name

_UPDATE = "update_state"
_TAKE_OPS = ("group", "control_dependencies")
_DEEPEST = 3


def _is_waited_for(value: Any, code: Surroundings, depth: int = 0) -> bool:
    """Whether it goes to a function that takes ops, alone or in a list."""
    for read in code.uses(value) if depth <= _DEEPEST else ():
        parent, taker = code.parents[read], code.call_taking(read)
        callee = last_name(taker.func) if taker else ""
        if callee in _TAKE_OPS or last_name(parent) == "numpy":
            return True
        if type(parent) in (ast.List, ast.Tuple, ast.ListComp, ast.Starred):
            if _is_waited_for(parent, code, depth + 1):
                return True
        elif taker and callee == "append":
            made = code.writes(getattr(taker.func, "value", taker))
            if made and _is_list_waited_for(made[0], code, depth + 1):
                return True
    return False


@functools.lru_cache(maxsize=16)
def _is_list_waited_for(variable: ast.AST, code: Surroundings, depth: int) -> bool:
    return any(_is_waited_for(each, code, depth) for each in code.reads(variable))


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    source = use.sight.source
    if getattr(node, "attr", "") == _UPDATE and source.has(b"keras") and source.has(b"tensorflow"):
        code = around(source)
        call = code.call_of(node)
        if call and _is_waited_for(call, code):
            yield found("update-state-result", call, use.sight.keras, certain=False)


CHECK = behaviour_check("update-state-result", {uses.Watched: _judge}, watched=[_UPDATE])
