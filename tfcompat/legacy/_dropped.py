"""The functions and methods behind those patches that are more than a new name."""

from __future__ import annotations

import collections
import functools
import math
import sys
import warnings
from typing import Any

from tfcompat.legacy import _importers, _patches

__all__ = ["NINF", "ArgSpec", "asfarray", "asscalar", "gcd", "getargspec", "in1d", "math", "warnings"]

NINF = -math.inf
ArgSpec = collections.namedtuple("ArgSpec", "args varargs keywords defaults")


def getargspec(func: Any) -> ArgSpec:
    import inspect

    spec = inspect.getfullargspec(func)
    # Python 3.7 refused annotations too, but the libraries that old code inspects have gained them since.
    if spec.kwonlyargs:
        raise ValueError("Function has keyword-only parameters, use inspect.signature(), which supports them")
    return ArgSpec(spec.args, spec.varargs, spec.varkw, spec.defaults)


def gcd(a: int, b: int) -> int:
    """Unlike ``math.gcd``, it has the sign of ``b``."""
    return -math.gcd(a, b) if (b or a) < 0 else math.gcd(a, b)


def asscalar(a: Any) -> Any:
    return a.item()


def asfarray(a: Any, dtype: Any = float) -> Any:
    import numpy

    return numpy.asarray(a, dtype if numpy.issubdtype(dtype, numpy.inexact) else float)


def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    import numpy

    return numpy.isin(ar1, ar2, assume_unique=assume_unique, invert=invert).ravel()


def restore_is_alive(threading: Any) -> None:
    def isAlive(self: Any) -> bool:
        _patches.used["thread-is-alive"].add("Thread.isAlive")
        return self.is_alive()

    if not hasattr(threading.Thread, "isAlive"):
        threading.Thread.isAlive = isAlive


def restore_numpy_bytes(numpy: Any) -> None:
    """``tostring`` and binary ``fromstring``, with which old code fills and reads TFRecords."""
    if hasattr(numpy.ndarray, "tostring"):
        return
    parse_text = numpy.fromstring

    def tostring(self: Any, order: str = "C") -> bytes:
        _patches.used["numpy-bytes"].add("ndarray.tostring")
        return self.tobytes(order)

    @functools.wraps(parse_text)
    def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "", **options: Any) -> Any:
        if sep:
            return parse_text(string, dtype=dtype, count=count, sep=sep, **options)
        _patches.used["numpy-bytes"].add("numpy.fromstring")
        return numpy.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count).copy()

    numpy.fromstring = fromstring
    _add_to_builtin_type(numpy.ndarray, tostring)


def restore_lenient_array(numpy: Any) -> None:
    """``np.array`` took ragged lists as objects, and ``copy=False`` as "only if needed". Both now raise."""
    strict = numpy.array

    @functools.wraps(strict)
    def array(*args: Any, **kwargs: Any) -> Any:
        try:
            return strict(*args, **kwargs)
        except ValueError as error:
            if not _importers.is_old(sys._getframe(1)):
                raise
            if "avoid copy" in str(error):
                reason, kwargs["copy"] = "copy=False", None
            elif "inhomogeneous" in str(error) and len(args) < 2 and kwargs.get("dtype") is None:
                reason, kwargs["dtype"] = "ragged lists", object
            else:
                raise
        _patches.used["numpy-array"].add(reason)
        return strict(*args, **kwargs)

    numpy.array = array


def _add_to_builtin_type(cls: type, method: Any) -> None:
    """A type written in C refuses ``setattr``, so write to the dictionary behind its read-only proxy."""
    import ctypes
    import gc

    (members,) = gc.get_referents(vars(cls))
    members[method.__name__] = method
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(cls))
