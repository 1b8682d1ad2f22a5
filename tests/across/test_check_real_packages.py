"""Published code: no error where it runs, and ``fix`` keeps its promises on all of it."""

import json
import shutil
from pathlib import Path

import pytest

from tests import packages
from tests.support import python_in, run_code
from tfcompat._cli import main
from tfcompat.upgrade import check_source, fix_source


@pytest.fixture
def run(capsys):
    def run(command, *arguments):
        main([command, "--format", "json", *map(str, arguments)])
        report = json.loads(capsys.readouterr().out)
        assert report["unreadable"] == []
        return report

    return run


def errors(report):
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def places(findings):
    return {(each["path"], each["line"], each["column"], each["rule"]) for each in findings}


def test_bert_runs_on_1_15_and_not_on_2(run):
    report = run("check", "--tf", "1.15", packages.fetch("bert-tensorflow==1.0.1") / "bert")
    assert report["findings"] == []
    assert report["releases"][-1] == "1.15"


def test_the_tensorflow_back_end_of_keras_3(run):
    find = "import importlib.util; print(importlib.util.find_spec('keras').origin)"
    keras = Path(run_code(find, python=python_in("tf222")).stdout.strip()).parent
    report = run("check", "--tf", "2.22", keras / "src" / "backend" / "tensorflow")
    assert errors(report) == []
    assert "1.15" not in report["releases"]


@pytest.fixture(scope="module")
def tensor2tensor():
    return packages.fetch("tensor2tensor==1.14.1") / "tensor2tensor"


def test_tensor2tensor_as_one_program(run, tensor2tensor, tmp_path):
    copy = shutil.copytree(tensor2tensor, tmp_path / "tensor2tensor")
    first = run("fix", "--from", "1.14", copy)
    assert len(first["changed"]) > 300
    for path in (Path(name) for name in first["changed"] if name.endswith(".py")):
        without_call = path.read_bytes().replace(
            b"import tfcompat.legacy\ntfcompat.legacy.enable()\n", b"", 1
        )
        assert without_call == (tensor2tensor / path.relative_to(copy)).read_bytes()
    assert run("fix", "--from", "1.14", copy)["changed"] == []
    assert places(run("check", "--from", "1.14", copy)["findings"]) == places(first["findings"])


def test_tensor2tensor_file_by_file(tensor2tensor):
    """Alone, many files need no graph mode, so here names and arguments are rewritten."""
    rewritten = 0
    for path in sorted(tensor2tensor.rglob("*.py")):
        old = path.read_bytes()
        result = fix_source(old, from_="1.14")
        if result.source != old and not result.note:
            rewritten += 1
            assert fix_source(result.source, from_="1.14").source == result.source, path
            assert check_source(result.source, from_="1.14") == result.remaining, path
    assert rewritten > 100
