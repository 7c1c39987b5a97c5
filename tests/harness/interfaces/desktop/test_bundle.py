import json
import os
import subprocess
import sys
import zipfile

import pytest
from uv import find_uv_bin

from tests.commands import ROOT
from tests.stdio import stdio


@pytest.fixture
def unpacked(tmp_path):
    """Packed with no site-packages in reach."""
    subprocess.run([sys.executable, "-S", ROOT / "bundle" / "pack.py", tmp_path], check=True, capture_output=True)
    with zipfile.ZipFile(tmp_path / "errandbench.mcpb") as bundle:
        bundle.extractall(tmp_path / "unpacked")
    return tmp_path / "unpacked"


def test_the_bundle_holds_the_entry_point_and_the_data_files(unpacked):
    manifest = json.loads((unpacked / "manifest.json").read_text())
    assert (manifest["manifest_version"], manifest["server"]["type"]) == ("0.4", "uv")
    for name in (manifest["server"]["entry_point"], "harness/errandbench/interfaces/console/page/index.html"):
        assert (unpacked / name).is_file()


@pytest.mark.slow
@pytest.mark.parametrize("play", ["playground", " Smoke"])
def test_the_bundle_starts_from_its_folder_and_serves_the_prompts_that_it_declares(unpacked, tmp_path, play):
    manifest = json.loads((unpacked / "manifest.json").read_text())
    settings = {"${__dirname}": unpacked, "${user_config.play}": play, "${user_config.folder}": tmp_path}
    arguments = [settings.get(word, word) for word in manifest["server"]["mcp_config"]["args"]]
    env = {name: value for name, value in os.environ.items() if name != "VIRTUAL_ENV"}
    env |= {"XDG_DATA_HOME": str(tmp_path), "BROWSER": "true", "UV_PYTHON": sys.executable}
    with stdio(*arguments, command=[find_uv_bin()], env=env) as client:
        if play != "playground":
            assert client.call("start_task")["tasks_left"] == 12
            assert (tmp_path / "smoke" / "report.html").exists()
        assert "balance" in client.call("get_wallet")
        declared = {prompt["name"]: prompt["text"] for prompt in manifest["prompts"]}
        offered = [prompt["name"] for prompt in client.request("prompts/list")["prompts"]]
        assert len(offered) == 2
        for name in offered:
            assert client.request("prompts/get", name=name)["messages"][0]["content"]["text"] == declared[name]
