"""The code reads an optimizer's rate or name, or a model's history, and gets another answer."""

from __future__ import annotations

import ast
import re
from typing import Any, Iterator

from tfcompat._rules import usage
from tfcompat.upgrade._checks.keras.surroundings import api_class, around, is_self
from tfcompat.upgrade._checks.problems import Problem
from tfcompat.upgrade._checks.rules.changed_behaviour import COMMON, EITHER, behaviour_check, found
from tfcompat.upgrade._edits.editor import Editor
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import last_name

_HAS_SCHEDULE = (
    rb"LearningRateSchedule\b|\b(?:Exponential|Polynomial|InverseTime|PiecewiseConstant|Cosine)Decay"
)
_OLD_NAME = r"Ada(?:m|mW|max|grad|delta|factor)|SGD|RMSprop|Nadam|Ftrl|Lion"


def _judge_rate(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    # During its own step an optimizer has the same rate as before.
    may_differ = sight.source.matches(_HAS_SCHEDULE) and not is_self(node.value)
    optimizer = api_class(sight, node.value, usage.OPTIMIZER) if may_differ else None
    if optimizer:
        code = around(sight.source)
        # Other rules have the code that takes it for the schedule, or assigns to it.
        if not code.call_of(node) and last_name(code.parents[node]) in ("", "numpy"):
            yield found("optimizer-rate-ahead", node, optimizer, age=COMMON)


def _judge_name(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    optimizer = api_class(sight, node.value, usage.OPTIMIZER)
    test = around(sight.source).parents[node] if optimizer else None
    if optimizer and type(test) is ast.Compare:
        texts = (each.value for each in ast.walk(test) if type(each) is ast.Constant)
        if any(re.fullmatch(_OLD_NAME, str(each)) for each in texts):
            yield found("optimizer-name", node, optimizer, age=EITHER)


def _judge_history(node: ast.Attribute, sight: uses.Sight) -> Iterator[Problem]:
    model = api_class(sight, node.value, usage.MODEL)
    if model is None:
        return
    reader: Any = around(sight.source).parents[node]
    is_compared = type(reader) is ast.Compare and literal(reader.comparators[0]) is None

    def ask_safely(editor: Editor) -> None:
        if type(node.value) not in (ast.Name, ast.Attribute):
            raise Unsafe
        owner = editor.source.text(node.value)
        editor.replace(node, f'{editor.name("getattr")}({owner}, "history", None)')

    if is_compared or getattr(reader, "test", None) is node or type(getattr(reader, "op", None)) is ast.Not:
        yield found(
            "history-before-fit",
            node,
            model,
            certain=False,
            holds=lambda: (
                "history" not in sight.facts.assigned and not sight.source.has(b"'history'", b'"history"')
            ),
            rewrite=ask_safely,
        )


_JUDGES = {"learning_rate": _judge_rate, "name": _judge_name, "history": _judge_history}


def _judge(use: uses.Watched) -> Iterator[Problem]:
    node = use.node
    if type(node) is ast.Attribute and type(node.ctx) is ast.Load and node.attr in _JUDGES:
        yield from _JUDGES[node.attr](node, use.sight)


CHECK = behaviour_check(
    "optimizer-rate-ahead optimizer-name history-before-fit", {uses.Watched: _judge}, watched=_JUDGES
)
