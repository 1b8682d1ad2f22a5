"""The uses that the walk finds in a file. Each says what the code does, and not whether that is wrong."""

from __future__ import annotations

import ast
from typing import Callable, Mapping, Sequence, Union

from tfcompat._records import NamedTuple
from tfcompat.upgrade._api.catalog import Catalog, Ref
from tfcompat.upgrade._api.releases import ReleaseSet
from tfcompat.upgrade._resolve.arguments import Call
from tfcompat.upgrade._resolve.effects import Effect
from tfcompat.upgrade._resolve.facts import Facts
from tfcompat.upgrade._resolve.places import Chain, Imported
from tfcompat.upgrade._resolve.values import (
    Class,
    Data,
    Function,
    Instance,
    OpOnArgument,
    Scope,
    Symbolic,
    Value,
)
from tfcompat.upgrade._source import Source


class Sight(NamedTuple):
    """Where a use stands, for a check that looks at the code around it."""

    source: Source
    catalog: Catalog
    facts: Facts  # as far as the walk has come
    scope: Scope
    function: Function | None

    def value(self, node: ast.AST) -> Value:
        return self.facts.value(node)

    @property
    def keras(self) -> Ref:
        """The package that an object of unknown type most likely comes from."""
        return self.catalog.module("tf_keras" if self.source.has(b"tf_keras") else "tensorflow")


class Import(NamedTuple):
    """A module or a name is imported from the API."""

    node: ast.AST
    ref: Ref
    is_module: bool
    spelled: Imported | None  # None for `importlib.import_module` and the like
    releases: ReleaseSet  # those that have the module that a name is taken from


class DottedName(NamedTuple):
    """``a.b.c`` spells an API name. Those that no release of TensorFlow lacks may be left out."""

    chain: Chain
    releases: ReleaseSet
    broken_imports: Mapping[str, ReleaseSet]  # where an earlier `import a.b` has failed already


class Mention(NamedTuple):
    """A dotted name is read or passed on, and not called. It is a ``DottedName`` too."""

    chain: Chain
    releases: ReleaseSet
    sight: Sight


class UnboundName(NamedTuple):
    """A bare name that only ``from module import *`` binds, and not on these releases."""

    node: ast.Name
    ref: Ref
    releases: ReleaseSet
    has_other_star: bool  # a star import from elsewhere may bind it


class Lookup(NamedTuple):
    """``getattr(owner, "name")``, with no default."""

    node: ast.Call
    owner: Ref
    member: Ref


class ApiCall(NamedTuple):
    """A function, class or method of the API is called."""

    call: Call
    alias_of: Ref | None  # if it is called through a variable: the ``Mention`` that was stored there
    symbolic: Symbolic | None  # the first argument that is a tensor of a functional model
    in_function: bool
    in_graph: bool  # inside `with graph.as_default():` or the like
    sight: Sight
    possible_symbolic: Symbolic | None = None  # where there is no ``symbolic``, one that an argument may be

    @property
    def function(self) -> Function | None:
        return self.sight.function


class IndirectCall(NamedTuple):
    """Arguments reach the API through ``functools.partial``, or a subclass that has no constructor."""

    call: Call


class RelayedCall(NamedTuple):
    """A class of the user's is called, and some keywords reach the API in its ``**kwargs``."""

    call: Call  # with those keywords alone
    name: str  # of that class


class ApiAssignment(NamedTuple):
    """An attribute of an instance of an API class is assigned. If that has an effect, it binds nothing."""

    target: ast.Attribute
    owner: Ref
    releases: ReleaseSet
    value: Value = None
    written: ast.expr | None = None  # the expression that is assigned, where the code shows one


class OwnAssignment(NamedTuple):
    """An attribute of an instance of one of the file's classes is assigned."""

    target: ast.Attribute
    cls: Class
    value: Value
    written: ast.expr | None = None
    function: Function | None = None


class ClassDefinition(NamedTuple):
    """A class is defined. The bodies of its methods have not been walked yet."""

    node: ast.ClassDef
    cls: Class


class LayerCall(NamedTuple):
    """A Keras layer or model is called. If it is an instance of an API class, that is an ``ApiCall`` too."""

    node: ast.Call
    layer: Ref | Instance
    base: Ref  # the API class that it is, or that it extends
    held: Mapping[ast.expr, Value]  # what each argument is
    symbolic: Symbolic | None  # the first argument that is, or holds, a tensor of a functional model
    function: Function | None
    sight: Sight


