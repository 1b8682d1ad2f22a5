"""Detaching, connecting and bypassing parts of a graph. Each function takes whatever ``make_view`` does."""

from __future__ import annotations

from typing import Any

import tensorflow as tf

from tfcompat.graph_editor import _elements, select, util
from tfcompat.graph_editor._rewiring import Placeholder, Rewiring, move_inputs, move_outputs
from tfcompat.graph_editor.subgraph import SubGraphView, make_view
from tfcompat.graph_editor.util import ControlOutputs

__all__ = [
    "bypass",
    "connect",
    "detach",
    "detach_control_inputs",
    "detach_control_outputs",
    "detach_inputs",
    "detach_outputs",
]


def _cut_control_inputs(plan: Rewiring, view: SubGraphView) -> None:
    members = set(view.ops)
    for op in view.ops:
        plan.set_control_inputs(op, [other for other in plan.control_inputs(op) if other in members])


def _cut_control_outputs(plan: Rewiring, view: SubGraphView, control_outputs: ControlOutputs) -> None:
    if not isinstance(control_outputs, ControlOutputs):
        raise TypeError(f"Expected a ControlOutputs, got {type(control_outputs).__name__}.")
    util.check_graphs(control_outputs.update(), view)
    members = set(view.ops)
    for op in _elements.unique(user for member in view.ops for user in control_outputs.get(member)):
        if op not in members:
            plan.set_control_inputs(op, [other for other in plan.control_inputs(op) if other not in members])


def _cut_inputs(plan: Rewiring, view: SubGraphView, control_inputs: bool) -> list[Placeholder]:
    placeholders = plan.placeholders(view.inputs)
    move_inputs(plan, view, placeholders)
    if control_inputs:
        _cut_control_inputs(plan, view)
    return placeholders


def _cut_outputs(
    plan: Rewiring, view: SubGraphView, control_outputs: ControlOutputs | None
) -> list[Placeholder]:
    members = set(view.ops)
    used = [t for t in _elements.unique(view.outputs) if not members.issuperset(t.consumers())]
    placeholders = plan.placeholders(used)
    move_outputs(plan, used, placeholders, view)
    if control_outputs is not None:
        _cut_control_outputs(plan, view, control_outputs)
    return placeholders


def _tensors(placeholders: list[Placeholder]) -> list[tf.Tensor]:
    return [placeholder.tensor for placeholder in placeholders]


def detach_control_inputs(sgv: Any) -> None:
    """Remove the control edges that enter the view."""
    plan = Rewiring()
    _cut_control_inputs(plan, make_view(sgv))
    plan.apply()


def detach_control_outputs(sgv: Any, control_outputs: ControlOutputs) -> None:
    """Remove the control edges that leave the view."""
    plan = Rewiring()
    _cut_control_outputs(plan, make_view(sgv), control_outputs)
    plan.apply()


def detach_inputs(sgv: Any, control_inputs: bool = False) -> tuple[SubGraphView, list[tf.Tensor]]:
    """Feed the view from new placeholders. Returns the updated view and the placeholders."""
    view, plan = make_view(sgv), Rewiring()
    placeholders = _cut_inputs(plan, view, control_inputs)
    plan.apply()
    view._set_inputs(_tensors(placeholders))
    return view, _tensors(placeholders)


def detach_outputs(
    sgv: Any, control_outputs: ControlOutputs | None = None
) -> tuple[SubGraphView, list[tf.Tensor]]:
    """Feed the view's consumers from new placeholders.

    Returns a view of the outputs that were in use, and the placeholders.
    """
    view, plan = make_view(sgv), Rewiring()
    in_use = view.remap_outputs([t for t in view.outputs if t.consumers()])
    placeholders = _cut_outputs(plan, view, control_outputs)
    plan.apply()
    return in_use, _tensors(placeholders)


def detach(
    sgv: Any,
    control_inputs: bool = False,
    control_outputs: ControlOutputs | None = None,
    control_ios: ControlOutputs | None = None,
) -> tuple[SubGraphView, list[tf.Tensor], list[tf.Tensor]]:
    """Detach inputs and outputs. Returns the updated view and the two lists of placeholders."""
    control_inputs, control_outputs = select.check_cios(control_inputs, control_outputs, control_ios)
    view, plan = make_view(sgv), Rewiring()
    # Outputs first: the consumers of a passthrough end up behind the output's placeholder.
    outputs = _cut_outputs(plan, view, control_outputs)
    inputs = _cut_inputs(plan, view, control_inputs)
    plan.apply()
    view._set_inputs(_tensors(inputs))
    return view, _tensors(inputs), _tensors(outputs)


def connect(sgv0: Any, sgv1: Any, disconnect_first: bool = False) -> tuple[SubGraphView, SubGraphView]:
    """Feed ``sgv1`` from the outputs of ``sgv0``, whose other consumers ``disconnect_first`` detaches."""
    first, second, plan = make_view(sgv0), make_view(sgv1), Rewiring()
    util.check_graphs(first, second)
    move_inputs(plan, second, first.outputs)
    if disconnect_first:
        _cut_outputs(plan, first, None)
    plan.apply()
    second._set_inputs(first.outputs)
    return first, second


def bypass(sgv: Any) -> tuple[SubGraphView, list[tf.Tensor]]:
    """Feed the view's inputs straight to its consumers, and the view from new placeholders.

    Returns the updated view and the placeholders.
    """
    view, plan = make_view(sgv), Rewiring()
    plan.move(view.outputs, view.inputs, lambda op, old: True)
    placeholders = _cut_inputs(plan, view, False)
    plan.apply()
    view._set_inputs(_tensors(placeholders))
    return view, _tensors(placeholders)
