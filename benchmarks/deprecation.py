"""The cost of a call that does not warn, against TensorFlow's own decorators. Needs TensorFlow."""

from __future__ import annotations

import time
import timeit
import warnings
from typing import Any, Callable

import tensorflow as tf
from tensorflow.python.util import deprecation as theirs

from tfcompat import deprecation as ours

ROUNDS = 30
SECONDS_A_ROUND = 0.01

CASES = {
    "deprecated_args, not passed": lambda side: side.deprecated_args(None, "Use axis.", "dim"),
    "deprecated_args, already warned": lambda side: side.deprecated_args(None, "Drop it.", "axis"),
    "deprecated_arg_values, other value": lambda side: side.deprecated_arg_values(None, "Use 1.", axis=0),
    "deprecated, already warned": lambda side: side.deprecated(None, "Use another."),
}


def reduce(x: Any, axis: Any = None, keepdims: bool = False, name: Any = None, dim: Any = None) -> Any:
    return x


def best_times(functions: Any) -> Any:
    """CPU seconds a call for each, interleaved so that all meet the same noise."""
    timers = [timeit.Timer("f(1, axis=1)", timer=time.process_time, globals={"f": f}) for f in functions]
    counts = [int(SECONDS_A_ROUND / (timer.timeit(2000) / 2000)) + 1 for timer in timers]
    rounds = [[timer.timeit(count) / count for timer, count in zip(timers, counts)] for _ in range(ROUNDS)]
    return [min(column) for column in zip(*rounds)]


def main() -> None:
    warnings.showwarning = lambda *args: None
    tf.get_logger().setLevel("ERROR")
    print(f"TensorFlow {tf.__version__}; microseconds a call")
    print(f"{'':44}{'tfcompat':>10}{'TensorFlow':>12}{'ratio':>8}")

    def report(label: str, decoration: Callable[..., Any]) -> None:
        mine, original = best_times([decoration(side)(reduce) for side in (ours, theirs)])
        print(f"{label:44}{mine * 1e6:10.2f}{original * 1e6:12.2f}{original / mine:8.1f}")

    with tf.Graph().as_default():
        for label, decoration in CASES.items():
            report(label, decoration)
    if tf.executing_eagerly():  # Where TensorFlow's checks nothing, and so never warns.
        report("deprecated_args, not passed, eager", CASES["deprecated_args, not passed"])


if __name__ == "__main__":
    main()
