"""Two ways to build the Dockerfile and run a command in the result."""

import json
import os
import shutil
import ssl
import subprocess
import uuid

from tests.commands import ROOT


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout.strip()


def has_docker_engine():
    return bool(shutil.which("docker")) and subprocess.run(["docker", "info"], capture_output=True).returncode == 0


class Docker:
    def __init__(self):
        self.image = f"errandbench-test-{uuid.uuid4().hex}"

    def build(self):
        output_of("docker", "build", "--tag", self.image, ROOT)

    def command(self, *arguments, entrypoint=None):
        other = ["--entrypoint", entrypoint] if entrypoint else []
        return ["docker", "run", "--rm", "--network", "none", *other, self.image, *arguments]

    def remove(self):
        subprocess.run(["docker", "image", "rm", self.image], capture_output=True)


class Buildah:
    """Needs neither an engine nor an image registry: the base image is made from Debian's packages."""

    _BASE = ROOT / "build" / "image" / "base.tar"
    _PACKAGES = "python3,python3-venv,python-is-python3,ca-certificates"

    def __init__(self, folder):
        self.folder = folder
        self.buildah = ["buildah", "--storage-driver=vfs", f"--root={folder}/root", f"--runroot={folder}/run"]

    def build(self):
        base = output_of(*self.buildah, "from", "scratch")
        output_of(*self.buildah, "add", base, self._base_files(), "/")
        output_of(*self.buildah, "config", "--env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", base)
        output_of(*self.buildah, "commit", "--rm", base, "base")
        options = ["--isolation=chroot", "--pull-never", "--build-arg=BASE=localhost/base", *self._host_certificates()]
        output_of(*self.buildah, "bud", *options, "--tag=errandbench", ROOT)
        self.container = output_of(*self.buildah, "from", "--pull-never", "errandbench")
        self.config = json.loads(output_of(*self.buildah, "inspect", self.container))["OCIv1"]["config"]

    def command(self, *arguments, entrypoint=None):
        # `buildah run` takes the image's user, folder and environment, but not its entry point.
        program = [entrypoint] if entrypoint else self.config["Entrypoint"]
        return [*self.buildah, "run", "--isolation=chroot", self.container, "--", *program, *arguments]

    def remove(self):
        subprocess.run([*self.buildah, "rm", "--all"], capture_output=True)
        subprocess.run([*self.buildah, "rmi", "--all", "--force"], capture_output=True)

    def _base_files(self):
        if not self._BASE.exists():
            self._BASE.parent.mkdir(parents=True, exist_ok=True)
            unfinished = self._BASE.with_name("unfinished.tar")
            output_of("mmdebstrap", "--variant=minbase", f"--include={self._PACKAGES}", "bookworm", unfinished)
            unfinished.rename(self._BASE)
        return self._BASE

    def _host_certificates(self):
        """So that pip trusts whatever this machine trusts, for the build alone."""
        bundle = os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile
        settings = self.folder / "pip.conf"
        settings.write_text("[global]\ncert = /run/host-certificates.crt\n")
        return [f"--volume={bundle}:/run/host-certificates.crt:ro", f"--volume={settings}:/etc/pip.conf:ro"]
