"""Arguments that a recorded signature refuses."""

from __future__ import annotations

import functools

from tfcompat._binding import mismatches
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet, union
from tfcompat.upgrade._checks import problems as kinds
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.base import keyword_rule
from tfcompat.upgrade._resolve.arguments import Call

TYPE_ERROR = frozenset({"TypeError"})
ABOUT_POSITIONS = (kinds.TOO_MANY_ARGUMENTS, kinds.DUPLICATE_ARGUMENT)


@functools.lru_cache(maxsize=4096)
def _refusals(
    ref: Ref, positionals: int, keywords: tuple[str, ...], unpacked: tuple[str, ...], open_ended: bool
) -> dict[tuple[str, str | None, bool], ReleaseSet]:
    """The releases, by the kind of refusal, its parameter, and whether it is certain."""
    found: dict[tuple[str, str | None, bool], ReleaseSet] = {}
    for shape in ref.shapes:
        for kind, name in mismatches(shape, positionals, keywords + unpacked, open_ended):
            judged = keyword_rule(ref, name) if kind == kinds.UNKNOWN_KEYWORD and name else None
            if judged and not shape.releases - judged.silent:
                continue
            certain = shape.signature.exact and name not in unpacked
            if certain or kind != kinds.MISSING_ARGUMENT:  # Such wrappers exist to supply arguments.
                found[kind, name, certain] = found.get((kind, name, certain), NO_RELEASE) | shape.releases
    return found


def judge(call: Call) -> list[Problem]:
    found = _refusals(
        call.ref, len(call.positionals), tuple(call.keywords), tuple(call.unpacked), call.open_ended
    )
    problems = []
    for (kind, name, certain), releases in found.items():
        what = {
            kinds.UNKNOWN_KEYWORD: f"takes no `{name}`",
            kinds.DUPLICATE_ARGUMENT: f"gets `{name}` both by position and by keyword",
            kinds.MISSING_ARGUMENT: f"needs `{name}`",
            kinds.TOO_MANY_ARGUMENTS: f"does not take {len(call.positionals)} positional arguments",
        }[kind]
        problem = Problem(kind, call.node, call.ref, f"`{call.ref.shown}` {what}", releases)
        problem.keyword, problem.certain, problem.errors = name, certain, TYPE_ERROR
        problems.append(problem)
    return problems


def settle_age(problem: Problem, refusals: list[Problem]) -> None:
    """Positionals that no newer release can even bind show that the call is old."""
    refused = union(each.fails for each in refusals if each.certain and each.kind in ABOUT_POSITIONS)
    affected = problem.fails | problem.silent
    if affected.within(refused):
        problem.old, problem.certain = None, True
        problem.fails, problem.silent = problem.span = affected, NO_RELEASE


def drop_explained(refusals: list[Problem], explanations: list[Problem]) -> None:
    """One cause, one finding: a rule's replaces a signature's, and an unknown keyword a missing argument."""
    for refusal in refusals:
        for problem in explanations:
            if refusal.kind == kinds.UNKNOWN_KEYWORD:
                explains = problem.keyword == refusal.keyword and problem.old is None
            else:
                explains = problem.old is None and problem.kind != kinds.HIDDEN_KEYWORDS
                if problem.rule and problem.rule.old_keyword:
                    explains = refusal.kind == kinds.MISSING_ARGUMENT
            if explains and problem.certain >= refusal.certain:
                refusal.fails -= problem.fails
    unknown = union(each.fails for each in refusals if each.kind != kinds.MISSING_ARGUMENT and each.certain)
    for refusal in refusals:
        if refusal.kind == kinds.MISSING_ARGUMENT:
            refusal.fails -= unknown
