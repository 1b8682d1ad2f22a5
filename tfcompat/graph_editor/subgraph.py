"""Views: a set of ops, seen as a function from input tensors to output tensors."""

from __future__ import annotations

import copy
import operator
from typing import Any, Iterable

import tensorflow as tf

from tfcompat.graph_editor import _elements, select, util
from tfcompat.graph_editor._elements import TensorMap, unique

__all__ = ["SubGraphView", "make_view", "make_view_from_scope"]


def _pick(tensors: list[Any], choices: Iterable[Any], what: str) -> list[int]:
    """Indices into ``tensors``, from indices or the tensors themselves."""
    first_index = TensorMap((t, index) for index, t in reversed(list(enumerate(tensors))))
    indices = []
    for choice in map(_elements.element, choices):
        if isinstance(choice, tf.Tensor):
            if choice not in first_index:
                raise ValueError(f"{choice.name!r} is not an {what} of the view.")
            choice = first_index[choice]
        if not 0 <= operator.index(choice) < len(tensors):
            raise ValueError(f"Index {choice} is out of range: the view has {len(tensors)} {what}s.")
        indices.append(choice)
    return indices


class SubGraphView:
    """Some ops of a graph, with ordered lists of input and output tensors.

    A passthrough tensor touches none of the ops, and is both an input and an output. Remapping returns a
    new view and never changes the graph. A view follows only the edits that it is passed to.
    """

    def __init__(self, inside_ops: Any = (), passthrough_ts: Any = ()) -> None:
        self._ops = unique(util.make_list_of_op(inside_ops))
        candidates = unique(util.make_list_of_t(passthrough_ts))
        self._graph = util.get_unique_graph(self._ops[:1] + candidates[:1], none_if_empty=True)
        inputs, outputs, inside = select.compute_boundary_ts(self._ops)
        touched = set(map(id, inputs + outputs + inside))
        self._passthrough_ts = [t for t in candidates if id(t) not in touched]
        self._input_ts = inputs + self._passthrough_ts
        self._output_ts = outputs + self._passthrough_ts

    @classmethod
    def _of(cls, graph: Any, ops: list[Any], outputs: list[Any]) -> SubGraphView:
        view = cls()
        view._graph, view._ops, view._output_ts = graph, ops, outputs
        return view

    def _set_inputs(self, tensors: Iterable[Any]) -> None:
        """Follow an edit that gave the view new inputs."""
        tensors = list(tensors)
        passing = set(map(id, self._passthrough_ts))
        moved = TensorMap(pair for pair in zip(self._input_ts, tensors) if id(pair[0]) in passing)
        self._input_ts = tensors
        self._passthrough_ts = [moved.get(t, t) for t in self._passthrough_ts]
        self._output_ts = [moved.get(t, t) for t in self._output_ts]

    def __copy__(self) -> SubGraphView:
        view = object.__new__(type(self))
        vars(view).update({name: list(v) if isinstance(v, list) else v for name, v in vars(self).items()})
        return view

    def copy(self) -> SubGraphView:
        """Another view of the same ops."""
        return copy.copy(self)

    def __bool__(self) -> bool:
        return self._graph is not None

    def __enter__(self) -> SubGraphView:
        return self

    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> None:
        return None

    def __str__(self) -> str:
        if not self:
            return "SubGraphView: empty"
        passing = set(map(id, self._passthrough_ts))
        lines = [f"SubGraphView (graphid={id(self._graph)}):"]
        for title, items in (("ops", self._ops), ("inputs", self._input_ts), ("outputs", self._output_ts)):
            lines.append(f"** {title}[{len(items)}]:" if items else f"** {title}: empty")
            lines += [f"  {item.name}{' *' if id(item) in passing else ''}" for item in items]
        return "\n".join(lines) + "\n"

    @property
    def graph(self) -> tf.Graph | None:
        """The graph; None for an empty view."""
        return self._graph

    @property
    def ops(self) -> list[tf.Operation]:
        return self._ops

    @property
    def inputs(self) -> util.ListView:
        return util.ListView(self._input_ts)

    @property
    def outputs(self) -> util.ListView:
        return util.ListView(self._output_ts)

    @property
    def passthroughs(self) -> util.ListView:
        return util.ListView(self._passthrough_ts)

    @property
    def connected_inputs(self) -> list[tf.Tensor]:
        """The inputs that are not passthroughs."""
        return self._connected(self._input_ts)

    @property
    def connected_outputs(self) -> list[tf.Tensor]:
        """The outputs that are not passthroughs."""
        return self._connected(self._output_ts)

    def _connected(self, tensors: list[Any]) -> list[Any]:
        passing = set(map(id, self._passthrough_ts))
        return [t for t in tensors if id(t) not in passing]

    def op(self, op_id: int) -> tf.Operation:
        return self._ops[op_id]

    def find_op_by_name(self, op_name: str) -> tf.Operation:
        for op in self._ops:
            if op.name == op_name:
                return op
        raise ValueError(f"The view has no op named {op_name!r}.")

    def is_passthrough(self, t: tf.Tensor) -> bool:
        return _elements.element(t) in self.passthroughs

    def input_index(self, t: tf.Tensor) -> int:
        return _elements.position(self._input_ts, t, "an input of the view")

    def output_index(self, t: tf.Tensor) -> int:
        return _elements.position(self._output_ts, t, "an output of the view")

    def consumers(self) -> list[tf.Operation]:
        """The ops outside the view that use one of its outputs."""
        members = set(self._ops)
        return [op for op in util.get_consuming_ops(self._output_ts) if op not in members]

    def remap(self, new_input_indices: Any = None, new_output_indices: Any = None) -> SubGraphView:
        """A view with the chosen inputs and outputs, given as indices or tensors. Only outputs may repeat."""
        view = self.copy()
        if new_input_indices is not None:
            indices = _pick(self._input_ts, new_input_indices, "input")
            if len(set(indices)) < len(indices):
                raise ValueError(f"An input is repeated in {indices}.")
            view._input_ts = [self._input_ts[index] for index in indices]
        if new_output_indices is not None:
            view._output_ts = [
                self._output_ts[i] for i in _pick(self._output_ts, new_output_indices, "output")
            ]
        return view

    def remap_inputs(self, new_input_indices: Any) -> SubGraphView:
        return self.remap(new_input_indices=new_input_indices)

    def remap_outputs(self, new_output_indices: Any) -> SubGraphView:
        return self.remap(new_output_indices=new_output_indices)

    def remap_default(self, remove_input_map: bool = True, remove_output_map: bool = True) -> SubGraphView:
        """A view with all the inputs and outputs that the ops now have."""
        view = self.copy()
        inputs, outputs, _ = select.compute_boundary_ts(self._ops)
        if remove_input_map:
            view._input_ts = inputs + self._passthrough_ts
        if remove_output_map:
            view._output_ts = outputs + self._passthrough_ts
        return view

    def remap_outputs_make_unique(self) -> SubGraphView:
        """A view that lists each output once."""
        return self.remap_outputs(unique(self._output_ts))

    def remap_outputs_to_consumers(self) -> SubGraphView:
        """A view that lists each output once for each use of it."""
        return self.remap_outputs([t for t in unique(self._output_ts) for _ in t.consumers()])

    def remove_unused_ops(self, control_inputs: bool = True) -> SubGraphView:
        """A view without the ops that neither follow from an input nor lead to an output."""
        used = set(
            select.get_walks_union_ops(
                self.connected_inputs,
                self.connected_outputs,
                within_ops=self._ops,
                control_inputs=control_inputs,
            )
        )
        view = self.copy()
        view._ops = [op for op in self._ops if op in used]
        return view


def make_view(*args: Any, **kwargs: Any) -> SubGraphView:
    """A view of what ``select_ops_and_ts`` selects, the tensors as passthroughs; or the view given."""
    if len(args) == 1 and isinstance(args[0], SubGraphView):
        view = args[0]
    else:
        view = SubGraphView(*select.select_ops_and_ts(*args, **kwargs))
    if kwargs.get("graph") is not None and view:
        _elements.check_same_graph(_elements.expect(kwargs["graph"], tf.Graph), view)
    return view


def make_view_from_scope(scope: str, graph: tf.Graph) -> SubGraphView:
    """A view of the ops in a name scope."""
    return SubGraphView(select.get_name_scope_ops(graph, scope))
