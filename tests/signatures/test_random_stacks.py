"""Random stacks of wrappers, judged by calling them."""

import functools
import inspect
import random
import sys
import types

import decorator
import pytest
import six
import wrapt

import tfcompat

NAMES = ["a", "b", "c", "d", "e"]


def compiled(source, **scope):
    exec(source, scope)
    return scope["f"]


def innermost(rng, reached):
    """A function that records which values reach its named parameters."""
    names = rng.sample(NAMES, rng.randint(0, 5))
    cut = rng.randint(0, len(names))
    required = rng.randint(0, cut)
    parts = [name if index < required else f"{name}=0" for index, name in enumerate(names[:cut])]
    if parts and sys.version_info >= (3, 8) and rng.random() < 0.2:
        parts.insert(rng.randint(1, len(parts)), "/")
    if rng.random() < 0.25:
        parts.append("*rest")
    elif names[cut:]:
        parts.append("*")
    parts += [f"{name}=0" for name in names[cut:]]
    if rng.random() < 0.3:
        parts.append("**more")
    return compiled(f"def f({', '.join(parts)}): reached.extend([{', '.join(names)}])", reached=reached)


def wrapper_of(rng, fn, reached, depth):
    """Source for a wrapper with parameters of its own, which passes on all that `fn` requires."""
    parameters = list(tfcompat.signature(fn).parameters.values())
    positional = [p for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    new = f"new{depth}"
    forms = [
        "def f(*args, **kwargs): fn(*args, **kwargs)",
        f"def f(*args, {new}=0, **kwargs): reached.append({new}); fn(*args, **kwargs)",
        f"def f({new}, *args, **kwargs): reached.append({new}); fn(*args, **kwargs)",
    ]
    if not any(p.default is p.empty and p.kind is p.KEYWORD_ONLY for p in parameters):
        forms.append("def f(*args): fn(*args)")
    if positional:
        first = rng.choice([positional[0].name, new])
        forms.append(f"def f({first}, *args, **kwargs): fn({first}, *args, **kwargs)")
        if all(p.kind is not p.POSITIONAL_ONLY for p in positional[1:]):
            forms.append(f"def f({first}, **kwargs): fn({first}, **kwargs)")
            forms.append(f"def f({first}, x{new}=0, **kwargs): reached.append(x{new}); fn({first}, **kwargs)")
    return compiled(rng.choice(forms), fn=fn, reached=reached)


class Holder:
    def __init__(self, fn):
        functools.update_wrapper(self, fn, updated=())

    def __call__(self, *args, **kwargs):
        return self.__wrapped__(*args, **kwargs)


def add_layer(rng, fn, reached, depth):
    def as_call():
        return type("Callable", (), method("__call__"))()

    def method(name):
        return {name: functools.wraps(fn)(lambda *args, **kwargs: fn(*args, **kwargs) and None)}

    return rng.choice(
        [
            lambda: functools.wraps(fn)(wrapper_of(rng, fn, reached, depth)),
            lambda: six.wraps(fn)(wrapper_of(rng, fn, reached, depth)),
            lambda: tfcompat.make_decorator(fn, wrapper_of(rng, fn, reached, depth)),
            lambda: tfcompat.TFDecorator("layer", fn),
            lambda: functools.partial(fn, *[1] * rng.randint(0, 2)),
            lambda: functools.partial(fn, **{rng.choice(NAMES): 1}),
            lambda: types.MethodType(fn, 1),
            lambda: functools.lru_cache(0)(fn),
            lambda: wrapt.decorator(lambda f, instance, args, kwargs: f(*args, **kwargs))(fn),
            lambda: Holder(fn),
            lambda: type("Class", (), method("__init__")),
            as_call,
        ]
    )()


def works(call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except TypeError:
        return False
    return True


def stacks(seed):
    rng, reached = random.Random(seed), []
    for _ in range(40):
        fn = innermost(rng, reached)
        if rng.random() < 0.1 and "/" not in str(inspect.signature(fn)):
            fn = decorator.decorate(fn, lambda f, *args, **kwargs: f(*args, **kwargs), kwsyntax=True)
        names = list(NAMES)
        for depth in range(rng.randint(1, 5)):
            fn = add_layer(rng, fn, reached, depth)
            names += [f"new{depth}", f"xnew{depth}"]
            yield rng, fn, names, reached
            if not has_signature(fn):
                break


def has_signature(fn):
    try:
        tfcompat.signature(fn)
    except ValueError:
        return False
    return True


def binder(signature):
    """A real function, since Signature.bind in some Pythons gives keywords to positional-only parameters."""
    if sys.version_info < (3, 8):
        return signature.bind
    return compiled(f"def f{signature}: pass")


@pytest.mark.parametrize("seed", range(15))
def test_signature_binds_exactly_the_calls_that_work(seed):
    for rng, fn, names, _ in stacks(seed):
        signature = tfcompat.signature(fn) if has_signature(fn) else None
        bind = signature and binder(signature)
        for _ in range(25):
            args = [1] * rng.randint(0, 5)
            kwargs = dict.fromkeys(rng.sample(names, rng.randint(0, 2)), 1)
            if signature is None:
                assert not works(fn, *args, **kwargs)
            elif works(fn, *args, **kwargs) != works(bind, *args, **kwargs):
                # A Signature cannot say that **kwargs excludes a name, or which positionals have no name.
                shown = {n for n, p in signature.parameters.items() if p.kind is not p.POSITIONAL_ONLY}
                hidden = [name for name in kwargs if name not in shown]
                assert hidden, (signature, args, kwargs)
                if works(fn, *args, **kwargs):
                    assert all(tfcompat.has_arg(fn, name, True) for name in hidden), (signature, args, kwargs)
                else:
                    assert not all(tfcompat.has_arg(fn, n, True) for n in hidden), (signature, args, kwargs)


@pytest.mark.parametrize("seed", range(15))
def test_has_arg_says_whether_a_keyword_reaches_a_named_parameter(seed):
    for _, fn, names, reached in stacks(seed):
        parameters = tfcompat.signature(fn).parameters.values() if has_signature(fn) else []
        required = [p.name for p in parameters if p.default is p.empty and p.kind in (1, 3)]
        for name in names:
            marker, outcomes = object(), set()
            for count in range(8):  # Fill the required parameters in every way that leaves `name` free.
                for start in range(len(required) + 1):
                    reached.clear()
                    if works(fn, *[1] * count, **{**dict.fromkeys(required[start:], 1), name: marker}):
                        outcomes.add(marker in reached)
            if tfcompat.has_arg(fn, name) and not outcomes:
                assert tfcompat.signature(fn).parameters[name].kind is inspect.Parameter.POSITIONAL_ONLY
            else:
                assert tfcompat.has_arg(fn, name) == (True in outcomes), (list(parameters), name)
