"""Headless Firefox, driven over Marionette with the standard library alone."""
import base64
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from page import TIMEOUT_S, Page

FIREFOX = shutil.which("firefox-esr")
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "End": "\ue010", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}

# Marionette switches off updates, telemetry and the like by itself. With port 0 it takes a free
# one on the loopback interface, and writes its number into the profile.
PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,",
    "dom.push.connection.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.w3c_touch_events.enabled": 1,
    "browser.startup.page": 0,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}

# Firefox's own toolbars would keep its window wider than a phone.
WINDOW_STYLE = ":root { min-width: 0 !important } #navigator-toolbox { display: none }"


class Firefox(Page):
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        folder = Path(self.profile.name)
        (folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in PREFERENCES.items()))
        (folder / "chrome").mkdir()
        (folder / "chrome/userChrome.css").write_text(WINDOW_STYLE)

        self.process = subprocess.Popen(
            [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", folder],
            env={**os.environ, "HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.socket = socket.create_connection(("127.0.0.1", self._await_port(folder)), TIMEOUT_S)
        self.replies = self.socket.makefile("rb")
        self._receive()
        self.call("WebDriver:NewSession")
        self.resize(1200)

    def _await_port(self, folder):
        path, deadline = folder / "MarionetteActivePort", time.monotonic() + TIMEOUT_S
        while not (path.exists() and path.read_text()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError("Firefox does not start")
            time.sleep(0.1)
        return int(path.read_text())

    def close(self):
        self.replies.close()
        self.socket.close()
        self.process.terminate()
        self.process.wait(TIMEOUT_S)
        self.profile.cleanup()

    def _receive(self):
        length = b""
        while (byte := self.replies.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self.replies.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.socket.sendall(b"%d:%s" % (len(message), message))
        _, _, error, reply = self._receive()
        if error:
            raise RuntimeError(f"{command}: {error['message']}")
        return reply.get("value")

    def open(self, path, settings=""):
        self.call("WebDriver:Navigate", url="about:blank")
        self.call("WebDriver:Navigate", url=path.as_uri() + settings)

    def reload(self):
        self.call("WebDriver:Refresh")

    def evaluate(self, expression):
        return self.call("WebDriver:ExecuteScript", script=f"return ({expression})", args=[])

    def _act(self, pointer, steps):
        """A step is a place to move to, or the type of another action."""
        actions = [{"type": step, "button": 0} if isinstance(step, str) else
                   {"type": "pointerMove", "x": round(step["x"]), "y": round(step["y"])}
                   for step in steps]
        self.call("WebDriver:PerformActions", actions=[{
            "type": "pointer", "id": pointer, "parameters": {"pointerType": pointer},
            "actions": actions}])

    def move(self, place):
        self._act("mouse", [place])

    def drag(self, pointer, first, *places):
        self._act(pointer, [first, "pointerDown", *places, "pointerUp"])

    def press(self, *keys):
        self.call("WebDriver:PerformActions", actions=[{"type": "key", "id": "keys", "actions": [
            {"type": kind, "value": KEYS.get(key, key)}
            for key in keys for kind in ("keyDown", "keyUp")]}])

    def resize(self, width, is_touch=False):
        self.call("WebDriver:SetWindowRect", width=width, height=900)

    def pdf(self):
        return base64.b64decode(self.call("WebDriver:Print"))
