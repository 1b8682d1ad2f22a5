import contextlib
import sys
import warnings

from tfcompat.deprecation import DeprecatedAPIWarning


@contextlib.contextmanager
def recorded(action="always"):
    """A list that holds, after the block, the deprecation warnings issued in it."""
    seen = []
    with warnings.catch_warnings(record=True) as everything:
        warnings.simplefilter(action, DeprecatedAPIWarning)
        yield seen
    seen += [warning for warning in everything if warning.category is DeprecatedAPIWarning]


def warned(function, *args, **kwargs):
    """How many warnings a call issues."""
    with recorded() as seen:
        function(*args, **kwargs)
    return len(seen)


def here():
    caller = sys._getframe(1)
    return caller.f_code.co_filename, caller.f_lineno


def places(seen):
    return [(warning.filename, warning.lineno) for warning in seen]
