"""One file's problems, and what they amount to for a given origin and target."""

from __future__ import annotations

import collections
import functools
from typing import Iterable, Iterator, cast

from tfcompat.upgrade._api.catalog import Catalog, is_under
from tfcompat.upgrade._api.releases import NO_RELEASE, ReleaseSet, union
from tfcompat.upgrade._checks.problems import (
    Problem,
    Verdict,
    rule_id,
)
from tfcompat.upgrade._checks.registry import all_as_judge, check_of
from tfcompat.upgrade._resolve.facts import ANY_MEMBER
from tfcompat.upgrade._resolve.project.modules import Modules
from tfcompat.upgrade._resolve.values import TensorParameter
from tfcompat.upgrade._resolve.walk.module import walk_module
from tfcompat.upgrade._source import Source, pattern

_IGNORE = pattern(r"#\s*tfcompat:\s*ignore\b(?:\[([^\]]*)\])?")
# Real code has a few dead lines that fail on its own release too.
_TOLERATED_RATIO = 10


@functools.lru_cache(maxsize=None)
def imported_modules(catalog: Catalog) -> Modules:
    return Modules(catalog, all_as_judge())


class Analysis:
    """Given the ``path`` of the file, its imports of the user's other files are followed."""

    def __init__(
        self,
        source: Source,
        catalog: Catalog,
        patched: frozenset[str] = frozenset(),
        path: str = "",
        tensor_parameters: frozenset[TensorParameter] = frozenset(),
    ) -> None:
        self.source = source
        self.catalog = catalog
        find_module = imported_modules(catalog).for_checked_file(path) if path else None
        self.facts = walk_module(source, catalog, all_as_judge(), patched, find_module, tensor_parameters)
        self.facts.path = path
        self.problems = list(filter(self._stands, cast("list[Problem]", self.facts.effects)))
        if self.facts.switches.disables_eager:
            self.drop_eager_only()
        if self.problems:
            self.facts.narrow_to_callers(self.problems)
            if source.has(b"tfcompat"):
                self._drop_ignored()

    def add(self, problems: list[Problem]) -> None:
        """Problems that were found outside the walk."""
        self.problems += problems
        if problems and self.source.has(b"tfcompat"):
            self._drop_ignored()

    def _stands(self, problem: Problem) -> bool:
        """What only the whole file can tell."""
        patched, stands = self.facts.patched, check_of(problem).stands
        path = problem.ref.path if problem.ref else problem.symbol
        if patched and is_under(path, *patched):
            return False
        if patched and may_be_patched(path, patched):
            problem.sure, problem.may_be_rebound = NO_RELEASE, True
        return stands is None or stands(problem, self.facts)

    def note_loaded(self, modules: frozenset[str]) -> None:
        """The program imports these submodules, which makes them attributes of their packages."""
        for problem in self.problems if modules else ():
            ref = problem.ref
            if ref is not None and ref.unloaded and modules.issuperset(ref.unloaded_modules()):
                problem.narrow(~ref.unloaded | ref.catalog.find(ref.path).absent)

    def drop_eager_only(self) -> None:
        self.problems = [problem for problem in self.problems if not check_of(problem).is_eager_only]

    def _drop_ignored(self) -> None:
        ignored: dict[int, set[str]] = {}
        for line, comment in self.source.comments().items():
            match = _IGNORE.search(comment)
            if match:
                ignored[line] = set((match.group(1) or "").replace(",", " ").split())

        def is_ignored(problem: Problem) -> bool:
            node = problem.node
            last = node.lineno if hasattr(node, "body") else node.end_lineno
            lines = {*range(node.lineno, last + 1), getattr(problem.name, "statement", node).lineno}
            ids = {problem.kind, rule_id(problem)}
            return any(line in ignored and (not ignored[line] or ignored[line] & ids) for line in lines)

        if ignored:
            self.problems = [problem for problem in self.problems if not is_ignored(problem)]

    def faulted(self) -> frozenset[str]:
        return frozenset(problem.ref.path if problem.ref else problem.symbol for problem in self.problems)

    def failures(self) -> collections.Counter[ReleaseSet]:
        """How many problems are sure to stop the code, by set of releases."""
        return collections.Counter(
            problem.fails & problem.sure
            for problem in self.problems
            if problem.old is None and (problem.certain or check_of(problem).is_eager_only)
        )

    def verdicts(self, origin: ReleaseSet, targets: ReleaseSet) -> Iterator[Verdict]:
        for problem in self.problems:
            verdict = judge(problem, origin, targets)
            if verdict is not None:
                yield verdict


def may_be_patched(path: str, patched: Iterable[str]) -> bool:
    return is_under(
        path, *(each[: -len(ANY_MEMBER)] if each.endswith(ANY_MEMBER) else each for each in patched)
    )


def infer_origin(failures: collections.Counter[ReleaseSet], lane: ReleaseSet) -> ReleaseSet:
    """The releases that code with these failures can have been written for."""
    counts = dict.fromkeys(lane.singles(), 0)
    for mask, count in failures.items():
        for bit in (mask & lane).singles() if lane - mask else ():
            counts[bit] += count
    fewest = min(counts.values())
    return union(bit for bit, count in counts.items() if count <= fewest * _TOLERATED_RATIO)


def effect(problem: Problem, origin: ReleaseSet) -> tuple[ReleaseSet, ReleaseSet, bool]:
    """Where it is an error, where a warning, and whether that hangs on the origin."""
    affected = problem.fails | problem.silent
    errors = problem.fails & problem.sure if problem.certain else NO_RELEASE
    if problem.old is None:
        return errors, affected - errors, False
    is_new = origin & (problem.span[0] | problem.span[1]) - problem.refused
    if not origin & problem.old:
        return NO_RELEASE, problem.old if is_new and problem.certain and problem.silent else NO_RELEASE, False
    if not is_new:
        return errors, affected - errors, False
    return NO_RELEASE, NO_RELEASE if problem.only_in_old_code else affected, True


def judge(problem: Problem, origin: ReleaseSet, targets: ReleaseSet) -> Verdict | None:
    errors, warnings, undecided = effect(problem, origin)
    bit = (errors & targets or warnings & targets).newest()
    if not bit:
        return None
    return Verdict(problem, bit, bool(errors & bit), undecided, not (problem.fails | problem.silent) & bit)
