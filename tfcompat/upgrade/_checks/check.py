"""What a check is made of. A file in a folder below this one that defines ``CHECK`` is run on all code."""

from __future__ import annotations

import ast
from typing import Any, Callable, Dict, Iterable, List, Mapping

from tfcompat._records import Record
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet
from tfcompat.upgrade._checks.problems import (
    Problem,
    Verdict,
)
from tfcompat.upgrade._edits.spelling import Speller
from tfcompat.upgrade._resolve.arguments import Call
from tfcompat.upgrade._resolve.facts import Facts
from tfcompat.upgrade._source import Edit

ANY_RULE = "*"  # among a check's ids, it stands for the ids of all the rules
ASK_FOR_ORIGIN = "pass --from to say which release the code was written for"
_OVERRIDDEN_HOOKS = ("call", "build")
_SET_BY_COMPILE = ("loss",)  # The attribute hides a method of that name.

Mended = Dict[Problem, List[Edit]]


class Repair:
    """What advice and rewrites may know: one file, its origin, and the release that it is to run on."""

    def __init__(
        self, speller: Speller, facts: Facts, problems: list[Problem], origin: ReleaseSet, has_legacy: bool
    ) -> None:
        self.speller = speller
        self.source = speller.source
        self.catalog = speller.catalog
        self.target = speller.target
        self.facts = facts
        self.problems = problems
        self.origin = origin
        self.has_legacy = has_legacy  # whether tfcompat.legacy runs on the target


class Check(Record):
    """``judges`` finds problems. The fields after ``ids`` deal with those that have one of these ids."""

    # For each type in ``_resolve.uses`` that it looks at, a function from such a use to its problems.
    judges: Mapping[type, Callable[[Any], Iterable[Problem]]]
    # See ``uses.Judge``. A check of calls that leaves out ``may_concern`` is shown every call, which is slow.
    # Of the attributes that are watched for, a check is shown only those that it names.
    watched: Callable[[], Iterable[str]] = tuple
    packages: Callable[[], Iterable[str]] = tuple
    may_concern: Callable[[Call], bool] | None = None
    # Whether a call of this can have a problem at all, whatever its arguments. It is asked once for each.
    takes_callee: Callable[[Ref], bool] | None = None

    ids: tuple[str, ...] = ()
    is_opt_in: bool = False  # reported only if --select or --extend-select names one of its ids
    is_eager_only: bool = False  # its problems vanish where the program turns eager execution off
    # Whether a problem still holds, given what only the whole file can tell.
    stands: Callable[[Problem, Facts], bool] | None = None
    # What to write instead, if the problem has no ``advice``. The flag says that it needs tfcompat.legacy.
    advise: Callable[[Problem, Repair, bool], str] | None = None
    # The edits for the verdicts at one place, given those problems that are known well enough. It raises
    # Unsafe if there are none.
    mend: Callable[[list[Verdict], list[Problem], Repair], Mended] | None = None
    # Whether only TensorFlow 1.15's view of things can mend a problem.
    needs_legacy: Callable[[Problem, Repair], bool] | None = None


def stands_on_instance(problem: Problem, facts: Facts) -> bool:
    """False for a problem with an instance's member that the file defines or assigns itself."""
    ref = problem.ref
    if ref is None or not ref.on_instance:
        return True
    if ref.name in _SET_BY_COMPILE and problem.call is not None:
        return False
    if problem.owner is not None and problem.owner.mixed:
        problem.sure = NO_RELEASE
    receiver = getattr(getattr(problem.node, "func", problem.node), "value", None)
    if getattr(receiver, "id", "") == "self" or (not problem.sure and problem.name is None):
        if ref.name in facts.defined or ref.name in _OVERRIDDEN_HOOKS:  # A subclass's own.
            return False
    return ref.name not in facts.assigned or isinstance(receiver, ast.Call)
