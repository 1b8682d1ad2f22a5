"""Edits of edges that are checked whole before any of them is made."""

from __future__ import annotations

import inspect
import warnings
from typing import Any, Callable, Iterable, Iterator, Sequence

import tensorflow as tf

from tfcompat._tf import graph_ops, graph_sessions
from tfcompat.graph_editor import _elements, _topology, util


class Placeholder:
    """A placeholder like a tensor, which is made only once the edit is known to be valid."""

    def __init__(self, like: Any) -> None:
        self.like = like
        self.name = util.placeholder_name(like)
        self.dtype = like.dtype.base_dtype
        self.tensor: Any = None


class Rewiring:
    """A plan. Each step reads the graph as it is, so the steps take effect at the same time."""

    def __init__(self) -> None:
        self._graph: Any = None
        self._inputs: dict[Any, dict[int, Any]] = {}
        self._control_inputs: dict[Any, list[Any]] = {}
        self._placeholders: list[Placeholder] = []
        self._positions: dict[Any, dict[int, list[int]]] = {}

    def _admit(self, item: Any) -> None:
        if self._graph is None:
            self._graph = item.graph
        _elements.check_same_graph(self._graph, item)

    def placeholders(self, tensors: Iterable[Any]) -> list[Placeholder]:
        made = [Placeholder(tensor) for tensor in tensors]
        self._placeholders += made
        return made

    def move(self, olds: Sequence[Any], news: Sequence[Any], may_change: Callable[[Any, Any], bool]) -> None:
        """Give the consumers of each old tensor the new one, if ``may_change(consumer, old)``."""
        if len(olds) != len(news):
            raise ValueError(f"Cannot pair {len(news)} tensors with {len(olds)}.")
        for old, new in zip(olds, news):
            self._admit(old)
            if not isinstance(new, Placeholder):
                self._admit(new)
                _elements.check_dtype(old, new)
                if not old.shape.is_compatible_with(new.shape):
                    raise ValueError(
                        f"Cannot replace {old.name!r} of shape {old.shape} in place with {new.name!r} of "
                        f"shape {new.shape}. graph_replace copies the ops and infers their shapes anew."
                    )
            if new is not old:
                for op in _elements.unique(old.consumers()):
                    if may_change(op, old):
                        self._replace_input(op, old, new)

    def _replace_input(self, op: Any, old: Any, new: Any) -> None:
        if op not in self._positions:
            self._positions[op] = {}
            for index, tensor in enumerate(op.inputs):
                self._positions[op].setdefault(id(tensor), []).append(index)
        for index in self._positions[op][id(old)]:
            _elements.check_reference(op, index, new)
            self._inputs.setdefault(op, {}).setdefault(index, new)

    def control_inputs(self, op: Any) -> list[Any]:
        return self._control_inputs[op] if op in self._control_inputs else op.control_inputs

    def set_control_inputs(self, op: Any, control_inputs: list[Any]) -> None:
        for each in (op, *control_inputs):
            self._admit(each)
        if control_inputs != self.control_inputs(op):
            self._control_inputs[op] = control_inputs

    def apply(self) -> int:
        """Check the plan, carry it out, and return the number of inputs that changed."""
        if self._graph is None:
            return 0
        _elements.check_editable(self._graph)
        changed = _elements.unique([*self._inputs, *self._control_inputs])
        if changed:
            self._check_no_cycle(changed)
            _warn_about_sessions(min(changed, key=graph_ops.creation_index))
        with self._graph.as_default():
            for placeholder in self._placeholders:
                placeholder.tensor = util.make_placeholder_from_tensor(placeholder.like)
        count = self._set_inputs()
        for op, control_inputs in self._control_inputs.items():
            graph_ops.set_control_inputs(op, control_inputs)
        return count

    def _set_inputs(self) -> int:
        done = []
        try:
            for op, changes in self._inputs.items():
                before = list(op.inputs)
                for index, new in changes.items():
                    graph_ops.set_input(op, index, new.tensor if isinstance(new, Placeholder) else new)
                    done.append((op, index, before[index]))
        except tf.errors.InvalidArgumentError as error:
            # An op remembers the shapes of its earlier inputs, which only TensorFlow can check.
            for step in reversed(done):
                graph_ops.set_input(*step)
            raise ValueError(f"Cannot give {op.name!r} the input {new.name!r}: {error.message}") from None
        return len(done)

    def _predecessors(self, op: Any) -> list[Any]:
        changes = self._inputs.get(op, {})
        inputs = (changes.get(index, tensor) for index, tensor in enumerate(op.inputs))
        sources = [t.op for t in inputs if not isinstance(t, Placeholder)]
        return [s for s in sources if not _topology.is_back_edge(s, op)] + self.control_inputs(op)

    def _check_no_cycle(self, changed: list[Any]) -> None:
        edited = set(changed)
        planned: dict[Any, list[Any]] = {}
        for op in changed:
            for predecessor in self._predecessors(op):
                planned.setdefault(predecessor, []).append(op)

        def successors(op: Any) -> Iterator[Any]:
            users = [
                user for t in op.outputs for user in t.consumers() if not _topology.is_back_edge(op, user)
            ]
            yield from (user for user in users + graph_ops.control_outputs(op) if user not in edited)
            yield from planned.get(op, ())

        # Either direction finds every new cycle, so the search ends with the smaller side of the graph.
        try:
            for _ in zip(
                _topology.search(changed, self._predecessors), _topology.search(changed, successors)
            ):
                pass
        except _topology.CycleError as cycle:
            raise ValueError(
                f"The edit would make a cycle: {cycle}. If a new tensor is computed from the one it "
                "replaces, keep its ops out of the edit with can_modify or cannot_modify."
            ) from None


def _warn_about_sessions(oldest: Any) -> None:
    if graph_sessions.held_by_a_session(oldest):
        warnings.warn(
            f"An open tf.Session has already run the graph with {oldest.name!r} in it, and will not see this "
            "edit. Open a new session, or edit before the first run.",
            RuntimeWarning,
            stacklevel=frames_in_editor(),
        )


def frames_in_editor() -> int:
    """From here, which is the stack level of the user's code as this function's caller counts it."""
    frame, count = inspect.currentframe(), 0
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, count = frame.f_back, count + 1
    return count


def move_inputs(plan: Rewiring, view: Any, news: Sequence[Any]) -> None:
    """Feed the view from other tensors. Whatever uses a passthrough counts as fed by the view."""
    members = set(view.ops)
    passing = set(map(id, view.passthroughs))
    plan.move(view.inputs, news, lambda op, old: op in members or id(old) in passing)


def move_outputs(plan: Rewiring, olds: Sequence[Any], news: Sequence[Any], *views: Any) -> None:
    """Feed other tensors to the consumers that are in none of the views."""
    members = {op for view in views for op in view.ops}
    plan.move(olds, news, lambda op, _: op not in members)
