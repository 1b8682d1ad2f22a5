"""TensorFlow's decorator protocol, without TensorFlow: wrappers that say what they wrap."""

from __future__ import annotations

import abc
import inspect
import sys
import types
from typing import Any, Callable, TypeVar

from tfcompat.signatures import signature
from tfcompat.signatures._model import argspec_parameters

__all__ = ["TFDecorator", "make_decorator", "rewrap", "unwrap"]

_Wrapper = TypeVar("_Wrapper", bound=Callable[..., Any])

_TENSORFLOW_MODULE = "tensorflow.python.util.tf_decorator"
# The functions in which TensorFlow prepares a callable for tracing and hands it to AutoGraph.
_AUTOGRAPH_ENTRIES = (
    "tf_convert",
    "func_graph_from_py_func",
    "py_func_from_autograph",
    "converted_call",
    "from_function_and_signature",
)
_UNWRAPPING_MODULES = (".util.tf_decorator", ".util.tf_inspect")


def _tensorflow_class() -> type | None:
    found = getattr(sys.modules.get(_TENSORFLOW_MODULE), "TFDecorator", None)
    return found if isinstance(found, type) else None


class TFDecorator(metaclass=abc.ABCMeta):  # noqa: B024 - abstract only for __subclasshook__
    """One layer of decoration: a name, a target, and perhaps a docstring and argspec of its own.

    Instances of this class and of TensorFlow's each pass ``isinstance`` for the other.
    """

    _autograph_converts_wrapper = True

    def __init__(
        self, decorator_name: str, target: Any, decorator_doc: str = "", decorator_argspec: Any = None
    ) -> None:
        self._decorator_name = decorator_name
        self._decorated_target = target
        self._decorator_doc = decorator_doc
        self._decorator_argspec = decorator_argspec
        _copy_attributes(target, self, "__name__", "__qualname__")
        self.__doc__ = decorator_doc or getattr(target, "__doc__", None) or ""
        _publish_signature(self, target, decorator_argspec)

    @property
    def decorator_name(self) -> str:
        return self._decorator_name

    @property
    def decorator_doc(self) -> str:
        return self._decorator_doc

    @property
    def decorator_argspec(self) -> Any:
        return self._decorator_argspec

    @property
    def decorated_target(self) -> Any:
        return self._decorated_target

    @decorated_target.setter
    def decorated_target(self, target: Any) -> None:
        self._decorated_target = target

    def __call__(*args: Any, **kwargs: Any) -> Any:
        # No named `self`: the target may have a keyword of that name.
        return args[0]._decorated_target(*args[1:], **kwargs)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        bind = getattr(self._decorated_target, "__get__", None)
        return self if bind is None else bind(instance, owner)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # TensorFlow knows a decorator by isinstance, which asks here. It may be imported long after the
        # decoration, so its class cannot be a base of this one.
        own, theirs = type(self), _tensorflow_class()
        if theirs is None or issubclass(own, theirs):
            return own
        if self._autograph_converts_wrapper and _autograph_is_asking(sys._getframe(1)):
            return own
        if "_joint_class" not in vars(own):
            namespace = {"__module__": own.__module__, "__qualname__": own.__qualname__}
            own._joint_class = type(own)(own.__name__, (own, theirs), namespace)  # type: ignore[attr-defined,misc]
        return own._joint_class  # type: ignore[attr-defined]

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return True if cls is TFDecorator and _tensorflow_class() in other.__mro__ else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        # The default would pickle whatever __class__ answers.
        return object.__new__, (type(self),), vars(self)


def _autograph_is_asking(frame: types.FrameType | None) -> bool:
    """Whether TensorFlow is unwrapping in order to convert.

    It converts only the innermost target and swaps that in for good. A wrapper that calls the target it
    closed over would then run it unconverted, and one that calls ``__wrapped__`` would run converted code in
    eager mode too. Taken for a plain function, the wrapper is converted along with all that it calls.
    """
    while frame is not None and frame.f_globals.get("__name__", "").endswith(_UNWRAPPING_MODULES):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_name in _AUTOGRAPH_ENTRIES


