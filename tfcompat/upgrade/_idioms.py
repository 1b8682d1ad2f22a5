"""Patterns that the walk knows by their shape: reflection, gates, and how Keras objects are used."""

from __future__ import annotations

import ast
import functools
import re
from typing import TYPE_CHECKING, Any

from tfcompat._rules import ChangedMeaning, Removed, Renamed, all_rules, graph_mode, usage
from tfcompat._rules.platforms import KERAS_3, TF_2

from . import _guards
from . import _problems as kinds
from ._arguments import Call, dict_keys, literal
from ._calls import judge_call
from ._catalog import Ref, is_under
from ._flow import ATTRIBUTE_ERROR, missing
from ._problems import Chain, Problem
from ._values import (
    NONE,
    Class,
    Constant,
    Fact,
    Foreign,
    Function,
    Instance,
    Keywords,
    Symbolic,
    Value,
    merge,
    only,
    restrict,
    varies_by_release,
)

if TYPE_CHECKING:
    from ._expressions import Expressions

VERSION_NAME = re.compile(r"(?i)ver|major|minor|^_*(?:is_)?(?:tf|keras)")
BUILTINS = frozenset({"super", "hasattr", "getattr", "setattr", "dir", "__import__"})
_KERAS_2_VARIABLE = "TF_USE_LEGACY_KERAS"
_EXPECTING = frozenset({"suppress", "raises", "assertRaises", "assertRaisesRegex", "assertRaisesRegexp"})
_SKIPPING = {"skipIf": False, "skipif": False, "skipUnless": True}
_NEVER_CAUGHT: frozenset[str] = frozenset()


def _last_name(node: Any) -> str:
    return getattr(node, "attr", None) or getattr(node, "id", "")


# Values


def api_base(cls: Class, name: str, skip: int = 0) -> tuple[Value, bool]:
    """Where a member comes from: its value in the file's own classes, or else (True) the API class to ask."""
    if not skip and name in cls.members:
        return cls.members[name], False
    for index, base in enumerate(cls.bases):
        parent = only(base)
        if type(parent) is Class:
            found = api_base(parent, name)
            if found[0] is not None or name in parent.members:
                return found
            if parent.bases:
                break
        elif base and all(type(thing) is Ref for _, thing in base):
            # A later base may supply what this one lacks, and then only it can be asked.
            is_last = index + 1 == len(cls.bases)
            if (
                is_last
                or name == "__init__"
                or all(ref.attr(name).present & ~ref.attr(name).absent == ref.present for _, ref in base)
            ):
                return base, True
            break
        else:
            break
    return None, False


def _extends(cls: Class, name: str) -> Ref | None:
    """The API class through which this one extends the class that ``name`` stands for."""
    for base in cls.bases:
        parent = only(base)
        found = _extends(parent, name) if type(parent) is Class else parent
        if type(found) is Ref and found.catalog.is_tensorflow and found.inherits(name):
            return found
    return None


def is_object(value: Value) -> bool:
    return bool(value) and all(
        type(thing) in (Instance, Symbolic) or (type(thing) is Ref and thing.of_class)
        for _, thing in value or ()
    )


def is_module(value: Value) -> bool:
    return any(type(thing) is Ref and thing.kind("module") for _, thing in value or ())


def instance_of(annotation: Value) -> Value:
    cls = only(annotation)
    return ((-1, cls.kin()),) if type(cls) is Ref and cls.kind("class") else None


def entered(value: Value) -> Value:
    """What ``with ... as name`` binds: a session or a tape gives itself, but a scope may not."""
    thing = only(value)
    return (
        value if type(thing) is Ref and thing.of_class and thing.path.endswith(("Session", "Tape")) else None
    )


def enters_graph(node: ast.expr) -> bool:
    return type(node) is ast.Call and _last_name(node.func) in graph_mode.ENTERS_GRAPH


def expected_errors(node: ast.expr) -> list[ast.expr]:
    return node.args if type(node) is ast.Call and _last_name(node.func) in _EXPECTING else []


