"""Published packages that tests read or run, fetched once into a cache folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CACHE = Path(os.environ.get("TFCOMPAT_CACHE", Path(__file__).resolve().parent.parent / ".cache")) / "packages"


def fetch(*requirements, python=sys.executable):
    """A folder that holds these pinned requirements, built for ``python``, without their dependencies.

    Old libraries pin an old TensorFlow, which must not be installed. Treat the folder as read-only.
    """
    ask_tag = [python, "-c", "import sys; print(sys.implementation.cache_tag)"]
    key = " ".join([subprocess.check_output(ask_tag, text=True).strip(), *sorted(requirements)])
    folder = CACHE / hashlib.sha256(key.encode()).hexdigest()[:16]
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            target = Path(scratch) / "site"
            uv = shutil.which("uv")
            install = [uv, "pip", "install", "--python", python] if uv else [python, "-m", "pip", "install"]
            subprocess.run(
                [*install, "--quiet", "--no-deps", "--target", str(target), *requirements], check=True
            )
            try:
                target.rename(folder)
            except OSError:
                if not folder.exists():  # Otherwise a parallel test run was first.
                    raise
    return folder
