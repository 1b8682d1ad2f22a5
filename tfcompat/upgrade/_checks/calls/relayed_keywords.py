"""A subclass passes ``**kwargs`` to its base, which refuses one of them."""

from __future__ import annotations

from typing import Iterator

from tfcompat.upgrade._checks.calls.judging import judge_call
from tfcompat.upgrade._checks.check import Check
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._resolve import uses


def _judge(use: uses.RelayedCall) -> Iterator[Problem]:
    """What does not hang on these keywords is reported where the subclass calls its base."""
    for problem in judge_call(use.call):
        conditions = problem.rule.only_if if problem.rule else ()
        tested = [each.parameter for each in conditions if not each.if_omitted]
        if not use.call.keywords.keys().isdisjoint([problem.keyword or "", *tested]):
            problem.what = f"`{use.name}` hands its keywords on, and {problem.what}"
            yield problem


CHECK = Check(judges={uses.RelayedCall: _judge})
