"""Holds tfcompat's public API with its own `snapshot` and `diff`.

To record a deliberate change, run this test with TFCOMPAT_RECORD_API=1 and commit the file that it writes.
"""

import os
from pathlib import Path

from tests.support import ROOT, python_in, run_python

STORED = Path(__file__).parent / "samples" / "tfcompat-api.json"


def test_no_change_breaks_the_public_api(tmp_path):
    current = STORED if os.environ.get("TFCOMPAT_RECORD_API") else tmp_path / "current.json"
    python = python_in("tf222")  # Several public modules need TensorFlow.
    run_python(
        "-m", "tfcompat", "snapshot", "tfcompat", "--public", "-o", current, "--python", python, cwd=ROOT
    )
    result = run_python("-m", "tfcompat", "diff", "--breaking", STORED, current, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
