"""The Claude Desktop bundle, as its format's own tool reads it."""

import subprocess
import sys

import pytest

from tests.commands import ROOT

pytestmark = pytest.mark.clients


def test_the_packed_bundle_unpacks_and_validates(tmp_path):
    subprocess.run([sys.executable, ROOT / "bundle" / "pack.py", tmp_path], check=True)
    subprocess.run(["mcpb", "unpack", "errandbench.mcpb", "unpacked"], cwd=tmp_path, check=True)
    subprocess.run(["mcpb", "validate", "unpacked/manifest.json"], cwd=tmp_path, check=True)
