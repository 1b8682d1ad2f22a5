"""What TensorFlow knows about an op's gradient beyond its NodeDef."""

from __future__ import annotations

import contextlib
import functools
from typing import Any, Callable, Iterator, Sequence

from tfcompat._tf import graph_ops

Substitution = Callable[[Any], Any]

_GRADIENT_ATTRIBUTE = "_gradient_op_type"
_COPIED_GRADIENT = "CustomGradient-tfcompat-copy"


def inherit_gradient(op: Any, op_: Any, substitute: Substitution) -> None:
    """Give the copy ``op_`` the gradient of ``op``.

    The function of a ``tf.custom_gradient`` is a closure over tensors of the original. For the copy it
    runs with each of them passed through ``substitute``.
    """
    from tensorflow.core.framework.attr_value_pb2 import AttrValue
    from tensorflow.python.framework import ops

    if not _has_custom_gradient(op):
        if getattr(op, "_gradient_function", None) is not None:
            op_._gradient_function = op._gradient_function
        return
    if hasattr(op, "_tfcompat_gradient"):
        function, home, substitutions = op._tfcompat_gradient
    else:
        try:
            function, home, substitutions = ops.get_gradient_function(op), op.graph, ()
        except LookupError:  # imported from another process, so the original has no gradient either
            return
    op_._tfcompat_gradient = function, home, (*substitutions, substitute)
    if hasattr(op_, "_gradient_function"):
        op_._gradient_function = _copied_gradient
    else:
        _register_copied_gradient()
        op_._set_attr(_GRADIENT_ATTRIBUTE, AttrValue(s=_COPIED_GRADIENT.encode()))


def _has_custom_gradient(op: Any) -> bool:
    if op.type != "IdentityN":
        return False
    attributes = op.node_def.attr
    return _GRADIENT_ATTRIBUTE in attributes and attributes[_GRADIENT_ATTRIBUTE].s.startswith(
        b"CustomGradient"
    )


@functools.lru_cache(maxsize=None)
def _register_copied_gradient() -> None:
    from tensorflow.python.framework import ops

    ops.RegisterGradient(_COPIED_GRADIENT)(_copied_gradient)


def _copied_gradient(op: Any, *gradients: Any) -> Any:
    import tensorflow as tf

    if not hasattr(op, "_tfcompat_gradient"):
        raise LookupError(f"The custom gradient of {op.name!r} was lost when the op was serialized.")
    function, home, substitutions = op._tfcompat_gradient
    graph = tf.compat.v1.get_default_graph()
    newest = graph_ops.newest_index(graph)

    def substitute(tensor: Any) -> Any:
        if not isinstance(tensor, tf.Tensor) or getattr(tensor, "graph", None) is None:
            return tensor
        if tensor.graph is graph and graph_ops.creation_index(tensor.op) > newest:
            return tensor
        for substitution in substitutions:
            tensor = substitution(tensor)
        return tensor

    def each_tensor(change: Substitution, values: Any) -> Any:
        return tf.nest.map_structure(
            lambda value: change(value) if isinstance(value, tf.Tensor) else value,
            values,
            expand_composites=True,
        )

    # An incoming gradient may itself be a tensor of the original, and must stay what it is.
    gradients = each_tensor(tf.identity, gradients)
    with _substituting_inputs(graph, substitute, foreign=home is not graph):
        results = function(op, *gradients)
    return each_tensor(substitute, results)


@contextlib.contextmanager
def _substituting_inputs(graph: Any, substitute: Substitution, *, foreign: bool) -> Iterator[None]:
    """Pass the inputs of each op that is added to the graph through ``substitute``.

    With ``foreign``, those inputs may be in another graph, which TensorFlow allows only while it builds a
    function. The graph then poses as one, except while an op is being added.
    """
    from tensorflow.python.framework import ops

    busy = False

    def intercept(create: Callable[..., Any]) -> Callable[..., Any]:
        def create_substituted(op_type: str, inputs: Sequence[Any], *args: Any, **kwargs: Any) -> Any:
            nonlocal busy
            if busy:
                return create(op_type, inputs, *args, **kwargs)
            busy = True
            graph._building_function = building_function
            try:
                return create(op_type, [substitute(tensor) for tensor in inputs], *args, **kwargs)
            finally:
                busy = False
                graph._building_function = building_function or poses

        return create_substituted

    building_function = graph._building_function
    poses = foreign and not building_function
    if poses:
        graph.outer_graph = ops.Graph()
    before = {name: getattr(graph, name) for name in ("create_op", "_create_op_internal")}
    for name, create in before.items():
        setattr(graph, name, intercept(create))
    graph._building_function = building_function or poses
    try:
        yield
    finally:
        graph._building_function = building_function
        if poses:
            del graph.outer_graph
        for name, create in before.items():
            delattr(graph, name)
            if getattr(graph, name) != create:  # one custom gradient within another
                setattr(graph, name, create)


def _tape_modules() -> tuple[Any, Any]:
    """The modules that record operations and that watch variables; 1.15 has one for both."""
    from tensorflow.python.eager import tape
    from tensorflow.python.ops import custom_gradient

    return getattr(custom_gradient, "record", tape), tape


def tape_recorder(graph: Any) -> Callable[[Any], None] | None:
    """A function that shows an op of the graph to the open ``tf.GradientTape``s; None if there are none."""
    from tensorflow.python import pywrap_tensorflow
    from tensorflow.python.framework import ops

    record, tape = _tape_modules()
    if hasattr(record, "could_possibly_record"):
        if not record.could_possibly_record():
            return None
    elif pywrap_tensorflow.TFE_Py_TapeSetIsEmpty():
        return None
    # A tape knows a captured tensor, such as a variable's handle, by its name outside the function.
    outside = {id(inner): outer for outer, inner in getattr(graph, "captures", ())}
    variables = {id(variable.handle): variable for variable in getattr(graph, "variables", ())}

    def show(op: Any) -> None:
        inputs = [outside.get(id(tensor), tensor) for tensor in op.inputs]

        def backward(*gradients: Any) -> list[Any]:
            function = ops.get_gradient_function(op)
            if function is None:
                return [None] * len(inputs)
            results = function(op, *gradients)
            return list(results)[: len(inputs)] if isinstance(results, (list, tuple)) else [results]

        for tensor in inputs:
            if id(tensor) in variables and variables[id(tensor)].trainable:
                tape.variable_accessed(variables[id(tensor)])
        if inputs and op.outputs:
            record.record_operation(op.type, list(op.outputs), inputs, backward)

    return show
