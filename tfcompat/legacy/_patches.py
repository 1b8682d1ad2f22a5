"""What Python, NumPy and Pillow have dropped since 1.15. A patch is applied when its module is imported."""

from __future__ import annotations

import collections
import functools
import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Callable

from tfcompat.legacy import _importers

_ABCS = (
    "AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString Callable Collection Container Coroutine "
    "Generator Hashable ItemsView Iterable Iterator KeysView Mapping MappingView MutableMapping "
    "MutableSequence "
    "MutableSet Reversible Sequence Set Sized ValuesView"
)
_RESTORED = "tfcompat.legacy._dropped"

# Patch name: the module that lost names, and where each is found now, as `old=new` or `same`.
LOST_NAMES: dict[str, tuple[str, dict[str, str]]] = {
    "collections-abc": ("collections", {"collections.abc": _ABCS}),
    "inspect-getargspec": ("inspect", {_RESTORED: "ArgSpec getargspec"}),
    "time-clock": ("time", {"time": "clock=process_time"}),
    "fractions-gcd": ("fractions", {_RESTORED: "gcd"}),
    "base64-strings": ("base64", {"base64": "decodestring=decodebytes encodestring=encodebytes"}),
    "numpy-builtin-aliases": (
        "numpy",
        {"builtins": "bool complex float int long=int object str unicode=str"},
    ),
    "numpy-type-aliases": (
        "numpy",
        {
            "numpy": "bool8=bool_ cfloat=complex128 complex_=complex128 float_=float64 int0=intp "
            "longfloat=longdouble object0=object_ singlecomplex=complex64 string_=bytes_ uint0=uintp "
            "unicode_=str_"
        },
    ),
    "numpy-constants": (
        "numpy",
        {"numpy": "Inf=inf Infinity=inf NAN=nan NaN=nan PINF=inf infty=inf", _RESTORED: "NINF"},
    ),
    "numpy-functions": (
        "numpy",
        {
            "numpy": "alltrue=all cumproduct=cumprod mat=asmatrix product=prod round_=round row_stack=vstack "
            "sometrue=any trapz=trapezoid",
            "numpy.exceptions": "AxisError ComplexWarning RankWarning VisibleDeprecationWarning",
            _RESTORED: "asfarray asscalar in1d math warnings",
        },
    ),
    "pillow-filters": ("PIL.Image", {"PIL.Image": "ANTIALIAS=LANCZOS CUBIC=BICUBIC LINEAR=BILINEAR"}),
}

used: dict[str, set[str]] = collections.defaultdict(set)
"""For each patch that this process has needed, what it was needed for."""

_waiting: dict[str, list[Callable[[Any], None]]] = {}


def install() -> None:
    from tfcompat.legacy import _dropped, _old_protos

    sys.meta_path[:0] = [_Watcher(), _old_protos.Finder()]
    for patch, (module, sources) in LOST_NAMES.items():
        after_import(module, functools.partial(_answer_for, patch, sources))
    after_import("numpy", _dropped.restore_numpy_bytes)
    after_import("numpy", _dropped.restore_lenient_array)
    after_import("threading", _dropped.restore_is_alive)


def after_import(name: str, action: Callable[[Any], None]) -> None:
    """Call ``action`` with this module, now if it is loaded and else as soon as it is."""
    if name in sys.modules:
        action(sys.modules[name])
    else:
        _waiting.setdefault(name, []).append(action)


def _answer_for(patch: str, sources: dict[str, str], module: ModuleType) -> None:
    lost = {
        name.partition("=")[0]: (source, name.rpartition("=")[2])
        for source, names in sources.items()
        for name in names.split()
    }
    previous = vars(module).get("__getattr__")

    def __getattr__(name: str) -> Any:
        if name in lost and _asked_by_old_code():
            source, new = lost[name]
            value = getattr(importlib.import_module(source), new)
            used[patch].add(f"{module.__name__}.{name}")
            return value
        if previous is not None:
            return previous(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    vars(module)["__getattr__"] = __getattr__


def _asked_by_old_code() -> bool:
    """Modern packages probe for these names to tell releases apart."""
    frame: Any = sys._getframe(1)
    while frame.f_back is not None and frame.f_globals is globals():
        frame = frame.f_back
    return _importers.is_old(frame)


class _Watcher:
    """Finds nothing itself, but has the loader of an awaited module report back."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in _waiting:
            return None
        for finder in sys.meta_path:
            spec = (
                None
                if finder is self or not hasattr(finder, "find_spec")
                else finder.find_spec(name, path, target)
            )
            if spec is not None:
                spec.loader = spec.loader and _ReportingLoader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


class _ReportingLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        name = module.__spec__.name
        for action in _waiting.pop(name, ()):
            action(sys.modules.get(name, module))  # A module may have put a wrapper in its place.


def explain() -> str:
    """The patches that this process has used, for the user."""
    if not used:
        return "tfcompat: this run used no patches."
    lines = [f"  {patch}: {', '.join(sorted(names))}" for patch, names in sorted(used.items())]
    return "\n".join(["tfcompat: this run used these patches:", *lines])
