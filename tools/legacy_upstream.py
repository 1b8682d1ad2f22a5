"""Run the tests that ship with tensorflow-gan and tf-slim under `tfcompat run`, and compare with 1.15.

    python -m tools.legacy_upstream                       every test, on this interpreter
    python -m tools.legacy_upstream --failed              only those that have not passed yet
    python -m tools.legacy_upstream --reference PYTHON    first learn which pass on a real TensorFlow 1.15

Results are kept in the cache folder between runs. None of these tests downloads anything.
"""

from __future__ import annotations

import argparse
import collections
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.legacy import programs
from tests.packages import CACHE, fetch
from tfcompat.versions import tf_version

MODULES = [
    *(
        f"tensorflow_gan.python.{name}_test"
        for name in (
            "losses.losses_impl losses.tuple_losses features.virtual_batchnorm eval.sliced_wasserstein "
            "eval.classifier_metrics estimator.gan_estimator train"
        ).split()
    ),
    *(
        f"tf_slim.layers.{name}_test"
        for name in "layers regularizers initializers normalization optimizers".split()
    ),
    "tf_slim.ops.arg_scope_test",
    "tf_slim.ops.variables_test",
]
FOR_1_15 = (
    "tensorflow-gan==2.1.0 tf-slim==1.1.0 tensorflow-probability==0.8.0 tensorflow-hub==0.12.0 "
    "cloudpickle==1.1.1 scipy==1.7.3 pillow==9.5.0"
).split()
TARGET = 0.98
WORKER = Path(__file__).with_name("legacy_upstream_worker.py")
RESULTS = CACHE.parent / "upstream"


def _load(label: str) -> dict[str, str]:
    path = RESULTS / f"{label}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def _run(
    label: str, command: list[str], packages: Path, modules: list[str], keep_passes: bool
) -> dict[str, str]:
    """Each test's outcome: "passed", "skipped", or why it failed."""
    results = _load(label)
    for module in modules:
        known = {test: outcome for test, outcome in results.items() if test.startswith(module)}
        done = [test for test, outcome in known.items() if keep_passes and outcome in ("passed", "skipped")]
        if known and len(done) == len(known):
            continue
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "report.json")
            process = subprocess.run(
                [*command, str(WORKER), module, str(report)],
                input=json.dumps(done),
                cwd=folder,
                env={
                    **os.environ,
                    "PYTHONPATH": str(packages),
                    "TEST_TMPDIR": folder,
                    "CUDA_VISIBLE_DEVICES": "-1",
                },
                capture_output=True,
                text=True,
            )
            found = json.loads(report.read_text()) if report.exists() else {module: process.stderr[-3000:]}
        results = {test: outcome for test, outcome in results.items() if test in done or test not in known}
        results.update(found)
        RESULTS.mkdir(parents=True, exist_ok=True)
        (RESULTS / f"{label}.json").write_text(json.dumps(results, indent=1))
        counts = collections.Counter(
            each if each in ("passed", "skipped") else "failed" for each in found.values()
        )
        print(label, module, dict(counts), flush=True)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--failed", action="store_true", help="keep earlier passes")
    parser.add_argument("--reference", metavar="PYTHON", help="an interpreter that has TensorFlow 1.15")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="run the modules whose name holds this text"
    )
    options = parser.parse_args()
    modules = [module for module in MODULES if options.only in module]
    if options.reference:
        _run("1.15", [options.reference], fetch(*FOR_1_15, python=options.reference), modules, options.failed)
    release = tf_version()[:2]
    packages = fetch(*programs.requirements("tfgan_parts", release))
    label = ".".join(map(str, release))
    results = _run(label, [sys.executable, "-m", "tfcompat", "run"], packages, modules, options.failed)

    reference = _load("1.15")
    if reference:
        expected = [test for test, outcome in reference.items() if outcome == "passed"]
    else:
        expected = [test for test, outcome in results.items() if outcome != "skipped"]
    failures = [test for test in expected if results.get(test) != "passed"]
    for test in failures:
        print(f"FAILED {test}: {results.get(test, 'not run').strip().splitlines()[-1][:200]}")
    passed = len(expected) - len(failures)
    basis = (
        "that pass on 1.15"
        if reference
        else "that ran (give --reference to count only those that pass on 1.15)"
    )
    print(f"TensorFlow {label}: {passed} of the {len(expected)} tests {basis}, {passed / len(expected):.1%}")
    return 0 if passed >= TARGET * len(expected) else 1


if __name__ == "__main__":
    sys.exit(main())
