import abc
import asyncio
import collections
import contextlib
import dataclasses
import enum
import functools
import inspect
import pickle
import sys

import pytest

from tests.deprecation.support import here, places, recorded, warned
from tfcompat.decorators import unwrap
from tfcompat.deprecation import deprecated, deprecated_args
from tfcompat.signatures import fn_args

old = deprecated(None, "Go.", warn_once=False)
pytestmark = pytest.mark.filterwarnings("ignore::tfcompat.deprecation.DeprecatedAPIWarning")


@old
def scale(x, factor=2):
    """Scale.

    More.
    """
    return x * factor


@old
def echo(first):
    return (yield first)


def test_a_function_keeps_its_identity():
    assert scale(2, factor=3) == 6
    assert inspect.getfullargspec(scale).args == ["x", "factor"]
    assert [layer.decorator_name for layer in unwrap(scale)[0]] == ["deprecated"]
    assert scale.__doc__.startswith("Scale. (deprecated)\n") and scale.__doc__.endswith("Go.\n\nMore.")
    assert pickle.loads(pickle.dumps((scale, echo))) == (scale, echo)


def test_stacked_deprecations_all_blame_the_caller():
    stacked = deprecated_args(None, "Go.", "factor")(scale)
    with recorded() as seen:
        _, line = stacked(1, 2), here()
    assert places(seen) == [line, line]


class Shapes:
    size = old(property(lambda self: 1, lambda self, value: None, doc="Size."))
    under = property(old(lambda self: 1))
    made = old(classmethod(lambda cls, x: (cls, x)))
    fixed = old(staticmethod(lambda x: x))
    bound = old(functools.partialmethod(lambda self, x: x, 5))
    builtin = old(abs)

    @old
    def items(self, x):
        yield self, x

    @old
    @functools.lru_cache()  # noqa: B019
    def cached(self, x):
        return self, x


def test_descriptors():
    shapes = Shapes()
    with recorded() as seen:
        assert shapes.size == shapes.under == 1
        shapes.size = 2
        assert shapes.made(1) == Shapes.made(1) == (Shapes, 1)
        assert shapes.fixed(1) == shapes.builtin(-1) == 1
        assert shapes.bound() == 5
        assert next(shapes.items(1)) == shapes.cached(1) == (shapes, 1)
    assert [warning.filename for warning in seen] == [__file__] * 10
    assert Shapes.size.__doc__.startswith("Size. (deprecated)")
    assert Shapes.cached.cache_info().currsize == 1
    assert inspect.isgeneratorfunction(shapes.items) and fn_args(shapes.items) == ("x",)


@pytest.mark.skipif(sys.version_info < (3, 8), reason="no cached_property")
def test_cached_property():
    class Lazy:
        value = old(functools.cached_property(lambda self: []))

    lazy = Lazy()
    assert warned(getattr, lazy, "value") == 1
    assert lazy.value is lazy.value


def test_abstract_methods_stay_abstract():
    class Base(abc.ABC):
        @old
        @abc.abstractmethod
        def plain(self):
            pass

        @old
        @abc.abstractmethod
        async def later(self):
            pass

    assert Base.__abstractmethods__ == {"plain", "later"}


def test_a_partial():
    def power(base, exponent):
        """Raise."""
        return base**exponent

    two_to = old(functools.partial(power, 2))
    assert (two_to(3), warned(two_to, 3), fn_args(two_to), two_to.args) == (8, 1, ("exponent",), (2,))
    assert two_to.__doc__.startswith("Raise. (deprecated)")


def test_a_generator_warns_at_the_call_and_keeps_its_protocol():
    with recorded() as seen:
        generator, line = echo(1), here()
    assert places(seen) == [line] and inspect.isgeneratorfunction(echo)
    assert next(generator) == 1
    with pytest.raises(StopIteration) as stop:
        generator.send("back")
    assert stop.value.value == "back"
    assert "def echo(first)" in inspect.getsource(echo) and fn_args(echo) == ("first",)
    with contextlib.contextmanager(echo)(3) as value:
        assert value == 3


def test_a_coroutine_warns_at_the_call():
    @old
    async def count():
        yield 1

    @old
    @old
    async def fetch(x):
        return [x + i async for i in inspect.unwrap(count)()]

    assert inspect.iscoroutinefunction(fetch) and asyncio.iscoroutinefunction(fetch)
    assert inspect.isasyncgenfunction(count) and not inspect.isgeneratorfunction(fetch)
    with recorded() as seen:
        result, line = asyncio.run(fetch(1)), here()
    assert (result, places(seen)) == ([2], [line, line])


def test_classes_stay_themselves():
    class Base:
        def __init__(self, x):
            self.x = x

    @dataclasses.dataclass
    class Record:
        x: int

    class Pending:
        x: int

    for cls in (type("Child", (Base,), {}), Base, Record, collections.namedtuple("Point", "x")):
        assert old(cls) is cls and "THIS CLASS IS DEPRECATED" in cls.__doc__
        assert cls(x=1).x == 1 and fn_args(cls) == ("x",)
        assert warned(cls, 1) == 1
    assert dataclasses.dataclass(old(Pending))(1).x == 1
    assert warned(Pending, 1) == 1


def test_classes_with_no_constructor_of_their_own():
    empty, error, number = (old(type("Old", (base,), {})) for base in (object, KeyError, int))
    assert [warned(empty), warned(error, "a"), warned(number, "3")] == [1, 1, 1]
    assert (error("a").args, number("3"), fn_args(empty)) == (("a",), 3, ())
    with pytest.raises(TypeError):
        empty(1)

    class Other:
        def __init__(self, x):
            self.x = x

    assert type("Both", (empty, Other), {})(4).x == 4
    colour = old(enum.Enum("Colour", "red"))
    assert colour(1) is colour.red and warned(colour, 1) == 1


def test_what_cannot_be_deprecated():
    with pytest.raises(ValueError, match="not int"):
        old(3)
    with pytest.raises(TypeError, match="deprecated_alias"):
        old(dict)
