"""For each verdict: what to write instead, and the edits that write it where that is safe."""

from __future__ import annotations

import ast
import collections
import functools
from typing import Any, Iterable, NamedTuple

from tfcompat._rules import (
    ChangedDefault,
    ChangedMeaning,
    MovedPositionals,
    RejectedCall,
    RemovedKeyword,
    Renamed,
    RenamedKeyword,
    graph_mode,
)
from tfcompat._rules.legacy import find_gap, short

from . import _problems as kinds
from ._analysis import Analysis, Verdict
from ._arguments import Call
from ._catalog import Ref, highest, is_under
from ._problems import Chain, Imported, Problem, imported_members
from ._rewriting import Rewrite
from ._source import Edit
from ._spelling import Speller
from ._splicing import Unsafe, attribute_name, replace_dotted
from ._successors import Successor, exists, spellings, successors, written_for

_MISSING = (kinds.MISSING_NAME, kinds.MISSING_MODULE)
_REFUSALS = (
    kinds.UNKNOWN_KEYWORD,
    kinds.TOO_MANY_ARGUMENTS,
    kinds.MISSING_ARGUMENT,
    kinds.DUPLICATE_ARGUMENT,
)


class Move(NamedTuple):
    """The new paths of a chain's first ``end + 1`` parts, best first."""

    end: int
    successors: list[Successor]


