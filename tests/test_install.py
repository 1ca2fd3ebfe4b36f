"""Installs the project the way a user does, outside the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.command import ROOT

pytestmark = pytest.mark.external  # a package index


@pytest.mark.parametrize("has_compiler", [True, False])
def test_a_clone_installs_and_runs_a_tournament(tmp_path, has_compiler):
    clone, home = tmp_path / "clone", tmp_path / "venv"
    leftovers = shutil.ignore_patterns(".*", "build", "*.so", "*.pyd", "*.stamp", "*.egg-info")
    shutil.copytree(ROOT, clone, ignore=leftovers)
    uv = shutil.which("uv") or ROOT / ".tools/bin/uv"
    env = os.environ | ({} if has_compiler else {"CC": str(tmp_path / "no-compiler")})
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, home], check=True)
    subprocess.run([uv, "pip", "install", "-q", "--python", home, clone], env=env, check=True)
    shutil.rmtree(clone)

    command = [home / "bin/arena", "tournament", "run", "heuristic", "random", "--deals", "2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "4 games" in done.stdout
    assert done.stderr.count("uncompiled") == (0 if has_compiler else 1)
