"""Each case in samples/ gives the same result on TensorFlow 1.15 and under `tfcompat run`."""

import json
import re
from pathlib import Path

import pytest

from tests.legacy import programs
from tests.packages import fetch
from tests.support import python_in, run_python
from tfcompat.versions import tf_version

SAMPLES = Path(__file__).parent / "samples"
CASES = [
    name
    for path in sorted(SAMPLES.glob("cases_*.py"))
    for name in re.findall(r"^def (case_\w+)", path.read_text(), re.MULTILINE)
]


@pytest.fixture(scope="module")
def results(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    chosen = [item.callspec.id for item in request.session.items if item.module is request.module]
    probability = fetch(*programs.requirements("kfac_graph", tf_version()[:2]))
    script = SAMPLES / "run_cases.py"
    run_python(script, folder, "old.json", *chosen, python=python_in("tf115"))
    run_python(
        "-m", "tfcompat", "run", script, folder, "new.json", *chosen, env={"PYTHONPATH": str(probability)}
    )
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
