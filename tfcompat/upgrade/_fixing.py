"""Fixes files: one decision for all of them, then edits to each until none is left."""

from __future__ import annotations

import collections
from typing import Any, Iterable, NamedTuple

from tfcompat._rules.legacy import EXTRA, INSTALL_COMMAND

from . import _problems as kinds
from ._analysis import infer_origin
from ._catalog import highest, tensorflow_catalog
from ._checking import Examination, Mode, legacy_releases
from ._findings import Finding
from ._legacy_call import enable_legacy, imported_packages, loads_tensorflow, may_load_tensorflow
from ._settings import Misuse, Settings
from ._source import Edit, Source, Unreadable, parse_source

# One edit can expose another: the keywords of a call are judged once its name is there.
_MAX_PASSES = 50

RENAME, LEGACY, NOTHING = "rename", "legacy", "nothing"


class Survey(NamedTuple):
    """What the decision needs to know of one file."""

    failures: collections.Counter[int]
    lane: int
    origin: int
    mode: Mode
    needs_legacy: bool  # if it was written for TensorFlow 1
    needs_graph: bool  # likewise, unless another file turns eager execution off
    packages: frozenset[str]
    has_problems: bool
    faulted: frozenset[str]


class Plan(NamedTuple):
    action: str
    origin: int  # what all the files agree on; each file's own narrows it
    note: str = ""
    only_if_old: bool = False  # some file already turns legacy on, which says nothing of unrelated files


class Fixed(NamedTuple):
    data: Any  # None where nothing changed
    fixed: list[Finding]
    remaining: list[Finding]


def validate(settings: Settings) -> None:
    catalog = settings.catalog
    if settings.targets != catalog.both_modes(highest(settings.targets)):
        raise Misuse("the release to rewrite for is one release, not a range")
    if settings.origin and highest(settings.origin) > highest(settings.targets):
        raise Misuse("fix rewrites code for a newer release, but the one it is from is the newer here")


def survey(source: Source, settings: Settings, mode: Mode) -> Survey:
    examination = Examination(source, settings, mode)
    origin, needing = examination.origin, []
    if not examination.catalog.legacy:
        examination.origin = highest(examination.catalog.tf_1)
        remedies = examination.remedies(examination.targets)
        needing = [each.problem for each in examination.verdicts() if remedies.needs_legacy(each.problem)]
    is_hard = any(problem.old is None and problem.kind != kinds.GRAPH_MODE for problem in needing)
    return Survey(
        examination.failures,
        examination.lane,
        origin,
        examination.mode,
        is_hard,
        bool(needing),
        frozenset(imported_packages(source.tree)),
        bool(examination.analysis.problems),
        examination.analysis.faulted(),
    )


def decide(surveys: list[Survey], settings: Settings) -> Plan:
    catalog = settings.catalog
    is_enabled = any(each.mode.legacy for each in surveys)
    surveys = [each for each in surveys if not each.mode.legacy]
    origin = settings.origin
    if origin is None:
        failures: collections.Counter[int] = collections.Counter()
        for each in surveys:
            for mask, count in each.failures.items():
                failures[catalog.both_modes(mask & each.lane)] += count
        earlier = catalog.keras_3 & (highest(settings.targets) << 1) - 1
        origin = catalog.both_modes(infer_origin(failures, earlier))
        if not all(each.origin & origin for each in surveys):  # Unrelated files, of different ages.
            origin = catalog.all
    stays_eager = not any(each.mode.graph for each in surveys)
    origins = [origin & each.origin for each in surveys if each.needs_legacy]
    weak = [origin & each.origin for each in surveys if each.needs_graph and stays_eager]
    origins += [each for each in weak if not each & ~catalog.tf_1]
    if is_enabled and (settings.origin or catalog.all) & catalog.tf_1:
        return Plan(LEGACY, catalog.all, only_if_old=True)
    if not any(each & catalog.tf_1 for each in origins):
        return Plan(RENAME, origin)
    if all(each & ~catalog.tf_1 for each in origins):
        note = (
            "Nothing was changed. If this is a TensorFlow 1 program it needs tfcompat.legacy, which would "
            "change the meaning of a later one: pass --from to say which release it was written for."
        )
        return Plan(NOTHING, origin, note)
    if not settings.targets & legacy_releases(catalog):
        first = catalog.api.releases_in(legacy_releases(catalog))[0].name
        note = f"Nothing was changed. This program needs tfcompat.legacy, which runs on {first} and later."
        return Plan(NOTHING, origin, note)
    return Plan(LEGACY, origin)