def returns_a_fact(function: Function) -> bool:
    things = [thing for _, thing in function.returns or ()]
    if function.returns is None:
        return len(function.node.body) <= 3 and bool(VERSION_NAME.search(function.node.name))
    return any(type(thing) is Fact for thing in things) or (
        varies_by_release(function.returns) and all(type(thing) is Constant for thing in things)
    )


def held_by(ref: Ref) -> Ref | None:
    """What an attribute such as ``model.optimizer`` holds."""
    owner, held = usage.HELD.get(ref.name, ("", ""))
    if (
        owner
        and ref.catalog.is_tensorflow
        and ref.parent
        and ref.parent.of_class
        and ref.parent.inherits(owner)
    ):
        return ref.catalog.attribute(ref.respell(held)).kin()
    return None


# Reflection


def call_builtin(walk: Expressions, name: str, node: ast.Call, arguments: list[Value]) -> Value:
    if name == "super":
        function = walk.function
        if function is None or function.owner is None or function.receiver != "instance":
            return None
        if node.args and _last_name(node.args[0]) not in (function.owner.name, "__class__"):
            return None
        return ((walk.live, Instance(function.owner, 1)),)
    if name == "__import__":
        path = literal(node.args[0]) if len(node.args) == 1 and not node.keywords else None
        return _import_by_name(walk, node, path.partition(".")[0]) if type(path) is str else None

    owners = arguments[0] if node.args else None
    if not any(type(thing) in (Ref, Instance) for _, thing in owners or ()):
        return None
    attribute = literal(node.args[1]) if len(node.args) > 1 else None
    ref = only(owners)
    if name == "setattr":
        if type(attribute) is str:
            walk.assigned.add(attribute)
            if type(ref) is Ref:
                walk.patched.add(f"{ref.path}.{attribute}")
        return None
    if type(ref) is Instance:
        base, is_api = api_base(ref.of, attribute) if type(attribute) is str else (None, False)
        # Mostly a test for an attribute of the class's own, which is no guard.
        walk.probes += is_api and any(each.instance().attr(attribute).present for _, each in base or ())
        return None
    if name != "getattr" or type(ref) is not Ref or type(attribute) is not str:
        walk.probes += name != "getattr"
        return None
    member = ref.attr(attribute)
    walk.note_use(member, walk.live)
    if len(node.args) == 2:
        if member.absent & ~ref.absent:
            walk.note(missing(kinds.MISSING_NAME, node, member, member.absent & ~ref.absent), ATTRIBUTE_ERROR)
        return ((walk.live, member),)
    walk.probes += 1
    default = node.args[2]
    fallback = (
        ((-1, Constant(default.value) if default.value is not None else NONE),)
        if type(default) is ast.Constant
        else arguments[2]
    )
    return merge(
        restrict(((-1, member),), walk.live & ~member.absent), restrict(fallback, walk.live & ~member.present)
    )


def _import_by_name(walk: Expressions, node: ast.Call, path: Any, required: bool = True) -> Value:
    if type(path) is not str or path.partition(".")[0] not in walk.catalog.api.roots:
        return None
    walk.imports_api = True
    ref = walk.catalog.module(path)
    walk.note_use(ref, walk.live)
    if ref.absent and required:
        walk.note(missing(kinds.MISSING_MODULE, node, ref, ref.absent), frozenset({"ImportError"}))
    return ((walk.live, ref),)


