"""The syntax around a node: what encloses it, where its variable is assigned, and where that is read."""

from __future__ import annotations

import ast
import collections
import weakref
from typing import Any, Callable, Hashable, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._resolve import objects, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Function, Instance, only
from tfcompat.upgrade._source import Source

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_LONGEST_CHAIN = 5
_LONGEST_LINE = 120
_built: weakref.WeakKeyDictionary[Source, Surroundings] = weakref.WeakKeyDictionary()


def around(source: Source) -> Surroundings:
    """It takes a pass over the file, so ask only once a pattern is half seen."""
    if source not in _built:
        _built[source] = Surroundings(source.tree)
    return _built[source]


class Surroundings:
    def __init__(self, tree: ast.Module) -> None:
        self.parents: dict[ast.AST, Any] = {}
        self.calls: dict[str, list[ast.Call]] = collections.defaultdict(list)  # by the callee's last name
        self.functions: dict[str, list[ast.FunctionDef]] = {}  # by name
        self._scopes: dict[ast.AST, ast.AST] = {}
        self._locals: set[tuple[ast.AST, str]] = set()
        self._occurrences: dict[Hashable, list[Any]] = collections.defaultdict(list)
        self._unsorted: dict[str, list[Any]] = collections.defaultdict(list)  # by name, until it is asked for
        self._reads: dict[Hashable, list[ast.expr]] = {}
        self._writes: dict[Hashable, list[Any]] = {}
        self._method_calls: dict[Hashable, list[ast.Call]] = {}
        self._scopes[tree] = tree
        pending: list[Any] = [tree]
        while pending:
            node = pending.pop()
            kind, scope = type(node), self._scopes[node]
            if kind is ast.Name or kind is ast.arg:
                name = node.id if kind is ast.Name else node.arg
                self._unsorted[name].append(node)
                if kind is ast.arg or type(node.ctx) is not ast.Load:
                    self._locals.add((scope, name))
            elif kind is ast.Attribute:
                self._unsorted["." + node.attr].append(node)
            elif kind is ast.Call:
                self.calls[last_name(node.func)].append(node)
            elif kind in FUNCTIONS:
                scope = node
                if kind is ast.FunctionDef:
                    self.functions.setdefault(node.name, []).append(node)
            if kind is not ast.Name and kind is not ast.Constant:
                for child in reversed(_children(node)):
                    self.parents[child], self._scopes[child] = node, scope
                    pending.append(child)

    def scope(self, node: ast.AST) -> Any:
        """The function that it stands in, or the module."""
        return self._scopes[node]

    def ancestors(self, node: ast.AST) -> Iterator[Any]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def enclosing(self, node: ast.AST, *kinds: type) -> Any:
        return next((each for each in self.ancestors(node) if isinstance(each, kinds)), None)

    def variable(self, node: Any) -> Hashable:
        """Equal for the nodes that spell one variable, or one attribute of ``self``. None for any other."""
        if type(node) is ast.Attribute:
            return (self.enclosing(node, ast.ClassDef), "." + node.attr) if is_self(node.value) else None
        if type(node) not in (ast.Name, ast.arg):
            return None
        name, scope = getattr(node, "arg", None) or node.id, self._scopes[node]
        while (scope, name) not in self._locals and scope in self.parents:
            scope = self._scopes[scope]
        return scope, name

    def _spellings(self, node: ast.AST) -> list[Any]:
        variable: Any = self.variable(node)
        if variable is None:
            return []
        for each in self._unsorted.pop(variable[1], ()):
            self._occurrences[self.variable(each)].append(each)
        return self._occurrences[variable]

    def reads(self, node: ast.AST) -> list[ast.expr]:
        variable = self.variable(node)
        if variable not in self._reads:
            self._reads[variable] = [each for each in self._spellings(node) if _is_read(each)]
        return self._reads[variable]

    def writes(self, node: ast.AST) -> list[Any]:
        """A parameter counts as one."""
        variable = self.variable(node)
        if variable not in self._writes:
            self._writes[variable] = [each for each in self._spellings(node) if not _is_read(each)]
        return self._writes[variable]

    def assigned(self, target: Any) -> Any:
        """What a plain assignment gives to this target."""
        statement = self.parents[target]
        if type(statement) is ast.Tuple:
            whole = self.assigned(statement)
            fits = type(whole) is ast.Tuple and len(whole.elts) == len(statement.elts)
            return whole.elts[statement.elts.index(target)] if fits else None
        return statement.value if type(statement) in (ast.Assign, ast.AnnAssign) else None

    def target(self, value: ast.AST) -> Any:
        """The one variable to which this expression is assigned."""
        parent = self.parents[value]
        statement = self.parents[parent] if type(parent) is ast.Tuple else parent
        if type(statement) is not ast.Assign or len(statement.targets) > 1:
            return None
        targets = getattr(statement.targets[0], "elts", statement.targets)
        return next((each for each in targets if self.assigned(each) is value and self.variable(each)), None)

    def uses(self, value: Any) -> list[ast.expr]:
        """The reads of the variable to which an expression is assigned, or else the expression itself."""
        target = self.target(value)
        return self.reads(target) if target else [value]

    def definition(self, node: Any) -> Any:
        """The expression behind a variable that is assigned once; otherwise the node itself."""
        for _ in range(_LONGEST_CHAIN):
            writes = self.writes(node)
            value = self.assigned(writes[0]) if len(writes) == 1 else None
            if value is None:
                break
            node = value
        return node

    def latest(self, node: Any) -> Any:
        """As ``definition``, but of several assignments in the node's scope it takes the last one above."""
        above = [
            each
            for each in self.writes(node)
            if self.scope(each) is self.scope(node) and each.lineno < node.lineno
        ]
        return self.definition(above and self.assigned(above[-1]) or node)

    def producer(self, node: Any) -> Any:
        """What the statements before this one last assigned to a variable, or the node itself."""
        if type(node) is not ast.Name:
            return node
        start = start_of(self.enclosing(node, ast.stmt))
        above = [each for each in self.writes(node) if start_of(each) < start]
        last = max(above, key=start_of, default=None)
        return last and self.assigned(last) or node

    def call_of(self, callee: ast.AST) -> ast.Call | None:
        parent = self.parents.get(callee)
        return parent if type(parent) is ast.Call and parent.func is callee else None

    def call_taking(self, value: ast.AST) -> ast.Call | None:
        parent = self.parents.get(value)
        parent = self.parents[parent] if type(parent) is ast.keyword else parent
        return parent if type(parent) is ast.Call and parent.func is not value else None

    def method_calls(self, receiver: Any, *names: str) -> list[ast.Call]:
        """The calls of these methods on the same variable, in the order of the file."""
        key = self.variable(receiver), names
        if key not in self._method_calls:
            attributes = (self.parents[each] for each in self.reads(receiver))
            calls = (self.call_of(each) for each in attributes if getattr(each, "attr", None) in names)
            self._method_calls[key] = list(filter(None, calls))
        return self._method_calls[key]


