import abc
import collections
import copy
import dataclasses
import enum
import importlib
import inspect
import pickle
import sys
import typing
from unittest import mock

import pytest

from tests.deprecation.support import here, places, recorded, warned
from tfcompat.deprecation import deprecated_alias, moved_attributes
from tfcompat.signatures import fn_args, getfullargspec

pytestmark = pytest.mark.filterwarnings("ignore::tfcompat.deprecation.DeprecatedAPIWarning")


def alias(target):
    return deprecated_alias("library.Old", "library.New", target, warn_once=False)


@dataclasses.dataclass
class New:
    """A record."""

    x: int
    y: int = 2

    @classmethod
    def origin(cls):
        return cls(0, 0)


class Slotted:
    __slots__ = ("x", "y")

    def __init__(self, x, y=2):
        self.x, self.y = x, y


class Abstract(abc.ABC):  # noqa: B024
    def __init__(self, x, y=2):
        self.x, self.y = x, y


class Box(Slotted, typing.Generic[typing.AnyStr]):
    pass


Point = collections.namedtuple("Point", "x y", defaults=[2])
Old = alias(New)


def new_function(x):
    return x


old_function = deprecated_alias("old_function", "new_function", new_function, warn_once=False)


@pytest.mark.parametrize("real", [New, Slotted, Abstract, Box, Point])
def test_an_alias_stands_for_its_class(real):
    old = alias(real)
    with recorded() as seen:
        instance, line = old(1), here()
    assert places(seen) == [line]
    assert "library.Old" in str(seen[0].message) and "library.New" in str(seen[0].message)
    assert type(instance) is real and type(pickle.loads(pickle.dumps(instance))) is real
    assert (instance.x, instance.y) == (1, 2) and warned(real, 1) == 0

    assert inspect.isclass(old) and old.__name__ == "Old" and copy.deepcopy(old) is old
    assert isinstance(real(1), old) and issubclass(old, real) and issubclass(real, old)
    assert not isinstance(3, old) and not isinstance(3, real) and not issubclass(str, old)
    assert inspect.getfullargspec(old.__init__) == inspect.getfullargspec(real.__init__)
    assert inspect.getfullargspec(old) == inspect.getfullargspec(real)
    assert inspect.signature(old) == inspect.signature(real)
    assert getfullargspec(old) == getfullargspec(real) and fn_args(old) == ("x", "y")
    assert "THIS CLASS IS DEPRECATED" in old.__doc__ and "DEPRECATED" not in (real.__doc__ or "")

    with recorded() as seen:
        _, line = None, here()

        class Child(old):
            def total(self):
                return super().__getattribute__("x") + self.y

        assert Child(1).total() == 3
    assert places(seen) == [(__file__, line[1] + 2)]
    assert Child.__bases__ == (real,) and type(Child) is type(real)
    assert isinstance(Child(1), old) and not isinstance(instance, Child)


def test_equality_and_class_methods():
    assert Old(1) == New(1) and {Old: 1}[type(New(1))] == 1 and Old != Point
    assert type(alias(Point)._make([1, 2])) is Point
    assert type(Old.origin()) is New and warned(Old.origin) == 1
    assert alias(Box)[str] == Box[str]
    assert alias(dict)(a=1, cls=2) == {"a": 1, "cls": 2}
    assert type(alias(Old)(1)) is New


def test_class_attributes_are_shared(monkeypatch):
    monkeypatch.setattr(Old, "limit", 3, raising=False)
    assert New.limit == Old.limit == 3


def test_a_patch_through_an_alias_is_undone():
    class Child(New):
        y = 5

    with mock.patch.object(alias(Child), "y", 7):
        assert Child.y == 7
    assert Child.y == 5


def test_a_subclass_made_by_calling_type():
    child = type("Child", (Old,), {})
    assert (child.__module__, child.__bases__) == (__name__, (New,))


def test_a_pickle_from_before_the_rename():
    assert pickle.loads(pickle.dumps(Old)) is Old
    assert pickle.loads(pickle.dumps(New(1), 2).replace(b"\nNew\n", b"\nOld\n")) == New(1)


def test_registries_see_only_real_subclasses():
    registered = []

    class Registering(type):
        def __init__(cls, name, *args, **options):
            registered.append(name)

    class Plugin(metaclass=Registering):
        def __init_subclass__(cls, *, key):
            registered.append(key)

    class Child(alias(Plugin), key="child"):
        pass

    assert registered == ["Plugin", "child", "Child"]


def test_several_bases():
    class Both(Old, alias(Abstract), collections.abc.Sized):
        pass

    class Explicit(Old, metaclass=abc.ABCMeta):
        @abc.abstractmethod
        def run(self):
            pass

    assert Both.__abstractmethods__ == {"__len__"} and Explicit.__abstractmethods__ == {"run"}


@pytest.mark.parametrize("real", [type("Failure", (Exception,), {}), enum.Enum("Colour", "red"), bool])
def test_without_a_hook_the_alias_is_the_class(real):
    assert alias(real) is real


def test_a_function_alias():
    assert (old_function(1), warned(old_function, 1), warned(new_function, 1)) == (1, 1, 0)
    assert pickle.loads(pickle.dumps(old_function)) is old_function
    assert old_function.__name__ == "new_function" and new_function.__doc__ is None


@pytest.fixture
def moving(tmp_path, monkeypatch):
    package = tmp_path / "moving"
    package.mkdir()
    (package / "errors.py").write_text("class Failure(Exception): pass")
    (package / "__init__.py").write_text(
        "from tfcompat.deprecation import moved_attributes\n"
        "SIZE = 3\n"
        "__getattr__ = moved_attributes(__name__, warn_once=False, moves={\n"
        "    'N': 'SIZE', 'Error': 'moving.errors.Failure', 'paths': 'os.path', 'lost': 'os.nothing'})\n"
    )
    monkeypatch.syspath_prepend(str(tmp_path))
    yield importlib.import_module("moving")
    sys.modules.pop("moving"), sys.modules.pop("moving.errors", None)


def test_moved_attributes(moving):
    assert "moving.errors" not in sys.modules
    with recorded() as seen:
        line = here()
        from moving import Error
    assert places(seen) == [(__file__, line[1] + 1)]
    assert Error is moving.errors.Failure and moving.N == 3 and moving.paths is sys.modules["os.path"]
    assert not hasattr(moving, "other")
    with pytest.raises(ImportError, match="os.nothing"):
        moving.lost  # noqa: B018


@pytest.mark.parametrize("moves", [{"a": "a"}, {"a": len}, {"a": "b c"}])
def test_bad_moves(moves):
    with pytest.raises(ValueError):
        moved_attributes("module", moves)
