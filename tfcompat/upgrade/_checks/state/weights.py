"""A Keras weight is used as the ``tf.Variable`` that it no longer is."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from tfcompat.upgrade._api.catalog import Ref
from tfcompat.upgrade._checks.keras.origins import origins
from tfcompat.upgrade._checks.keras.surroundings import (
    Surroundings,
    around,
    enclosing_class,
    inside,
    type_test,
)
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import (
    COMMON,
    EITHER,
    behaviour_check,
    found,
    members,
    wrapping,
)
from tfcompat.upgrade._edits.editor import SHIMS, Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Data, Instance, Items, only

_TAKE_VARIABLES = re.compile(
    r"tf\.(GradientTape\.watch|(compat\.v1\.)?train\.ExponentialMovingAverage\.\w+"
    r"|keras\.backend\.(update\w*|mean|var|std|dtype|pow)|(compat\.v1\.)?(assign|scatter_(update|add|sub))\w*)$"
)
_BARE_NAMES = re.compile(r"(\w*kernel|bias|gamma|beta|embeddings|moving_\w*|\w*variance|\w*mean)$")


def _is_weight(thing: object) -> bool:
    return type(thing) is Data and thing.kind == data.WEIGHT


def _judge_attribute(use: uses.DataAttribute) -> Iterator[Problem]:
    node, owner = use.node, use.owner
    if not _is_weight(owner) or type(node.ctx) is not ast.Load:
        return
    code = around(use.sight.source) if node.attr in ("name", "value") else None
    if code and node.attr == "name":
        age = _age_of_name(node, code, owner.made_by.root == "tensorflow")
        if age:
            yield found("weight-name", node, owner.made_by, age=age)
    elif node.attr in members("weight-attribute") or code and code.call_of(node):
        suffix = ".read_value" if code else f".{node.attr}"
        end = use.sight.source.span(node)[1]
        yield found(
            "weight-attribute",
            node,
            owner.made_by,
            what=f"a weight has no method `{node.attr}`" if code else f"a weight has no `{node.attr}`",
            rewrite=lambda editor: editor.replace_between(end - len(node.attr), end, "value" + suffix),
        )


def _age_of_name(node: ast.Attribute, code: Surroundings, is_of_tensorflow: bool) -> str | None:
    """None where the name is only shown, or searched for a part that it still has."""
    reader = code.parents[node]
    if type(reader) is ast.Attribute:
        reader = code.call_of(reader) or reader
    texts = [
        each.value for each in ast.walk(reader) if type(each) is ast.Constant and type(each.value) is str
    ]
    if type(reader) is ast.FormattedValue or last_name(getattr(reader, "func", None)) in (
        "print",
        "format",
        "info",
    ):
        return None
    if type(reader) is ast.Compare and isinstance(reader.ops[0], (ast.In, ast.NotIn)) and texts:
        if all(map(_BARE_NAMES.match, texts)):
            return None
    # A name that is a key, or is searched for a layer's name, is of no use with Keras 3.
    is_key = type(reader) is ast.DictComp and reader.key is node or getattr(reader, "slice", None) is node
    is_searched = bool(texts) and (
        type(reader) is ast.Compare or last_name(getattr(reader, "func", None)) == "startswith"
    )
    is_in_vain = is_of_tensorflow and (is_key or is_searched and not all(map(_BARE_NAMES.match, texts)))
    return EITHER if is_in_vain or any("/" in text or ":0" in text for text in texts) else COMMON


def _judge_call(use: uses.ApiCall) -> Iterator[Problem]:
    ref, node = use.call.ref, use.call.node
    if ref.name == "batch_set_value" and ref.canonical.startswith("tf.keras."):
        yield found(
            "batch-set-value",
            node,
            ref,
            certain=False,
            rewrite=lambda editor: editor.replace(node.func, editor.name(SHIMS + ref.name)),
        )
    if not node.args:
        return
    given = node.args[0]
    held = only(use.call.held.get(given))
    is_list = type(held) is Items
    weight = only(held.each) if is_list else held
    if _is_weight(weight) and _TAKE_VARIABLES.match(ref.canonical):
        yield found(
            "weight-for-variable",
            given,
            weight.made_by,
            what=f"`{ref.shown}` refuses a Keras weight",
            rewrite=lambda editor: _take_values(editor, given, is_list),
        )
    elif ref.name == "watch" and use.sight.source.has(b"keras") and _is_named_as_weight(given, use.sight):
        what = "if this comes from a Keras layer, `GradientTape.watch` refuses it"
        yield found("weight-for-variable", given, use.sight.keras, what=what, age=COMMON, certain=False)
    elif ref.name in ("apply_gradients", "minimize") and ref.on_instance and ".train." in ref.canonical:
        parts = (only(use.sight.value(each)) for each in ast.walk(node))
        weight = next(
            filter(_is_weight, (only(each.each) if type(each) is Items else each for each in parts)), None
        )
        if weight:
            yield found(
                "weight-for-variable", node, weight.made_by, what=f"`{ref.shown}` refuses a Keras weight"
            )


def _is_named_as_weight(given: ast.expr, sight: uses.Sight) -> bool:
    """For an attribute of an object of unknown type, or a list of such."""
    wholes = origins(given, around(sight.source))
    return any(
        type(each) is ast.Attribute
        and re.fullmatch(r"kernel|bias|embeddings|trainable_(weights|variables)", each.attr)
        and type(only(sight.value(each.value))) is not Instance
        for whole in wholes
        for each in getattr(whole, "elts", [whole])
    )


def _judge_type_test(use: uses.Watched) -> Iterator[Problem]:
    node: Any = use.node
    sight = use.sight
    test = type_test(node, sight) if getattr(node, "attr", "") == "Variable" else None
    cls = only(sight.value(node)) if test else None
    if test and type(cls) is Ref and not cls.canonical.startswith("tf.keras."):
        tested = only(sight.value(test.args[0]))
        if _is_weight(tested):
            yield found("weight-type", test, tested.made_by)
        elif ".compat.v1." in cls.path:
            yield found("variable-of-v1", test, cls, age=COMMON)


def _judge_einops(use: uses.Method) -> Iterator[Problem]:
    """It picks its backend by the type of a tensor, and knows ``tf.Variable`` alone."""
    sight = use.sight
    layer = enclosing_class(use.function) if sight.source.has(b"einops") else None
    for node in inside(use.function.node) if layer and layer.root == "tensorflow" else ():
        is_of_einops = type(node) is ast.Call and last_name(node.func) in ("repeat", "rearrange", "reduce")
        if (
            layer
            and is_of_einops
            and len(node.args) > 1
            and type(getattr(node.args[1], "value", None)) is str
        ):
            given = node.args[0]
            made = {last_name(getattr(each, "func", None)) for each in origins(given, around(sight.source))}
            if not made.isdisjoint(("add_weight", "Variable")):
                yield found(
                    "weight-for-variable",
                    given,
                    layer,
                    what="einops refuses a Keras weight",
                    certain=False,
                    rewrite=wrapping(given, "tensorflow.convert_to_tensor"),
                )


def _take_values(editor: Editor, given: Any, is_list: bool) -> None:
    if is_list:
        each = editor.speller.free_name("weight")
        editor.surround(given, f"[{each}.value for {each} in ", "]")
    elif type(given) in (ast.Name, ast.Attribute, ast.Subscript):
        editor.surround(given, "", ".value")
    else:
        raise Unsafe


CHECK = behaviour_check(
    "weight-attribute weight-name weight-for-variable weight-type variable-of-v1 batch-set-value",
    {
        uses.Watched: _judge_type_test,
        uses.DataAttribute: _judge_attribute,
        uses.ApiCall: _judge_call,
        uses.Method: _judge_einops,
    },
    watched=["Variable"],
    calls=["watch", "apply", "average", "apply_gradients", "minimize", "batch_set_value"],
    sees_all_calls=True,
)