def _children(node: ast.AST) -> list[ast.AST]:
    """As ``ast.iter_child_nodes`` without the contexts, and with short cuts for the commonest nodes."""
    if type(node) is ast.Attribute or type(node) is ast.keyword:
        return [node.value]
    if type(node) is ast.Call:
        return [node.func, *node.args, *node.keywords]
    if type(node) is ast.Assign:
        return [*node.targets, node.value]
    children = []
    for name in node._fields:
        value = getattr(node, name, None)
        if type(value) is list:
            children += [each for each in value if isinstance(each, ast.AST)]
        elif name != "ctx" and isinstance(value, ast.AST):
            children.append(value)
    return children


def _is_read(node: Any) -> bool:
    return type(getattr(node, "ctx", None)) is ast.Load


def start_of(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def is_self(node: Any) -> bool:
    return getattr(node, "id", None) == "self"


def argument(call: ast.Call, name: str, position: int | None = None) -> Any:
    """The expression that is passed for a parameter, or None."""
    if position is not None and position < len(call.args):
        return (
            None
            if any(type(each) is ast.Starred for each in call.args[: position + 1])
            else call.args[position]
        )
    return next((word.value for word in call.keywords if word.arg == name), None)


def applied(callee: Any) -> Any:
    """The function in ``op(function)``, as an earlier run of `fix` wrote it. Any other callee is itself."""
    is_wrapped = type(callee) is ast.Call and last_name(callee.func) == "op" and callee.args
    return callee.args[0] if is_wrapped else callee


def parameters(function: Function | None) -> list[str]:
    """Its positional ones, without ``self``."""
    return [each.arg for each in function.node.args.args[bool(function.receiver) :]] if function else []


def inside(function: Any) -> Iterator[Any]:
    """The nodes of a function's body, without those of the functions in it."""
    pending = list(function.body) if isinstance(function.body, list) else [function.body]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            pending += ast.iter_child_nodes(node)


def results(function: Any) -> list[ast.expr]:
    if type(function) is ast.Lambda:
        return [function.body]
    return [node.value for node in inside(function) if type(node) is ast.Return and node.value]


def own_function(sight: uses.Sight, node: Any) -> Any:
    """The lambda or the definition in this file that an expression stands for."""
    held = only(sight.value(node)) if node else None
    if type(held) is Function:
        return None if held.home else held.node
    node = around(sight.source).definition(node) if type(node) is ast.Name else node
    return node if type(node) is ast.Lambda else None


def named(sight: uses.Sight, node: Any) -> Any:
    """What a dotted name stands for, in code that the walk has not reached yet."""
    if type(node) is ast.Attribute:
        owner = named(sight, node.value)
        return owner.attr(node.attr) if type(owner) is Ref and not owner.on_instance else None
    return only(sight.scope.get(node.id)) if type(node) is ast.Name else None


def class_made(sight: uses.Sight, node: Any, name: str = usage.LAYER) -> Ref | None:
    """As ``api_class``, for a call of a class in code that the walk has not reached yet."""
    cls = named(sight, node.func) if type(node) is ast.Call else None
    if type(cls) is Class:
        return objects.extends(cls, name)
    return cls if type(cls) is Ref and cls.kind("class") and cls.inherits(name) else None


def _walked(sight: uses.Sight, node: Any) -> Any:
    return only(sight.value(node))


def first_layer(model: Any, code: Surroundings) -> ast.Call | None:
    """The call that makes the first layer of a Sequential model, unless the code builds that model itself."""
    made = code.definition(model)
    if (
        type(made) is not ast.Call
        or last_name(made.func) != "Sequential"
        or code.method_calls(model, "build")
    ):
        return None
    layers = getattr(argument(made, "layers", 0), "elts", None) or [
        argument(call, "layer", 0) for call in code.method_calls(model, "add")
    ]
    first = code.definition(layers[0]) if layers and layers[0] else None
    return first if type(first) is ast.Call else None


def starts_sequential(layer: ast.Call, code: Surroundings) -> bool:
    for use in code.uses(layer):
        parent = code.parents[use]
        taker: Any = code.call_taking(parent if type(parent) in (ast.List, ast.Tuple) else use)
        if taker:
            model = (
                getattr(taker.func, "value", None)
                if last_name(taker.func) == "add"
                else code.target(taker) or taker
            )
            if first_layer(model, code) is layer:
                return True
    return False


def last_dense(compiling: ast.Call, code: Surroundings) -> ast.Call | None:
    """The dense layer that is written last before a call, and so most likely ends its model."""
    above = [each for each in code.calls["Dense"] if each.lineno <= compiling.lineno]
    return max(above, key=start_of, default=None)


def api_class(sight: uses.Sight, node: ast.AST, name: str = usage.LAYER) -> Ref | None:
    """For an expression that is an instance of the class ``name``, the API class that it is or extends."""
    held = only(sight.value(node))
    if type(held) is Instance:
        return objects.extends(held.of, name)
    return held.of_class if type(held) is Ref and held.of_class and held.inherits(name) else None


def enclosing_class(function: Function | None, name: str = usage.LAYER) -> Ref | None:
    """If this is a method of a subclass of ``name``, the API class that it extends."""
    return objects.extends(function.owner, name) if function and function.owner else None


def type_test(cls: ast.expr, sight: uses.Sight) -> ast.Call | None:
    """The ``isinstance`` call that tests for this class alone. Its line spares most files a pass."""
    start = sight.source.span(cls)[0]
    if b"isinstance(" not in sight.source.code[max(0, start - _LONGEST_LINE) : start]:
        return None
    test = around(sight.source).call_taking(cls)
    return test if test and last_name(test.func) == "isinstance" else None


def tensorflow_calls(
    sight: uses.Sight, expression: ast.AST, resolve: Callable[[uses.Sight, Any], Any] = _walked
) -> Iterator[ast.Call]:
    """The calls in an expression that give a tensor, but not those only asked for a shape or type."""
    pending = [expression]
    while pending:
        node = pending.pop()
        if type(node) is ast.Call:
            callee = resolve(sight, node.func)
            if type(callee) is Ref and objects.gives_tensor(callee):
                yield node
        elif type(node) is ast.Compare and isinstance(node.ops[0], (ast.Is, ast.IsNot)):
            continue
        elif not isinstance(node, (ast.Attribute, *FUNCTIONS)):
            pending += ast.iter_child_nodes(node)