def make_decorator(
    target: Any,
    decorator_func: _Wrapper,
    decorator_name: str | None = None,
    decorator_doc: str = "",
    decorator_argspec: Any = None,
) -> _Wrapper:
    """Mark ``decorator_func`` as a wrapper of ``target``, give it the target's identity, and return it.

    ``decorator_name`` defaults to the calling function's name.
    """
    if decorator_func is target:
        raise ValueError("decorator_func is the target itself; pass the wrapper that calls it")
    if not isinstance(getattr(decorator_func, "__dict__", None), dict) or inspect.ismethod(decorator_func):
        raise TypeError(
            f"decorator_func must take attributes, and cannot be a {type(decorator_func).__name__}"
        )
    if decorator_name is None:
        decorator_name = sys._getframe(1).f_code.co_name
    record = TFDecorator(decorator_name, target, decorator_doc, decorator_argspec)
    state = vars(decorator_func)
    for name, value in getattr(target, "__dict__", {}).items():
        if name != "__self__" and not (isinstance(target, type) and name.startswith("__")):
            state.setdefault(name, value)
    _mark(decorator_func, record)
    return decorator_func


def _mark(wrapper: Any, record: TFDecorator) -> None:
    target = record.decorated_target
    _copy_attributes(target, wrapper, "__qualname__", "__module__")
    # AutoGraph looks for the source of anything named <lambda> by line number, in the file of its __module__.
    if getattr(target, "__name__", None) != "<lambda>":
        _copy_attributes(target, wrapper, "__name__")
    if getattr(getattr(wrapper, "__code__", None), "co_name", None) == "<lambda>":
        record._autograph_converts_wrapper = False
    wrapper.__doc__ = record.__doc__
    wrapper._tf_decorator = record
    wrapper.__wrapped__ = wrapper.__original_wrapped__ = target
    if isinstance(wrapper, types.FunctionType) and isinstance(target, types.FunctionType):
        wrapper.__annotations__ = dict(target.__annotations__)
    vars(wrapper).pop("__signature__", None)
    _copy_attributes(record, wrapper, "__signature__")


def unwrap(maybe_tf_decorator: Any) -> tuple[list[TFDecorator], Any]:
    """The decorators, TensorFlow's included, from the outermost in; and the target under them all."""
    layers, target = _layers(maybe_tf_decorator)
    return [record for _, record in layers], target


def rewrap(decorator_func: Any, previous_target: Any, new_target: Any) -> Any:
    """Put ``new_target`` in the place of ``previous_target`` in a stack of decorators, and return the stack.

    A wrapper follows the change only if it calls its own ``__wrapped__``.
    """
    layers, _ = _layers(decorator_func)
    if not layers and decorator_func is previous_target:
        return new_target
    for wrapper, record in layers:
        if record.decorated_target is previous_target:
            record.decorated_target = new_target
            holder: Any = wrapper.__func__ if inspect.ismethod(wrapper) else wrapper
            holder.__wrapped__ = new_target
            return decorator_func
    raise ValueError(f"{previous_target!r} is not among the targets of {decorator_func!r}")


def _layers(wrapper: Any) -> tuple[list[tuple[Any, TFDecorator]], Any]:
    layers: dict[int, tuple[Any, TFDecorator]] = {}
    while True:
        record = wrapper if _is_decorator(wrapper) else getattr(wrapper, "_tf_decorator", None)
        if record is None or not _is_decorator(record):
            return list(layers.values()), wrapper
        if id(record) in layers:
            raise ValueError(f"the decorator {record.decorator_name!r} wraps itself")
        layers[id(record)] = (wrapper, record)
        if not hasattr(record, "decorated_target"):  # A subclass that has yet to call __init__.
            return list(layers.values()), wrapper
        wrapper = record.decorated_target


def _is_decorator(candidate: object) -> bool:
    return issubclass(type(candidate), TFDecorator)


def _copy_attributes(source: object, destination: object, *names: str) -> None:
    for name in names:
        if hasattr(source, name):
            setattr(destination, name, getattr(source, name))


def _publish_signature(record: Any, target: Any, argspec: Any) -> None:
    if argspec:
        record.__signature__ = _signature_of(argspec)
        return
    try:
        record.__signature__ = _known_signature(target) or signature(target)
    except (TypeError, ValueError):  # Some builtins have none, and a target need not be callable.
        pass


def _known_signature(target: Any) -> inspect.Signature | None:
    """That of one of our wrappers that forwards everything. Asking anew would make deep stacks quadratic."""
    if type(target) is TFDecorator:
        return vars(target).get("__signature__")
    if type(target) is not types.FunctionType:
        return None
    code, record = target.__code__, vars(target).get("_tf_decorator")
    both = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    if code.co_argcount or code.co_kwonlyargcount or code.co_flags & both != both:
        return None
    # functools.wraps copies the record outward, but then names another target.
    is_own = type(record) is TFDecorator and record.decorated_target is vars(target).get("__wrapped__")
    return _known_signature(record) if is_own else None


def _signature_of(argspec: Any) -> inspect.Signature:
    """From a FullArgSpec, or the older ArgSpec."""
    return inspect.Signature(argspec_parameters(argspec))