def legacy_note(plan: Plan) -> str:
    """What to tell the user once files have changed."""
    if plan.action != LEGACY:
        return ""
    return (
        "This is a TensorFlow 1 graph program, so nothing was renamed: it now turns on tfcompat.legacy.\n"
        f"That needs the extra tfcompat[{EXTRA}]; install it with `{INSTALL_COMMAND}`."
    )


def wants_legacy_call(survey: Survey, plan: Plan, local: set[str]) -> bool:
    """``local`` names the given modules and packages that load TensorFlow, and so get the call."""
    origin, tf_1 = plan.origin & survey.origin, tensorflow_catalog().tf_1
    if (
        plan.action != LEGACY
        or survey.mode.legacy
        or not origin & tf_1
        or (plan.only_if_old and origin & ~tf_1)
    ):
        return False
    others = survey.packages - local - {""}
    return loads_tensorflow(survey.packages) or bool(survey.packages & local and may_load_tensorflow(others))


def fix_one(
    source: Source, path: str, settings: Settings, mode: Mode, plan: Plan, harmless: set[str] | None
) -> Fixed:
    """With ``harmless``, the local modules that do not load TensorFlow, the file gets the legacy call."""

    def examine(source: Source, mode: Mode) -> Examination:
        examination = Examination(source, settings, mode)
        if not examination.catalog.legacy:
            examination.origin = origin or plan.origin & examination.origin or examination.origin
        return examination

    origin = 0
    examination = examine(source, mode)
    origin = examination.origin
    before = examination.check(path).findings
    data = None
    if harmless is not None:
        edit = enable_legacy(source, examination.remedies(examination.targets).speller, harmless)
        if edit is not None:
            data = source.apply([edit])
            source = parse_source(data, notebook=source.notebook)
        examination = examine(source, mode | Mode(legacy=True))
    elif plan.action == RENAME and not examination.catalog.legacy:
        for _ in range(_MAX_PASSES):
            edits = _compatible(
                examination.remedies(examination.targets).edits(examination.verdicts()).values()
            )
            if not edits:
                break
            data = source.apply(edits)
            source = parse_source(data, notebook=source.notebook)
            examination = examine(source, mode)
        else:
            raise Unreadable("its rewriting does not come to an end; please report this")

    remaining = before if data is None and harmless is None else examination.check(path).findings
    if settings.origin is None and not examination.catalog.legacy:
        # `check` infers the origin from the file alone, and must find nothing that was not reported here.
        examination.origin = infer_origin(examination.failures, examination.lane)
        seen = {finding[:5] for finding in remaining}
        remaining = remaining + [each for each in examination.check(path).findings if each[:5] not in seen]
        remaining.sort(key=lambda each: (each.cell or 0, each.line, each.column))
    remaining = [finding._replace(fixable=False) for finding in remaining]
    return Fixed(data, _gone(before, remaining) if data is not None else [], remaining)


def _gone(before: list[Finding], remaining: list[Finding]) -> list[Finding]:
    left = collections.Counter(finding.symbol for finding in remaining)
    gone = []
    for finding in sorted(before, key=lambda each: each.fixable):
        if left[finding.symbol] and not finding.fixable:
            left[finding.symbol] -= 1
        else:
            gone.append(finding._replace(fixable=True))
    return sorted(gone, key=lambda each: (each.cell or 0, each.line, each.column))


def _compatible(groups: Iterable[list[Edit]]) -> list[Edit]:
    """As many whole groups as do not touch each other. The rest wait for the next pass."""
    taken: list[Edit] = []
    imports: set[Edit] = set()
    used: set[int] = set()
    for edits in {id(group): group for group in groups}.values():
        fresh = [
            edit
            for edit in dict.fromkeys(edits)
            if edit not in imports and (edit.text or edit.start < edit.end)
        ]
        shared = [edit for edit in fresh if edit.start == edit.end and "import " in edit.text]
        touched = {at for edit in fresh if edit not in shared for at in range(edit.start, edit.end + 1)}
        if used.isdisjoint(touched):
            used |= touched
            imports.update(shared)
            taken += fresh
    return taken
