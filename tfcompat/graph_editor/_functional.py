"""Copies of the ops that run functions: control flow v2, and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import tensorflow as tf

from tfcompat._tf import graph_functions, graph_ops
from tfcompat.graph_editor import _shapes

if TYPE_CHECKING:
    from tfcompat.graph_editor._copier import Copier

_WHILE = ("While", "StatelessWhile")
_FUNCTION_ATTRIBUTES = {
    **dict.fromkeys(_WHILE, ("cond", "body")),
    **dict.fromkeys(["If", "StatelessIf"], ("then_branch", "else_branch")),
    **dict.fromkeys(["Case", "StatelessCase"], ("branches",)),
}
CONTROL_FLOW = frozenset(_FUNCTION_ATTRIBUTES)
CALLS = frozenset(["PartitionedCall", "StatefulPartitionedCall"])


def copy_control_flow(copier: Copier, op: Any, node_def: Any, inputs: list[Any]) -> Any:
    """Copy a While, If or Case along with its functions.

    They cannot be shared: taking a gradient rewrites them in place, and they hold static shapes.
    """
    is_loop = op.type in _WHILE
    olds, news = (list(op.inputs), inputs) if is_loop else (list(op.inputs)[1:], inputs[1:])
    recorded = node_def.attr["output_shapes"].list.shape
    old_shapes = [tf.TensorShape(s) for s in recorded] if is_loop and recorded else [t.shape for t in olds]
    if is_loop:
        shapes = [_shapes.invariant(new.shape, old) for new, old in zip(news, old_shapes)]
        if not recorded:  # a raw While promises nothing about its variables
            shapes = old_shapes = [tf.TensorShape(None)] * len(news)
    bodies = []
    for attribute in _FUNCTION_ATTRIBUTES[op.type]:
        value = node_def.attr[attribute]
        for index, function in enumerate(value.list.func if attribute == "branches" else [value.func]):
            body = graph_functions.body_of(op, attribute, index, function.name, old_shapes)
            if not is_loop:
                shapes = [
                    (old if _shapes.fits(new, old) else new).shape for new, old in zip(news, body.inputs)
                ]
            body_ = _copy_body(copier, body, news, shapes)
            function.name = graph_functions.define(body_)
            bodies.append((attribute, index, body_))

    results = [body.outputs for attribute, _, body in bodies if attribute != "cond"]
    if is_loop:
        for shape, result in zip(shapes, results[0]):
            _shapes.check_invariant(op.name, shape, result.shape)
    else:
        shapes = [_shapes.common([t.shape for t in alternatives]) for alternatives in zip(*results)]
    del recorded[:]
    recorded.extend(shape.as_proto() for shape in shapes)
    op_ = graph_ops.create_op(copier.graph_, node_def, inputs)
    for output, shape, alternatives in zip(op_.outputs, shapes, zip(*results)):
        output.set_shape(shape)
        held = [list(map(str, graph_ops.handle_shapes(t))) for t in alternatives]
        if all(each == held[0] for each in held):
            graph_ops.copy_handle_data(alternatives[0], output)
    for attribute, index, body in bodies:
        graph_functions.keep_body(op_, attribute, index, body)
    return op_


def _copy_body(copier: Copier, body: Any, arguments: list[Any], shapes: list[Any]) -> Any:
    body_ = graph_functions.new_body(body, copier.graph_)
    inner = copier.nested(body, body_)
    for parameter, argument, shape in zip(body.inputs, arguments, shapes):
        with body_.as_default():
            parameter_ = tf.compat.v1.placeholder(parameter.dtype, shape, parameter.op.name)
        if parameter.dtype == tf.resource or copier.reshaped:
            graph_ops.copy_handle_data(argument, parameter_)
        graph_ops.copy_handle_data(parameter, parameter_)
        body_.inputs.append(parameter_)
    body_.outputs, body_.control_outputs = _fill(inner, body, body_.inputs)
    return body_


def _fill(inner: Copier, body: Any, arguments: list[Any], entry: Any = None) -> tuple[list[Any], list[Any]]:
    """Copy the body's ops, and return its results and the ops that it runs for their effects."""
    for parameter, argument in zip(body.inputs, arguments):
        inner.replacements[parameter] = argument
        inner.transformed_ops[parameter.op] = argument.op
    inner.reshaped = not all(map(_shapes.fits, arguments, body.inputs))
    # A body sees only the shapes of its arguments, so while those hold, all that was inferred holds.
    inner.keeps_shapes = not inner.reshaped
    ops = [op for op in body.get_operations() if op not in inner.transformed_ops]
    inner.run(inner.plan(ops))
    if entry is not None:
        for op in ops:
            if not op.inputs:
                graph_ops.add_control_inputs(inner.transformed_ops[op], [entry])
    effects = [inner.transformed_ops[op] for op in body.control_outputs]
    return [inner.image(t) for t in body.outputs], effects


def inline_call(copier: Copier, op: Any, node_def: Any, inputs: list[Any]) -> Any:
    """Copy a call as the function's ops: the function was traced for arguments of other shapes."""
    graph = copier.graph_

    def identities(name: str, tensors: list[Any]) -> Any:
        node = tf.compat.v1.NodeDef(op="IdentityN", name=name, device=node_def.device)
        node.attr["T"].list.type.extend(t.dtype.base_dtype.as_datatype_enum for t in tensors)
        made = graph_ops.create_op(graph, node, tensors)
        for source, target in zip(tensors, made.outputs):
            graph_ops.copy_handle_data(source, target)
        copier.show_to_tapes(made)
        return made

    body = graph_functions.body_of(op, "f", 0, node_def.attr["f"].func.name, [t.shape for t in op.inputs])
    prefix = copier.without_ambient_scope(node_def.name) + "/"
    entry = identities(graph.unique_name(prefix + "arguments"), inputs)
    graph_ops.add_control_inputs(entry, copier.control_inputs_of(op))
    inner = copier.nested(body, graph, prefix)
    inner.default_device = node_def.device
    results, effects = _fill(inner, body, list(entry.outputs), entry)
    op_ = identities(node_def.name, results)
    graph_ops.add_control_inputs(op_, effects)
    return op_
