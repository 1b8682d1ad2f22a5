"""Changing which tensors existing ops take as inputs."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from tfcompat.graph_editor import _elements, util
from tfcompat.graph_editor._rewiring import Rewiring, move_inputs, move_outputs
from tfcompat.graph_editor.subgraph import SubGraphView, make_view

__all__ = [
    "add_control_inputs",
    "remove_control_inputs",
    "reroute_inputs",
    "reroute_ios",
    "reroute_outputs",
    "reroute_ts",
    "swap_inputs",
    "swap_ios",
    "swap_outputs",
    "swap_ts",
]


def _edit_tensors(ts0: Any, ts1: Any, can_modify: Any, cannot_modify: Any, *, swap: bool) -> int:
    ts0, ts1 = util.make_list_of_t(ts0), util.make_list_of_t(ts1)
    allowed = None if can_modify is None else util.make_list_of_op(can_modify)
    forbidden = [] if cannot_modify is None else util.make_list_of_op(cannot_modify)
    util.check_graphs(*ts1[:1], *(allowed or ())[:1], *forbidden[:1])
    allowed_set, forbidden_set = set(allowed or ()), set(forbidden)

    def may_change(op: Any, _: Any) -> bool:
        return (allowed is None or op in allowed_set) and op not in forbidden_set

    plan = Rewiring()
    plan.move(ts1, ts0, may_change)
    if swap:
        plan.move(ts0, ts1, may_change)
    return plan.apply()


def swap_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
    """Exchange the consumers of each pair of tensors, and return the number of inputs changed."""
    return _edit_tensors(ts0, ts1, can_modify, cannot_modify, swap=True)


def reroute_ts(ts0: Any, ts1: Any, can_modify: Any = None, cannot_modify: Any = None) -> int:
    """Feed ``ts0`` to the consumers of ``ts1``, and return the number of inputs changed."""
    return _edit_tensors(ts0, ts1, can_modify, cannot_modify, swap=False)


def _edit_views(
    sgv0: Any, sgv1: Any, *, inputs: bool = False, outputs: bool = False, swap: bool = False
) -> tuple[SubGraphView, SubGraphView]:
    first, second = make_view(sgv0), make_view(sgv1)
    util.check_graphs(first, second)
    plan = Rewiring()
    new_inputs = []
    for giver, taker in [(first, second), (second, first)] if swap else [(first, second)]:
        if inputs:
            move_inputs(plan, taker, giver.inputs)
            new_inputs.append((taker, list(giver.inputs)))
        if outputs:
            move_outputs(plan, taker.outputs, giver.outputs, first, second)
    plan.apply()
    for view, tensors in new_inputs:
        view._set_inputs(tensors)
    return first, second


def swap_inputs(sgv0: Any, sgv1: Any) -> tuple[SubGraphView, SubGraphView]:
    """Exchange the inputs of two views. The views are updated and returned."""
    return _edit_views(sgv0, sgv1, inputs=True, swap=True)


def reroute_inputs(sgv0: Any, sgv1: Any) -> tuple[SubGraphView, SubGraphView]:
    """Feed ``sgv1`` from the inputs of ``sgv0``. The views are updated and returned."""
    return _edit_views(sgv0, sgv1, inputs=True)


def swap_outputs(sgv0: Any, sgv1: Any) -> tuple[SubGraphView, SubGraphView]:
    """Exchange the consumers of two views, and return the views."""
    return _edit_views(sgv0, sgv1, outputs=True, swap=True)


def reroute_outputs(sgv0: Any, sgv1: Any) -> tuple[SubGraphView, SubGraphView]:
    """Feed the consumers of ``sgv1`` from the outputs of ``sgv0``, and return the views."""
    return _edit_views(sgv0, sgv1, outputs=True)


def swap_ios(sgv0: Any, sgv1: Any) -> tuple[SubGraphView, SubGraphView]:
    """``swap_inputs`` and ``swap_outputs`` as one edit."""
    return _edit_views(sgv0, sgv1, inputs=True, outputs=True, swap=True)


def reroute_ios(sgv0: Any, sgv1: Any) -> tuple[SubGraphView, SubGraphView]:
    """``reroute_inputs`` and ``reroute_outputs`` as one edit."""
    return _edit_views(sgv0, sgv1, inputs=True, outputs=True)


def add_control_inputs(op: tf.Operation, cops: Any) -> None:
    """Make ``op`` wait for ``cops``, none of which it may have as a control input yet."""
    op = _elements.expect(op, tf.Operation)
    cops = _elements.unique(util.make_list_of_op(cops, allow_graph=False))
    present = set(op.control_inputs)
    for cop in cops:
        if cop in present:
            raise ValueError(f"{cop.name!r} is already a control input of {op.name!r}.")
    plan = Rewiring()
    plan.set_control_inputs(op, op.control_inputs + cops)
    plan.apply()


def remove_control_inputs(op: tf.Operation, cops: Any) -> None:
    """Stop ``op`` waiting for ``cops``, all of which must be its control inputs."""
    op = _elements.expect(op, tf.Operation)
    cops = util.make_list_of_op(cops, allow_graph=False)
    present, removed = set(op.control_inputs), set(cops)
    for cop in cops:
        if cop not in present:
            raise ValueError(f"{cop.name!r} is not a control input of {op.name!r}.")
    plan = Rewiring()
    plan.set_control_inputs(op, [cop for cop in op.control_inputs if cop not in removed])
    plan.apply()
