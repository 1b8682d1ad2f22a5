"""The installed TensorFlow, reached the same way on every release."""

from __future__ import annotations

import sys
import warnings
from typing import Any

from tfcompat._rules import Platform, platform
from tfcompat._tf.frames import original_line
from tfcompat.versions import keras_version, tf_version


def tensorflow() -> Any:
    if "tensorflow" not in sys.modules:
        tf_version()  # Where there is none, this error has the install command.
    import tensorflow

    return tensorflow


def tensorflow_v1() -> Any:
    tf = tensorflow()
    return getattr(tf.compat, "v1", tf)  # 1.12 has no compat.v1.


def installed_platform() -> Platform:
    return platform(tf_version(), keras_version()[0])


def eager_outside_functions() -> bool:
    tf = tensorflow()
    with tf.init_scope():
        return bool(tf.executing_eagerly())


def is_tensor(value: object) -> bool:
    """Whether it is a tensor or a variable. Keras 3's and 1.15's mirrored variables are no tf.Variable."""
    tf = tensorflow()
    return isinstance(value, (tf.Tensor, tf.Variable)) or any(
        hasattr(type(value), mark) for mark in ("__tf_tensor__", "assign_add")
    )


def warn_at_caller(message: str) -> None:
    """Issue a UserWarning at the line that called the shim, as it was before AutoGraph converted it."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(("tfcompat.", "tensorflow.")):
        frame = frame.f_back
    registry = frame.f_globals.setdefault("__warningregistry__", {})
    warnings.warn_explicit(
        message, UserWarning, *original_line(frame), frame.f_globals.get("__name__"), registry
    )
