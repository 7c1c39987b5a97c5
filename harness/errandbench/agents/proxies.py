"""Keeping loopback traffic away from a proxy, whose own loopback is another machine's."""

import os

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def exempt_loopback() -> None:
    """It goes in the environment, as that reaches every provider's SDK, an agent's function and its programs alike."""
    if not any(name.lower() in ("http_proxy", "https_proxy", "all_proxy") for name in os.environ):
        return
    given = os.environ.get("no_proxy") or os.environ.get("NO_PROXY", "")
    if given.strip() != "*":
        hosts = [host.strip() for host in given.split(",") if host.strip()]
        os.environ.update(dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(dict.fromkeys((*hosts, *_LOOPBACK)))))
