"""Keeps AutoGraph out of the editor, which it would otherwise rewrite when a ``tf.function`` calls it."""

from __future__ import annotations

import inspect
from types import ModuleType

from tfcompat._autograph import run_unconverted


def mark_modules(*modules: ModuleType) -> None:
    """Mark the functions and methods that the modules define. What those call is then left alone too."""
    for module in modules:
        for value in vars(module).values():
            if getattr(value, "__module__", None) != module.__name__:
                continue
            if inspect.isclass(value):
                for method in filter(inspect.isfunction, vars(value).values()):
                    run_unconverted(method)
            run_unconverted(value)  # a class too, for instances that are called
