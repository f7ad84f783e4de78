"""A real JupyterLab on loopback, and a Chromium page that works it as a learner would."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
import uuid

import nbformat

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
PYTHON = os.environ.get("TEACHKIT_LAB_PYTHON", sys.executable)  # another environment to serve from
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Lab:
    """`teachkit start` in a folder, with settings of its own that are otherwise the defaults."""

    def __init__(self, folder):
        self.folder, self.port, self.token = folder / "course", free_port(), uuid.uuid4().hex
        environment = os.environ | {"JUPYTER_TOKEN": self.token}
        for kind in ("CONFIG", "DATA", "RUNTIME"):
            environment[f"JUPYTER_{kind}_DIR"] = str(folder / kind.lower())
        command = [PYTHON, "-m", "teachkit", "start", str(self.folder), "--no-browser"]
        command += ["--port", str(self.port), "--allow-root", "--expose-app-in-browser"]
        command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
        command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
        self.log, self.pages = folder / "lab.log", {}
        with self.log.open("w") as log:
            self.server = subprocess.Popen(
                command, env=environment, stdout=log, stderr=log, cwd=folder
            )
        for _ in range(600):
            with contextlib.suppress(OSError):
                urllib.request.urlopen(self.url("api")).close()
                return
            assert self.server.poll() is None, self.log.read_text()
            time.sleep(0.1)
        raise TimeoutError(self.log.read_text())

    def url(self, path, port=None):
        return f"http://127.0.0.1:{port or self.port}/{path}?token={self.token}"

    def page(self, browser, port=None):
        """One page serves every notebook in turn, since loading JupyterLab takes ten seconds."""
        if port not in self.pages:
            page = self.pages[port] = browser.new_page()
            page.set_default_timeout(60_000)
            page.goto(self.url(f"lab/workspaces/{uuid.uuid4().hex}", port))
            page.wait_for_selector(".jp-Launcher")
            page.wait_for_selector("#jupyterlab-splash", state="detached")
        return self.pages[port]

    def open(self, browser, *cells, name=None, width=1280, height=1400, port=None):
        """Open the notebook `name`, or a new one with these cells. A string is a code cell.

        Close it before opening another.
        """
        if name is None:
            name = f"{uuid.uuid4().hex}.ipynb"
            made = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
            notebook = nbformat.v4.new_notebook(cells=made)
            notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(notebook, self.folder / name)
        page = self.page(browser, port)
        page.set_viewport_size({"width": width, "height": height})
        opening = "(path) => { jupyterapp.commands.execute('docmanager:open', {path}) }"
        page.evaluate(opening, name)
        page.wait_for_function(f"(path) => {Notebook.PANEL}?.context?.path === path", arg=name)
        return Notebook(page)

    def stop(self):
        for page in self.pages.values():
            page.close()
        self.server.terminate()
        self.server.wait(30)


class Notebook:
    """One open notebook."""

    PANEL = "window.jupyterapp?.shell.currentWidget"
    KERNEL = f"{PANEL}?.sessionContext?.session?.kernel"

    def __init__(self, page):
        self.page = page
        self.pictures, self.captions = page.locator(".tk-picture"), page.locator(".tk-caption")
        self.handles = page.locator(".tk-explorer .noUi-handle")
        page.wait_for_function(f"{self.KERNEL}?.status === 'idle'")

    def command(self, name, **arguments):
        run = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(run, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def start(self):
        """Run all the cells, and wait for the first live picture."""
        self.run_all()
        self.page.wait_for_selector('.tk-picture[data-state="current"]')
        return self

    def run_cell(self, index):
        self.page.evaluate(f"({self.PANEL}).content.activeCellIndex = {index}")
        self.command("notebook:run-cell")

    def ask(self, expression):
        """The value of a Python expression in the kernel, as text."""
        script = f"""async (value) => {{
            const request = {{code: "", silent: true, user_expressions: {{value}}}};
            const reply = await {self.KERNEL}.requestExecute(request).done;
            return reply.content.user_expressions.value;
        }}"""
        reply = self.page.evaluate(script, expression)
        assert reply["status"] == "ok", reply
        return reply["data"]["text/plain"]

    def outputs(self):
        cells = self.page.evaluate(f"{self.PANEL}.model.toJSON().cells")
        return [output for cell in cells for output in cell.get("outputs", [])]

    def drag(self, slider, stops, pause=1 / 60):
        """Drag a slider's handle through these fractions of its track."""
        handle = self.handles.nth(slider)
        handle.hover()
        track = self.page.locator(".tk-explorer .noUi-base").nth(slider).bounding_box()
        self.page.mouse.down()
        began = time.perf_counter()
        for i, stop in enumerate(stops, start=1):
            self.page.mouse.move(track["x"] + stop * track["width"], track["y"] + 2)
            time.sleep(max(0, began + i * pause - time.perf_counter()))
        self.page.mouse.up()

    def stroke(self, pointer, panel, *places):
        """Press, move and lift a "mouse" or "finger", at these fractions of a panel's axes."""
        axes = self.page.locator(".tk-axes").nth(panel)
        axes.scroll_into_view_if_needed()
        box = axes.bounding_box()
        path = [
            (box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]) for x, y in places
        ]
        if pointer == "mouse":
            self.page.mouse.move(*path[0])
            self.page.mouse.down()
            for point in path[1:]:
                self.page.mouse.move(*point)
            self.page.mouse.up()
            return
        self.touch(path)

    def touch(self, path):
        """Put a finger on the first of these pixels, move it through the rest, and lift it."""
        screen = self.page.context.new_cdp_session(self.page)
        screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        for i, (x, y) in enumerate(path):
            touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        screen.detach()

    def close(self):
        """Stop the kernel and close the notebook, unsaved. The page can open another."""
        self.page.evaluate(f"""async () => {{
            const panel = {self.PANEL};
            await panel.sessionContext.shutdown();
            panel.dispose();
        }}""")
