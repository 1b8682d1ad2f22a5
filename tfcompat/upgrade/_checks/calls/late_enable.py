"""``tfcompat.legacy.enable()`` runs after TensorFlow was imported, so earlier names hold the real one."""

from __future__ import annotations

import ast
import contextlib
import os
from typing import Any, Iterator

from tfcompat._records import NamedTuple
from tfcompat._rules import UNKNOWN
from tfcompat.upgrade._api.releases import ReleaseSet
from tfcompat.upgrade._checks.check import Check, Mended, Repair
from tfcompat.upgrade._checks.problems import Problem, Verdict
from tfcompat.upgrade._edits.legacy_call import call_before, imported_modules, loads_tensorflow
from tfcompat.upgrade._edits.splicing import Unsafe
from tfcompat.upgrade._resolve.arguments import literal
from tfcompat.upgrade._resolve.places import Place, last_name
from tfcompat.upgrade._resolve.project.locating import is_package, locate
from tfcompat.upgrade._source import Source, Unreadable, deep_recursion, read_source

LATE_ENABLE = "late-enable"
_ENABLE = "tfcompat.legacy.enable"


class _Enabling(NamedTuple):
    arguments: str | None  # None unless an earlier copy of the call would do the same
    importer: str = ""  # the module whose import makes the call, if it is not in the file itself


class _Start(NamedTuple):
    """What importing a file does, as far as the first ``enable()``."""

    loading: ast.stmt | None = None  # the import that brings TensorFlow before that
    enabling: _Enabling | None = None


class LateEnable(Problem):
    enabling: _Enabling


_starts: dict[str, _Start] = {}


def forget_files() -> None:
    _starts.clear()


def late_enable(source: Source, path: str, releases: ReleaseSet) -> list[Problem]:
    """For a file that is run under the view. Without a ``path``, its imports are not followed."""
    path = path and os.path.realpath(path)
    with deep_recursion():
        loading, enabling = _start(source, path, is_entry=True)
        if loading is None or enabling is None or (path and _package_enables(path)):
            return []
    where = f" in `{enabling.importer}`" * bool(enabling.importer)
    what = f"this imports the real TensorFlow, because `tfcompat.legacy.enable()`{where} comes after it"
    problem = LateEnable(LATE_ENABLE, loading, None, what, releases)
    problem.enabling, problem.advice = enabling, "call it before this line"
    problem.place = problem_place(source, loading)
    return [problem]


def problem_place(source: Source, node: ast.stmt) -> Place:
    statement = next(each for each in source.tree.body if each.end_lineno and each.end_lineno >= node.lineno)
    return Place(statement, {}, in_string=False, echoed=False)


def _package_enables(path: str) -> bool:
    """Whether a package around the file has made the call before the file can run."""
    folder = os.path.dirname(path)
    while is_package(folder) and folder != os.path.dirname(folder):
        package = os.path.join(folder, "__init__.py")
        loading, enabling = _start_of(package) if package != path else _Start()
        if enabling and not loading:
            return True
        folder = os.path.dirname(folder)
    return False


def _start_of(path: str) -> _Start:
    if path not in _starts:
        _starts[path] = _Start()  # A cycle of imports adds nothing.
        with contextlib.suppress(Unreadable):
            loading, enabling = _start(read_source(path), path, is_entry=False)
            _starts[path] = _Start(loading and ast.Pass(), enabling)  # Its tree need not be kept.
    return _starts[path]


def _start(source: Source, path: str, *, is_entry: bool) -> _Start:
    loading = None
    names = _names_of_enable(source.tree) if source.has(b"tfcompat") else set()
    for node in run_at_import(source.tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for module in imported_modules(node):
                for inner in _imported(path, module):
                    loading = loading or (node if inner.loading and not inner.enabling else None)
                    if inner.enabling:
                        return _Start(loading, inner.enabling._replace(importer=module))
        elif names and isinstance(node, (ast.Expr, ast.Assign)) and _is_enable(node.value, names):
            if isinstance(node, ast.Assign) or (loading and _is_repeated(loading, node, source.tree)):
                loading = None  # The code takes the view from there on.
            return _Start(loading, _Enabling(_arguments(node.value) if node in source.tree.body else None))
    is_in_function = is_entry and names and any(_is_enable(node, names) for node in ast.walk(source.tree))
    return _Start(loading, _Enabling(None) if is_in_function else None)


def imported_files(path: str, module: str) -> list[str]:
    """The user's files that an import in this one runs, outermost first."""
    name = module.lstrip(".")
    steps = locate(os.path.dirname(path), name, len(module) - len(name)) if path else ()
    return [step.file for step in steps if step.file]


def _imported(path: str, module: str) -> Iterator[_Start]:
    files = imported_files(path, module)
    if not files and loads_tensorflow({module.partition(".")[0]}):
        yield _Start(ast.Pass())
    yield from (_start_of(file) for file in files if file != path)


def run_at_import(node: ast.AST) -> Iterator[ast.AST]:
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        is_for_types = isinstance(node, ast.If) and last_name(node.test) == "TYPE_CHECKING"
        if not (is_for_types or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))):
            fields = ("body", "handlers", "orelse", "finalbody")
            pending += reversed([each for field in fields for each in getattr(node, field, ())])


def _names_of_enable(tree: ast.Module) -> set[str]:
    """How the file can spell the function."""
    names = set()
    for node in ast.walk(tree):
        for alias in node.names if isinstance(node, (ast.Import, ast.ImportFrom)) else ():
            path = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            if f"{_ENABLE}.".startswith(f"{path}."):
                names.add((alias.asname or alias.name) + _ENABLE[len(path) :])
    return names


def _is_enable(node: ast.AST, names: set[str]) -> bool:
    if not isinstance(node, ast.Call) or last_name(node.func) not in {
        name.rpartition(".")[2] for name in names
    }:
        return False
    return ast.unparse(node.func) in names


def _is_repeated(loading: ast.stmt, call: ast.stmt, tree: ast.Module) -> bool:
    return any(each.lineno > call.lineno and ast.dump(each) == ast.dump(loading) for each in tree.body)


def _arguments(call: Any) -> str | None:
    if call.args or any(literal(each.value) is UNKNOWN for each in call.keywords):
        return None
    return ", ".join(ast.unparse(each).replace("'", '"') for each in call.keywords)


def _mend(verdicts: list[Verdict], ready: list[Problem], repair: Repair) -> Mended:
    problem = ready[0]
    if not isinstance(problem, LateEnable) or problem.enabling.arguments is None:
        raise Unsafe
    number = repair.source.tree.body.index(problem.place.statement)
    return {problem: [call_before(repair.source, number, problem.enabling.arguments)]}


CHECK = Check(judges={}, ids=(LATE_ENABLE,), mend=_mend)
