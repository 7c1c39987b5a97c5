"""The Dockerfile, built and run, and the compose file."""

import json
import re
import shutil
from pathlib import Path

import pytest

from tests.commands import ROOT
from tests.image.engines import Buildah, Docker, has_docker_engine, output_of

pytestmark = pytest.mark.image


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    if has_docker_engine():
        engine = Docker()
    elif shutil.which("buildah") and shutil.which("mmdebstrap"):
        engine = Buildah(tmp_path_factory.mktemp("image"))
    else:
        pytest.fail("make test-image needs a Docker engine, or else buildah and mmdebstrap", pytrace=False)
    try:
        engine.build()
        yield engine
    finally:
        engine.remove()


@pytest.fixture(scope="module")
def services():
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    return json.loads(output_of(*compose, "config", "--format", "json", cwd=ROOT))["services"]


def python_in(image, source, *arguments):
    return output_of(*image.command("-c", source, *arguments, entrypoint="python"))


def test_smoke_passes_in_the_image(image):
    summary = json.loads(output_of(*image.command("run", "--suite", "smoke", "--json")))
    assert (summary["episodes"], summary["passed"]) == (12, 12)


def test_the_image_runs_as_its_own_user_who_can_write_results_but_not_the_code(image):
    source = "import os, errandbench; print(os.getuid(), os.access('runs', 2), os.access(errandbench.__file__, 2))"
    assert python_in(image, source) == "10001 True False"


def test_everything_in_the_image_is_pinned_and_the_models_extra_is_there(image):
    def pins(text):
        return {pin.lower().replace("_", "-") for pin in re.findall(r"^\S+==\S+", text, re.MULTILINE)}

    installed = pins(output_of(*image.command("freeze", "--exclude", "errandbench", entrypoint="pip")))
    assert installed <= pins((ROOT / "constraints.txt").read_text())
    assert {"pydantic-ai-slim", "openai", "anthropic", "google-genai"} <= {pin.split("==")[0] for pin in installed}


def test_the_compose_file_is_valid_and_keeps_the_results_from_the_agent(services):
    assert [(one["source"], one["target"]) for one in services["harness"]["volumes"]] == [("runs", "/app/runs")]
    assert "volumes" not in services["agent"]
    assert [port["host_ip"] for port in services["sandbox"]["ports"]] == ["127.0.0.1"]


def test_the_compose_services_become_healthy_and_the_example_agent_passes(image, services):
    source = Path(__file__).with_name("compose_in_one.py").read_text()
    command = image.command("-c", source, json.dumps(services), entrypoint="python")
    if isinstance(image, Buildah):
        # A chroot shares this machine's network, where the compose file's ports may be taken.
        command = ["unshare", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *command]
    assert json.loads(output_of(*command))["passed"] == 1
