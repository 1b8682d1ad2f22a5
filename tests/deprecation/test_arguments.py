import functools
import inspect
import random

import pytest

from tests.deprecation.support import recorded, warned
from tfcompat.deprecation import (
    deprecated_arg_values,
    deprecated_args,
    deprecated_argument_lookup,
    renamed_args,
)

pytestmark = pytest.mark.filterwarnings("ignore::tfcompat.deprecation.DeprecatedAPIWarning")


def old_args(*names):
    return deprecated_args(None, "Go.", *names, warn_once=False)


def old_values(**values):
    return deprecated_arg_values(None, "Go.", warn_once=False, **values)


def everything(a=0, b=0, *rest, c=0, **more):
    return a, b, rest, c, more


def test_a_warning_exactly_when_binding_says_so():
    generator = random.Random(0)
    for _ in range(300):
        args = [generator.randrange(2) for _ in range(generator.randrange(5))]
        keywords = generator.sample(["a", "b"][len(args) :] + ["c", "d"], generator.randrange(3))
        kwargs = {name: generator.randrange(2) for name in keywords}
        passed = inspect.signature(everything).bind(*args, **kwargs).arguments
        name = generator.choice(["a", "b", "rest", "c", "more"])
        assert warned(old_args(name)(everything), *args, **kwargs) == (name in passed)
        if len(name) == 1:
            assert warned(old_args((name, 0))(everything), *args, **kwargs) == (passed.get(name) == 1)
            assert warned(old_values(**{name: 0})(everything), *args, **kwargs) == (passed.get(name) == 0)


def test_each_argument_warns_once():
    function = deprecated_args(None, "Go.", "a", "b")(everything)
    assert [warned(function, 1), warned(function, 1), warned(function, 1, 2)] == [1, 0, 1]


def test_positions_through_methods_partials_and_classes():
    @old_args("b")
    class Thing:
        def __init__(self, a=0, b=0):
            pass

        @old_args("b")
        @classmethod
        def make(cls, a, b=0):
            pass

        def plain(self, a, b=0):
            pass

    for call in (Thing, Thing.make, old_args("b")(Thing().plain)):
        assert [warned(call, 1), warned(call, 1, 2), warned(call, 1, b=2)] == [0, 1, 1]
    partial = old_args("b")(functools.partial(everything, 1))
    assert [warned(partial), warned(partial, 1)] == [0, 1]


def test_a_propertys_setter():
    class Thing:
        mode = old_values(value="old")(property(lambda self: 1, lambda self, value: None))

    assert [warned(setattr, Thing(), "mode", value) for value in ("old", "new")] == [1, 0]
    assert Thing().mode == 1


def test_a_value_that_travels_in_kwargs():
    function = old_values(mode=None)(everything)
    assert [warned(function), warned(function, mode=0), warned(function, mode=None)] == [0, 0, 1]


def test_a_value_that_cannot_be_compared():
    class Touchy:
        def __eq__(self, other):
            raise RuntimeError

    assert warned(old_values(a=1)(everything), Touchy()) == 0


@pytest.mark.parametrize(
    "mistake, text",
    [
        (lambda: old_args("missing")(everything), "missing"),
        (lambda: old_args(), "at least one"),
        (lambda: old_args(["a", "b"]), "a name or"),
        (lambda: deprecated_args(None, "Go.", "a", once=True), "once"),
        (lambda: old_values(), "at least one"),
        (lambda: old_values(missing=1)(lambda a: a), "missing"),
        (lambda: renamed_args(None, {}), "must map"),
        (lambda: renamed_args(None, {"dim": "axes"})(lambda axis: 0), "axes"),
        (lambda: renamed_args(None, {"a": "b"})(everything), "take and rename 'a'"),
        (lambda: renamed_args(None, {"x": "y", "y": "a"})(everything), "take and rename 'y'"),
    ],
)
def test_mistakes_are_found_at_decoration(mistake, text):
    with pytest.raises(ValueError, match=text):
        mistake()


def test_renamed_keywords():
    @renamed_args(None, {"dim": "axis", "dimension": "axis"})
    def reduce(x, axis=-1):
        return axis

    with recorded() as seen:
        assert [reduce(0), reduce(0, 1), reduce(0, axis=2)] == [-1, 1, 2]
    assert not seen
    with recorded() as seen:
        assert reduce(0, dim=None) is None
    assert "Use `axis` instead of `dim`." in str(seen[0].message) and "`dimension`" in reduce.__doc__
    for args, kwargs in [((0, 1), {}), ((0,), {"axis": 1}), ((0,), {"dimension": 1})]:
        with pytest.raises(TypeError, match="both 'axis' and its old name"):
            reduce(*args, dim=1, **kwargs)


def test_renamed_keywords_of_a_generator_method():
    class Source:
        @renamed_args(None, {"n": "count"})
        def take(self, count):
            yield from range(count)

    assert list(Source().take(n=2)) == [0, 1]


def test_lookup():
    assert deprecated_argument_lookup("new", None, "old", 0) == 0
    assert deprecated_argument_lookup("new", 0, "old", None) == 0
    with pytest.raises(ValueError, match="both 'old' and 'new'"):
        deprecated_argument_lookup("new", 0, "old", 0)
