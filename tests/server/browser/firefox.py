"""Driving an ordinary Firefox through its own protocol, Marionette, since Playwright drives only its patched one."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.server.support import until

KEYS = {"Enter": "\ue007", "Backspace": "\ue003", "Tab": "\ue004", "Home": "\ue011", "End": "\ue010"}
KEYS |= {"ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
# Port 0 takes a free one. Without name look-ups, the browser itself calls no service.
PREFERENCES = {"marionette.port": 0, "network.proxy.type": 0, "network.dns.disabled": True, "fission.autostart": False}


class Firefox:
    def __init__(self, connection):
        self._connection, self._replies = connection, connection.makefile("rb")
        self._read()
        self.send("NewSession")

    def _read(self):
        length = b"".join(iter(lambda: self._replies.read(1) or b":", b":"))
        return json.loads(self._replies.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._connection.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = self._read()
        assert not error, error
        return result.get("value") if isinstance(result, dict) else result

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.textContent ?? ''")

    def wait_for(self, selector, words):
        until(lambda: words in self.text(selector))

    def press(self, *keys):
        actions = [{"type": way, "value": KEYS.get(key, key)} for key in keys for way in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])


@contextmanager
def started(program, profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = until(lambda: (file := profile / "MarionetteActivePort").exists() and file.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), timeout=120) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()