def call_foreign(
    walk: Expressions, path: str, node: ast.Call, arguments: list[Value], problems: list[Problem]
) -> Value:
    if path in ("importlib.import_module", "pytest.importorskip") and node.args:
        return _import_by_name(walk, node, literal(node.args[0]), path.startswith("importlib"))
    if path == "tfcompat.legacy.enable":
        walk.enables_legacy = True
        return _import_by_name(walk, node, "tensorflow")
    if path == "functools.partial" and node.args:
        function = only(arguments[0])
        if type(function) is Ref:
            call = Call(node, function, None, walk.scope, 1)
            call.partial = True
            problems += judge_call(call)
    elif path in ("os.environ.setdefault", "os.putenv") and len(node.args) == 2:
        _set_variable(walk, *node.args)
    elif path == "os.environ.update":
        for word in node.keywords:
            _set_variable(walk, ast.Constant(word.arg), word.value)
        for mapping in node.args:
            if type(mapping) is ast.Dict and dict_keys(mapping):
                for key, value in zip(mapping.keys, mapping.values):
                    _set_variable(walk, key, value)
    return None


def _set_variable(walk: Expressions, name: Any, value: ast.expr) -> None:
    if name is not None and literal(name) == _KERAS_2_VARIABLE:
        text = literal(value)
        walk.selects_keras_2 = type(text) is not str or text in ("1", "true", "True")


def assign_item(walk: Expressions, target: ast.Subscript, owner: Value) -> None:
    thing = only(owner)
    if type(thing) is Keywords:
        key = literal(target.slice)
        thing.complete &= type(key) is str
        thing.names |= {key} if type(key) is str else set()
    elif thing == Foreign("os.environ"):
        _set_variable(walk, target.slice, walk.assigned_node)


def assign_attribute(walk: Expressions, target: ast.Attribute, owners: Value, value: Value) -> None:
    name = target.attr
    for releases, owner in owners or ():
        if type(owner) is Instance:
            attributes = owner.of.attributes
            attributes[name] = merge(restrict(attributes.get(name, ()), -1), restrict(value, walk.live))
            _judge_layer_variable(walk, target, owner.of, only(value))
        elif type(owner) is Ref and not owner.on_instance:
            walk.patched.add(f"{owner.path}.{name}")
        elif type(owner) is Ref:
            member = owner.attr(name)
            if isinstance(member.name_rule()[0], Renamed) and member.absent & ~owner.absent:
                what = f"assigning to `{member.shown}` has no effect"
                problem = Problem(kinds.MISSING_NAME, target, member, what, 0, member.absent & ~owner.absent)
                problem.name = Chain([target.value, target], [owner, member])
                problem.narrow(releases)
                walk.note(problem, _NEVER_CAUGHT)
                return
    walk.assigned.add(name)


# Decorators


def decorate(walk: Expressions, function: Function, decorator: ast.expr) -> None:
    """Narrow the releases on which a function runs, by a version gate or a test's skip condition."""
    name = _last_name(getattr(decorator, "func", None))
    if type(decorator) is not ast.Call:
        walk.expression(decorator)
    elif name in _SKIPPING and decorator.args:
        true, false, doubt = walk.condition(decorator.args[0])
        function.live &= true if _SKIPPING[name] else false
        function.sure &= ~doubt
    else:
        gate: Any = None
        if name == "register" and type(decorator.func) is ast.Attribute:
            earlier = only(walk.scope.get(_last_name(decorator.func.value)))
            gate = earlier.gate if type(earlier) is Function else None
        elif _guards.gate_name(only(walk.peek(decorator.func))) == "version_gate":
            gate = _guards.Gate()
        if gate is None:
            walk.expression(decorator)
        else:
            gate.add(
                function,
                _guards.gate_releases(decorator, walk.catalog),
                bool(decorator.args or decorator.keywords),
            )


# Keras and graph mode


def after_api_call(
    walk: Expressions, call: Call, arguments: list[Value], releases: int, problems: list[Problem]
) -> Value:
    """What a call of the API returns. Adds the problems that hang on its context."""
    ref = call.ref
    if call.forwards:
        return None
    if ref.catalog.is_tensorflow:
        role = _role(ref)
        if role:
            _note_role(walk, call, role, problems)
        if role == "input":
            return ((releases, Symbolic(ref)),)
        symbolic = next((value for value in arguments if value and type(only(value)) is Symbolic), None)
        if symbolic and not ref.kind("class"):
            return _pass_symbolic(call, symbolic, problems)
    result = _result(ref)
    return result and ((releases, result),)


