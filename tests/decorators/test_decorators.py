import copy
import functools
import inspect
import pickle
from unittest import mock

import pytest

from tfcompat.decorators import TFDecorator, make_decorator, rewrap, unwrap
from tfcompat.signatures import has_arg


def add(x, y: int = 1):
    """Add."""
    return x + y


def passing(target, **options):
    def wrapper(*args, **kwargs):
        return wrapper.__wrapped__(*args, **kwargs)

    return make_decorator(target, wrapper, **options)


def test_a_wrapper_takes_the_identity_of_its_target():
    wrapper = passing(add)
    assert (wrapper.__name__, wrapper.__module__, wrapper.__doc__) == ("add", __name__, "Add.")
    assert inspect.getfullargspec(wrapper) == inspect.getfullargspec(add)
    assert wrapper(1, y=2) == 3


def test_unwrap_lists_the_outermost_first():
    layers, target = unwrap(TFDecorator("outer", passing(add)))
    assert [layer.decorator_name for layer in layers] == ["outer", "passing"]
    assert target is add


@pytest.mark.parametrize("plain", [add, None, len, mock.MagicMock(), functools.partial(add, 1)])
def test_unwrap_leaves_the_undecorated(plain):
    assert unwrap(plain) == ([], plain)


def test_an_argspec_replaces_the_signature_at_any_depth():
    spec = inspect.getfullargspec(lambda a, b=2, *rest, c=3, **more: None)
    wrapper = passing(passing(add, decorator_argspec=spec))
    assert str(inspect.signature(wrapper)) == "(a, b=2, *rest, c=3, **more)"
    assert has_arg(wrapper, "c") and not has_arg(wrapper, "y")


def test_a_deep_stack_keeps_a_parameter_that_one_wrapper_adds():
    stack = make_decorator(add, lambda *args, extra=0, **kwargs: add(*args, **kwargs))
    for _ in range(3000):
        stack = passing(stack)
    assert list(inspect.signature(stack).parameters) == ["x", "y", "extra"]
    assert unwrap(stack)[1] is add


def test_rewrap():
    stack = passing(passing(add))
    assert rewrap(stack, add, pow) is stack
    assert stack(2, 3) == 8
    assert rewrap(add, add, pow) is pow
    assert rewrap(TFDecorator("own", add), add, pow)(2, 3) == 8
    with pytest.raises(ValueError, match="not among the targets"):
        rewrap(stack, add, max)
    assert stack(2, 3) == 8


def test_a_cycle_is_an_error():
    stack = passing(add)
    rewrap(stack, add, stack)
    with pytest.raises(ValueError, match="wraps itself"):
        unwrap(stack)


def test_a_wrapper_must_take_attributes():
    with pytest.raises(TypeError, match="builtin_function"):
        make_decorator(add, len)
    with pytest.raises(ValueError, match="target itself"):
        make_decorator(add, add)


def test_a_decorator_object_binds_copies_and_pickles():
    class Number(int):
        plus = TFDecorator("own", add)

    assert Number(2).plus(3) == 5
    assert TFDecorator("own", dict)(self=1) == {"self": 1}
    for twin in (copy.deepcopy(TFDecorator("own", add)), pickle.loads(pickle.dumps(TFDecorator("own", add)))):
        assert type(twin) is TFDecorator and twin(1) == 2
