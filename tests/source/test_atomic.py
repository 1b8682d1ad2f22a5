import os
import stat

import pytest

from tests.support import run_code
from tfcompat._atomic import write_atomically


def test_the_mode_is_kept_and_a_link_is_followed(tmp_path):
    real, link = tmp_path / "real.py", tmp_path / "link.py"
    real.write_text("old")
    real.chmod(0o751)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_text(), stat.S_IMODE(real.stat().st_mode)) == (True, "new", 0o751)


def test_a_read_only_file_is_left_alone(tmp_path):
    path = tmp_path / "a.py"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_atomically(path, b"new")
    assert path.read_text() == "old"


@pytest.mark.parametrize("reaction, files_left", [("SIG_IGN", 1), ("SIG_DFL", 2)], ids=["full disk", "kill"])
def test_a_write_that_stops_halfway_leaves_the_old_file(tmp_path, reaction, files_left):
    path = tmp_path / "a.py"
    path.write_text("old")
    result = run_code(
        f"""
        import resource, signal
        from tfcompat._atomic import write_atomically
        signal.signal(signal.SIGXFSZ, signal.{reaction})
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        write_atomically({str(path)!r}, bytes(1000))
        """,
        check=False,
    )
    assert (result.returncode != 0, path.read_text(), len(os.listdir(tmp_path))) == (True, "old", files_left)
