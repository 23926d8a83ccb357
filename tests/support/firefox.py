"""Debian's Firefox over WebDriver BiDi. Playwright needs commands that only its own build has."""

import json
import re
import shutil
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.site import wait_for

QUIET = {  # beyond the preferences that Firefox itself sets when it is driven
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "Control": "\ue009", "ArrowDown": "\ue015"}


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self.send("session.new", capabilities={})
        self._context = self.send("browsingContext.create", type="tab")["context"]
        self._do("browsingContext.setViewport", viewport={"width": 1280, "height": 900})

    def send(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(self._socket.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def _do(self, method, **params):
        return self.send(method, context=self._context, **params)

    def goto(self, url):
        self._do("browsingContext.navigate", url=url, wait="complete")

    def value(self, script):
        found = self.send(
            "script.evaluate",
            expression=f"JSON.stringify(({script}) ?? null)",
            target={"context": self._context},
            awaitPromise=False,
        )
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def wait_for_text(self, selector, words):
        text = f"document.querySelector({selector!r})?.textContent"
        wait_for(lambda: words in (self.value(text) or ""))

    def middle(self, selector):
        box = wait_for(
            lambda: self.value(f"document.querySelector({selector!r})?.getBoundingClientRect()")
        )
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, *points):
        """With one point, a click."""
        first, *rest = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self._do("input.performActions", actions=[mouse])

    def keys(self, *chords):
        """Each is a character, a key's name, or such as `Control+c`."""
        actions = []
        for chord in chords:
            held = [KEYS.get(key, key) for key in chord.split("+")]
            actions += [{"type": "keyDown", "value": key} for key in held]
            actions += [{"type": "keyUp", "value": key} for key in held[::-1]]
        self._do(
            "input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}]
        )


@contextmanager
def firefox(site, profile, cookie):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "This test needs Firefox, which `make test` installs."
    preferences = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in QUIET.items())
    (profile / "user.js").write_text("".join(preferences))
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    process = site.start(profile, command=command, MOZ_CRASHREPORTER_DISABLE="1")
    try:
        address = wait_for(lambda: re.search(r"ws://127\.0\.0\.1:\d+", process.output))[0]
        with connect(
            f"{address}/session", proxy=None, ping_interval=None, open_timeout=90
        ) as socket:
            tab = Tab(socket)
            value = {"type": "string", "value": cookie["value"]}
            signed_in = {"name": cookie["name"], "value": value, "domain": "127.0.0.1"}
            tab.send("storage.setCookie", cookie=signed_in)
            yield tab
    finally:
        process.kill_all()
