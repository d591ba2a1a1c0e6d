"""An installed copy works outside the checkout. Its dependencies are borrowed from this environment."""

import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.commands import ROOT


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True, stdin=subprocess.DEVNULL).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_answers_from_its_bundled_pages(tmp_path, source):
    pip = [sys.executable, "-m", "pip"]
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", "dist", ROOT)
        package = next(Path("dist").glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is no git checkout")
    run(*pip, "install", "--no-deps", "--no-build-isolation", "--target", "site", package)
    paths = [str(tmp_path / "site"), sysconfig.get_path("purelib")]
    script = f"import runpy, sys; sys.path += {paths}; runpy.run_path('site/bin/docs-assistant', run_name='__main__')"
    assert "docuctl releases" in run(sys.executable, "-S", "-c", script, "ask", "How do I list releases?")
    doctor = subprocess.run(
        [sys.executable, "-S", "-c", script, "doctor", "--json"], capture_output=True, text=True, check=False
    )
    pages = next(line for line in map(json.loads, doctor.stdout.splitlines()) if line.get("setting") == "pages")
    assert Path(pages["value"]).is_relative_to(tmp_path / "site")
