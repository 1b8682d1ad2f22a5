"""Turns the view on, in this process and in those that multiprocessing starts from it."""

from __future__ import annotations

import functools
from typing import Any

from tfcompat.legacy import _importers, _imports, _installation, _patches, _view

_enabled = False


def enable(modern: list[str]) -> Any:
    global _enabled
    _importers.add_modern(modern)
    if not _enabled:
        _installation.select_keras_2()
        _enabled = True
        _patches.install()
        _imports.install()
        _patches.after_import("multiprocessing.spawn", _enable_in_children)
        if _installation.is_tensorflow_loaded():
            _view.load()
    return _view.module("tensorflow")


class _EnableWhenUnpickled:
    def __reduce__(self) -> tuple[Any, ...]:
        return enable, (_importers.named_modern(),)


def _enable_in_children(spawn: Any) -> None:
    """A spawned child unpickles its preparation data before it imports the main module again."""
    original = spawn.get_preparation_data

    @functools.wraps(original)
    def get_preparation_data(name: str) -> dict[str, Any]:
        return {**original(name), "tfcompat_legacy": _EnableWhenUnpickled()}

    spawn.get_preparation_data = get_preparation_data
