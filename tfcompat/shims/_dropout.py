"""Dropout whose arguments mean the same on every release."""

from __future__ import annotations

from typing import Any

from tfcompat._autograph import run_unconverted
from tfcompat._intercept import intercept
from tfcompat._rules import platform, rules_for, translate_call
from tfcompat.shims._runtime import is_tensor, tensorflow, warn_at_caller
from tfcompat.shims._training import choose, resolve
from tfcompat.versions import tf_version


def _warn_of_positional(args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    if len(args) == 2 and args[1] is not None and (is_tensor(args[1]) or args[1] != 0.5):
        warn_at_caller(
            "dropout's positional argument is the probability to keep, as in TensorFlow 1, and not the rate "
            "to drop; write keep_prob= or rate="
        )


def _check_positional(function: Any) -> Any:
    return intercept(function, _warn_of_positional, "dropout")


@_check_positional
@run_unconverted
def dropout(
    x: Any,
    keep_prob: Any = None,
    *,
    rate: Any = None,
    training: Any = None,
    is_training: Any = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
) -> Any:
    """In training, zero each item of ``x`` with probability ``rate`` and scale up the rest; else ``x``.

    Give ``keep_prob`` or ``rate``; with neither, half is dropped. ``training``, or its alias
    ``is_training``, may be a tensor, and defaults to that of ``training_mode``.
    """
    if training is not None and is_training is not None:
        raise ValueError("dropout got both training and is_training, which are one argument")
    chance = _chance(keep_prob, rate)
    training = resolve(is_training if training is None else training)
    tf = tensorflow()
    x = tf.convert_to_tensor(x)
    _, chance = translate_call(rules_for("tf.nn.dropout"), (), chance, platform(tf_version()))
    chance = {key: tf.cast(value, x.dtype) if is_tensor(value) else value for key, value in chance.items()}
    with tf.name_scope(name or "dropout"):
        return choose(
            training, lambda: tf.nn.dropout(x, **chance, noise_shape=noise_shape, seed=seed), lambda: x
        )


def _chance(keep_prob: Any, rate: Any) -> dict[str, Any]:
    if keep_prob is not None and rate is not None:
        raise ValueError("dropout got both keep_prob and rate; pass one (rate is 1 - keep_prob)")
    name, value = (
        ("keep_prob", keep_prob) if keep_prob is not None else ("rate", 0.5 if rate is None else rate)
    )
    if is_tensor(value):
        return {name: value}
    if isinstance(value, bool) or not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number or a scalar tensor, not {type(value).__name__}")
    if not (0 <= value < 1 if name == "rate" else 0 < value <= 1):
        raise ValueError(f"{name} must be in {'[0, 1)' if name == 'rate' else '(0, 1]'}, but is {value}")
    return {name: float(value)}
