"""How often each way of asking "does it take `training`?" agrees with making the call.

Run it from the repository root, where TensorFlow is installed: python -m benchmarks.zoo
"""

from __future__ import annotations

import inspect
from typing import Any, Callable

import tensorflow as tf
from tensorflow.python.util import function_utils

import tfcompat
from tests.signatures import callable_zoo


def by_signature(fn: Any) -> bool:
    parameter = inspect.signature(fn).parameters.get("training")
    return parameter is not None and parameter.kind in (
        parameter.POSITIONAL_OR_KEYWORD,
        parameter.KEYWORD_ONLY,
    )


def is_right(ask: Callable[[Any], bool], fn: Any, truth: bool) -> bool:
    try:
        return ask(fn) == truth
    except Exception:
        return False


def main() -> None:
    tf.compat.v1.enable_eager_execution()
    cases = [
        (fn, callable_zoo.ground_truth(fn, args) == "declared") for _, fn, args, _ in callable_zoo.cases()
    ]
    ways: dict[str, Callable[[Any], bool]] = {
        "tfcompat.has_arg": lambda fn: tfcompat.has_arg(fn, "training"),
        "inspect.signature": by_signature,
        "function_utils.fn_args": lambda fn: "training" in function_utils.fn_args(fn),
    }
    for name, ask in ways.items():
        print(f"{name:24}{sum(is_right(ask, *case) for case in cases)} of {len(cases)}")


if __name__ == "__main__":
    main()
