"""Code in which a comment marks each line that has a finding: ``# error`` or ``# warning``, then its rule."""

import re
import textwrap

from tfcompat.upgrade import check_source, fix_source

PRELUDE = "import tensorflow as tf\n"
_MARK = re.compile(r"# (error|warning)(?: ([a-z0-9-]+))?$")


def whole(code):
    code = textwrap.dedent(code).lstrip("\n")
    return (
        code
        if re.search(r"import.*tensorflow|from (tensorflow|keras)|import (tf_)?keras", code)
        else PRELUDE + code
    )


def assert_marked(code, **options):
    code = whole(code)
    marks = {number: _MARK.search(line) for number, line in enumerate(code.split("\n"), 1)}
    findings = check_source(code, **{"tf": "2.22", **options})
    found = [
        (each.line, each.severity, each.rule if marks[each.line] and marks[each.line].group(2) else None)
        for each in findings
    ]
    expected = [(number, *mark.groups()) for number, mark in marks.items() if mark]
    assert found == expected, "\n".join(map(str, findings))


def assert_fixed(old, new, *, left=(), **options):
    """Also that a second run changes nothing, and that ``check`` then finds just what was left."""
    options = {"from_": "1.15", "to": "2.22", **options}
    has_prelude = whole(old).startswith(PRELUDE) and PRELUDE not in old
    expected = textwrap.dedent(new).lstrip("\n")
    result = fix_source(whole(old), **options)
    assert result.source == (PRELUDE + expected if has_prelude else expected)
    assert [finding.rule for finding in result.remaining] == list(left)
    assert fix_source(result.source, **options).source == result.source
    options["tf"] = options.pop("to")
    assert {each[:6] for each in check_source(result.source, **options)} <= {
        each[:6] for each in result.remaining
    }
    return result
