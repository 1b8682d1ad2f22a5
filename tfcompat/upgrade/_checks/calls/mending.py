"""Mends one call: by respelling its arguments if the rules can, else by calling TensorFlow 1's version."""

from __future__ import annotations

from tfcompat.upgrade._api.catalog import Ref, is_under
from tfcompat.upgrade._api.releases import ReleaseSet
from tfcompat.upgrade._api.successors import exists, spellings
from tfcompat.upgrade._checks import problems as kinds
from tfcompat.upgrade._checks.calls.respelling import respell
from tfcompat.upgrade._checks.keras.keras_tensor import KERAS_TENSOR
from tfcompat.upgrade._checks.problems import REFUSALS, Problem, Verdict
from tfcompat.upgrade._checks.rules import check_for
from tfcompat.upgrade._edits.rewriting import Rewrite
from tfcompat.upgrade._edits.spelling import Speller
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._edits.version_choices import refuse_if_chosen_by_version
from tfcompat.upgrade._resolve.arguments import Call
from tfcompat.upgrade._resolve.places import Chain
from tfcompat.upgrade._source import Edit


def is_ready(verdict: Verdict) -> bool:
    """Whether enough is known of a problem to rewrite it."""
    problem = verdict.problem
    if verdict.undecided or verdict.backwards or problem.place.echoed or not problem.sure & verdict.bit:
        return False
    if problem.call is not None and problem.call.is_relayed:
        return False
    return problem.kind != kinds.HIDDEN_KEYWORDS and (problem.certain or problem.kind not in REFUSALS)


def old_spelling(ref: Ref, target: ReleaseSet) -> list[str]:
    """Where the target keeps TensorFlow 1's version of a callable that it has changed."""
    catalog = ref.catalog
    if ref.root != "tensorflow" or ref.on_instance or is_under(ref.canonical, "tf.keras", "tf.compat"):
        return []
    path = "tensorflow.compat.v1" + ref.path[len("tensorflow") :]
    was_there = ref.present & catalog.tf_1 and not target & catalog.tf_1
    return [path] if was_there and exists(ref, path, target) else []


def mend_call(
    verdicts: list[Verdict], ready: list[Problem], speller: Speller, origin: ReleaseSet
) -> dict[Problem, list[Edit]]:
    problems, target = [verdict.problem for verdict in verdicts], speller.target
    for problem in ready:
        rule = problem.rule
        if problem.ref and rule and rule.substitute and (problem.certain or rule.changes_meaning):
            check_for(rule).allow_substitute(problem, speller.source)
            paths = spellings(problem.ref, rule.substitute, target)
            return dict.fromkeys(problems, _replace_callee(problem, paths, speller))
    call = ready[0].call
    if call is None:
        raise Unsafe

    rewrite = Rewrite(call, origin, speller)
    try:
        left = respell(rewrite, problems, ready)
    except Unsafe as refusal:
        if str(refusal):
            raise
        left = problems
    if left and len(ready) == len(problems) and _fits_old_spelling(call, left, origin, speller):
        return dict.fromkeys(problems, _replace_callee(ready[0], old_spelling(call.ref, target), speller))
    mended = [problem for problem in problems if problem not in left]
    if not mended or _would_run_wrongly(mended, left, target):
        raise Unsafe
    return dict.fromkeys(mended, rewrite.edits(speller.source))


def _changes_meaning(problem: Problem) -> bool:
    return problem.rule is not None and problem.rule.changes_meaning


def _would_run_wrongly(mended: list[Problem], left: list[Problem], target: ReleaseSet) -> bool:
    """Whether mending only what raises would leave a call that runs, and ignores or misreads an argument."""
    if not any(each.fails & target for each in mended) or any(each.fails & target for each in left):
        return False
    return not all(map(_changes_meaning, left))


def _replace_callee(problem: Problem, paths: list[str], speller: Speller) -> list[Edit]:
    chain = problem.call.chain if problem.call else problem.name
    if not paths or not isinstance(chain, Chain) or chain.refs[-1].on_instance:
        raise Unsafe
    if problem.call and problem.old is not None and not (problem.rule and problem.rule.changes_meaning):
        for argument in (*problem.call.positionals[1:], *problem.call.keywords.values()):
            refuse_if_chosen_by_version(speller.source, argument)
    return speller.rename(chain, len(chain.refs) - 1, paths, problem.place)


def _fits_old_spelling(call: Call, left: list[Problem], origin: ReleaseSet, speller: Speller) -> bool:
    target = speller.target
    paths = old_spelling(call.ref, target)
    if not paths or call.chain is None or any(each.keyword in call.unpacked for each in left):
        return False
    if any(each.kind == KERAS_TENSOR or origin.within(each.span[0]) for each in left):
        return False  # It does not come from the step from TensorFlow 1 to 2.
    old = call.ref.catalog.find(paths[0])
    if old.symbol.same_as(call.ref.symbol) & target or any(map(_changes_meaning, left)):
        return False
    shape = old.shape(target)
    return bool(
        origin & call.ref.catalog.tf_1 and shape and not Rewrite(call, origin, speller).refused_by(shape)
    )
