"""Runs inside the image: the commands and health checks of compose.yaml's services, side by side on loopback."""

import json
import subprocess
import sys
import time


def command_of(service):
    # One container has one name, so the services find each other as localhost.
    words = [*(service.get("entrypoint") or ["errandbench"]), *(service.get("command") or [])]
    return [word.replace("//agent:", "//localhost:").replace("//harness:", "//localhost:") for word in words]


def is_healthy(service):
    return subprocess.run(service["healthcheck"]["test"][1:], capture_output=True).returncode == 0


def start(service):
    assert not is_healthy(service), "the health check passes with nothing running"
    process = subprocess.Popen(command_of(service), stdout=sys.stderr)
    deadline = time.monotonic() + 120
    while not is_healthy(service):
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            sys.exit("the service never became healthy")
    return process


def stop(process):
    process.terminate()
    process.wait()


services = json.loads(sys.argv[1])
stop(start(services["sandbox"]))
agent = start(services["agent"])
try:
    subprocess.run([*command_of(services["harness"]), "--json"], check=True)
finally:
    stop(agent)
