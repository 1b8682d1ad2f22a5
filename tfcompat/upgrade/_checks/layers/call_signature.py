"""The ``call`` of a subclass relies on Keras 2 to fill in ``training`` or ``mask``, or to pass a shape."""

from __future__ import annotations

import ast
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat._rules.platforms import KERAS_3
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.surroundings import argument, inside, parameters
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import data, objects, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Function, Instance, Symbolic

_FILLED_IN = ("training", "mask")
_TAKE_SHAPES = ("build", "compute_output_shape")
_BUILD_NOTHING = ("Layer", "Activation", "Dropout", "ReLU", "Lambda")


def _required(method: Function) -> list[ast.arg]:
    given = method.node.args
    return given.args[2 : len(given.args) - len(given.defaults)]


def _give_defaults(editor: Editor, method: Function) -> None:
    """The parameters after the first that is filled in need a default too."""
    if method.home:
        raise Unsafe
    required = _required(method)
    first = next(index for index, each in enumerate(required) if each.arg in _FILLED_IN)
    for each in required[first:]:
        editor.surround(each, "", " = None" if each.annotation else "=None")


def _shaped_arguments(cls: Class, base: Ref) -> list[str]:
    """The arguments of ``call`` whose shapes Keras 3 passes by name to a method that the class inherits."""
    inherited = (base.instance().attr(name) for name in _TAKE_SHAPES if not cls.method(name))
    shapes = (each.shape((each.present & base.mask(KERAS_3)).newest()) for each in inherited)
    names = (name for each in shapes if each and len(each.positional) > 1 for name in each.positional)
    return list(dict.fromkeys(name[: -len("_shape")] for name in names if name.endswith("_shape")))


def _judge_names(method: Function, cls: Class, base: Ref) -> Iterator[Problem]:
    node, names = method.node, parameters(method)
    shaped = _shaped_arguments(cls, base)
    lacking = [name for name in shaped if name not in (each.arg for each in method.parameters)]
    if not (lacking and names):
        return

    def rename_first(editor: Editor) -> None:
        is_taken = any(getattr(each, "id", "") == shaped[0] for each in ast.walk(node))
        if lacking != shaped[:1] or is_taken or editor.source.has(f"({names[0]}=".encode()):
            raise Unsafe
        start = editor.source.span(node.args.args[1])[0]
        editor.replace_between(start, start + len(names[0].encode()), shaped[0])
        editor.insert_before(node.body[bool(ast.get_docstring(node))], f"{names[0]} = {shaped[0]}")

    listed = ", ".join(f"`{name}`" for name in lacking)
    what = f"`call` must have {listed} among its parameters, as `{base.shown}` asks for shapes by name,"
    yield found(
        "call-parameter-names", node.args.args[1], base, what=what, certain=False, rewrite=rename_first
    )


def _judge_method(use: uses.Method) -> Iterator[Problem]:
    method, node = use.function, use.function.node
    base = objects.extends(use.cls, usage.LAYER) if node.name in ("call", "compute_mask") else None
    if base is None:
        return
    if node.name == "call":
        yield from _judge_names(method, use.cls, base)
    names = parameters(method)
    unfilled = [each for each in _required(method) if each.arg in _FILLED_IN]
    if node.name == "call" and unfilled:
        yield found(
            "required-training",
            unfilled[0],
            base,
            age=COMMON,
            certain=False,
            rewrite=lambda editor: _give_defaults(editor, method),
        )
    if node.name == "call" and node.args.kwarg and "training" not in names:
        for each in inside(node):
            if _looks_up_training(each, node.args.kwarg.arg):
                yield found("training-in-kwargs", each, base, age=COMMON)
    if node.name == "call" and node.args.vararg and not names and base.name not in _BUILD_NOTHING:
        if not use.cls.method("build") and not base.inherits(usage.MODEL):
            yield found("call-without-inputs", node.args.vararg, base, certain=False)
    if "mask" in names[1:]:
        yield from _mask_of_several_inputs(node, names[0], base)


def _looks_up_training(node: Any, options: str) -> bool:
    if type(node) is ast.Subscript and type(node.ctx) is ast.Load:
        return last_name(node.value) == options and literal(node.slice) == "training"
    is_lookup = type(node) is ast.Call and last_name(node.func) in ("get", "pop") and bool(node.args)
    return (
        is_lookup
        and last_name(getattr(node.func, "value", None)) == options
        and literal(node.args[0]) == "training"
    )


def _is_named(node: Any, name: str) -> bool:
    return type(node) is ast.Name and node.id == name


def _mask_of_several_inputs(function: Any, inputs: str, base: Ref) -> Iterator[Problem]:
    is_list, tests = False, []
    for node in inside(function):
        kind = type(node)
        if kind is ast.Subscript and _is_named(node.value, inputs):
            is_list |= type(literal(node.slice)) is int
        elif kind is ast.Subscript and _is_named(node.value, "mask") and function.name == "call":
            is_list |= type(literal(node.slice)) is int
        elif (
            kind is ast.IfExp
            and literal(node.orelse) is None
            and _is_named(getattr(node.body, "value", 0), "mask")
        ):
            return  # It takes an item, which may be None.
        elif kind in (ast.If, ast.IfExp) and _is_named(getattr(node.test, "operand", node.test), "mask"):
            tests.append(node.test)
        elif kind is ast.Assign and _is_named(node.value, inputs):
            is_list |= type(node.targets[0]) in (ast.Tuple, ast.List)
        elif kind is ast.Compare and literal(node.comparators[0]) is None:
            if _is_named(node.left, "mask"):
                tests.append(node)
            elif _is_named(getattr(node.left, "value", None), "mask"):
                return  # It is ready for items that are None.
        elif kind is ast.comprehension and any(_is_named(each, "mask") for each in ast.walk(node.iter)):
            return
        elif kind is ast.Call and last_name(node.func) == "isinstance" and _is_named(node.args[0], "mask"):
            return

    def restore_none(editor: Editor) -> None:
        items = f"{editor.name('tensorflow.nest.flatten')}(mask)"
        each = f"{editor.name('any')}(each is not None for each in {items})"
        editor.insert_before(
            function.body[bool(ast.get_docstring(function))], f"mask = mask if {each} else None"
        )

    if is_list and tests:
        first = min(tests, key=lambda test: test.lineno)
        yield found("mask-list", first, base, rewrite=restore_none)


def _judge_call(use: uses.LayerCall) -> Iterator[Problem]:
    node = use.node
    method = use.layer.of.method("call") if isinstance(use.layer, Instance) else None
    if (
        method is None
        or any(word.arg is None for word in node.keywords)
        or ast.Starred in map(type, node.args)
    ):
        return
    names = parameters(method)
    omitted = [
        name for index, name in enumerate(names) if name in _FILLED_IN and not argument(node, name, index)
    ]
    if any(each.arg in omitted for each in _required(method)) and not use.layer.of.method("__call__"):  # type: ignore[union-attr]
        yield found(
            "required-training", node, use.base, rewrite=lambda editor: _give_defaults(editor, method)
        )
    masked = [held for held in use.held.values() if any(type(each) is Symbolic for each in data.inside(held))]
    if "mask" in omitted and len(masked) > 1:
        yield found("mask-several-arguments", node, use.base, age=COMMON)


CHECK = behaviour_check(
    "required-training training-in-kwargs mask-list mask-several-arguments call-without-inputs "
    "call-parameter-names",
    {uses.Method: _judge_method, uses.LayerCall: _judge_call},
)
