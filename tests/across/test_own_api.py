"""Holds tfcompat's public API with its own `snapshot` and `diff`.

To record a deliberate change, run this test with TFCOMPAT_RECORD_API=1 and commit the file that it writes.
"""

import json
import os
from pathlib import Path

from tests.support import ROOT, python_in, run_python

STORED = Path(__file__).parent / "samples" / "tfcompat-api.json"


def test_the_public_api_is_the_recorded_one(tmp_path):
    current = STORED if os.environ.get("TFCOMPAT_RECORD_API") else tmp_path / "current.json"
    python = python_in("tf222")  # Several public modules need TensorFlow.
    run_python(
        "-m", "tfcompat", "snapshot", "tfcompat", "--public", "-o", current, "--python", python, cwd=ROOT
    )
    result = run_python("-m", "tfcompat", "diff", "--format", "json", STORED, current, check=False)
    # An addition fails too: whatever is public is promised for good, so it should be no accident.
    assert json.loads(result.stdout)["changes"] == []
