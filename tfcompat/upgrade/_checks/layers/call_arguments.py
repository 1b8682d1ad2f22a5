"""A layer is called with arguments that Keras 3 refuses, or reads in another way."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat._rules import UNKNOWN, usage
from tfcompat._rules.platforms import KERAS_3
from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import container_of, origins
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    argument,
    around,
    enclosing_class,
    is_self,
    parameters,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import (
    COMMON,
    EITHER,
    OLD,
    behaviour_check,
    found,
    wrapping,
)
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Class, Constant, Function, Instance, only

_RNN = "tf.keras.layers.RNN"
_ATTENTION = "tf.keras.layers.MultiHeadAttention"
_OLD_ATTENTION_ORDER = ("query", "value", "key", "attention_mask", "return_attention_scores", "training")
_FLAGS = ("training", "is_training", "is_train")
_GIVE_SIZES = ("as_list", "get_shape", "int_shape")


def _is_plain_literal(node: ast.expr) -> bool:
    return literal(node) not in (UNKNOWN, None, [], ()) and type(node) is not ast.Dict


def _plain_parameters(method: Function | None) -> set[str]:
    """Those whose default shows that they take no tensor."""
    if method is None:
        return set()
    given = method.node.args
    defaults = zip(reversed(given.args), reversed(given.defaults))
    return {each.arg for each, default in defaults if type(literal(default)) in (bool, str)}


def _is_size(node: Any, code: Surroundings) -> bool:
    """Whether it is an item of a static shape."""
    whole = container_of(node, code)
    return whole is not None and any(
        last_name(each) == "shape" or last_name(getattr(each, "func", None)) in _GIVE_SIZES
        for each in origins(whole, code)
    )


def _may_be_plain(value: ast.expr, sight: uses.Sight) -> bool:
    if type(value) not in (ast.Name, ast.Attribute, ast.Subscript) or data.inside(sight.value(value)):
        return False
    code = around(sight.source)
    return any(
        type(each) is ast.Constant and each.value is not None or _is_size(each, code)
        for each in origins(value, code)
    )


def _positionals(
    node: ast.Call, base: Ref, names: list[str], method: Function | None, sight: uses.Sight
) -> Iterator[Problem]:
    for index, value in enumerate(node.args[1:], 1):
        name = names[index] if index < len(names) else ""
        if ast.Starred in (type(value), type(node.args[0])):
            return
        rewrite = functools.partial(Editor.name_positionals, call=node, first=index, parameters=names)
        report = functools.partial(found, "positional-training", value, base, rewrite=rewrite)
        is_plain = name in _FLAGS or last_name(value) in _FLAGS or name in _plain_parameters(method)
        is_plain |= type(value) is ast.Name and type(only(sight.value(value))) is Constant
        if _is_plain_literal(value) or is_plain and literal(value) is not None:
            yield report(certain=bool(names))
        elif _may_be_plain(value, sight):
            yield report(certain=False)
        elif name == "mask" and all(literal(each) is None for each in node.args[1:index]):
            # With no other tensor, Keras fills in a mask that is None, and so passes it twice.
            is_none = literal(value) is None
            yield report(
                what="a layer takes no positional `mask` that is None",
                age=OLD if is_none else EITHER if base.root == "tensorflow" else COMMON,
                certain=is_none,
            )
        else:
            continue
        return


def _takes_anything(cls: Class) -> bool:
    return any(
        "__call__" in each.members or "_allow_non_tensor_positional_args" in each.attributes
        for each in cls.ancestry()
    )


def _old_parameters(base: Ref) -> list[str]:
    shapes = [shape for shape in base.instance().attr("call").shapes if shape.releases - base.mask(KERAS_3)]
    if not shapes or base.inherits(_RNN):  # A recurrent layer's `__call__` had an order of its own.
        return []
    return list(max(shapes, key=lambda shape: shape.releases).positional)


def _is_plain_data(node: Any) -> bool:
    if type(node) in (ast.List, ast.Tuple):
        return bool(node.elts) and all(map(_is_plain_data, node.elts))
    return type(literal(node)) in (int, float, str)


def _judge_input(use: uses.LayerCall) -> Iterator[Problem]:
    """Metrics, functional models and the layers that preprocess take any data."""
    given, base = use.node.args[0], use.base
    is_own = isinstance(use.layer, Instance)
    may_be_functional = base.name == "Model" and not (is_own and use.layer.of.method("call"))  # type: ignore[union-attr]
    if may_be_functional or any(".preprocessing." in name for name in base.symbol.origins):
        return
    if (
        base.inherits(data.METRIC)
        or getattr(use.layer, "approximate", False)
        or data.inside(use.held.get(given))
    ):
        return
    may_be_plain = type(given) is ast.Name and use.sight.source.matches(
        rb"(?<![\w.])%s *= *[-\d'\"[(]" % given.id.encode()
    )
    made = around(use.sight.source).definition(given) if may_be_plain else given
    if _is_plain_data(made):
        is_number = type(literal(made)) in (int, float)  # Keras 2 made a tensor of nothing else.
        rewrite = wrapping(given, "tensorflow.convert_to_tensor") if is_number else None
        yield found("plain-input", given, base, certain=made is given or is_number, rewrite=rewrite)


def _judge_call(use: uses.LayerCall) -> Iterator[Problem]:
    node, base = use.node, use.base
    cls = use.layer.of if isinstance(use.layer, Instance) else None
    method = cls.method("call") if cls else None
    if len(node.args) > 3 and method is None and base.inherits(_ATTENTION):
        yield found(
            "attention-mask-positional",
            node.args[3],
            base,
            age=EITHER,
            rewrite=lambda editor: editor.name_positionals(node, 3, _OLD_ATTENTION_ORDER),
        )
    elif len(node.args) > 1 and not (cls and _takes_anything(cls)):
        yield from _positionals(node, base, parameters(method) or _old_parameters(base), method, use.sight)

    if node.args and not use.symbolic and not (cls and _takes_anything(cls)):
        yield from _judge_input(use)

    mode = argument(node, "training") if use.symbolic else None
    fixed = [literal(each) for each in origins(mode, around(use.sight.source))] if mode else []
    if bool in map(type, fixed):
        yield found("training-in-functional", mode, base, age=EITHER if True in fixed else COMMON)
    if method is None and base.inherits(_RNN):
        if argument(node, "constants") and literal(argument(node, "constants")) is not None:
            yield found("rnn-constants", argument(node, "constants"), base)
        if node.args and type(node.args[0]) is ast.List and len(node.args[0].elts) > 1:
            if literal(node.args[0]) is UNKNOWN:
                yield found("rnn-state-in-list", node.args[0], base, certain=base.name != "RNN")
    for value, held in use.held.items():
        if type(value) in (ast.List, ast.Tuple) and data.inside(held):
            if any(type(each) is ast.Constant and each.value is not None for each in value.elts):  # type: ignore[attr-defined]
                yield found("mixed-argument", value, base)


def _judge_syntax(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    function = use.sight.function
    if function is None or function.owner is None:
        return
    if type(node) is ast.Attribute and node.attr == "__call__":
        yield from _judge_forwarding(node, function.owner, use.sight)
    elif type(node) is ast.Call and any(last_name(each) in _FLAGS for each in node.args[1:]):
        base = enclosing_class(function)
        if base and not use.sight.value(node.func) and _may_be_sublayer(node.func, function.owner, use.sight):
            yield from _positionals(node, base, [], None, use.sight)


def _judge_forwarding(method: ast.Attribute, cls: Class, sight: uses.Sight) -> Iterator[Problem]:
    """``super().__call__(x, training)``, also where the class is a layer only under some condition."""
    bases = (thing for each in cls.ancestry() for base in each.bases for _, thing in base or ())
    base = next((each for each in bases if type(each) is Ref and each.inherits(usage.LAYER)), None)
    if base and last_name(getattr(method.value, "func", None)) == "super":
        call = around(sight.source).call_of(method)
        if call:
            own = cls.method("call")
            yield from _positionals(call, base, parameters(own) or _old_parameters(base), own, sight)


def _may_be_sublayer(callee: Any, cls: Class, sight: uses.Sight) -> bool:
    """An attribute that the class assigns, an item of one, or the variable of a loop over one."""
    if type(callee) is ast.Name:
        code = around(sight.source)
        loops = (code.enclosing(each, ast.stmt) for each in code.writes(callee))
        return any(type(loop) is ast.For and any(map(is_self, ast.walk(loop.iter))) for loop in loops)
    callee = callee.value if type(callee) is ast.Subscript else callee
    return is_self(getattr(callee, "value", None)) and any(
        callee.attr in each.attributes for each in cls.ancestry()
    )


CHECK = behaviour_check(
    "positional-training training-in-functional attention-mask-positional rnn-constants rnn-state-in-list "
    "mixed-argument plain-input",
    {uses.LayerCall: _judge_call, uses.Watched: _judge_syntax},
    watched=["__call__"],
)
