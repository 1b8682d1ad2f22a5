"""A wheel and a git URL each install, and work outside the checkout."""

import shutil
import subprocess

import pytest

from tests.support import ROOT, python_in, run_code

UV = shutil.which("uv")
pytestmark = pytest.mark.skipif(not UV, reason="needs uv, which tools/dev.py provides")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([UV, "build", "--quiet", "--out-dir", folder, ROOT], check=True)  # By way of the sdist.
    (path,) = folder.glob("*.whl")
    return path


@pytest.mark.parametrize("environment", ["py37", "py313"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_works(source, environment, wheel, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("not a git checkout")
    python = tmp_path / "venv/bin/python"
    subprocess.run([UV, "venv", "--quiet", "--python", python_in(environment), tmp_path / "venv"], check=True)
    requirement = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([UV, "pip", "install", "--quiet", "--python", python, requirement], check=True)

    run_code(
        """
        import os, sys, tfcompat
        assert tfcompat.__file__.startswith(sys.prefix)
        assert os.path.exists(os.path.join(tfcompat.__path__[0], "py.typed"))
        assert tfcompat.has_arg(tfcompat.deprecated(None, "Stop.")(lambda x: x), "x")
        """,
        python=python,
        cwd=tmp_path,
    )
    (tmp_path / "old.py").write_text("import tensorflow as tf\ntf.log(1.0)\n")

    def command(*arguments):
        return subprocess.run(
            [python.with_name("tfcompat"), *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    assert "tf.math.log" in command("why", "tf.log").stdout
    result = command("check", "--tf", "2.22", "old.py")
    if environment == "py37":
        assert (result.returncode, "3.9" in result.stderr) == (2, True)
    else:
        assert (result.returncode, "tf.math.log" in result.stdout) == (1, True)
