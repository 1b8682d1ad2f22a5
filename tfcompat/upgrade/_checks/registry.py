"""Finds the checks, and hands each use to those that look at its type."""

from __future__ import annotations

import ast
import collections
import functools
import importlib
import os
from typing import Any, Callable, Iterable

from tfcompat._rules import all_rules
from tfcompat.upgrade import _checks
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.check import ANY_RULE, Check
from tfcompat.upgrade._checks.problems import (
    Problem,
)
from tfcompat.upgrade._resolve import uses


@functools.lru_cache(maxsize=None)
def all_checks() -> tuple[Check, ...]:
    """In the order of their folders and files."""
    root = _checks.__path__[0]  # pkgutil would list them too, but it imports inspect, which is slow.
    modules = (
        importlib.import_module(f"{_checks.__name__}.{folder}.{name[: -len('.py')]}")
        for folder in sorted(os.listdir(root))
        if os.path.isdir(os.path.join(root, folder))
        for name in sorted(os.listdir(os.path.join(root, folder)))
        if name.endswith(".py") and name[0].isalpha()
    )
    return tuple(module.CHECK for module in modules if hasattr(module, "CHECK"))


@functools.lru_cache(maxsize=None)
def _by_id() -> dict[str, Check]:
    return {each: check for check in all_checks() for each in check.ids}


def check_ids() -> list[str]:
    """The ids of the findings that no rule lies behind."""
    of_rules = {rule.id for rule in all_rules()}
    return [each for each in _by_id() if each != ANY_RULE and each not in of_rules]


def opt_in_ids() -> frozenset[str]:
    return frozenset(each for check in all_checks() if check.is_opt_in for each in check.ids)


def check_of(problem: Problem) -> Check:
    """The check that deals with a problem, whichever one found it."""
    return _by_id()[problem.kind if problem.rule is None else ANY_RULE]


@functools.lru_cache(maxsize=None)
def _checks_of_callee(ref: Ref) -> list[Check]:
    of_calls = (check for check in all_checks() if uses.ApiCall in check.judges)
    return [check for check in of_calls if check.takes_callee is None or check.takes_callee(ref)]


@functools.lru_cache(maxsize=None)
def all_as_judge() -> uses.Judge:
    by_type, by_attribute = collections.defaultdict(list), collections.defaultdict(list)
    for check in all_checks():
        for use_type, judge in check.judges.items():
            by_type[use_type].append(judge)
        for name in set(check.watched()) if uses.Watched in check.judges else ():
            by_attribute[name].append(check.judges[uses.Watched])

    @functools.lru_cache(maxsize=None)
    def judges_of_callee(ref: Ref) -> list[Callable[[Any], Iterable[Problem]]]:
        return [check.judges[uses.ApiCall] for check in _checks_of_callee(ref)]

    def effects_of(use: uses.Use) -> list[Problem]:
        if type(use) is uses.ApiCall:
            judges = judges_of_callee(use.call.ref)
        elif type(use) is uses.Watched and type(use.node) is ast.Attribute:
            judges = by_attribute[use.node.attr]
        else:
            judges = by_type[type(use)]
        problems: list[Problem] = []
        for judge in judges:
            problems += judge(use)
        return problems

    return uses.Judge(
        effects_of=effects_of,
        watched=frozenset(name for check in all_checks() for name in check.watched()),
        packages=frozenset(name for check in all_checks() for name in check.packages()),
        may_concern=lambda call: any(
            check.may_concern is None or check.may_concern(call) for check in _checks_of_callee(call.ref)
        ),
    )
