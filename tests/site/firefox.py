"""A distribution's own Firefox, which Playwright cannot drive, through WebDriver BiDi."""

import contextlib
import itertools
import json
import re
import shutil
import subprocess

import websocket

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    def __init__(self, socket):
        self.socket, self.numbers = socket, itertools.count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def until(self, expression):
        """The expression's value, once it is true."""
        script = f"""(async () => {{
            for (let i = 0; i < 600 && !({expression}); i++)
                await new Promise((go) => setTimeout(go, 50));
            return {expression};
        }})()"""
        target = {"context": self.context}
        result = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert result.get("result", {}).get("value"), (expression, result)
        return result["result"]["value"]

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.send("input.performActions", context=self.context, actions=[keyboard])


@contextlib.contextmanager
def tab(profile):
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')  # it calls nobody
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            socket = websocket.create_connection(f"{found[0]}/session", 60, suppress_origin=True)
            with contextlib.closing(socket):
                yield Tab(socket)
        finally:
            process.terminate()
