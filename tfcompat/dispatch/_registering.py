"""The ways to register an override, and to make a function that can be overridden."""

from __future__ import annotations

from typing import Any, Callable, Iterable, TypeVar, Union, cast

from tfcompat._tf import dispatch_hooks
from tfcompat.decorators import make_decorator
from tfcompat.dispatch import _routes
from tfcompat.dispatch._routes import DispatchError, Entry, Registration, Route, name_of
from tfcompat.dispatch._signature_check import matches, parameters_of, show
from tfcompat.signatures import signature

Function = TypeVar("Function", bound=Callable[..., Any])
Types = Union[type, Iterable[type]]


def require_same_signature(entry: Entry) -> None:
    override = entry.override
    actual = parameters_of(override.function)
    if not matches(entry.parameters, actual, labels=entry.labels):
        raise DispatchError(
            "An override must have the signature of its op, defaults included.\n"
            f"  op:       {override.op_name}{show(entry.parameters)}\n"
            f"  override: {name_of(override.function)}{show(actual)}"
        )


def register(
    op: Callable[..., Any],
    types: Types,
    function: Callable[..., Any],
    *,
    arguments: str | Iterable[str] | None = None,
    replace: bool = False,
    document: bool = False,
) -> Registration:
    """Call ``function`` in place of ``op`` when an argument is one of ``types``, or a list or tuple with one.

    Args:
        op: A TensorFlow op with a hook, or a ``dispatchable`` function.
        types: A class, or a tuple of classes.
        function: Has the signature of ``op``. It may return ``NotImplemented`` to decline a call.
        arguments: The names of the parameters to look at; by default all.
        replace: Take the place of an earlier override for these types, TensorFlow's included, until undone.
        document: Note the override in the op's docstring.

    Raises:
        DispatchError: The op has no hook, the signatures differ, or an earlier override is in the way.
    """
    entry = Entry(op, types, function, arguments)
    require_same_signature(entry)
    return _routes.add([entry], replace=replace, document=document)


def _elementwise_entry(op: Any, arity: int, types: Types, handler: Callable[..., Any]) -> Entry:
    operands = [parameter.name for parameter in parameters_of(op)[:arity]]

    def call(*args: Any, **kwargs: Any) -> Any:
        by_keyword = operands[len(args) :]
        if not all(name in kwargs for name in by_keyword):
            return NotImplemented
        options = {name: value for name, value in kwargs.items() if name not in by_keyword}

        def bound_op(*values: Any) -> Any:
            return op(*values, *args[arity:], **options)

        bound_op.__name__ = op.__name__
        return handler(bound_op, *args[:arity], *(kwargs[name] for name in by_keyword))

    return Entry(op, types, handler, operands, call=call, in_lists=False)


def _elementwise_entries(arity: int, types: Types, handler: Callable[..., Any]) -> list[Entry]:
    if not callable(handler):
        raise TypeError(f"A handler must be callable, not {type(handler).__name__}.")
    expected = ("op", "x", "y")[: arity + 1]
    try:
        signature(handler).bind(*expected)
    except TypeError:
        raise DispatchError(
            f"A handler is called as handler({', '.join(expected)}), which does not fit "
            f"{name_of(handler)}{show(parameters_of(handler))}."
        ) from None
    return [_elementwise_entry(op, arity, types, handler) for op in dispatch_hooks.elementwise_ops(arity)]


def register_unary_elementwise(
    types: Types, handler: Callable[..., Any], *, replace: bool = False, document: bool = False
) -> Registration:
    """Override every unary elementwise op with ``handler(op, x)``; ``op`` has the other arguments bound."""
    return _routes.add(_elementwise_entries(1, types, handler), replace=replace, document=document)


def register_binary_elementwise(
    types: Types, handler: Callable[..., Any], *, replace: bool = False, document: bool = False
) -> Registration:
    """Override every binary elementwise op with ``handler(op, x, y)``, if either is one of ``types``."""
    return _routes.add(_elementwise_entries(2, types, handler), replace=replace, document=document)


def _as_decorator(register_function: Callable[[Any], Registration]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        register_function(function)
        return function

    return decorate


def override(
    op: Callable[..., Any],
    types: Types,
    *,
    arguments: str | Iterable[str] | None = None,
    replace: bool = False,
    document: bool = False,
) -> Callable[[Function], Function]:
    """``register`` as a decorator. The function is returned unchanged; ``unregister`` undoes this."""
    return _as_decorator(
        lambda f: register(op, types, f, arguments=arguments, replace=replace, document=document)
    )


def override_unary_elementwise(
    types: Types, *, replace: bool = False, document: bool = False
) -> Callable[[Function], Function]:
    """``register_unary_elementwise`` as a decorator."""
    return _as_decorator(lambda f: register_unary_elementwise(types, f, replace=replace, document=document))


def override_binary_elementwise(
    types: Types, *, replace: bool = False, document: bool = False
) -> Callable[[Function], Function]:
    """``register_binary_elementwise`` as a decorator."""
    return _as_decorator(lambda f: register_binary_elementwise(types, f, replace=replace, document=document))


def unregister(function: Callable[..., Any]) -> None:
    """Undo every registration of ``function``. It is a DispatchError if there is none."""
    entries = [entry for entry in _routes.all_entries() if entry.override.function == function]
    if not entries:
        raise DispatchError(f"{name_of(function)} is not registered as an override.")
    _routes.remove(entries)


def dispatchable(function: Function) -> Function:
    """Wrap ``function`` so that it can be overridden like an op. This needs no TensorFlow."""
    if not callable(function):
        raise TypeError(f"Only a callable can be made dispatchable, not {type(function).__name__}.")

    # AutoGraph converts this wrapper, and through it the function and its overrides.
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        result = NotImplemented
        if route.entries:
            for call in route.candidates(args, kwargs):
                if result is NotImplemented:
                    result = call(*args, **kwargs)
        if result is NotImplemented:
            result = function(*args, **kwargs)
        return result

    route = Route(wrapper)
    setattr(wrapper, _routes.OWN_ROUTE, route)
    return cast(Function, make_decorator(function, wrapper, "dispatchable"))
