"""Selecting ops and tensors: by predicate, name and scope, and by walking the graph."""

from __future__ import annotations

import re
from typing import Any, Callable, Iterable, Iterator, Pattern

import tensorflow as tf

from tfcompat.graph_editor import _elements, util
from tfcompat.graph_editor._elements import unique
from tfcompat.graph_editor.util import ControlOutputs

__all__ = [
    "can_be_regex",
    "check_cios",
    "compute_boundary_ts",
    "filter_ops",
    "filter_ops_from_regex",
    "filter_ts",
    "filter_ts_from_regex",
    "get_backward_walk_ops",
    "get_forward_walk_ops",
    "get_name_scope_ops",
    "get_ops_ios",
    "get_walks_intersection_ops",
    "get_walks_union_ops",
    "get_within_boundary_ops",
    "make_regex",
    "select_ops",
    "select_ops_and_ts",
    "select_ts",
]

_Predicate = Callable[[Any], Any]
_OPS_MARK = "(?#ops)"
_TENSORS_MARK = "(?#ts)"


def can_be_regex(obj: Any) -> bool:
    """Whether ``obj`` is a string or a compiled regular expression."""
    return isinstance(obj, (str, re.Pattern))


def make_regex(obj: Any) -> Pattern[str]:
    """``obj`` as a compiled regular expression."""
    if not can_be_regex(obj):
        raise ValueError(f"Expected a string or a regular expression, got {type(obj).__name__}.")
    return re.compile(obj)


def _keep(items: list[Any], positive_filter: Any) -> list[Any]:
    return items if positive_filter is True else [item for item in items if positive_filter(item)]


def _name_matches(regex: Any) -> _Predicate:
    search = make_regex(regex).search
    return lambda item: search(item.name)


def filter_ts(ops: Any, positive_filter: _Predicate | bool) -> list[tf.Tensor]:
    """The inputs and outputs of the ops that pass the filter; ``True`` passes all."""
    ops = util.make_list_of_op(ops)
    tensors = [t for op in ops for t in op.inputs] + [t for op in ops for t in op.outputs]
    return _keep(unique(tensors), positive_filter)


def filter_ts_from_regex(ops: Any, regex: Any) -> list[tf.Tensor]:
    """The inputs and outputs of the ops in whose name the expression is found."""
    return filter_ts(ops, _name_matches(regex))


def filter_ops(ops: Any, positive_filter: _Predicate | bool) -> list[tf.Operation]:
    """The ops that pass the filter; ``True`` passes all."""
    return _keep(util.make_list_of_op(ops), positive_filter)


def filter_ops_from_regex(ops: Any, regex: Any) -> list[tf.Operation]:
    """The ops in whose name the expression is found."""
    return filter_ops(ops, _name_matches(regex))


def get_name_scope_ops(ops: Any, scope: str) -> list[tf.Operation]:
    """The ops named ``scope`` or under it. The scope is read as a regular expression."""
    scope = scope[:-1] if scope.endswith("/") else scope
    return filter_ops_from_regex(ops, f"^{scope}(/.*)?$")


def check_cios(
    control_inputs: bool = False,
    control_outputs: ControlOutputs | None = None,
    control_ios: ControlOutputs | None = None,
) -> tuple[bool, ControlOutputs | None]:
    """Resolve the three options to ``(control_inputs, control_outputs)``; ``control_ios`` sets both."""
    for given in (control_ios, control_outputs):
        if given is not None and not isinstance(given, ControlOutputs):
            raise TypeError(f"Expected a ControlOutputs, got {type(given).__name__}.")
    if control_ios is not None:
        if control_outputs is not None:
            raise ValueError("Pass control_outputs or control_ios, not both.")
        control_inputs, control_outputs = True, control_ios
    return control_inputs, None if control_outputs is None else control_outputs.update()


def _neighbours(op: Any, control_inputs: bool, control_outputs: ControlOutputs | None) -> Iterator[Any]:
    yield from (t.op for t in op.inputs)
    for t in op.outputs:
        yield from t.consumers()
    if control_outputs is not None:
        yield from control_outputs.get(op)
    if control_inputs:
        yield from op.control_inputs


def get_ops_ios(
    ops: Any,
    control_inputs: bool = False,
    control_outputs: ControlOutputs | None = None,
    control_ios: ControlOutputs | None = None,
) -> list[tf.Operation]:
    """The ops one edge away from any of the given ones."""
    controls = check_cios(control_inputs, control_outputs, control_ios)
    return unique(other for op in util.make_list_of_op(ops) for other in _neighbours(op, *controls))


