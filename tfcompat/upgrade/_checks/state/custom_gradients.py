"""A function with a gradient of its own is given a Keras weight, which it does not take for an input."""

from __future__ import annotations

import ast
import functools
from typing import Any, Iterator

from tfcompat.upgrade._checks.keras.surroundings import around
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import behaviour_check, found, move_to
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._resolve import data, uses
from tfcompat.upgrade._resolve.places import last_name
from tfcompat.upgrade._resolve.values import Data, Function, only


def _convert(editor: Editor, weight: ast.expr) -> None:
    move_to(editor, weight)
    editor.wrap(weight, "tensorflow.convert_to_tensor")


def _judge(use: uses.WholeFile) -> Iterator[Problem]:
    if not (use.catalog.is_tensorflow and use.source.has(b"add_weight", b".kernel")):
        return
    for callee, value in use.facts.values.items():
        function = only(value)
        if type(function) is Function and "custom_gradient" in map(last_name, function.node.decorator_list):
            call: Any = around(use.source).call_of(callee)
            for given in call.args if call else ():
                weight = only(use.facts.value(given))
                if type(weight) is Data and weight.kind == data.WEIGHT:
                    rewrite = functools.partial(_convert, weight=given)
                    yield found(
                        "custom-gradient-weight", given, weight.made_by, certain=False, rewrite=rewrite
                    )


CHECK = behaviour_check("custom-gradient-weight", {uses.WholeFile: _judge})
