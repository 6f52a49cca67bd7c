"""The commands where the disk, the pipe, the cache or the path is not as it should be."""

import errno
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cli.dispatch import run
from resources import resource

ROOT = Path(__file__).parents[2]
PATHWAY = str(resource("examples/bcr_abl_pathway.tsv"))
ONE_KERNEL = """
import numpy as np
from analysis.coexpression.spline import squared_error
print(squared_error(np.ones(3), np.zeros(3)))
"""


@pytest.mark.parametrize(("suffix", "content"), [("nbi", b""), ("nbi", b"junk"), ("nbc", b"")])
def test_a_damaged_cache_of_compiled_code_is_replaced(tmp_path, suffix, content):
    def compute():
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", ONE_KERNEL], env=environment)

    compute()
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(content)
    assert float(compute()) == 3
    assert file.read_bytes() != content


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_told_in_one_message():
    with open("/dev/full", "w") as full:
        line = [sys.executable, "-m", "main", "pathway", PATHWAY]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2
    assert done.stderr.splitlines()[-1].startswith(
        "coexpath: the output could not be written: the disk"
    )


@pytest.mark.parametrize("number", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_ends_quietly(monkeypatch, number):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(number, os.strerror(number))

    monkeypatch.setattr(sys, "stdout", Closed())
    assert run(["pathway", PATHWAY]) == 0


def test_the_wheel_has_one_name_and_minds_no_models_of_the_users(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name.split("/")[0].split("-")[0] for name in wheel.namelist()} == {"coexpath"}
        wheel.extractall(tmp_path / "site")
    (tmp_path / "models.py").write_text("raise SystemExit('the wrong one')")
    script = (
        "import sys; sys.path = ['.', 'site', *(p for p in sys.path if 'editable' not in p)]; "
        "from coexpath.main import main; "
        "status = main(); import models; print(models.__file__); sys.exit(status)"
    )
    line = [sys.executable, "-c", script, "pathway", PATHWAY]
    printed = subprocess.check_output(line, cwd=tmp_path, text=True).splitlines()
    assert printed[0] == "source\ttarget\tsign"
    assert "site" in Path(printed[-1]).parts
