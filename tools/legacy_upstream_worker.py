"""Runs one test module for legacy_upstream.py. Arguments: MODULE REPORT. Input: the tests to leave out."""

from __future__ import annotations

import importlib
import json
import sys
import unittest
from typing import Iterator

from absl import flags


def each_test(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        yield from each_test(member) if isinstance(member, unittest.TestSuite) else [member]


def main(name: str, report: str) -> None:
    done = set(json.load(sys.stdin))
    module = importlib.import_module(name)
    flags.FLAGS(sys.argv[:1])
    # The id of a parameterized test holds the addresses of its arguments.
    tests = {
        f"{name}.{type(test).__name__}.{test._testMethodName}": test
        for test in each_test(unittest.defaultTestLoader.loadTestsFromModule(module))
    }
    outcomes = {}
    for key in sorted(set(tests) - done):
        result = unittest.TestResult()
        unittest.TestSuite([tests[key]]).run(result)
        problems = [text for _, text in result.errors + result.failures]
        outcomes[key] = problems[0] if problems else "skipped" if result.skipped else "passed"
    with open(report, "w") as file:
        json.dump(outcomes, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
