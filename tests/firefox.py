"""Stock Firefox, driven over WebDriver BiDi. Playwright drives only its own build, or one newer than Debian's."""

import base64
import itertools
import json
import re
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

ENTER = "\ue007"
_PATIENCE_SECONDS = 30
# With no name look-ups, Firefox can reach only the loopback addresses that the tests give it.
_PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0, "browser.newtabpage.enabled": False}
_FIND = """(selector, text) =>
  [...document.querySelectorAll(selector)].find((one) => one.checkVisibility() && one.innerText.includes(text))"""
_MIDDLE = f"""(selector, text) => {{
  const found = ({_FIND})(selector, text);
  if (!found || found.matches(":disabled")) return null;
  found.scrollIntoView({{ block: "nearest" }});
  const box = found.getBoundingClientRect();
  return {{ x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) }};
}}"""


class Firefox:
    """One tab. An element is named by a CSS selector and some of its text, and is waited for."""

    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self.errors = []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self.resize(1280, 800)

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(_PATIENCE_SECONDS))).get("id") != number:
            if reply["params"]["type"] == "javascript" and reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def resize(self, width, height):
        self._send("browsingContext.setViewport", context=self._tab, viewport={"width": width, "height": height})

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, function, *arguments):
        expression = f"JSON.stringify(({function})(...{json.dumps(arguments)}))"
        outcome = self._send(
            "script.evaluate", expression=expression, target={"context": self._tab}, awaitPromise=False
        )
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"].get("value", "null"))

    def wait_for(self, function, *arguments):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (value := self.evaluate(function, *arguments)):
            assert time.monotonic() < deadline, f"never found {arguments}"
            time.sleep(0.1)
        return value

    def sees(self, selector, text=""):
        return self.wait_for(f"(...given) => Boolean(({_FIND})(...given))", selector, text)

    def click(self, selector, text="", twice=False):
        press = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        again = [{"type": "pause", "duration": 150}, *press] if twice else []
        self._perform("pointer", [{"type": "pointerMove", **self.wait_for(_MIDDLE, selector, text)}, *press, *again])

    def type(self, text):
        self._perform("key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")])

    def _perform(self, kind, actions):
        self._send("input.performActions", context=self._tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def screenshot(self):
        return base64.b64decode(self._send("browsingContext.captureScreenshot", context=self._tab)["data"])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """An uncaught error in a page's scripts fails the module's last test."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.fail("these tests need `firefox-esr` or `firefox` on PATH")
    profile = tmp_path_factory.mktemp("firefox")
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items()]
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))[0]
            with connect(f"{url}/session", proxy=None, max_size=None) as socket:
                tab = Firefox(socket)
                yield tab
        finally:
            process.terminate()
    assert not tab.errors
