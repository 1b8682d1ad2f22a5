"""Callables that take every spelling of their arguments that the rules know."""

from __future__ import annotations

import contextlib
import functools
import inspect
from typing import Any, Callable, NamedTuple

from tfcompat._autograph import run_unconverted
from tfcompat._rules import (
    MovedPositionals,
    Platform,
    RenamedKeyword,
    Rule,
    rules_for,
    translate_call,
)
from tfcompat._rules.calls import name_positionals
from tfcompat.shims._symbols import CALL_RULES, Known, recognise
from tfcompat.signatures import signature

_NAMED = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)


class _Plan(NamedTuple):
    rules: tuple[Rule, ...]
    acts_as: Platform
    takes_self: bool


@run_unconverted
def portable(fn: Callable[..., Any]) -> Callable[..., Any]:
    """``fn``, taking its keywords in the spelling of any release. One that no rule knows is returned as is.

    A keyword with no equivalent here, and a positional whose meaning hangs on the release, are TypeErrors.
    """
    return make_portable(fn, None)


def make_portable(fn: Any, written_for: Platform | None) -> Any:
    if not callable(fn):
        raise TypeError(f"portable takes a function or a class, not {type(fn).__name__}")
    if isinstance(fn, functools.partial):
        inner = make_portable(fn.func, written_for)
        return fn if inner is fn.func else functools.partial(inner, *fn.args, **fn.keywords)
    plan = _plan_for_class(fn) if inspect.isclass(fn) else _plan_for_function(fn)
    if plan is None or not plan.rules:
        return fn
    rules, acts_as, takes_self = plan

    def translate(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        receiver, args = args[:takes_self], args[takes_self:]
        if written_for is None:
            args = _settle_positionals(rules, args, kwargs)
        args, kwargs = translate_call(rules, args, kwargs, acts_as, written_for=written_for)
        return receiver + args, kwargs

    return respelling(fn, translate, _spellings(rules))


def _plan_for_function(fn: Any) -> _Plan | None:
    function = fn.__func__ if inspect.ismethod(fn) else fn
    for _ in range(100):
        known = recognise(function)
        if known:
            rules = [rule for rule in _rules_of(known) if isinstance(rule, CALL_RULES)]
            return _Plan(tuple(rules), known.acts_as, known.is_method and not inspect.ismethod(fn))
        if getattr(getattr(function, "__code__", None), "co_argcount", 1):
            break  # Only a wrapper that names no parameter is sure to pass them all on.
        function = getattr(function, "__wrapped__", None)
    return None


def _plan_for_class(cls: type) -> _Plan | None:
    lineage = [(ancestor, known) for ancestor in cls.__mro__ for known in [recognise(ancestor)] if known]
    if not lineage:
        return None
    names = {name for _, known in lineage for name in known.names}
    rules: list[Rule] = []
    for ancestor, known in lineage:
        # What a constructor on the way down names is its own business, and may mean anything.
        below = cls.__mro__[: cls.__mro__.index(ancestor)]
        constructors = [vars(kind)["__init__"] for kind in below if "__init__" in vars(kind)]
        taken = {name for constructor in constructors for name in _named_parameters(constructor)}
        for rule in _rules_of(known):
            if not isinstance(rule, CALL_RULES) or rule in rules or names.intersection(rule.exempt):
                continue
            if isinstance(rule, MovedPositionals):
                holds = not constructors
            elif isinstance(rule, RenamedKeyword):
                holds = (rule.old if known.acts_as in rule.new_works else rule.new) not in taken
            else:
                holds = rule.keyword not in taken
            if holds:
                rules.append(rule)
    return _Plan(tuple(rules), lineage[0][1].acts_as, False)


def _rules_of(known: Known) -> list[Rule]:
    return list(dict.fromkeys(rule for name in known.names for rule in rules_for(name)))


def _named_parameters(function: Any) -> list[str]:
    try:
        return [name for name, each in signature(function).parameters.items() if each.kind in _NAMED]
    except (TypeError, ValueError):
        return []


def _spellings(rules: tuple[Rule, ...]) -> list[str]:
    """The keywords that always work, whatever their value."""
    return [
        name
        for rule in rules
        if isinstance(rule, RenamedKeyword) and not rule.only_if
        for name in (rule.old, rule.new)
    ]


def _settle_positionals(
    rules: tuple[Rule, ...], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    """Name the positionals that can only be in the old order, and refuse those that could be in either."""
    for rule in rules:
        if isinstance(rule, MovedPositionals) and len(args) > rule.first_moved:
            if (
                len(args) > len(rule.parameters)
                or rule.ambiguous
                and not rule.is_evident(args[rule.first_moved])
            ):
                raise TypeError(
                    f"pass argument {rule.first_moved + 1} and those after it by keyword: "
                    f"on {rule.fails | rule.silent}, {rule.summary} [{rule.id}]"
                )
            args = name_positionals(rule.parameters, rule.first_moved, args, kwargs)
    return args


def respelling(target: Any, translate: Callable[..., Any], spellings: list[str]) -> Any:
    """A stand-in for ``target`` that calls it with what ``translate(args, kwargs)`` returns."""

    def call(*args: Any, **kwargs: Any) -> Any:
        args, kwargs = translate(args, kwargs)
        return target(*args, **kwargs)

    wrapper: Any = _ClassStandIn(target, call) if isinstance(target, type) else call
    functools.update_wrapper(wrapper, target, updated=())
    run_unconverted(wrapper)
    with contextlib.suppress(TypeError, ValueError):
        parameters = signature(target).parameters
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
            for name in dict.fromkeys(spellings)
            if name not in parameters
        ]
        wrapper.__signature__ = inspect.Signature(
            sorted([*parameters.values(), *added], key=lambda p: p.kind)
        )
    return wrapper


class _ClassStandIn:
    """Makes instances of the real class, and passes for it in isinstance, as a base, and for attributes."""

    def __init__(self, real: type, call: Callable[..., Any]) -> None:
        self._real = real
        self._call = call

    @run_unconverted
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._real, name)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self._real)

    def __subclasscheck__(self, subclass: type) -> bool:
        return issubclass(subclass, self._real)

    def __mro_entries__(self, bases: tuple[type, ...]) -> tuple[type, ...]:
        return (self._real,)

    def __reduce__(self) -> tuple[Any, ...]:
        return portable, (self._real,)

    def __repr__(self) -> str:
        return f"portable({self._real!r})"
