import json
import sys

import pytest

from tests.history.libraries import write_library
from tfcompat._cli import main
from tfcompat._history import load_snapshots


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_records_a_package_of_the_current_folder_in_another_process(tmp_path, capsys):
    write_library(
        tmp_path, {"lib/__init__.py": "def f(x, tags={'a', 'b'}): 'Secret.'", "lib/bad.py": "1 / 0"}
    )
    assert main(["snapshot", "lib", "-o", "a.json"]) == main(["snapshot", "lib", "-o", "b.json"]) == 0
    assert "left out lib.bad: ZeroDivisionError" in capsys.readouterr().err
    assert "lib" not in sys.modules
    text = (tmp_path / "a.json").read_text()
    assert text == (tmp_path / "b.json").read_text()
    assert json.loads(text)["schema"] == 1
    assert "Secret" not in text and str(tmp_path) not in text


def test_public_leaves_private_names_unknown(tmp_path):
    files = {
        "lib/__init__.py": "from lib._core import f",
        "lib/_core.py": "def f(x): pass\ndef helper(): pass",
    }
    write_library(tmp_path, files)
    assert main(["snapshot", "lib", "--public", "-o", "api.json"]) == 0
    api = load_snapshots(["api.json"])
    assert str(api.find("lib.f").signature(1)) == "(x)"
    assert api.find("lib.g").absent and not api.find("lib._core.helper").absent
    assert "helper" not in (tmp_path / "api.json").read_text()


def test_an_import_that_hangs_is_left_out(tmp_path, capsys):
    write_library(tmp_path, {"lib/__init__.py": "X = 1", "lib/slow.py": "import time; time.sleep(600)"})
    assert main(["snapshot", "lib", "-o", "api.json", "--timeout", "4"]) == 0
    assert "left out lib.slow" in capsys.readouterr().err
    assert load_snapshots(["api.json"]).find("lib.X").present


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["not_installed_anywhere"], "No module named 'not_installed_anywhere'"),
        (["my-package"], "is not a module name"),
        (["lib"], "ValueError: no licence"),
        (["json", "--python", "no-such-python"], "cannot run no-such-python"),
        (["json", "-o", "nowhere/api.json"], "its folder does not exist"),
        (["json", "-o", "lib"], "cannot write lib"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_the_old_file(tmp_path, capsys, arguments, cause):
    write_library(tmp_path, {"lib/__init__.py": "raise ValueError('no licence')", "api.json": "old"})
    assert main(["snapshot", "-o", "api.json", *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert (tmp_path / "api.json").read_text() == "old"
