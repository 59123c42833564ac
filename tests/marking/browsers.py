"""Chromium and Firefox behind one small interface: an address, real key presses, and a script.

Playwright cannot drive a stock Firefox, so that one is spoken to in WebDriver BiDi.
"""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

ENTER, TAB, ESCAPE, DOWN = "\ue006", "\ue004", "\ue00c", "\ue015"
_NAMES = {ENTER: "Enter", TAB: "Tab", ESCAPE: "Escape", DOWN: "ArrowDown"}
_CHROMIUM_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_FIREFOX_OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}
PATIENCE_SECONDS = 60


class Page:
    def text(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.map((element) => element.textContent).join('\\n')")

    def wait_for(self, selector, wanted):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while wanted not in (found := self.text(selector)):
            assert time.monotonic() < deadline, (found, self.text("#status, dialog"))
            time.sleep(0.05)


class ChromiumPage(Page):
    def __init__(self, page):
        self.go, self.evaluate, self._keyboard = page.goto, page.evaluate, page.keyboard

    def press(self, *keys):
        for key in "".join(keys):
            self._keyboard.press(_NAMES.get(key, key))


class FirefoxPage(Page):
    def __init__(self, socket):
        self._socket = socket
        self._ask(
            "session.new", capabilities={"alwaysMatch": {"unhandledPromptBehavior": "accept"}}
        )
        self._context = self._ask("browsingContext.create", type="tab")["context"]

    def go(self, address):
        self._ask("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def evaluate(self, script):
        target = {"context": self._context}
        answer = self._ask("script.evaluate", expression=script, target=target, awaitPromise=True)
        return answer["result"].get("value")

    def press(self, *keys):
        steps = [
            {"type": way, "value": key} for key in "".join(keys) for way in ("keyDown", "keyUp")
        ]
        keyboard = {"type": "key", "id": "keyboard", "actions": steps}
        self._ask("input.performActions", context=self._context, actions=[keyboard])

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]


@contextmanager
def chromium(profile):
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=_CHROMIUM_OFFLINE)
        yield ChromiumPage(browser.new_page())


@contextmanager
def firefox(profile):
    settings = (
        f"user_pref({json.dumps(list(each))[1:-1]});\n" for each in _FIREFOX_OFFLINE.items()
    )
    (profile / "user.js").write_text("".join(settings))
    command = ["firefox-esr", "--headless", "--no-remote", "--profile", profile]
    log = profile / "log"
    with log.open("w") as file:
        process = subprocess.Popen(
            [*command, "--remote-debugging-port=0"], stdout=file, stderr=file
        )
    try:
        while not (found := re.search(r"(ws://\S+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.1)
        with connect(f"{found[1]}/session", proxy=None, open_timeout=PATIENCE_SECONDS) as socket:
            yield FirefoxPage(socket)
    finally:
        process.terminate()
        process.wait()
