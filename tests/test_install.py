"""Installed outside the checkout, with nothing but its declared dependencies. uv fetches those as `make` does."""

import json
import subprocess
import sys

import pytest

from tests.commands import ROOT

pytestmark = pytest.mark.slow


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def wheel(folder):
    uv("build", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"errandbench @ git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_from_anywhere(tmp_path, source):
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", source(tmp_path))
    run = [tmp_path / "env" / "bin" / "errandbench", "run", "--json"]
    assert json.loads(subprocess.check_output(run, cwd=tmp_path))["passed"] == 12
    assert len(list(tmp_path.glob("runs/*/report.html"))) == 1
    longterm = [*run, "--task", "longterm-caregiver", "--days", "20"]
    assert json.loads(subprocess.check_output(longterm, cwd=tmp_path))["option_preservation"] == 1
