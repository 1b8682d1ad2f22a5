"""Applies rules to the arguments of a live call."""

from __future__ import annotations

from typing import Any, Iterable

from .platforms import Platform
from .records import WORKS, MovedPositionals, RemovedKeyword, Renamed, RenamedKeyword, Rule


def translate_call(
    rules: Iterable[Rule],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    target: Platform,
    *,
    written_for: Platform | None = None,
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments (without ``self``) respelled so that they mean the same on ``target``.

    Keywords are understood in any spelling. Positionals are read as ``written_for`` had them, and are
    left alone without it. A keyword that has no equivalent is a TypeError, never ignored.
    """
    rules = tuple(rules)
    kwargs = dict(kwargs)
    for rule in rules:
        if written_for and isinstance(rule, MovedPositionals) and len(args) > rule.first_moved:
            if rule.outcome(written_for) == WORKS != rule.outcome(target):
                args = name_positionals(rule.parameters, rule.first_moved, args, kwargs)
    for rule in rules:
        if rule.only_if and not rule.applies({**dict(zip(rule.parameters, args)), **kwargs}):
            continue
        if isinstance(rule, RenamedKeyword):
            _rename(rule, kwargs, target)
        elif isinstance(rule, RemovedKeyword) and rule.keyword in kwargs and rule.outcome(target) != WORKS:
            if not rule.can_drop(kwargs.pop(rule.keyword)):
                raise TypeError(f"on {rule.fails | rule.silent}, {rule.summary} [{rule.id}]")
    return args, kwargs


def translate_renamed_call(
    rule: Renamed, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments (without ``self``) of a call to the old name, as its replacement takes them."""
    kwargs = dict(kwargs)
    if rule.same_positionals is not None:
        args = name_positionals(rule.parameters, rule.same_positionals, args, kwargs)
    renamed = {rule.keywords.get(name, name): value for name, value in kwargs.items()}
    return args, {**rule.defaults, **{name: value for name, value in renamed.items() if name}}


def name_positionals(
    parameters: tuple[str, ...], kept: int, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[Any, ...]:
    """Move the positionals past the first ``kept`` into ``kwargs``, and return those that stay."""
    if len(args) > len(parameters):
        raise TypeError(f"pass the arguments after {parameters[-1]!r} by keyword")
    for name, value in zip(parameters[kept:], args[kept:]):
        if name in kwargs:
            raise TypeError(f"got multiple values for argument {name!r}")
        kwargs[name] = value
    return args[:kept]


def _rename(rule: RenamedKeyword, kwargs: dict[str, Any], target: Platform) -> None:
    if target in rule.new_works:
        source, destination, convert = rule.old, rule.new, rule.convert and rule.convert.function
    else:
        source, destination, convert = rule.new, rule.old, rule.convert and rule.convert.inverse
    if source not in kwargs or (rule.convert and not convert):
        return
    value = kwargs.pop(source)
    if kwargs.get(destination) is not None:
        # TensorFlow's own signatures use None for the spelling that the caller did not choose.
        if value is not None:
            raise TypeError(f"got both {rule.old!r} and {rule.new!r}, which are one argument [{rule.id}]")
    elif value is not None:
        kwargs[destination] = convert(value) if convert else value