def compute_boundary_ts(ops: Any) -> tuple[list[tf.Tensor], list[tf.Tensor], list[tf.Tensor]]:
    """The ``(inputs, outputs, inside)`` tensors of a set of ops.

    A tensor that the ops both make and use is inside, and an output too if another op uses it.
    """
    ops = util.make_list_of_op(ops)
    members = set(ops)
    used = unique(t for op in ops for t in op.inputs)
    inside = [t for t in used if t.op in members]
    private = {id(t) for t in inside if members.issuperset(t.consumers())}
    outputs = unique(t for op in ops for t in op.outputs if id(t) not in private)
    return [t for t in used if t.op not in members], outputs, inside


def _spread(seeds: Iterable[Any], step: Callable[[Any], Iterable[Any]]) -> list[Any]:
    """The seeds and all that repeated steps reach, nearest first."""
    found = unique(seeds)
    seen = set(found)
    for op in found:
        for other in step(op):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def get_within_boundary_ops(
    ops: Any,
    seed_ops: Any,
    boundary_ops: Any = (),
    inclusive: bool = True,
    control_inputs: bool = False,
    control_outputs: ControlOutputs | None = None,
    control_ios: ControlOutputs | None = None,
) -> list[tf.Operation]:
    """Those of ``ops`` that the seeds reach, in any direction, without crossing the boundary."""
    controls = check_cios(control_inputs, control_outputs, control_ios)
    ops = util.make_list_of_op(ops)
    seeds = util.make_list_of_op(seed_ops, allow_graph=False)
    boundary = set(util.make_list_of_op(boundary_ops))
    if boundary.intersection(seeds):
        raise ValueError("A seed op is on the boundary.")
    reached = set(_spread(seeds, lambda op: () if op in boundary else _neighbours(op, *controls)))
    return [op for op in ops if op in reached and (inclusive or op not in boundary)]


def _walk(
    seed_ops: Any,
    ops_of_tensors: Callable[[Any], list[Any]],
    step: Callable[[Any, set[int]], Iterable[Any]],
    inclusive: bool,
    within_ops: Any,
    within_ops_fn: _Predicate | None,
    stop_at_ts: Any,
) -> list[Any]:
    seeds = _elements.elements(seed_ops)
    if seeds and isinstance(seeds[0], tf.Tensor):
        seeds = ops_of_tensors(seeds)
    seeds = util.make_list_of_op(seeds)
    stops = util.make_list_of_t(stop_at_ts)
    within = None if within_ops is None else util.make_list_of_op(within_ops)
    util.check_graphs(*seeds[:1], *stops[:1], *(within or ())[:1])
    allowed = None if within is None else set(within)
    if allowed:
        seeds = [op for op in seeds if op in allowed]
    stop_ids = set(map(id, stops))

    def is_within(op: Any) -> bool:
        return (allowed is None or op in allowed) and (within_ops_fn is None or within_ops_fn(op))

    found = _spread(seeds, lambda op: filter(is_within, step(op, stop_ids)))
    return found if inclusive else found[len(set(seeds)) :]


def get_forward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: _Predicate | None = None,
    stop_at_ts: Any = (),
    control_outputs: ControlOutputs | None = None,
) -> list[tf.Operation]:
    """The ops that depend on the seeds. A tensor as a seed stands for its consumers."""
    _, control_outputs = check_cios(False, control_outputs)

    def step(op: Any, stops: set[int]) -> Iterator[Any]:
        for t in op.outputs:
            if id(t) not in stops:
                yield from t.consumers()
        if control_outputs is not None:
            yield from control_outputs.get(op)

    return _walk(seed_ops, util.get_consuming_ops, step, inclusive, within_ops, within_ops_fn, stop_at_ts)


def get_backward_walk_ops(
    seed_ops: Any,
    inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: _Predicate | None = None,
    stop_at_ts: Any = (),
    control_inputs: bool = False,
) -> list[tf.Operation]:
    """The ops that the seeds depend on. A tensor as a seed stands for its op."""

    def step(op: Any, stops: set[int]) -> Iterator[Any]:
        yield from (t.op for t in op.inputs if id(t) not in stops)
        if control_inputs:
            yield from op.control_inputs

    return _walk(seed_ops, util.get_generating_ops, step, inclusive, within_ops, within_ops_fn, stop_at_ts)


