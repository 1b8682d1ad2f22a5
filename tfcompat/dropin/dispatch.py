"""``tensorflow.python.util.dispatch``'s fallback dispatch, on ``tfcompat.dispatch``."""

from __future__ import annotations

import inspect
from typing import Any, Callable, Sequence, TypeVar

from tfcompat._autograph import run_unconverted
from tfcompat._tf import dispatch_hooks
from tfcompat.decorators import make_decorator
from tfcompat.dispatch import DispatchError, Registration, _routes, dispatchable
from tfcompat.dispatch._registering import require_same_signature
from tfcompat.dispatch._signature_check import parameters_of, same_value
from tfcompat.signatures import signature

__all__ = ["OpDispatcher", "add_dispatch_support", "dispatch_for_types"]

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _RefusedError(DispatchError, AssertionError):
    """Callers of TensorFlow's module expect an AssertionError."""


class OpDispatcher:
    """A handler that is asked for a result after its op has raised TypeError or ValueError."""

    NOT_SUPPORTED: Any = object()

    def handle(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """The op's result for these arguments, or ``NOT_SUPPORTED``."""
        return self.NOT_SUPPORTED

    def register(self, op: Callable[..., Any]) -> Registration:
        """Add this handler to those of ``op``. The result can undo that."""

        def ask(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
            result = self.handle(args, kwargs)
            return NotImplemented if result is self.NOT_SUPPORTED else result

        try:
            own = _routes.route_of(op).hook is None
        except DispatchError as error:
            raise _RefusedError(f"Dispatching not enabled: {error}") from None
        dispatchers = dispatch_hooks.fallback_list(op)
        if dispatchers is None or (own and not isinstance(dispatchers, _OwnDispatchers)):
            raise _RefusedError(
                f"Dispatching not enabled: decorate {_routes.op_name(op)} with add_dispatch_support."
            )
        added = self if own else dispatch_hooks.Fallback(ask)
        dispatchers.append(added)
        return Registration(lambda: dispatchers.remove(added))


class _OwnDispatchers(list):
    """The handlers of a function made by ``add_dispatch_support``. TensorFlow's can be among them."""

    @run_unconverted
    def ask(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        for dispatcher in self:
            result = dispatcher.handle(args, kwargs)
            if result is not dispatcher.NOT_SUPPORTED:
                return result
        return NotImplemented


def add_dispatch_support(target: Any = None, iterable_parameters: Sequence[str] | None = None) -> Any:
    """Make ``target`` dispatchable. The ``iterable_parameters`` are read into lists, to be looked through."""
    names = () if iterable_parameters is None else iterable_parameters
    if not (isinstance(names, (list, tuple)) and all(isinstance(name, str) for name in names)):
        raise TypeError(f"iterable_parameters must be a list or tuple of names, not {iterable_parameters!r}.")
    if target is None:
        return lambda function: add_dispatch_support(function, names)
    dispatchers = _OwnDispatchers()

    def fall_back(*args: Any, **kwargs: Any) -> Any:
        try:
            return target(*args, **kwargs)
        except (TypeError, ValueError):
            result = dispatchers.ask(args, kwargs)
            if result is NotImplemented:
                raise
        return result

    op = dispatchable(make_decorator(target, fall_back, "add_dispatch_support"))
    for attribute in dispatch_hooks.FALLBACK_ATTRIBUTES:
        setattr(op, attribute, dispatchers)
    return _reading_iterables(op, names) if names else op


def _reading_iterables(op: Callable[..., Any], names: Sequence[str]) -> Callable[..., Any]:
    accepted = signature(op)
    for name in names:
        if name not in accepted.parameters:
            raise ValueError(
                f"iterable_parameters names {name!r}, which {_routes.op_name(op)} does not take."
            )

    @run_unconverted
    def read(args: tuple[Any, ...], kwargs: dict[str, Any]) -> inspect.BoundArguments:
        bound = accepted.bind(*args, **kwargs)
        bound.arguments.update(
            {name: list(bound.arguments[name]) for name in names if name in bound.arguments}
        )
        return bound

    def wrapper(*args: Any, **kwargs: Any) -> Any:
        bound = read(args, kwargs)
        return op(*bound.args, **bound.kwargs)

    return make_decorator(op, wrapper, "add_dispatch_support")


def dispatch_for_types(op: Callable[..., Any], *types: type) -> Callable[[_Function], _Function]:
    """Override ``op`` when an argument is one of ``types``. ``tfcompat.dispatch.unregister`` undoes it.

    As on TensorFlow 2, the function may leave out optional parameters; a call must then leave them alone.
    """

    def decorate(function: _Function) -> _Function:
        try:
            entry = _routes.Entry(op, types, function, None)
            entry.call = _adapted(entry)
            _routes.add([entry], replace=False, document=False)
        except DispatchError as error:
            raise _RefusedError(*error.args) from None
        return function

    return decorate


def _adapted(entry: _routes.Entry) -> Callable[..., Any]:
    function = entry.override.function
    theirs = parameters_of(function)

    def required(parameters: list[inspect.Parameter]) -> list[str]:
        return [p.name for p in parameters if p.default is p.empty]

    if [(p.name, p.kind) for p in theirs] == [(p.name, p.kind) for p in entry.parameters]:
        return function
    variadic = any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in (*theirs, *entry.parameters))
    if variadic or required(theirs) != required(entry.parameters):
        require_same_signature(entry)
        return function
    accepted, kept = inspect.Signature(entry.parameters), {p.name for p in theirs}

    def call(*args: Any, **kwargs: Any) -> Any:
        given = accepted.bind(*args, **kwargs).arguments
        for name in given.keys() - kept:
            if not same_value(given[name], accepted.parameters[name].default):
                raise _RefusedError(f"{_routes.name_of(function)} does not support the argument {name!r}.")
        return function(**{name: value for name, value in given.items() if name in kept})

    return call
