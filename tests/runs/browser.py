"""Headless Chromium, driven over its DevTools pipe with the standard library alone."""
import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile

from page import TIMEOUT_S, Page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39,
             "ArrowDown": 40}
FLAGS = [
    "--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-dev-shm-usage",
    "--no-first-run", "--disable-background-networking", "--disable-component-update",
    "--disable-sync", "--disable-extensions", "--no-proxy-server", "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # Chromium refuses to start as root with its sandbox. It opens only pages that a test wrote.
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Browser(Page):
    """One tab. `problems` and `requests` are those of the page that was opened last."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        commands, self.commands = os.pipe()
        self.replies, replies = os.pipe()

        def lay_pipes():
            """Chromium reads descriptor 3 and writes 4."""
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            for target, copy in enumerate(copies, 3):
                os.dup2(copy, target)

        self.process = subprocess.Popen(
            [CHROMIUM, *FLAGS, f"--user-data-dir={self.profile.name}"], preexec_fn=lay_pipes,
            close_fds=False, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL)
        os.close(commands)
        os.close(replies)

        self.unread, self.sent, self.session, self.events = b"", 0, {}, []
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **tab, flatten=True)
        for domain in "Page", "Runtime", "Log", "Network":
            self.call(f"{domain}.enable")
        self.resize(1200)

    def close(self):
        """Chromium ends when its pipe does."""
        os.close(self.commands)
        self.process.wait(TIMEOUT_S)
        os.close(self.replies)
        self.profile.cleanup()

    def _receive(self):
        while b"\0" not in self.unread:
            is_ready = select.select([self.replies], [], [], TIMEOUT_S)[0]
            if not (more := is_ready and os.read(self.replies, 1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **parameters):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": parameters, **self.session}
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (reply := self._receive()).get("id") != self.sent:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def _seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def _load(self, method, **parameters):
        self.events = []
        self.call(method, **parameters)
        while not self._seen("Page.loadEventFired"):
            self._receive()

    def open(self, path, settings=""):
        self._load("Page.navigate", url="about:blank")
        self._load("Page.navigate", url=path.as_uri() + settings)

    def reload(self):
        self._load("Page.reload")

    @property
    def problems(self):
        return self._seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded",
                          "Page.javascriptDialogOpening")

    @property
    def requests(self):
        return [event["request"]["url"] for event in self._seen("Network.requestWillBeSent")]

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(f"{expression}: {reply['result'].get('description')}")
        return reply["result"].get("value")

    def move(self, place):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)

    def drag(self, pointer, first, *places):
        if pointer == "touch":
            self.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[first])
            for place in places:
                self.call("Input.dispatchTouchEvent", type="touchMove", touchPoints=[place])
            self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
            return
        self.move(first)
        for kind, place in [("mousePressed", first), *(("mouseMoved", each) for each in places),
                            ("mouseReleased", [first, *places][-1])]:
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, *keys):
        for key in keys:
            text = "\r" if key == "Enter" else key if len(key) == 1 else ""
            for kind in "keyDown", "keyUp":
                self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                          windowsVirtualKeyCode=KEY_CODES.get(key, 0))

    def resize(self, width, is_touch=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=900,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setTouchEmulationEnabled", enabled=is_touch)

    def pdf(self):
        return base64.b64decode(self.call("Page.printToPDF")["data"])
