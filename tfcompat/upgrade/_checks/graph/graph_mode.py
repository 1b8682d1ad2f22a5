"""A TensorFlow 1 function that needs a graph is called while eager execution is on."""

from __future__ import annotations

import ast
from typing import Iterator

from tfcompat._rules.platforms import TF_2
from tfcompat._rules.tensorflow import graph_mode
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.check import Check, Repair
from tfcompat.upgrade._checks.keras.surroundings import around
from tfcompat.upgrade._checks.problems import (
    Problem,
)
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.facts import Facts

GRAPH_MODE = "graph-mode"


def _needs_graph(ref: Ref) -> bool:
    if not ref.catalog.is_tensorflow or ref.on_instance:
        return False
    is_old = ".compat.v1." in ref.path or ref.name in ("gradients", "hessians")
    return is_old and graph_mode.needs_graph_mode(ref.canonical)


def _runs_eager_tensors(use: uses.ApiCall) -> bool:
    """Whether it makes a session that is run, but never entered, which would turn graph mode on."""
    if use.call.ref.name != "Session" or use.sight.source.has(b"Graph", b"as_default"):
        return False
    code = around(use.sight.source)
    session = code.target(use.call.node)
    if session is None or any(type(code.parents[each]) is ast.withitem for each in code.reads(session)):
        return False
    return bool(code.method_calls(session, "run"))


def _judge(use: uses.ApiCall) -> Iterator[Problem]:
    call, ref = use.call, use.call.ref
    if not (use.in_graph or call.forwards or "graph" in call.keywords):
        what = f"`{ref.shown}` needs graph mode, which is off by default"
        problem = Problem(GRAPH_MODE, call.node, ref, what, ref.mask(TF_2) - ref.absent)
        problem.advice = "call `tf.compat.v1.disable_v2_behavior()` or `tfcompat.legacy.enable()` first"
        problem.certain = False  # Another module may have turned it on.
        if use.in_function or not (graph_mode.refuses_eager(ref.canonical) or _runs_eager_tensors(use)):
            problem.old, problem.only_in_old_code = ref.catalog.tf_1, True
        yield problem


def _stands(problem: Problem, facts: Facts) -> bool:
    return not (problem.only_in_old_code and (facts.switches.makes_graph or facts.switches.enables_eager))


def _needs_legacy(problem: Problem, repair: Repair) -> bool:
    return not problem.span[0] & repair.catalog.tf_1.newest()


CHECK = Check(
    judges={uses.ApiCall: _judge},
    takes_callee=_needs_graph,
    ids=(GRAPH_MODE,),
    is_eager_only=True,
    stands=_stands,
    needs_legacy=_needs_legacy,
)
