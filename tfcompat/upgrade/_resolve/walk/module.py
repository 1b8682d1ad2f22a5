"""Walks one file in the order that it runs, and hands each use of the API to a judge."""

from __future__ import annotations

import ast
import re
from typing import Iterable

from tfcompat.upgrade._api.catalog import Catalog
from tfcompat.upgrade._resolve import uses
from tfcompat.upgrade._resolve.effects import without_repeats
from tfcompat.upgrade._resolve.facts import Facts
from tfcompat.upgrade._resolve.values import TensorParameter, Value
from tfcompat.upgrade._resolve.walk import (
    assignments,
    conditions,
    control,
    definitions,
    expressions,
    guesses,
    imports,
    names,
)
from tfcompat.upgrade._resolve.walk.calls import callees
from tfcompat.upgrade._resolve.walk.flow import NEVER_CAUGHT
from tfcompat.upgrade._resolve.walk.state import FindModule, Visitor, Walk
from tfcompat.upgrade._source import Source, deep_recursion

_NOTEBOOK_KERAS_2 = rb"(?m)^%(?:set_)?env\s+TF_USE_LEGACY_KERAS\s*[= ]\s*(?:1|[Tt]rue)\b"
_IMPORTS_TENSORFLOW = rb"(?m)^(?:import|from) (?:tensorflow|keras)\b"

_VISITORS_BY_NAME: dict[str, Visitor] = {
    "Name": names.visit_name,
    "Attribute": names.visit_attribute,
    "Call": callees.visit_call,
    "UnaryOp Starred Await": expressions.visit_operand,
    "List Tuple Set": expressions.visit_sequence,
    "Dict": expressions.visit_dict,
    "BinOp": expressions.visit_binary,
    "Subscript": expressions.visit_subscript,
    "Compare": expressions.visit_compare,
    "FormattedValue": expressions.visit_formatted,
    "ListComp SetComp DictComp GeneratorExp": expressions.visit_comprehension,
    "Expr": expressions.visit_expression_statement,
    "BoolOp": conditions.visit_boolean,
    "IfExp": conditions.visit_choice,
    "Import": imports.visit_import,
    "ImportFrom": imports.visit_import_from,
    "Assign": assignments.visit_assign,
    "AnnAssign": assignments.visit_annotated_assign,
    "AugAssign": assignments.visit_augmented_assign,
    "NamedExpr": assignments.visit_named,
    "Delete": assignments.visit_delete,
    "Global Nonlocal": assignments.visit_global,
    "FunctionDef AsyncFunctionDef": definitions.visit_function,
    "Lambda": definitions.visit_lambda,
    "Return": definitions.visit_return,
    "ClassDef": definitions.visit_class,
    "If": control.visit_if,
    "Assert": control.visit_assert,
    "Raise": control.visit_raise,
    "Break Continue": control.visit_leave,
    "For AsyncFor While": control.visit_loop,
    "Match": control.visit_match,
    "With AsyncWith": control.visit_with,
    "Try TryStar": control.visit_try,
}
_OWN_VISITORS = {kind: visitor for kinds, visitor in _VISITORS_BY_NAME.items() for kind in kinds.split()}
_VISITORS: dict[type, Visitor] = {
    kind: _OWN_VISITORS.get(name, Walk.children) for name, kind in vars(ast).items() if isinstance(kind, type)
}


def _visit_and_watch(walk: Walk, node: ast.AST) -> Value:
    flow = walk.flow
    before = flow.live, flow.sure
    value = _VISITORS[type(node)](walk, node)
    after = flow.live, flow.sure
    flow.live, flow.sure = before
    walk.watch(node)
    flow.live, flow.sure = after
    return value


_WATCHED_SYNTAX = (ast.If, ast.While, ast.IfExp, ast.Assert, ast.For, ast.BinOp)
_VISITOR_TABLES = (_VISITORS, {**_VISITORS, **dict.fromkeys(_WATCHED_SYNTAX, _visit_and_watch)})


def start_walk(
    source: Source,
    catalog: Catalog,
    judge: uses.Judge,
    patched: Iterable[str],
    find_module: FindModule | None,
) -> Walk:
    facts = Facts(catalog.presented, set(patched))
    return Walk(source, catalog, judge, facts, _VISITOR_TABLES, find_module)


def walk_statements(walk: Walk) -> None:
    for statement in walk.source.tree.body:
        walk.flow.statement = statement
        walk.block((statement,))


def walk_module(
    source: Source,
    catalog: Catalog,
    judge: uses.Judge,
    patched: Iterable[str],
    find_module: FindModule | None = None,
    tensor_parameters: frozenset[TensorParameter] = frozenset(),
) -> Facts:
    """``patched`` are the API paths that other files assign."""
    walk = start_walk(source, catalog, judge, patched, find_module)
    walk.guesses = catalog.is_tensorflow and guesses.is_about_keras(source)
    facts = walk.facts
    facts.tensor_parameters = tensor_parameters
    with deep_recursion():
        walk_statements(walk)
        while walk.pending:
            function = walk.pending.popleft()
            if not function.walked:
                definitions.walk_function(walk, function, {})
        if walk.has_repeated:
            facts.effects[:] = without_repeats(facts.effects)
        if source.tree.body:
            walk.flow.live = walk.flow.sure = facts.releases
            walk.report(uses.WholeFile(source, catalog, facts), NEVER_CAUGHT)
    facts.switches.selects_keras_2 |= source.notebook and _magic_selects_keras_2(source.code)
    return facts


def _magic_selects_keras_2(code: bytes) -> bool:
    setting = re.search(_NOTEBOOK_KERAS_2, code)
    return setting is not None and not re.search(_IMPORTS_TENSORFLOW, code[: setting.start()])
