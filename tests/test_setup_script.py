"""scripts/setup, in a checkout whose project has no dependencies and needs no index."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.commands import ROOT

BACKEND = """
import zipfile
def build_editable(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(f"{folder}/tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: tiny\\nVersion: 1\\n")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("tiny-1.dist-info/RECORD", "")
    return "tiny-1-py3-none-any.whl"
"""
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'


@pytest.fixture
def checkout(write):
    folder = write({"pyproject.toml": PROJECT, "backend.py": BACKEND}, "a checkout")
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    return folder


def set_up(checkout, **programs):
    """With only these shell scripts, and the system's basic tools, on the path."""
    (tools := checkout / "tools").mkdir()
    for name in ("dirname", "touch", "tr"):
        (tools / name).symlink_to(shutil.which(name))
    for name, script in programs.items():
        (tools / name).write_text(f"#!/bin/sh\n{script}\n")
        (tools / name).chmod(0o755)
    environment = os.environ | {"PATH": str(tools), "PIP_NO_INDEX": "1"}
    return subprocess.run(
        [checkout / "scripts" / "setup"], env=environment, capture_output=True, text=True, check=False
    )


PYTHON = f'exec "{sys.executable}" "$@"'


@pytest.mark.parametrize("uv", [{}, {"uv": "echo no index; exit 2"}], ids=["no uv", "uv fails"])
def test_python_alone_is_enough(checkout, uv):
    result = set_up(checkout, python3="exit 1", python=PYTHON, **uv)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert ("no index" in result.stderr) == bool(uv)
    assert " s  " in result.stderr
    subprocess.run([checkout / ".venv" / "bin" / "python", "-c", "import tiny"], check=True)
    assert (checkout / ".venv" / "installed-base").exists()


def test_uv_is_used_where_it_is_installed(checkout):
    result = set_up(checkout, python3=PYTHON, uv='echo "$@" > uv-was-given')
    assert (result.returncode, "with pip" in result.stderr) == (0, False)
    assert f"--editable {checkout}" in (checkout.parent / "uv-was-given").read_text()


def test_a_failed_install_says_why_and_is_tried_again(checkout):
    (checkout / "backend.py").write_text("raise RuntimeError('the backend is broken')")
    result = set_up(checkout, python3=PYTHON)
    assert (result.returncode != 0, "the backend is broken" in result.stderr) == (True, True)
    assert not (checkout / ".venv" / "installed-base").exists()


def test_without_a_supported_python_it_names_the_range(checkout):
    result = set_up(checkout, python3="exit 1")
    assert (result.returncode, "3.11 to 3.14" in result.stderr) == (1, True)
