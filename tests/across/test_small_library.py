import functools

import pytest

from tests.support import ROOT, python_in, run_python


@functools.lru_cache(maxsize=None)
def run_in(environment):
    return run_python(ROOT / "examples" / "small_library.py", python=python_in(environment))


@pytest.mark.parametrize("environment", ["tf215", "tf222"])
def test_it_prints_what_1_15_prints(environment):
    assert run_in(environment).stdout == run_in("tf115").stdout


def test_it_learns_and_warns_of_the_old_name():
    result = run_in("tf222")
    *losses, accuracy = (float(line.split()[-1]) for line in result.stdout.splitlines())
    assert len(losses) == 10 and losses[-1] < losses[0] / 2 and accuracy > 0.9
    assert result.stderr.count("Chain is deprecated") == 1
