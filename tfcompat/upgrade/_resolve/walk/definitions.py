"""Walks functions and classes: their heads where they stand, and then a function's body."""

from __future__ import annotations

import ast
from typing import Any

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._api.releases import NO_RELEASE
from tfcompat.upgrade._resolve import data, guards, objects, uses
from tfcompat.upgrade._resolve.arguments import file_ending
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import (
    Class,
    Foreign,
    Function,
    Lambda,
    Scope,
    Value,
    merge,
    only,
    parameters_of,
    perhaps,
    restrict,
    unshared,
)
from tfcompat.upgrade._resolve.walk.annotations import annotation
from tfcompat.upgrade._resolve.walk.conditions import condition, returns_a_fact, stored
from tfcompat.upgrade._resolve.walk.flow import (
    NEVER_CAUGHT,
    Flow,
)
from tfcompat.upgrade._resolve.walk.state import Walk

_EMPTY_BASES = ("object", "ABC", "Generic")
_MAX_NESTED_WALKS = 12
_STATEMENTS_BEFORE_GLOBAL = 3
_SKIPPING = {"skipIf": False, "skipif": False, "skipUnless": True}


def visit_function(walk: Walk, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
    flow = walk.flow
    function = Function(node, flow.scope, flow.live, flow.sure)
    function.statement, function.source, function.home = flow.statement, walk.source, walk.home
    for decorator in node.decorator_list:
        _decorate(walk, function, decorator)
    if node.args.defaults or node.args.kw_defaults:
        function.declared = _defaults(walk, node.args)
    for parameter in function.parameters:
        if parameter.annotation is not None:
            declared = annotation(walk, parameter.annotation)
            if declared and parameter not in (node.args.vararg, node.args.kwarg):
                function.declared[parameter.arg] = declared
    if node.returns is not None:
        function.declared_result = annotation(walk, node.returns)
    walk.facts.functions.append(function)
    if ast.Global in map(type, node.body[:_STATEMENTS_BEFORE_GLOBAL]):
        walk.pending.appendleft(function)  # Other functions use what it assigns.
    else:
        walk.pending.append(function)
    walk.bind(node.name, ((flow.live, function),))


def walk_function(
    walk: Walk, function: Function, arguments: dict[str, Value], is_program: bool = False
) -> None:
    if walk.depth == _MAX_NESTED_WALKS:
        return
    if function.owner is not None and function.node.name != "__init__" and walk.home is None:
        _walk_constructors(walk, function)
        if function.walked and not arguments:  # One of them has called it.
            return
    walk.has_repeated |= function.walked
    function.walked = function.is_being_walked = True
    declared = _still_declared(function, arguments) if arguments else function.declared
    borrowed = arguments.keys() - declared.keys()
    function.borrowed = function.borrowed | borrowed
    caller, probes = walk.flow, walk.probes
    flow = walk.flow = Flow(Scope(function.scope), function.live, function.sure, function)
    walk.bodies += 1
    flow.statement, flow.in_graph, flow.number = function.statement, caller.in_graph, walk.bodies
    flow.is_program = is_program or function.node.name == "main" and function.scope.parent is None

    parameters = function.parameters
    names = flow.scope.names = {parameter.arg: None for parameter in parameters}
    for name, value in arguments.items():
        if name in names:
            names[name] = value
    names.update(declared)
    for each in walk.facts.tensor_parameters:
        if each[:2] == function.full_name and each.name in names:
            names[each.name] = data.value_of(each.passed, walk.sight().keras)
    if function.owner is not None and parameters:
        receiver = function.owner.instance if function.receiver == "instance" else function.owner
        names[parameters[0].arg] = ((flow.live, receiver),)
    visitors = walk.visitors
    walk.visitors = walk.visitor_tables[bool(function.owner) and function.node.name in walk.judge.watched]
    walk.depth += 1
    function.returns = ()
    walk.block(function.node.body)
    walk.depth -= 1
    walk.visitors = visitors

    function.returns = function.returns or unshared(function.declared_result) or function.returns
    function.results[objects.keras_kinds(arguments)] = borrowed, function.returns
    function.is_being_walked = False
    function.reads_version = walk.probes != probes and returns_a_fact(function)
    walk.flow, walk.probes = caller, probes


def _still_declared(function: Function, arguments: dict[str, Value]) -> dict[str, Value]:
    """Code says ``tf.Tensor`` of the tensors of a functional model too, so what is passed counts for more."""
    return {
        name: value
        for name, value in function.declared.items()
        if data.inside(value) or not objects.possible_symbolic([arguments.get(name)])
    }


def _walk_constructors(walk: Walk, function: Function) -> None:
    """Other methods use what these assign."""
    for name in ("__init__", "build"):
        for each in function.owner.ancestry() if function.owner else ():
            method = only(each.members[name]) if name in each.members else None
            if method is function:
                return
            if type(method) is Function and not method.walked and method.home is None:
                walk_function(walk, method, {})


def visit_return(walk: Walk, node: ast.Return) -> None:
    flow = walk.flow
    value = None if node.value is None else stored(walk, node.value, "")
    function = flow.function
    if function is not None and function.returns is not None:
        function.returns = merge(function.returns, restrict(value, flow.live))
    flow.live = NO_RELEASE


def visit_class(walk: Walk, node: ast.ClassDef) -> None:
    flow = walk.flow
    for part in (*node.decorator_list, *(word.value for word in node.keywords)):
        walk.expression(part)
    bases = _bases(walk, node)
    outer, first = flow.scope, len(walk.facts.functions)
    flow.scope = scope = Scope(outer, is_class=True)
    walk.block(node.body)
    flow.scope = outer
    cls = Class(node.name, scope.names, bases)
    cls.is_plain = not (node.keywords or node.decorator_list or len(bases) > 1 or "__new__" in scope.names)
    if walk.home is not None:
        cls.home, cls.text = walk.home, walk.source.text(node)
    walk.facts.defined.update(scope.names)
    for function in walk.facts.functions[first:]:
        if function.scope is scope:
            decorators = {getattr(each, "id", "") for each in function.node.decorator_list}
            if "staticmethod" not in decorators:
                is_on_class = "classmethod" in decorators or function.node.name == "__new__"
                function.owner, function.receiver = cls, "class" if is_on_class else "instance"
            if function.node.name == "__init__":  # Other methods use what it assigns.
                walk.pending.appendleft(function)
            if function.receiver == "instance" and cls.extends_keras:
                _declare_keras_arguments(function, cls)
            if cls.extends_api:
                walk.report(uses.Method(cls, function, walk.sight()), NEVER_CAUGHT)
    walk.report(uses.ClassDefinition(node, cls), NEVER_CAUGHT)
    walk.bind(node.name, ((flow.live, cls),))


def _bases(walk: Walk, node: ast.ClassDef) -> list[Value]:
    """Without those that give it no members."""
    bases: list[Value] = []
    for base in node.bases:
        value = walk.expression(base)
        if type(base) is ast.Call and last_name(base.func) == "with_metaclass":
            bases += map(walk.facts.value, base.args[1:])
        elif last_name(base.value if type(base) is ast.Subscript else base) not in _EMPTY_BASES:
            bases.append(value)
    return bases


def _declare_keras_arguments(method: Function, cls: Class) -> None:
    parameters = [each.arg for each in method.node.args.args[1:]]
    for name, passed_to in data.PARAMETERS_BY_BASE.items():
        base = objects.extends(cls, name)
        for parameter, thing in passed_to(method.node.name, parameters, base).items() if base else ():
            method.declared[parameter] = ((method.live, thing),)


def visit_lambda(walk: Walk, node: ast.Lambda) -> Value:
    _defaults(walk, node.args)
    function = Lambda(node, walk.flow.scope, walk.home)
    function.results[frozenset()] = walk_lambda(walk, function, {})
    return ((walk.flow.live, function),)


def walk_lambda(walk: Walk, function: Lambda, arguments: dict[str, Value]) -> Value:
    """What it returns, if that is an object."""
    flow, node = walk.flow, function.node
    before = flow.scope, flow.catchers, flow.number
    flow.scope = Scope(function.scope)
    flow.scope.names = {parameter.arg: arguments.get(parameter.arg) for parameter in parameters_of(node.args)}
    if arguments:
        walk.bodies += 1
        walk.has_repeated, flow.number = True, walk.bodies
    else:
        flow.catchers = []  # They are gone by the time that it is called.
    returns = walk.expression(node.body)
    flow.scope, flow.catchers, flow.number = before
    return returns if objects.is_object(returns) or data.may_be_symbolic(returns) else None


def _defaults(walk: Walk, arguments: ast.arguments) -> dict[str, Value]:
    """The parameters whose default is a file's name, or an API function; a caller may pass another."""
    found: dict[str, Value] = {}
    positional = zip(reversed(arguments.posonlyargs + arguments.args), reversed(arguments.defaults))
    for parameter, default in (*positional, *zip(arguments.kwonlyargs, arguments.kw_defaults)):
        if type(default) is ast.Constant:
            ending = file_ending(default.value)  # A caller will name a file of the same kind.
            found.update({parameter.arg: ((walk.flow.live, ending),)} if ending else {})
        elif default is not None:
            ref = only(walk.expression(default))
            if type(ref) is Ref and not ref.on_instance:
                found[parameter.arg] = perhaps(((walk.flow.live, ref),))
    return found


def _decorate(walk: Walk, function: Function, decorator: ast.expr) -> None:
    """Narrow the releases on which a function runs, by a version gate or a test's skip condition."""
    name = last_name(getattr(decorator, "func", None))
    if type(decorator) is not ast.Call:
        walk.expression(decorator)
    elif name in _SKIPPING and decorator.args:
        true, false, doubt = condition(walk, decorator.args[0])
        function.live &= true if _SKIPPING[name] else false
        function.sure -= doubt
    else:
        gate: Any = None
        if name == "register" and type(decorator.func) is ast.Attribute:
            earlier = only(walk.flow.scope.get(last_name(decorator.func.value)))
            gate = earlier.gate if type(earlier) is Function else None
        elif guards.gate_name(only(_peek(walk, decorator.func))) == "version_gate":
            gate = guards.Gate()
        if gate is None:
            walk.expression(decorator)
        else:
            gate.add(
                function,
                guards.gate_releases(decorator, walk.catalog),
                bool(decorator.args or decorator.keywords),
            )


def _peek(walk: Walk, node: ast.expr) -> Value:
    """The value of a dotted name from a package without a history. It is no use of that name."""
    if isinstance(node, ast.Attribute):
        owner = only(_peek(walk, node.value))
        return ((walk.flow.live, Foreign(f"{owner.path}.{node.attr}")),) if type(owner) is Foreign else None
    return walk.flow.scope.get(node.id) if isinstance(node, ast.Name) else None
