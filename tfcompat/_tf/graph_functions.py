"""The functions behind calls and control flow v2."""

from __future__ import annotations

import re
from typing import Any, Iterator


def called_names(node_def: Any) -> Iterator[str]:
    """The functions that a node's attributes name."""
    for value in node_def.attr.values():
        kind = value.WhichOneof("value")
        if kind == "func":
            yield value.func.name
        elif kind == "list":
            yield from (function.name for function in value.list.func)


def find(graph: Any, name: str) -> Any:
    """The function of that name in the graph or one around it, or None."""
    while graph is not None:
        function = graph._get_function(name)
        if function is not None:
            return function
        graph = getattr(graph, "outer_graph", None)
    return None


def is_function(graph: Any, name: str) -> bool:
    return graph._is_function(name)


def _definition(function: Any) -> Any:
    return function.cached_definition if hasattr(function, "cached_definition") else function.definition


def share(node_def: Any, source: Any, destination: Any) -> None:
    """Give the destination graph every function that the node calls, directly or not."""
    pending = [node_def.op, *called_names(node_def)]
    seen = set()
    while pending:
        name = pending.pop()
        function = None if name in seen else find(source, name)
        seen.add(name)
        if function is None:
            continue
        present = destination._get_function(name)
        if present is not None:
            if present is not function and _definition(present) != _definition(function):
                raise ValueError(f"The destination graph already has another function named {name!r}.")
            continue
        if hasattr(function, "add_to_graph"):
            function.add_to_graph(destination)
        else:
            destination._add_function_recursive(function)
        for node in _definition(function).node_def:
            pending += [node.op, *called_names(node)]


def _cache_attribute(attribute: str, index: int) -> str:
    """Where TensorFlow keeps, on the op, the graph that a function attribute was traced as."""
    names = {
        "then_branch": "_true_graph",
        "else_branch": "_false_graph",
        "branches": f"_branch_graph_{index}",
    }
    return names.get(attribute, f"_{attribute}_graph")


def body_of(op: Any, attribute: str, index: int, name: str, input_shapes: list[Any]) -> Any:
    """The function as a graph: the traced one where it was kept, since it knows its custom gradients."""
    from tensorflow.python.framework import func_graph, function_def_to_graph

    body = getattr(op, _cache_attribute(attribute, index), None)
    if body is not None:
        return body
    function = find(op.graph, name)
    body = getattr(function, "graph", None)
    definition = _definition(function)
    signature = definition.signature
    if isinstance(body, func_graph.FuncGraph) and (len(body.inputs), len(body.outputs)) == (
        len(signature.input_arg),
        len(signature.output_arg),
    ):
        return body
    with op.graph.as_default():
        return function_def_to_graph.function_def_to_graph(definition, input_shapes=input_shapes)


def keep_body(op: Any, attribute: str, index: int, body: Any) -> None:
    setattr(op, _cache_attribute(attribute, index), body)


def new_body(like: Any, outer_graph: Any) -> Any:
    """An empty function graph with a name of its own."""
    from tensorflow.python.framework import func_graph, ops

    stem = re.sub(r"_copy_\d+", "", like.name)
    with outer_graph.as_default():
        while True:
            name = f"{stem}_copy_{ops.uid()}"
            if find(outer_graph, name) is None:  # an imported graph may bring such names
                return func_graph.FuncGraph(name, collections={})


def define(body: Any) -> str:
    """Add the finished body to its outer graph as a function, and return the name."""
    from tensorflow.python.ops import control_flow_util_v2

    return control_flow_util_v2.create_new_tf_function(body)
