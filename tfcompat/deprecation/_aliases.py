"""Old names for functions, classes and module attributes."""

from __future__ import annotations

import importlib
import sys
from typing import Any, Callable, Mapping

from tfcompat.deprecation._callables import Target, always, apply
from tfcompat.deprecation._class_alias import alias_class
from tfcompat.deprecation._docstrings import whole, with_notice
from tfcompat.deprecation._notices import Notice, checked_terms


def deprecated_alias(
    deprecated_name: str, name: str, func_or_class: Target, warn_once: bool = True, *, date: str | None = None
) -> Target:
    """``func_or_class`` under an old name that warns when used. The two names are for the message.

    The alias of an exception, an enum or a class that cannot be subclassed is the class itself.
    """
    if not isinstance(deprecated_name, str) or not isinstance(name, str):
        raise TypeError("deprecated_alias takes the old name, the new name, and then the function or class")
    terms = checked_terms(date, f"Please use {name} instead.", warn_once)
    notice = Notice(f"The name {deprecated_name}", terms)
    short_name = deprecated_name.rpartition(".")[2]
    alias: Any
    if isinstance(func_or_class, type):
        doc = with_notice(func_or_class.__doc__, whole("CLASS", terms), terms)
        alias = alias_class(func_or_class, short_name, doc, notice)
        if alias is func_or_class and date:
            _never_issued.append(notice)
    else:
        alias = apply(func_or_class, lambda function: always(notice), whole("FUNCTION", terms), terms)
        # pickle finds a function by this name. __name__ stays, so that Keras saves the new one.
        if hasattr(alias, "__qualname__") and short_name.isidentifier() and alias.__module__ == terms.module:
            owner, dot, _ = alias.__qualname__.rpartition(".")
            alias.__qualname__ = owner + dot + short_name
    return alias


# Where the alias is the class itself, nothing else holds the notice for overdue() to find.
_never_issued: list[Notice] = []


def moved_attributes(
    module: str, moves: Mapping[str, str], *, date: str | None = None, warn_once: bool = True
) -> Callable[[str], Any]:
    """A module ``__getattr__`` that serves old names, with a warning, from where they are now.

    ``module`` is the module's ``__name__``. A new place is a name in the same module, or a full dotted path
    that is imported on first use.
    """
    if not isinstance(module, str) or not isinstance(moves, Mapping):
        raise TypeError("write: __getattr__ = moved_attributes(__name__, {'old': 'package.module.new'})")
    entries = {}
    for old, new in moves.items():
        if not isinstance(new, str) or not all(part.isidentifier() for part in new.split(".")):
            raise ValueError(
                f"the new place of {old!r} must be a name or dotted path in a string, not {new!r}"
            )
        path = new if "." in new else f"{module}.{new}"
        if path == f"{module}.{old}":
            raise ValueError(f"{path} cannot move to itself")
        terms = checked_terms(date, f"Please use {path} instead.", warn_once)._replace(module=module)
        entries[old] = path, Notice(f"The name {module}.{old}", terms)

    def __getattr__(name: str) -> Any:
        if name not in entries:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        path, notice = entries[name]
        value = _load(path, module)
        # `from package import name` asks twice: first only to see whether a submodule must be imported.
        if sys._getframe(1).f_code.co_name != "_handle_fromlist":
            notice.issue()
        return value

    return __getattr__


def _load(path: str, home: str) -> Any:
    prefix = home if path.startswith(f"{home}.") else path.partition(".")[0]
    value = importlib.import_module(prefix)
    for name in path[len(prefix) + 1 :].split("."):
        prefix = f"{prefix}.{name}"
        try:
            value = getattr(value, name)
        except AttributeError as error:
            # An AttributeError here would be reported as the old name's absence.
            if not hasattr(value, "__path__"):
                raise ImportError(f"a name in {home} has moved to {path}, but {error}") from error
            value = importlib.import_module(prefix)
    return value
