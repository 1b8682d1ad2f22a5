"""A real library: kfac gained LayerCollection.auto_register_layers after 0.1.0."""

import json

import pytest

from tests.packages import fetch
from tests.support import python_in, run_python

SCRIPT = "import kfac\n\nkfac.LayerCollection().auto_register_layers()\n"


def tfcompat(*arguments, **options):
    return run_python("-m", "tfcompat", *arguments, **options)


@pytest.fixture(scope="module")
def snapshots(tmp_path_factory):
    python, paths = python_in("tf115"), []
    for version in ("0.1.0", "0.1.4"):
        site = fetch(f"kfac=={version}", "tensorflow-probability==0.8.0", "cloudpickle==1.1.1", python=python)
        paths.append(tmp_path_factory.mktemp("kfac") / "api.json")
        tfcompat("snapshot", "kfac", "-o", paths[-1], "--python", python, env={"PYTHONPATH": str(site)})
    return paths


def test_check_finds_the_missing_method_only_in_the_old_version(snapshots, tmp_path):
    (tmp_path / "train.py").write_text(SCRIPT)
    old, new = (
        tfcompat("check", tmp_path / "train.py", "--format", "json", "--api", path, check=False)
        for path in snapshots
    )
    [finding] = json.loads(old.stdout)["findings"]
    assert (old.returncode, finding["line"], finding["severity"]) == (1, 3, "error")
    assert "auto_register_layers" in finding["symbol"]
    assert (new.returncode, json.loads(new.stdout)["findings"]) == (0, [])


def test_why_says_which_version_brought_it(snapshots):
    shown = tfcompat("why", "--api", *snapshots[::-1], "kfac.LayerCollection.auto_register_layers").stdout
    assert "0.1.0  absent" in shown
    assert "Added in 0.1.4." in shown


def test_diff_lists_it_as_compatible(snapshots):
    changes = json.loads(tfcompat("diff", *snapshots, "--format", "json", check=False).stdout)["changes"]
    [change] = [c for c in changes if c["symbol"] == "kfac.LayerCollection.auto_register_layers"]
    assert (change["kind"], change["breaking"]) == ("added", False)