@functools.lru_cache(maxsize=None)
def _role(ref: Ref) -> str:
    if ref.canonical in usage.MAKES_SYMBOLIC:
        return "input"
    if ref.name in graph_mode.TURNS_EAGER_OFF + graph_mode.TURNS_EAGER_ON:
        return "switch"
    is_old = ".compat.v1." in ref.path or ref.name in ("gradients", "hessians")
    return "graph" if is_old and not ref.on_instance and graph_mode.needs_graph_mode(ref.canonical) else ""


def _note_role(walk: Expressions, call: Call, role: str, problems: list[Problem]) -> None:
    ref = call.ref
    if role == "switch":
        walk.disables_eager |= ref.name in graph_mode.TURNS_EAGER_OFF
        walk.enables_eager |= ref.name in graph_mode.TURNS_EAGER_ON
    elif role == "graph" and not walk.in_graph and "graph" not in call.keywords:
        what = f"`{ref.shown}` needs graph mode, which is off by default"
        problem = Problem(kinds.GRAPH_MODE, call.node, ref, what, ref.mask(TF_2) & ~ref.absent)
        problem.certain = False  # Another module may have turned it on.
        if walk.function is not None or not graph_mode.refuses_eager(ref.canonical):
            problem.old, problem.only_in_old_code = ref.catalog.tf_1, True
        problems.append(problem)


@functools.lru_cache(maxsize=None)
def _result(ref: Ref) -> Ref | None:
    if ref.kind("class"):
        return ref.instance()
    if not ref.catalog.is_tensorflow or ref.parent is None:
        return None
    owner = ref.parent.of_class or ref.parent
    if ref.name in usage.DATASET_METHODS and owner.inherits(usage.DATASET):
        return ref.catalog.attribute(owner.path.rpartition(".")[0] + ".Dataset").kin()
    is_method = ref.on_instance and owner.inherits(usage.MODEL)
    name = usage.returned_by(f"{usage.MODEL}.{ref.name}" if is_method else ref.canonical)
    return ref.catalog.attribute(ref.respell(name)).kin() if name else None


def _pass_symbolic(call: Call, symbolic: Value, problems: list[Problem]) -> Value:
    ref = call.ref
    if ref.of_class:
        return symbolic if ref.inherits(usage.LAYER) else None
    if ref.on_instance or ref.canonical in usage.READS_SYMBOLIC:
        return None
    if is_under(ref.canonical, "tf.keras") and not is_under(ref.canonical, "tf.keras.backend"):
        return (
            symbolic
            if is_under(ref.canonical, "tf.keras.layers", "tf.keras.ops", "tf.keras.activations")
            else None
        )
    is_op = any("name" in shape.keywords for shape in ref.shapes)
    if not (is_op or is_under(ref.canonical, "tf.keras.backend", "tf.image")):
        return None
    what = f"`{ref.shown}` refuses the tensors of a functional model"
    problem = Problem(
        kinds.KERAS_TENSOR, call.node, ref, what, only(symbolic).made_by.mask(KERAS_3) & ~ref.absent
    )
    problem.advice = "use its counterpart in `keras.ops`, or call it inside a layer"
    problem.certain = is_op
    problems.append(problem)
    return symbolic


def call_own_layer(instance: Instance, arguments: list[Value]) -> Value:
    symbolic = next((value for value in arguments if value and type(only(value)) is Symbolic), None)
    return symbolic if symbolic and _extends(instance.of, usage.LAYER) else None


def _judge_layer_variable(walk: Expressions, target: ast.Attribute, cls: Class, held: Any) -> None:
    if type(held) is Ref and held.of_class and held.path == "tensorflow.Variable":
        base = _extends(cls, usage.LAYER)
        if base is not None:
            what = "a layer does not count a `tf.Variable` among its weights, so does not train or save it,"
            problem = Problem(kinds.UNTRACKED_VARIABLE, target, held, what, 0, base.mask(KERAS_3))
            problem.advice = "use `self.add_weight` or `keras.Variable`"
            walk.note(problem, _NEVER_CAUGHT)


