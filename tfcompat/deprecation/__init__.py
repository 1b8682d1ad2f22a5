"""Warnings and aliases for a library's own API."""

from tfcompat.deprecation._aliases import deprecated_alias, moved_attributes
from tfcompat.deprecation._arguments import (
    deprecated_arg_values,
    deprecated_args,
    deprecated_argument_lookup,
    renamed_args,
)
from tfcompat.deprecation._callables import deprecated
from tfcompat.deprecation._notices import DeprecatedAPIWarning, log_to_absl, overdue, reset, silence

__all__ = [
    "DeprecatedAPIWarning",
    "deprecated",
    "deprecated_alias",
    "deprecated_arg_values",
    "deprecated_args",
    "deprecated_argument_lookup",
    "log_to_absl",
    "moved_attributes",
    "overdue",
    "renamed_args",
    "reset",
    "silence",
]