class Remedies:
    """The remedies for one file on one release."""

    def __init__(self, analysis: Analysis, origin: int, target: int, has_legacy: bool) -> None:
        self.analysis = analysis
        self.source = analysis.source
        self.origin = origin
        self.target = target
        self.has_legacy = has_legacy  # whether tfcompat.legacy runs there
        self.speller = Speller(analysis.source, analysis.catalog, target)

    # Names

    def hangs_on_origin(self, ref: Ref) -> bool:
        """Whether it was one thing in TensorFlow 1 and another in 2, and the code may be for either."""
        had_it = self.origin & ref.present
        if not (had_it & ref.catalog.tf_1 and had_it & ~ref.catalog.tf_1) or ref.kind("module"):
            return False
        return any(
            ref.catalog.find(path).present
            & had_it
            & ~ref.symbol.same_as(ref.catalog.find(path).symbol)
            & ~ref.catalog.tf_1
            for path in self.old_spelling(ref)
        )

    def successors(self, ref: Ref) -> list[Successor]:
        if self.hangs_on_origin(ref):
            return []
        return successors(ref, written_for(ref, self.origin, self.target), self.target)

    def move(self, problem: Problem) -> Move | None:
        """Where a missing name, or the first part of it that can be replaced, went."""
        name = problem.name
        if isinstance(name, Imported) or name is None:
            found = self._rebinding(problem.ref) if problem.ref else []
            return Move(0, found) if found else None
        refs = name.refs
        broken = next((index for index, ref in enumerate(refs) if ref.absent & self.target), len(refs) - 1)
        end = next((index for index, ref in enumerate(refs) if ref is problem.ref), broken)
        if end == len(refs) - 1 and refs[end].kind("module"):
            found = self._rebinding(refs[end])
            return Move(end, found) if found else None
        while end > 0 or len(refs) == 1:
            rest = "".join("." + ref.name for ref in refs[end + 1 :])
            found = [
                each for each in self.successors(refs[end]) if self._may_have(each.path + rest, refs[end])
            ]
            if found:
                return Move(end, found)
            if (
                refs[end].name_rule()[0]
                or refs[end].on_instance
                or not refs[end - 1].kind("class")
                or not end
            ):
                break
            end -= 1  # A lost member of a class: the class under tf.compat.v1 may still have it.
        return None

    def _may_have(self, path: str, ref: Ref) -> bool:
        return (
            ref.on_instance or is_under(path, "tfcompat") or not ref.catalog.find(path).absent & self.target
        )

    def _rebinding(self, ref: Ref) -> list[Successor]:
        """New paths for a name that is bound to ``ref``, which still have all that is used through it."""
        members = {self._member_of(ref, used) for used, _ in self.analysis.walk.through.get(ref, ())} - {ref}
        if not members or not ref.kind("module") and ref.present:
            return self.successors(ref) or self._module_of_rule(ref)
        homes: list[Successor] | None = None
        for member in sorted(members, key=lambda each: each.path):
            suffix = member.path[len(ref.path) :]
            found = [
                Successor(each.path[: -len(suffix)])
                for each in self.successors(member)
                if each.path.endswith(suffix)
            ]
            homes = found if homes is None else [home for home in homes if home in found]
        return homes or []

    @staticmethod
    def _member_of(module: Ref, used: Ref) -> Ref:
        """The first name below a module, on the way to ``used``, that is not a module itself."""
        steps = []
        while used is not module and used.parent is not None:
            steps.append(used)
            used = used.parent
        return next(
            (step for step in reversed(steps) if not step.kind("module")), steps[0] if steps else module
        )

    def _module_of_rule(self, ref: Ref) -> list[Successor]:
        """For a module of which no member is used by name: where a rule sends its members."""
        for rule, _, _ in ref.rules:
            if isinstance(rule, Renamed) and rule.module:
                return [Successor(path) for path in spellings(ref, rule.replacement, self.target)]
        return []

    def _follow_calls(self, calls: Iterable[Call | None]) -> list[Edit]:
        """The edits that calls need because their callee is renamed."""
        edits = []
        for call in calls:
            found = self.successors(call.ref) if call else []
            if call is not None and found and found[0].rule is not None:
                rule = found[0].rule
                if not rule.applies(call.values(rule.parameters)):
                    raise Unsafe
                rewrite = Rewrite(call, self.target)
                rewrite.follow(rule, call.ref.shape(written_for(call.ref, self.origin, self.target)))
                if rewrite.update_keywords(None):
                    raise Unsafe
                edits += rewrite.edits(self.source)
        return edits

    def _calls_through(self, ref: Ref) -> list[Call | None]:
        return [call for _, call in self.analysis.walk.through.get(ref, ())]

    def _mend_name(self, problem: Problem) -> list[Edit]:
        move, chain = self.move(problem), problem.name
        if move is None or not isinstance(chain, Chain):
            raise Unsafe
        rule = move.successors[0].rule
        calls = [problem.call] if problem.call else self._calls_through(chain.refs[-1])
        if not any(calls) and rule is not None and (rule.defaults or rule.only_if):
            raise Unsafe
        paths = [each.path for each in move.successors]
        return self.speller.rename(chain, move.end, paths, problem.place)[1] + self._follow_calls(calls)

    def _mend_import(self, problems: list[Problem]) -> dict[Problem, list[Edit]]:
        """All the problems of one statement share their edits."""
        first: Any = problems[0].name
        statement, moves, mended, followers = first.statement, {}, [], []
        for problem in problems:
            imported: Any = problem.name
            is_whole = problem.kind == kinds.MISSING_MODULE and isinstance(statement, ast.ImportFrom)
            for alias in statement.names if is_whole else [imported.alias]:
                is_member = is_whole and alias.name != "*"
                ref = imported.ref.import_from(alias.name) if is_member else imported.ref
                try:
                    paths = self._import_paths(statement, alias, ref)
                    followers += self._follow_calls(self._calls_through(ref))
                except Unsafe:
                    continue
                moves[alias] = paths
                mended.append(problem)
        if not moves:
            raise Unsafe
        edits = self.speller.rewrite_import(statement, moves) + followers
        return dict.fromkeys(mended, edits)

    def _quiet_uses(self, module: Ref) -> list[Problem]:
        """The uses of a module that ``import package.module`` fails to load."""
        quiet = (each for each in self.analysis.problems if each.quiet and each.fails & self.target)
        return [each for each in quiet if each.ref and is_under(each.ref.path, module.path)]

    def _import_paths(self, statement: ast.stmt, alias: ast.alias, ref: Ref) -> list[str]:
        if isinstance(statement, ast.Import) and alias.asname is None:
            uses = self._quiet_uses(ref)
            if all(map(self.move, uses)) and (uses or self._rebinding(ref)):
                return [ref.root]
            raise Unsafe
        found = self._rebinding(ref)
        if not found:
            raise Unsafe
        return [each.path for each in found]

    # Calls

    def old_spelling(self, ref: Ref) -> list[str]:
        """Where the target keeps TensorFlow 1's version of a callable that it has changed."""
        catalog = ref.catalog
        if ref.root != "tensorflow" or ref.on_instance or is_under(ref.canonical, "tf.keras", "tf.compat"):
            return []
        path = "tensorflow.compat.v1" + ref.path[len("tensorflow") :]
        was_there = ref.present & catalog.tf_1 and not self.target & catalog.tf_1
        return [path] if was_there and exists(ref, path, self.target) else []

    def _replace_callee(self, problem: Problem, paths: list[str]) -> list[Edit]:
        chain = problem.call.chain if problem.call else problem.name
        if not paths or not isinstance(chain, Chain) or chain.refs[-1].on_instance:
            raise Unsafe
        return self.speller.rename(chain, len(chain.refs) - 1, paths, problem.place)[1]

    def _mend_call(self, verdicts: list[Verdict]) -> dict[Problem, list[Edit]]:
        problems = [verdict.problem for verdict in verdicts]
        ready = [verdict.problem for verdict in verdicts if self._is_ready(verdict)]
        if not ready:
            raise Unsafe
        call, ref = ready[0].call, ready[0].ref
        assert ref is not None
        for problem in ready:
            rule = problem.rule
            if isinstance(rule, (ChangedMeaning, RejectedCall)) and rule.replacement:
                if problem.certain or isinstance(rule, ChangedMeaning):
                    paths = spellings(ref, rule.replacement, self.target)
                    return dict.fromkeys(problems, self._replace_callee(problem, paths))
        if call is None:
            raise Unsafe

        try:
            rewrite, left = self._rewrite(call, problems, ready)
        except Unsafe:
            rewrite, left = None, problems
        is_old = any(
            problem.kind in _REFUSALS or problem.rule or problem.old for problem in left if problem in ready
        )
        if is_old and len(ready) == len(problems) and self._fits_old_spelling(call, left):
            return dict.fromkeys(problems, self._replace_callee(ready[0], self.old_spelling(ref)))
        mended = [problem for problem in problems if problem not in left]
        raised = any(problem.fails & self.target for problem in mended)
        still_raises = any(problem.fails & self.target for problem in left)
        if rewrite is None or (
            raised
            and not still_raises
            and any(
                each.keyword or each.old
                for each in left
                if each.kind != kinds.HIDDEN_KEYWORDS and not isinstance(each.rule, ChangedMeaning)
            )
        ):
            raise Unsafe  # Mending only what raises would leave a call that runs and is wrong.
        return dict.fromkeys(mended, rewrite.edits(self.source))

    def _fits_old_spelling(self, call: Call, left: list[Problem]) -> bool:
        paths = self.old_spelling(call.ref)
        if (
            not paths
            or call.chain is None
            or not (self.origin & call.ref.catalog.tf_1 or all(each.old is None for each in left))
        ):
            return False
        if any(each.keyword in call.unpacked for each in left):
            return False
        shape = call.ref.catalog.find(paths[0]).shape(self.target)
        return shape is not None and not Rewrite(call, self.target).refused_by(shape)

    def _rewrite(
        self, call: Call, problems: list[Problem], ready: list[Problem]
    ) -> tuple[Rewrite, list[Problem]]:
        """The arguments respelled by the rules, and the problems that this leaves."""
        rewrite, shape = Rewrite(call, self.target), call.ref.shape(self.target)
        done = []
        for problem in ready:
            rule = problem.rule
            if isinstance(rule, MovedPositionals):
                rewrite.name_positionals(rule.first_moved, rule.parameters)
            elif problem.kind in (kinds.MOVED_POSITIONAL, kinds.TOO_MANY_ARGUMENTS, kinds.DUPLICATE_ARGUMENT):
                self._name_by_history(rewrite, problem, shape)
            else:
                continue
            done.append(problem)
        for problem in ready:
            rule = problem.rule
            if (
                isinstance(rule, ChangedDefault)
                and problem.certain
                and call.ref.mask(rule.old_works) & self.target
            ):
                rewrite.add(rule.keyword, rule.old)
                done.append(problem)
        stuck = rewrite.update_keywords(shape) | rewrite.refused_by(shape) | set(call.unpacked)
        if stuck - {problem.keyword for problem in problems if problem.keyword} - set(call.unpacked):
            raise Unsafe
        for problem in ready:
            if isinstance(problem.rule, (RenamedKeyword, RemovedKeyword)) or problem.kind in _REFUSALS:
                if problem.keyword not in stuck:
                    done.append(problem)
        return rewrite, [problem for problem in problems if problem not in done]

    def _name_by_history(self, rewrite: Rewrite, problem: Problem, new: Any) -> None:
        call = rewrite.call
        ref = call.ref
        fitting = [shape for shape in ref.shapes if not Rewrite(call, self.target).refused_by(shape)]
        earlier = sum(shape.releases for shape in fitting) & (self.target - 1)
        old = ref.shape(highest(earlier & self.origin or earlier))
        if old is None or new is None:
            raise Unsafe
        pairs = enumerate(zip(old.positional, new.positional))
        first = next((index for index, (before, after) in pairs if before != after), len(new.positional))
        rewrite.name_positionals(first, old.positional)

    # All together

    def _is_ready(self, verdict: Verdict) -> bool:
        problem = verdict.problem
        if verdict.undecided or verdict.backwards or problem.place.echoed or not problem.sure & self.target:
            return False
        return problem.kind != kinds.HIDDEN_KEYWORDS and (problem.certain or problem.kind not in _REFUSALS)

    def edits(self, verdicts: Iterable[Verdict]) -> dict[Problem, list[Edit]]:
        """The edits for each problem that has a safe rewrite. Problems of one call or import share a list."""
        groups: dict[Any, list[Verdict]] = collections.defaultdict(list)
        for verdict in verdicts:
            problem = verdict.problem
            if isinstance(problem.name, Imported):
                groups[problem.name.statement].append(verdict)
            else:
                groups[
                    problem.node if problem.kind in _MISSING or not problem.call else problem.call.node
                ].append(verdict)
        mended: dict[Problem, list[Edit]] = {}
        for group in groups.values():
            try:
                found = self._mend(group)
            except Unsafe:
                continue
            for problem, edits in found.items():
                if edits and not (
                    problem.place.in_string and any(set(edit.text) & set("'\"\\{}#") for edit in edits)
                ):
                    mended[problem] = edits
        return mended

    def _mend(self, group: list[Verdict]) -> dict[Problem, list[Edit]]:
        ready = [verdict.problem for verdict in group if self._is_ready(verdict)]
        if not ready:
            raise Unsafe
        first = ready[0]
        if isinstance(first.name, Imported):
            return self._mend_import(ready)
        if first.kind in _MISSING:
            return dict.fromkeys(ready, self._mend_name(first))
        if first.kind == kinds.DIMENSION_VALUE:
            end = attribute_name(self.source, first.node)[1]
            return {first: [replace_dotted(self.source, self.source.span(first.node.value)[1], end, "")]}
        return self._mend_call(group)

    # tfcompat.legacy

    def works_in_legacy(self, problem: Problem) -> bool:
        last_of_tf_1 = highest(self.analysis.catalog.tf_1)
        if (problem.span[0] | problem.span[1]) & last_of_tf_1:
            return False
        return problem.ref is None or _is_provided(problem.ref)

    def needs_legacy(self, problem: Problem) -> bool:
        """Whether only TensorFlow 1.15's view of things can mend it."""
        catalog, ref = self.analysis.catalog, problem.ref
        last_of_tf_1 = highest(catalog.tf_1)
        if not problem.sure & self.target or self.target & catalog.tf_1 or not last_of_tf_1:
            return False
        if problem.kind in (kinds.VERSION_CHECK, kinds.GRAPH_MODE):
            return not problem.span[0] & last_of_tf_1
        if ref is None or problem.kind not in _MISSING and not isinstance(problem.rule, ChangedMeaning):
            return False
        members, name = imported_members(problem), problem.name
        if members:
            return any(self._needs_legacy(each, functools.partial(self._rebinding, each)) for each in members)
        if isinstance(name, Imported) and self._quiet_uses(ref):
            return False  # Its uses decide.
        return self._needs_legacy(ref, lambda: problem.kind not in _MISSING or self.move(problem))

    def _needs_legacy(self, ref: Ref, find_successor: Any) -> bool:
        walk = self.analysis.walk
        used = [each for each, _ in walk.through.get(ref, ())] if ref.kind("module") else []
        provided = [each for each in used or [ref] if _is_provided(each)]
        if not walk.enables_eager and any(graph_mode.needs_graph_mode(each.canonical) for each in provided):
            return True
        return any(graph_mode.is_only_in_legacy(each.canonical) for each in provided) and not find_successor()


def _is_provided(ref: Ref) -> bool:
    """Whether TensorFlow 1.15 may have it, and tfcompat.legacy has it too."""
    return not ref.absent & highest(ref.catalog.tf_1) and (
        ref.root != "tensorflow" or not find_gap(short(ref.path))
    )