def _both_walks(
    seeds: tuple[Any, Any],
    inclusive: tuple[bool, bool],
    within_ops: Any,
    within_ops_fn: _Predicate | None,
    controls: tuple[bool, ControlOutputs | None],
) -> tuple[list[Any], list[Any]]:
    within_ops = None if within_ops is None else util.make_list_of_op(within_ops)
    forward = get_forward_walk_ops(seeds[0], inclusive[0], within_ops, within_ops_fn, (), controls[1])
    backward = get_backward_walk_ops(seeds[1], inclusive[1], within_ops, within_ops_fn, (), controls[0])
    util.check_graphs(*forward[:1], *backward[:1])
    return forward, backward


def get_walks_intersection_ops(
    forward_seed_ops: Any,
    backward_seed_ops: Any,
    forward_inclusive: bool = True,
    backward_inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: _Predicate | None = None,
    control_inputs: bool = False,
    control_outputs: ControlOutputs | None = None,
    control_ios: ControlOutputs | None = None,
) -> list[tf.Operation]:
    """The ops on both a forward and a backward walk."""
    seeds, inclusive = (forward_seed_ops, backward_seed_ops), (forward_inclusive, backward_inclusive)
    controls = check_cios(control_inputs, control_outputs, control_ios)
    forward, backward = _both_walks(seeds, inclusive, within_ops, within_ops_fn, controls)
    behind = set(backward)
    return [op for op in forward if op in behind]


def get_walks_union_ops(
    forward_seed_ops: Any,
    backward_seed_ops: Any,
    forward_inclusive: bool = True,
    backward_inclusive: bool = True,
    within_ops: Any = None,
    within_ops_fn: _Predicate | None = None,
    control_inputs: bool = False,
    control_outputs: ControlOutputs | None = None,
    control_ios: ControlOutputs | None = None,
) -> list[tf.Operation]:
    """The ops on a forward or a backward walk."""
    seeds, inclusive = (forward_seed_ops, backward_seed_ops), (forward_inclusive, backward_inclusive)
    controls = check_cios(control_inputs, control_outputs, control_ios)
    forward, backward = _both_walks(seeds, inclusive, within_ops, within_ops_fn, controls)
    return unique(forward + backward)


def _select(kind: type, args: Iterable[Any], options: dict[str, Any]) -> list[Any]:
    as_list: Callable[..., list[Any]]
    if kind is tf.Operation:
        mark, other_mark, restrict = _OPS_MARK, _TENSORS_MARK, "restrict_ops_regex"
        by_regex, as_list = filter_ops_from_regex, util.make_list_of_op
    else:
        mark, other_mark, restrict = _TENSORS_MARK, _OPS_MARK, "restrict_ts_regex"
        by_regex, as_list = filter_ts_from_regex, util.make_list_of_t
    known = {"graph", "positive_filter", "restrict_ops_regex", "restrict_ts_regex"}
    for name in options.keys() - known:
        raise ValueError(f"Unknown keyword argument {name!r}.")
    graph = options.get("graph")
    if graph is not None:
        _elements.expect(graph, tf.Graph)
    found = []
    for arg in args:
        if not can_be_regex(arg):
            found += as_list(arg, True, True, True)
            continue
        if graph is None:
            raise ValueError("Selecting by regular expression needs the keyword argument 'graph'.")
        pattern = make_regex(arg).pattern
        if pattern.startswith(mark) or not (options.get(restrict) or pattern.startswith(other_mark)):
            found += by_regex(graph, arg)
    return _keep(unique(found), options.get("positive_filter") or True)


def select_ops(*args: Any, **kwargs: Any) -> list[tf.Operation]:
    """The ops among the arguments, and those whose names match the regular expressions among them.

    Keywords: ``graph``, which expressions need; ``positive_filter``; and ``restrict_ops_regex``, to use only
    expressions that start with ``(?#ops)``.
    """
    return _select(tf.Operation, args, kwargs)


def select_ts(*args: Any, **kwargs: Any) -> list[tf.Tensor]:
    """The tensors among the arguments, and those whose names match the regular expressions among them.

    Keywords: ``graph``, which expressions need; ``positive_filter``; and ``restrict_ts_regex``, to use only
    expressions that start with ``(?#ts)``.
    """
    return _select(tf.Tensor, args, kwargs)


def select_ops_and_ts(*args: Any, **kwargs: Any) -> tuple[list[tf.Operation], list[tf.Tensor]]:
    """``(ops, tensors)``. An expression selects ops, or tensors if it starts with ``(?#ts)``."""
    reusable = [list(arg) if util.is_iterable(arg) else arg for arg in args]
    return select_ops(*reusable, **kwargs), select_ts(*reusable, **{**kwargs, "restrict_ts_regex": True})
