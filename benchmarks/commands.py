"""The time and peak memory of whole commands, for the benchmarks of ``check`` and ``fix``."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple

from tests import packages
from tests.support import python_in


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # over all its processes
    megabytes: float  # of its largest process

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU, {self.megabytes:.0f} MB)"


def tensor2tensor() -> Any:
    return packages.fetch("tensor2tensor==1.14.1") / "tensor2tensor"


def tfcompat(*arguments: Any) -> list[Any]:
    return [sys.executable, "-m", "tfcompat", *arguments]


def tf_upgrade_v2(*arguments: Any) -> list[Any]:
    return [python_in("tf222"), "-m", "tensorflow.tools.compatibility.tf_upgrade_v2_main", *arguments]


def measure(command: list[Any]) -> Cost:
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        text = errors.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback" in text:
        sys.exit(f"{command} failed:\n{text[-2000:]}")
    return Cost(
        seconds,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10),
    )


def best_of(rounds: int, *commands: list[Any]) -> list[Cost]:
    """The least cost of each command. They take turns, so that a busy spell hits them alike."""
    costs = [[measure(command) for command in commands] for _ in range(rounds)]
    return [min(each) for each in zip(*costs)]
