"""The switch for TensorFlow's own deprecation messages."""

from __future__ import annotations

import sys


def set_tensorflow_warnings(enabled: bool | None) -> bool | None:
    """Set the switch and return how it stood: None, which sets nothing, if TensorFlow is not imported."""
    switches = getattr(sys.modules.get("tensorflow.python.util.deprecation"), "__dict__", {})
    before = switches.get("_PRINT_DEPRECATION_WARNINGS")
    if before is not None and enabled is not None:
        switches["_PRINT_DEPRECATION_WARNINGS"] = enabled
    return before
