"""Each case in samples/ gives the same result on TensorFlow 1.15 and under `tfcompat run`."""

import contextlib
import hashlib
import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from tests.legacy import programs
from tests.packages import CACHE, fetch
from tests.support import python_in, run_python
from tfcompat.versions import tf_version

SAMPLES = Path(__file__).parent / "samples"
CASES = [
    name
    for path in sorted(SAMPLES.glob("cases_*.py"))
    for name in re.findall(r"^def (case_\w+)", path.read_text(), re.MULTILINE)
]


SCRIPT = SAMPLES / "run_cases.py"


def folder_of_1_15():
    """What 1.15 computed and the files that it left. Kept, since every environment compares with it."""
    sources = b"".join(path.read_bytes() for path in sorted(SAMPLES.glob("*.py")))
    folder = CACHE.parent / "cases" / hashlib.sha256(sources).hexdigest()[:16]
    if not (folder / "old.json").exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(dir=folder.parent))
        run_python(SCRIPT, scratch, "old.json", python=python_in("tf115"))
        with contextlib.suppress(OSError):  # The other environment's run was first.
            scratch.rename(folder)
    return folder


@pytest.fixture(scope="module")
def results(request, tmp_path_factory):
    folder = shutil.copytree(folder_of_1_15(), tmp_path_factory.mktemp("cases") / "files")
    chosen = [item.callspec.id for item in request.session.items if item.module is request.module]
    env = {"PYTHONPATH": str(fetch(*programs.requirements("kfac_graph", tf_version()[:2])))}
    run_python("-m", "tfcompat", "run", SCRIPT, folder, "new.json", *chosen, env=env)
    return [json.loads((folder / name).read_text()) for name in ("old.json", "new.json")]


def approximately(value):
    if isinstance(value, dict):
        return {key: approximately(each) for key, each in value.items()}
    if isinstance(value, list):
        return [approximately(each) for each in value]
    return pytest.approx(value, rel=1e-3, abs=1e-5) if isinstance(value, float) else value


@pytest.mark.parametrize("case", CASES)
def test_same_result(results, case):
    old, new = (result[case] for result in results)
    assert "error" not in old, old["error"]
    assert "error" not in new, new["error"]
    assert new["value"] == approximately(old["value"])
