"""A function or class is passed on, to be called out of sight, where such a call now fails or differs."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._views import short
from tfcompat.upgrade._api.catalog import Judged, Ref
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet, union
from tfcompat.upgrade._checks.calls.mending import old_spelling
from tfcompat.upgrade._checks.check import Check, Mended, Repair
from tfcompat.upgrade._checks.keras.surroundings import Surroundings, around
from tfcompat.upgrade._checks.problems import Problem, Verdict
from tfcompat.upgrade._checks.rules import check_for
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.facts import Facts
from tfcompat.upgrade._resolve.places import last_name

PASSED_FUNCTION = "passed-function"

_USUAL_POSITIONALS = 2  # A caller that does not know which function it has seldom gives more.


@functools.lru_cache(maxsize=None)
def _changed_on(ref: Ref) -> ReleaseSet:
    old = ref.shape(ref.catalog.tf_1.newest())
    if old is None or ref.root != "tensorflow":
        return NO_RELEASE
    first = old.positional[:_USUAL_POSITIONALS]
    moved = union(each.releases for each in ref.shapes if each.positional[:_USUAL_POSITIONALS] != first)
    return moved & union(silent for rule, _, silent in ref.rules if check_for(rule).is_about_positions)


def _judge(use: uses.PassedFunction) -> Iterator[Problem]:
    ref = use.chain.refs[-1]
    if _changed_on(ref):
        what = f"`{ref.shown}` is passed on, and its positional arguments mean something else"
        problem = Problem(PASSED_FUNCTION, use.chain.nodes[-1], ref, what, NO_RELEASE, _changed_on(ref))
        problem.name, problem.old = use.chain, ref.present - _changed_on(ref)
        yield problem


@functools.lru_cache(maxsize=None)
def _refusal(ref: Ref) -> Judged | None:
    """The rule by which a class that still has its name cannot be made, whatever it is given."""
    rules = ref.rules if ref.kind("class") and not ref.on_instance else ()
    refusing = (each for each in rules if each.rule.rejects_call and each.fails & ref.present)
    return next((each for each in refusing if each.rule.applies({}) and not each.rule.inherited), None)


def _is_handed_on(node: ast.expr, code: Surroundings) -> bool:
    """The walk follows a variable, and a test of types or an annotation calls nothing."""
    parent = code.parents[node]
    taker = code.call_taking(parent if type(parent) is ast.Tuple else node)
    if taker:
        return last_name(taker.func) not in ("isinstance", "issubclass", "assertIsInstance")
    return type(parent) is ast.arguments or type(parent) is ast.Dict and node in parent.values


def _judge_class(use: uses.Mention) -> Iterator[Problem]:
    ref, node = use.chain.refs[-1], use.chain.nodes[-1]
    refusal = _refusal(ref)
    if refusal and _is_handed_on(node, around(use.sight.source)):
        what = f"`{ref.shown}` is passed on, and calling it raises"
        problem = Problem(PASSED_FUNCTION, node, ref, what, refusal.fails & ref.present)
        problem.certain, problem.advice = False, refusal.rule.summary
        problem.narrow(use.releases)
        yield problem


def _stands(problem: Problem, facts: Facts) -> bool:
    """A class is reported where it is called, if the walk got that far."""
    calls = (each.call for each in facts.effects)
    return problem.name is not None or not any(
        call and call.ref is problem.ref and not (call.chain and len(call.chain.refs) > 1) for call in calls
    )


def _advise(problem: Any, repair: Repair, by_legacy: bool) -> str:
    return "".join(
        f"`{short(path)}` keeps the old meaning" for path in old_spelling(problem.ref, repair.target)
    )


def _mend(verdicts: list[Verdict], ready: list[Any], repair: Repair) -> Mended:
    problem = ready[0]
    chain, paths = problem.name, old_spelling(problem.ref, repair.target)
    if not paths or chain is None:
        raise Unsafe
    return {problem: repair.speller.rename(chain, len(chain.refs) - 1, paths, problem.place)}


CHECK = Check(
    judges={uses.PassedFunction: _judge, uses.Mention: _judge_class},
    ids=(PASSED_FUNCTION,),
    stands=_stands,
    advise=_advise,
    mend=_mend,
)
