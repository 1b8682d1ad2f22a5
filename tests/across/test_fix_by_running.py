"""What ``fix`` writes is run on the real releases."""

import json
import shutil

import pytest

from tests import packages
from tests.legacy import programs
from tests.rules import examples
from tests.support import ROOT, python_in, run_python
from tfcompat._rules import all_rules
from tfcompat.upgrade import check_source, fix_source

SAMPLES = ROOT / "examples" / "samples"


def fix(*arguments):
    return run_python("-m", "tfcompat", "fix", "--to", "2.22", *arguments, check=False)


def numbers(output):
    return [float(word) for word in output.replace(",", "").split() if word[0].isdigit()]


def test_each_rule_is_reported_and_what_is_fixed_gives_the_old_value(tmp_path):
    """tests/rules holds each example's value against its old release."""
    mended, false_errors = {}, []
    for rule in all_rules():
        origin = "{}.{}".format(*examples.old_platform(rule).release)
        program = rule.example.program
        if any(each.severity == "error" for each in check_source(program, from_=origin, tf=origin)):
            false_errors.append(rule.id)
        result = fix_source(program, from_=origin, to="2.22")
        if not result.remaining and not result.note:
            mended[rule.id] = result.source
    assert false_errors == []
    assert len(mended) > 150

    (tmp_path / "programs.json").write_text(json.dumps(mended))
    run_python(examples.__file__, "programs.json", "results.json", python=python_in("tf222"), cwd=tmp_path)
    results = json.loads((tmp_path / "results.json").read_text())
    wrong = {
        rule.id: (mended[rule.id], results[rule.id], rule.example.value)
        for rule in all_rules()
        if rule.id in mended and not examples.same(results[rule.id].get("value", ...), rule.example.value)
    }
    assert wrong == {}


@pytest.mark.parametrize(
    ("name", "origin", "expected"),
    [
        ("old_script.py", "1.15", [0.1506, 1.25]),
        ("keras2_training.py", "2.10", [0.6908, 0.6505, 0.6159, 0.5493, 0.4540, 0.3719]),
    ],
)
def test_a_sample_runs_on_keras_3_with_its_old_numbers(tmp_path, name, origin, expected):
    """The expected numbers are what the sample prints on its own release."""
    script = shutil.copy(SAMPLES / name, tmp_path)
    assert fix("--from", origin, script).returncode == 0
    assert numbers(run_python(script, python=python_in("tf222")).stdout) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize(
    ("name", "library"), [("bert_steps", "bert"), ("gpt2_steps", "gpt_2_simple"), ("estimator_cycle", None)]
)
def test_an_old_program_runs_under_plain_python(tmp_path, name, library):
    python = python_in("legacy222")
    for file in (f"{name}.py", "_common.py"):
        shutil.copyfile(programs.FOLDER / file, tmp_path / file)
    environment = {}
    if library:
        site = packages.fetch(*programs.requirements(name), python=python)
        shutil.copytree(site / library, tmp_path / library)
        environment["PYTHONPATH"] = str(site)
    result = fix(tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "tfcompat run --install" in result.stdout
    assert (tmp_path / "_common.py").read_bytes() == (programs.FOLDER / "_common.py").read_bytes()
    programs.assert_matches(name, run_python(tmp_path / f"{name}.py", python=python, env=environment).stdout)
