"""Making and rewiring the ops of a graph below the level of the public API."""

from __future__ import annotations

import functools
from typing import Any, Iterable, Sequence


def is_eager(tensor: Any) -> bool:
    from tensorflow.python.framework import ops

    return isinstance(tensor, ops.EagerTensor)


def creation_index(op: Any) -> int:
    """A number that is higher for newer ops."""
    return op._id


def newest_index(graph: Any) -> int:
    """A creation index that only the ops added from now on will exceed."""
    return graph.version + _index_offset()


@functools.lru_cache(maxsize=None)
def _index_offset() -> int:
    """How far the creation index runs ahead of ``graph.version``, which differs between releases."""
    from tensorflow.python.framework import ops

    graph = ops.Graph()
    return graph.create_op("NoOp", [], [])._id - graph.version


def ops_added_since(graph: Any, newest: int) -> list[Any]:
    by_index = graph._nodes_by_id
    found = []
    for index in range(newest + 1, newest_index(graph) + 1):
        try:
            found.append(by_index[index])
        except KeyError:  # 1.15 uses up an index when it refuses an op
            continue
    return found


def create_op(graph: Any, node_def: Any, inputs: Sequence[Any]) -> Any:
    """Add exactly this node: no scope, device function or control flow context alters it."""
    from tensorflow.python.framework import ops

    with graph._mutation_lock():
        if hasattr(ops.Operation, "_from_c_op"):
            return ops.Operation._from_c_op(ops._create_c_op(graph, node_def, inputs, []), graph)
        if hasattr(ops.Operation, "_reconstruct_sequence_inputs"):  # 1.15 wants list arguments grouped
            op_def = graph._get_op_def(node_def.op)
            inputs = ops.Operation._reconstruct_sequence_inputs(None, op_def, inputs, node_def.attr)
        return ops.Operation(ops._create_c_op(graph, node_def, inputs, []), graph)


def set_input(op: Any, index: int, tensor: Any) -> None:
    op._update_input(index, tensor)


def needs_reference(op: Any, index: int) -> bool:
    """Whether the input must be a reference variable, as the first of ``Assign`` must."""
    return is_reference(op._input_types[index])


def is_reference(dtype: Any) -> bool:
    return dtype != dtype.base_dtype


def add_control_inputs(op: Any, control_inputs: Iterable[Any]) -> None:
    op._add_control_inputs(list(control_inputs))


def set_control_inputs(op: Any, control_inputs: Iterable[Any]) -> None:
    op._remove_all_control_inputs()
    add_control_inputs(op, control_inputs)
    op.graph._tfcompat_control_edits = control_edits(op.graph) + 1


def control_edits(graph: Any) -> int:
    """How often control inputs were set; ``graph.version`` counts only new ops."""
    return getattr(graph, "_tfcompat_control_edits", 0)


def control_outputs(op: Any) -> list[Any]:
    return op._control_outputs


def set_colocation(op: Any, groups: Iterable[bytes]) -> None:
    from tensorflow.core.framework.attr_value_pb2 import AttrValue

    op._set_attr("_class", AttrValue(list=AttrValue.ListValue(s=sorted(set(groups)))))


def original_op(op: Any) -> Any:
    """The forward op of a gradient op, which error messages name."""
    return op._original_op


def set_original_op(op: Any, original: Any) -> None:
    op._original_op = original


def _handle_data_module() -> Any:
    from tensorflow.python.ops import custom_gradient, resource_variable_ops

    return getattr(resource_variable_ops, "handle_data_util", custom_gradient)


def handle_shapes(tensor: Any) -> list[Any]:
    """The shapes of what a resource or variant tensor holds; empty if unknown, or for other tensors."""
    if tensor.dtype.name not in ("resource", "variant"):
        return []
    from tensorflow.python.framework.tensor_shape import TensorShape
    from tensorflow.python.ops import resource_variable_ops

    data = resource_variable_ops.get_resource_handle_data(tensor)
    return [TensorShape(entry.shape) for entry in data.shape_and_type]


def copy_handle_data(source: Any, target: Any) -> None:
    """Tell a resource or variant tensor what it holds, unless it knows. Gradients need that."""
    if target.dtype.name in ("resource", "variant") and not handle_shapes(target):
        _handle_data_module().copy_handle_data(source, target)
