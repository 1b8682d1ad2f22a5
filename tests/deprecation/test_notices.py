import datetime
import gc
import sys
import threading
import warnings
import weakref

import pytest

from tests.deprecation.support import here, places, recorded, warned
from tests.support import run_code
from tfcompat.deprecation import (
    DeprecatedAPIWarning,
    deprecated,
    deprecated_alias,
    deprecated_args,
    log_to_absl,
    overdue,
    reset,
    silence,
)


@pytest.fixture
def old():
    @deprecated("2020-01-31", "Use new, 100% of the time.")
    def old():
        return 1

    return old


def test_the_message_and_the_line(old):
    with recorded() as seen:
        _, line = old(), here()
    assert places(seen) == [line]
    for part in (f"{__name__}.old.<locals>.old is", "after 2020-01-31", "Use new, 100% of the time."):
        assert part in str(seen[0].message)


def test_visible_by_default_outside_main_with_nothing_heavy_loaded():
    result = run_code("""
        import sys
        from tfcompat.deprecation import deprecated
        old = deprecated(None, "Use new.")(len)
        exec("old([]); old([])", {"old": old, "__name__": "library"})
        assert not {"absl", "tensorflow", "packaging"} & set(sys.modules)
    """)
    assert result.stderr.count("Use new.") == 1


def test_once_until_reset(old):
    assert [warned(old), warned(old)] == [1, 0]
    reset()
    assert [warned(old), warned(old)] == [1, 0]


def test_once_among_threads(old):
    with recorded() as seen:
        threads = [threading.Thread(target=old) for _ in range(8)]
        [thread.start() for thread in threads]
        [thread.join() for thread in threads]
    assert len(seen) == 1


def test_every_time_on_request():
    old = deprecated(None, "Go.", warn_once=False)(len)
    with recorded("default") as seen:
        [old("") for _ in range(3)]
    assert len(seen) == 3


@pytest.mark.parametrize("fired_before", [False, True])
def test_an_error_filter_makes_every_call_raise(old, fired_before):
    if fired_before:
        warned(old)
    with recorded("error"):
        for _ in range(2):
            with pytest.raises(DeprecatedAPIWarning):
                old()


def test_filters_see_the_callers_module(old):
    with recorded("ignore"):
        warnings.filterwarnings("error", module="strict_module")
        old()
        with pytest.raises(DeprecatedAPIWarning):
            eval("old()", {"old": old, "__name__": "strict_module"})


def test_a_hidden_warning_is_not_used_up(old):
    with recorded("ignore") as ignored:
        old()
    with recorded("error"), pytest.raises(KeyError), silence():
        with silence():
            old()
        old()
        raise KeyError
    assert (len(ignored), warned(old)) == (0, 1)


def test_absl_as_the_sink(old, caplog):
    log_to_absl()
    try:
        assert warned(old) == 0
    finally:
        log_to_absl(False)
    (record,) = caplog.records
    assert record.name == "absl" and "100% of the time" in record.getMessage()


@pytest.mark.parametrize(
    "decorate",
    [deprecated(None, "Go."), deprecated_args(None, "Go.", "x"), lambda f: deprecated_alias("a", "b", f)],
)
@pytest.mark.parametrize(
    "source", ["def f(x): pass", "def f(x): yield", "class f:\n def __init__(_, x): pass"]
)
def test_nothing_is_kept_alive(decorate, source):
    namespace = {}
    exec(source, namespace)
    target = namespace.pop("f")
    assert warned(decorate(target), 1) == 1
    reference = weakref.ref(target)
    del target
    gc.collect()
    assert reference() is None


def test_overdue(tmp_path, monkeypatch):
    (tmp_path / "aging.py").write_text(
        "from tfcompat.deprecation import *\n"
        "@deprecated('2020-06-01', 'Use g.')\n"
        "def f(): pass\n"
        "@deprecated_args('2021-01-01', 'Drop it.', 'x')\n"
        "@deprecated(None, 'Some day.')\n"
        "def h(x): pass\n"
        "Error = deprecated_alias('Error', 'OSError', OSError, date='2020-01-01')\n"
        "__getattr__ = moved_attributes(__name__, {'k': 'h'}, date='9999-01-01')\n"
    )
    (tmp_path / "aging_not.py").write_text("")
    monkeypatch.syspath_prepend(str(tmp_path))
    try:
        assert overdue("aging", today="2020-06-02") == [
            ("2020-01-01", "The name Error", "Please use OSError instead."),
            ("2020-06-01", "aging.f", "Use g."),
        ]
        assert len(overdue("aging", today=datetime.date(2020, 6, 1))) == 1
        assert len(overdue("aging")) == 3
        assert len(overdue("aging", today="9999-01-02")) == 4
        assert overdue("aging_not") == []
        with pytest.raises(ImportError):
            overdue("agin")
    finally:
        sys.modules.pop("aging", None), sys.modules.pop("aging_not", None)


@pytest.mark.parametrize(
    "date, instructions",
    [
        ("", "Go."),
        ("07-04-2016", "Go."),
        ("2020-02-30", "Go."),
        ("20200101", "Go."),
        (None, ""),
        (None, None),
    ],
)
def test_bad_terms(date, instructions):
    with pytest.raises(ValueError, match="YYYY-MM-DD|instructions"):
        deprecated(date, instructions)