def judge_override(walk: Expressions, cls: Class, function: Function) -> None:
    """A method that overrides one that was renamed is no longer called by the framework."""
    name = function.node.name
    if name in _renamed_methods():
        base, is_api = api_base(cls, name, 1)
        ref = only(base)
        if is_api and type(ref) is Ref:
            member = ref.instance().attr(name)
            rule = member.name_rule()[0]
            new = rule.replacement.rpartition(".")[2] if isinstance(rule, Renamed) else name
            if new not in cls.members and not new.startswith("__") and member.kind("method"):
                what = f"nothing in Keras calls an override of `{member.shown}`"
                problem = Problem(
                    kinds.UNUSED_OVERRIDE, function.node, member, what, 0, member.absent & ~ref.absent
                )
                problem.advice = f"name it `{new}`"
                walk.note(problem, _NEVER_CAUGHT)


@functools.lru_cache(maxsize=None)
def _renamed_methods() -> frozenset[str]:
    rules = (rule for rule in all_rules() if isinstance(rule, Renamed))
    return frozenset(symbol.rpartition(".")[2] for rule in rules for symbol in rule.symbols)


@functools.lru_cache(maxsize=None)
def _lost_model_methods() -> frozenset[str]:
    """Lost methods of Keras models that hardly any other class has."""
    rules = (rule for rule in all_rules() if isinstance(rule, (Renamed, Removed)))
    symbols = (symbol.rpartition(".") for rule in rules for symbol in rule.symbols)
    names = (name for owner, _, name in symbols if owner in (usage.MODEL, usage.SEQUENTIAL))
    return frozenset(name for name in names if name.endswith(("_generator", "_classes")))


def judge_unresolved(walk: Expressions, nodes: list[ast.Attribute]) -> None:
    """Attributes, outermost first, of an object of unknown type."""
    node, innermost = nodes[0], nodes[-1]
    catalog = walk.catalog
    if not catalog.is_tensorflow:
        return
    if node.attr in _lost_model_methods():
        member = catalog.attribute("tensorflow.keras.Sequential").kin().attr(node.attr)
        problem = missing(kinds.MISSING_NAME, node, member, member.absent)
        problem.what, problem.sure = f"if this is a Keras model, it has no `{node.attr}`", 0
        walk.note(problem, ATTRIBUTE_ERROR)
    elif innermost.attr == "value" and type(innermost.value) is ast.Subscript:
        shape = innermost.value.value
        if _last_name(getattr(shape, "func", shape)) == ("get_shape" if type(shape) is ast.Call else "shape"):
            what = "a dimension of a shape is an int or None, without `.value`,"
            problem = Problem(kinds.DIMENSION_VALUE, innermost, None, what, catalog.mask(TF_2))
            problem.advice, problem.certain = "leave out `.value`", False
            walk.note(problem, ATTRIBUTE_ERROR)


def judge_reference(walk: Expressions, chains: list[tuple[int, Chain]]) -> None:
    """A function that is passed on, not called, still changes with its name's meaning."""
    for releases, chain in chains:
        ref = chain.refs[-1]
        for rule, fails, silent in _unconditional_changes(ref):
            problem = Problem(
                rule.id, chain.nodes[-1], ref, f"`{ref.shown}` means something else", 0, fails | silent
            )
            problem.rule, problem.name = rule, chain
            problem.old, problem.refused = ref.present & ~(fails | silent), ref.absent
            problem.narrow(releases & ~ref.absent)
            walk.note(problem, _NEVER_CAUGHT)


@functools.lru_cache(maxsize=None)
def _unconditional_changes(ref: Ref) -> list[Any]:
    if not ref.kind("function"):
        return []
    return [each for each in ref.rules if isinstance(each.rule, ChangedMeaning) and not each.rule.only_if]