class DataAttribute(NamedTuple):
    """An attribute of a tensor, shape, weight, mask or log is read. A ``DataCall`` may follow."""

    node: ast.Attribute
    owner: Data | Symbolic
    sight: Sight


class DataCall(NamedTuple):
    """A method of one of those is called."""

    node: ast.Call
    method: ast.Attribute
    owner: Data | Symbolic
    sight: Sight


class DataItem(NamedTuple):
    """An item of one of those is read."""

    node: ast.Subscript
    owner: Data | Symbolic
    key: object  # a literal, or UNKNOWN
    sight: Sight


class DataComparison(NamedTuple):
    """One of those is an operand of a comparison, as in ``mask is None`` or ``"lr" in logs``."""

    node: ast.Compare
    operand: ast.expr
    owner: Data | Symbolic
    sight: Sight


class DataKey(NamedTuple):
    """One of those is the key of a dict or a subscript, or an item of a set."""

    node: ast.expr
    container: ast.expr
    owner: Data | Symbolic


class Method(NamedTuple):
    """One of the file's classes, which extends one of the API, defines a method."""

    cls: Class
    function: Function
    sight: Sight


class Watched(NamedTuple):
    """Syntax that a check may want to look at, once its parts have been walked, whatever their values.

    That is an attribute, a constant key or a call of a builtin that is watched for; a call of one of the
    user's instances, or of something unknown in a subclass of Keras's; a dict with a computed key; an
    operation between a tensor of a functional model and something unknown; the target into which such a
    tensor is unpacked; and each branch, loop, assertion and binary operation in a method whose name is
    watched for.
    """

    node: ast.AST
    sight: Sight


class WholeFile(NamedTuple):
    """The walk has ended."""

    source: Source
    catalog: Catalog
    facts: Facts


class UnknownAttribute(NamedTuple):
    """Attributes of an object of unknown type, of which the first or the last is watched for."""

    nodes: list[ast.Attribute]  # outermost first
    catalog: Catalog


class UnknownCall(NamedTuple):
    """A method that is watched for is called on an object of unknown type."""

    node: ast.Call
    method: ast.Attribute
    scope: Scope
    catalog: Catalog


class ForeignImport(NamedTuple):
    """One name of an import statement, from one of the judge's other ``packages``."""

    statement: ast.Import | ast.ImportFrom
    alias: ast.alias
    path: str
    sight: Sight


class ForeignName(NamedTuple):
    """``a.b.c`` spells a name from one of those."""

    nodes: list[ast.expr]  # each of its prefixes, shortest first
    base: str  # what the first of them is
    path: str
    sight: Sight


class ForeignCall(NamedTuple):
    """Something from one of those is given a tensor of a functional model."""

    node: ast.Call
    path: str  # that of an instance ends in "()"
    symbolic: Symbolic


class PassedFunction(NamedTuple):
    """A function of the API is an argument, so that code elsewhere may call it."""

    chain: Chain


class PassedToOp(NamedTuple):
    """A function of another of the user's files is given a tensor of a functional model, and hands it on."""

    node: ast.Call
    function_name: str
    op: OpOnArgument


class Stop(NamedTuple):
    """The module raises or exits while it is imported, on these releases."""

    node: ast.stmt
    releases: ReleaseSet


Use = Union[
    Import,
    DottedName,
    Mention,
    UnboundName,
    Lookup,
    ApiCall,
    IndirectCall,
    RelayedCall,
    ApiAssignment,
    OwnAssignment,
    ClassDefinition,
    LayerCall,
    DataAttribute,
    DataCall,
    DataItem,
    DataComparison,
    DataKey,
    Method,
    Watched,
    WholeFile,
    UnknownAttribute,
    UnknownCall,
    ForeignImport,
    ForeignName,
    ForeignCall,
    PassedFunction,
    PassedToOp,
    Stop,
]


class Judge(NamedTuple):
    """Whoever receives the uses. It answers at once, as a use that fails in a ``try`` picks a branch."""

    effects_of: Callable[[Use], Sequence[Effect]]
    watched: frozenset[str]  # names that matter even on an object of unknown type
    # False promises that no call of that callee, with as many positionals and those keywords, has an effect
    # unless it takes a Keras tensor, shape, weight or the like. The walk then skips it, as it does most.
    may_concern: Callable[[Call], bool]
    packages: frozenset[str] = frozenset()  # top-level ones, without a history, whose names it looks at
