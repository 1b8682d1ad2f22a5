"""Match a function's syntax tree to a live callable."""

from __future__ import annotations

import ast
from typing import Any, Callable

from tfcompat.signatures._describe import describe

_SCALARS = (bool, int, float, complex, str, bytes, type(None))


def matches_node(fn: Callable[..., Any], node: ast.AST) -> bool:
    """Whether a ``def`` or ``lambda`` node has the parameters of ``fn``, ``self`` included.

    Names, kinds and the presence of defaults are compared, and so are defaults that are plain literals.
    """
    if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        raise TypeError(f"expected a function or lambda node, got {type(node).__name__}")
    model = describe(fn)
    arguments = node.args
    positional_only = [argument.arg for argument in getattr(arguments, "posonlyargs", ())]
    positional = positional_only + [argument.arg for argument in arguments.args]
    keyword_only = [argument.arg for argument in arguments.kwonlyargs]
    written = dict(zip(reversed(positional), reversed(arguments.defaults)))
    written.update((name, value) for name, value in zip(keyword_only, arguments.kw_defaults) if value)
    live = model.default_values()
    return (
        not model.unreadable
        and tuple(positional) == model.positional
        and set(positional_only) - set(model.taken) == set(model.positional_only) - set(model.taken)
        and tuple(keyword_only) == model.keyword_only
        and (arguments.vararg and arguments.vararg.arg) == model.varargs
        and (arguments.kwarg and arguments.kwarg.arg) == model.varkw
        and written.keys() == live.keys()
        and all(_may_be(written[name], live[name]) for name in written)
    )


def _may_be(node: ast.expr, value: object) -> bool:
    try:
        literal = ast.literal_eval(node)
    except (ValueError, TypeError):
        return True
    # A list or dict may have been changed since it was written.
    return type(literal) is type(value) and (not isinstance(literal, _SCALARS) or literal == value)
