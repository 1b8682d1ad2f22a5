"""has_arg and getfullargspec against tf_inspect.getfullargspec, and the import against `import inspect`.

Run it where TensorFlow is installed: python benchmarks/signatures.py
"""

from __future__ import annotations

import functools
import subprocess
import sys
import timeit
from typing import Any, Callable

from tensorflow.python.util import tf_decorator, tf_inspect

import tfcompat


def function(x: Any, rate: float = 0.5, training: bool = False) -> None: ...


class Layer:
    def __init__(self, units: int, name: str = "", training: bool = False) -> None: ...

    def call(self, x: Any, mask: Any = None, training: bool = False) -> None: ...


def decorated(fn: Callable[..., Any]) -> Callable[..., Any]:
    return tf_decorator.make_decorator(fn, lambda *args, **kwargs: fn(*args, **kwargs))


def wrapped(fn: Callable[..., Any]) -> Callable[..., Any]:
    return functools.wraps(fn)(lambda *args, **kwargs: fn(*args, **kwargs))


SUBJECTS = {
    "function": function,
    "method": Layer(1).call,
    "partial": functools.partial(function, rate=0.1),
    "class": Layer,
    "3 x make_decorator": decorated(decorated(decorated(function))),
    "3 x functools.wraps": wrapped(wrapped(wrapped(function))),
}


def best_times(subject: Any) -> list[float]:
    scope = {
        "theirs": tf_inspect.getfullargspec,
        "has_arg": tfcompat.has_arg,
        "ours": tfcompat.getfullargspec,
        "fn": subject,
    }
    timers = [
        timeit.Timer(call, globals=scope) for call in ("theirs(fn)", "has_arg(fn, 'training')", "ours(fn)")
    ]
    rounds = [[timer.timeit(100) / 100 for timer in timers] for _ in range(200)]
    return [min(times) for times in zip(*rounds)]


def import_time(statement: str) -> float:
    code = f"import time; start = time.perf_counter(); {statement}; print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9))


def main() -> None:
    print(f"{'times faster on':22}{'has_arg':>8}{'getfullargspec':>16}{'tf_inspect':>12}")
    for name, subject in SUBJECTS.items():
        theirs, has_arg, ours = best_times(subject)
        print(f"{name:22}{theirs / has_arg:8.1f}{theirs / ours:16.1f}{theirs * 1e6:9.1f} us")
    peer = import_time("import inspect")
    for statement in ("import tfcompat", "from tfcompat import has_arg", "from tfcompat import *"):
        print(f"{statement}: {import_time(statement) / peer:.2f} of `import inspect`")


if __name__ == "__main__":
    main()
