"""The Python records of control flow v1, without which ``tf.gradients`` cannot pass a loop or a cond."""

from __future__ import annotations

import contextlib
import copy
from typing import Any, Callable, Iterator, Mapping

from tfcompat._tf import graph_ops


def context_of(op: Any) -> Any:
    return op._control_flow_context


def current_context(graph: Any) -> Any:
    """The loop body or branch that is being built, or None."""
    return graph._get_control_flow_context()


@contextlib.contextmanager
def building_in(graph: Any, context: Any) -> Iterator[None]:
    """Build in this context, free of the control dependencies in force."""
    with graph.as_default(), graph.control_dependencies(None):
        graph._set_control_flow_context(context)  # leaving control_dependencies(None) restores it
        yield


def enclosing(context: Any) -> Iterator[Any]:
    """The context and those around it, from the inside out."""
    while context is not None:
        yield context
        context = context.outer_context


def body_pivot(loop_cond: Any) -> Any:
    """The op that triggers a loop body's constants, or None if the graph does not record it."""
    pivot = getattr(context_of(loop_cond), "_pivot_for_body", None)
    return None if pivot is None else pivot.op


def branch_guards(op: Any) -> tuple[Any, Any] | None:
    """The predicate and the pivot op of the branch that the op is directly in."""
    context = context_of(op)
    if context is None or not context.IsCondContext():
        return None
    return context.pred, context.pivot.op


def _output_context(tensor: Any) -> Any:
    from tensorflow.python.ops import control_flow_util

    return control_flow_util.GetOutputContext(tensor.op)


def declare_outputs(op: Any, context: Any) -> None:
    """Put the op in the context, so that its outputs are not taken for values from outside."""
    op._set_control_flow_context(context)
    names = [tensor.name for tensor in op.outputs]
    for each in enclosing(context):
        each._values.update(names)


class ContextCopies:
    """Gives copied ops their contexts: a new one for each loop or cond that was copied itself.

    ``image`` gives the tensor that stands for an original in the copy, or None. ``frames`` maps the
    frame names of the copied loops to their new names.
    """

    def __init__(
        self, source: Any, graph: Any, image: Callable[[Any], Any], frames: Mapping[str, str]
    ) -> None:
        self.ambient = current_context(graph)
        self._source = source
        self._graph = graph
        self._image = image
        self._frames = frames
        self._targets: dict[Any, Any] = dict.fromkeys([None, *enclosing(self.ambient)], self.ambient)

    def place(self, made: list[tuple[Any, Any, list[Any]]], is_copy: Callable[[Any], bool]) -> None:
        """Take rows of an original, its copy, and any other ops that were made for it."""
        for op, op_, helpers in made:
            target = self._target(context_of(op))
            for each in (op_, *helpers):
                declare_outputs(each, target)
        for op, op_, helpers in made:
            target = context_of(op_)
            if target is self.ambient and target is not context_of(op):
                helpers = [op_, *helpers]
            else:
                self._bring_inputs_in(op, op_, is_copy)
                if not op.graph.is_fetchable(op):
                    self._graph.prevent_fetching(op_)
            if target is not None:
                with building_in(self._graph, target):
                    for each in helpers:
                        target.AddOp(each)

    def _bring_inputs_in(self, op: Any, op_: Any, is_copy: Callable[[Any], bool]) -> None:
        """Pass a value from further out, such as a replacement, through Enter and Switch ops."""
        target = context_of(op_)
        for index, (tensor, tensor_) in enumerate(zip(op.inputs, op_.inputs)):
            if not is_copy(tensor):
                expected = self._target(_output_context(tensor))
                if expected is not None and _output_context(tensor_) is not expected:
                    with building_in(self._graph, expected):
                        graph_ops.set_input(op_, index, expected.AddValue(tensor_))
                    if expected is target and target.IsWhileContext():
                        target._MaybeAddControlDependency(op_)
            if target is not None and op.type in ("Enter", "RefEnter", "Switch", "RefSwitch") and not index:
                self._note_entrance(op, op_)

    @staticmethod
    def _note_entrance(op: Any, op_: Any) -> None:
        """Let ops that are added later, such as gradients, reuse the way in."""
        entrance = context_of(op)._external_values.get(op.inputs[0].name) if context_of(op) else None
        if entrance is not None and entrance.op is op and op_.type == op.type:
            target, outside = context_of(op_), op_.inputs[0].name
            target._values.add(outside)
            target._external_values.setdefault(outside, op_.outputs[entrance.value_index])

    def _target(self, context: Any) -> Any:
        if context not in self._targets:
            outer = self._target(context.outer_context)
            if context.IsWhileContext() and context.name in self._frames:
                target = self._clone_loop(context, outer)
            elif context.IsCondContext() and self._image(context.pred) is not None:
                target = self._clone_branch(context, outer)
            elif self._source is self._graph and outer in (context.outer_context, self.ambient):
                target = context
            else:
                target = outer
            self._targets[context] = target
        return self._targets[context]

    def _clone(self, context: Any, outer: Any, name: str, collection: str) -> Any:
        clone = copy.copy(context)
        clone._name = name
        clone._outer_context = outer
        clone._nested_contexts, clone._context_stack = [], []
        clone._values, clone._external_values = set(), {}
        if outer is None:
            self._graph.add_to_collection(collection, clone)  # where export_meta_graph looks
        else:
            outer._nested_contexts.append(clone)
        return clone

    def _clone_loop(self, context: Any, outer: Any) -> Any:
        clone = self._clone(context, outer, self._frames[context.name], "while_context")
        clone._graph = self._graph
        for name in ("_pivot", "_pivot_for_pred", "_pivot_for_body"):
            setattr(clone, name, self._image(getattr(context, name)))
        for name in ("_loop_enters", "_loop_exits"):
            setattr(clone, name, [t for t in map(self._image, getattr(context, name)) if t is not None])
        limit = self._image(context.maximum_iterations)
        if limit is not None or self._source is not self._graph:
            clone._maximum_iterations = limit
        return clone

    def _clone_branch(self, context: Any, outer: Any) -> Any:
        from tensorflow.core.framework.node_def_pb2 import NodeDef

        def guard(op_type: str, inputs: list[Any]) -> Any:
            node_def = NodeDef(op=op_type, name=self._graph.unique_name(f"{pred.op.name}/{op_type}"))
            node_def.attr["T"].type = pred.dtype.as_datatype_enum
            return graph_ops.create_op(self._graph, node_def, inputs)

        pred, pivot = self._image(context.pred), self._image(context.pivot)
        clone = self._clone(context, outer, self._graph.unique_name(context.name), "cond_context")
        if pivot is None:
            switch = guard("Switch", [pred, pred])
            declare_outputs(switch, outer)
            pivot = guard("Identity", [switch.outputs[context.branch]]).outputs[0]
            declare_outputs(pivot.op, clone)
        clone._pred, clone._pivot = pred, pivot
        clone._values.update([pred.name, pivot.name])
        clone._external_values[pred.name] = pred
        return clone
