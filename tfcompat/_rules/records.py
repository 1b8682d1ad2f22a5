"""The kinds of rule. Each describes an old spelling, and what becomes of it on which platforms."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Callable, Mapping, NamedTuple

from .platforms import EVERYWHERE, NOWHERE, Platform, Releases

WORKS = "works"
FAILS = "fails"
SILENT = "silent"

UNKNOWN: Any = type("Unknown", (), {"__repr__": lambda self: "UNKNOWN"})()
"""Stands for an argument whose value cannot be read from the source."""


class Example(NamedTuple):
    """Code in the old spelling. It sees ``tf`` and ``np``, runs eagerly, and ends in an expression."""

    code: str
    value: Any
    since: str = "1.12"  # the first release that has all it uses

    @property
    def program(self) -> str:
        """A whole module, which leaves the example's value in ``result``."""
        *statements, expression = self.code.split("\n")
        lines = ["import numpy as np", "import tensorflow as tf", *statements, f"result = {expression}"]
        return "\n".join(lines) + "\n"


class Converter(NamedTuple):
    """Turns an old argument into the new one: ``function`` at run time, ``template`` in source.

    In the template ``{}`` is the old argument, used exactly once. Only builtins appear beside it.
    """

    function: Callable[[Any], Any]
    template: str
    inverse: Callable[[Any], Any] | None = None


class Condition(NamedTuple):
    """Limits a rule to calls that pass ``parameter`` (with a value that passes ``test``), or that omit it."""

    parameter: str
    test: Callable[[Any], bool] | None = None
    if_omitted: bool = False
    if_unknown: bool | None = None  # the answer for an UNKNOWN value

    def holds(self, arguments: Mapping[str, Any]) -> bool | None:
        if self.parameter not in arguments:
            return self.if_omitted
        if self.test is None:
            return not self.if_omitted
        value = arguments[self.parameter]
        return self.if_unknown if value is UNKNOWN else bool(self.test(value))


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    id: str
    symbols: tuple[str, ...]
    example: Example
    evidence: str
    fails: Releases = NOWHERE
    silent: Releases = NOWHERE  # the old spelling runs there, but is ignored or means something else
    advice: str = ""
    parameters: tuple[str, ...] = ()  # the old positional order, without self, as far as the rule needs it
    only_if: tuple[Condition, ...] = ()
    inherited: bool = False  # a rule on a class's constructor that holds for its subclasses too
    exempt: tuple[str, ...] = ()  # but not for these, nor for theirs
    never_right: bool = False  # no call that the rule applies to is valid new code

    @property
    def ambiguous(self) -> bool:
        """Whether the same text is also right, with another meaning, in code written for a later release."""
        return isinstance(self, (MovedPositionals, ChangedDefault, ChangedMeaning)) and not self.never_right

    def outcome(self, where: Platform) -> str:
        """What happens to the old spelling there: WORKS, FAILS or SILENT."""
        return FAILS if where in self.fails else SILENT if where in self.silent else WORKS

    def applies(self, arguments: Mapping[str, Any]) -> bool | None:
        """Whether ``only_if`` holds for arguments by name. None if that hangs on an UNKNOWN value."""
        answers = [condition.holds(arguments) for condition in self.only_if]
        return False if False in answers else None if None in answers else True

    @property
    def summary(self) -> str:
        """The change and what to write instead, without the symbol or the releases."""
        return "; ".join(filter(None, [self._change(), self.advice]))

    def _change(self) -> str:
        return ""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}>"


@dataclass(frozen=True, eq=False, repr=False)
class RenamedKeyword(Rule):
    old: str = ""
    new: str = ""
    convert: Converter | None = None
    new_works: Releases = EVERYWHERE

    def _change(self) -> str:
        if self.convert:
            return f"`{self.old}=x` became `{self.new}={self.convert.template.format('x')}`"
        return f"`{self.old}` became `{self.new}`"


@dataclass(frozen=True, eq=False, repr=False)
class RemovedKeyword(Rule):
    keyword: str = ""
    droppable: tuple[Any, ...] = ()  # values that mean the same as leaving it out; UNKNOWN stands for all

    def can_drop(self, value: Any) -> bool:
        return any(
            harmless is UNKNOWN or (type(harmless) is type(value) and harmless == value)
            for harmless in self.droppable
        )

    def _change(self) -> str:
        return f"`{self.keyword}` is no longer supported"


@dataclass(frozen=True, eq=False, repr=False)
class MovedPositionals(Rule):
    """``parameters`` became ``new_parameters``. Names change by the symbol's RenamedKeyword rules."""

    new_parameters: tuple[str, ...] = ()
    first_moved: int = 0  # calls with no more positionals than this are unaffected
    telltale: tuple[type, ...] = ()  # a first moved positional of these types fits only the old order

    def is_evident(self, first_moved_value: Any) -> bool:
        """Whether this value in the first moved position shows that the call is old code."""
        return isinstance(first_moved_value, self.telltale)

    def _change(self) -> str:
        old, new = (", ".join(names) for names in (self.parameters, self.new_parameters))
        return f"the positional order `({old})` became `({new})`"


@dataclass(frozen=True, eq=False, repr=False)
class ChangedDefault(Rule):
    """Passing ``keyword=old`` keeps the old meaning. Both are literals; ``new`` is UNKNOWN for none."""

    keyword: str = ""
    old: Any = None
    new: Any = None
    old_works: Releases = EVERYWHERE  # elsewhere ``old`` itself has another meaning, and there is only advice

    def _change(self) -> str:
        if self.new is UNKNOWN:
            return f"`{self.keyword}` became required; it used to be `{self.old!r}`"
        return f"the default of `{self.keyword}` went from `{self.old!r}` to `{self.new!r}`"


@dataclass(frozen=True, eq=False, repr=False)
class ChangedMeaning(Rule):
    """The name stays and does something else. ``replacement`` keeps the old arguments and meaning."""

    replacement: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class RejectedCall(Rule):
    """The name exists, but a call that meets ``only_if`` (any call, without it) raises or is ignored."""

    replacement: str | None = None  # a name that takes the same arguments and gives the same numbers
    convert: Converter | None = None  # mends the argument that the first condition tests


@dataclass(frozen=True, eq=False, repr=False)
class Renamed(Rule):
    """A name, method or module with an exact equivalent. A module's members move with it."""

    replacement: str = ""
    module: bool = False
    members: tuple[str, ...] = ()  # if given, only these members of the module moved
    new_works: Releases = EVERYWHERE
    keywords: Mapping[str, str | None] = field(default_factory=dict)  # old to new; None drops the argument
    defaults: Mapping[str, Any] = field(default_factory=dict)  # literals to pass unless given, by new name
    same_positionals: int | None = None  # positionals past this many must become keywords

    def replacement_for(self, name: str) -> str:
        """The new spelling of one of ``symbols``, or of a member under it."""
        for symbol in self.symbols:
            if name.startswith(symbol + "."):
                return self.replacement + name[len(symbol) :]
        return self.replacement

    def _change(self) -> str:
        return f"use `{self.replacement}`"


@dataclass(frozen=True, eq=False, repr=False)
class Removed(Rule):
    """A name, method or module that is gone, with advice only. It covers the names under it."""
