"""Exercise pages on loopback, and a browser tab that works them as a learner would."""

import contextlib
import functools
import http.server
import json
import re
import tempfile
import threading
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from teachkit import course
from teachkit.classroom.site.builder import SiteOptions, build_site
from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.practice import runtime
from teachkit.classroom.site.practice.plan import plan_cells
from teachkit.files import write_file_atomically
from tests.site.cache import cached

BLANKS = sorted(course.source().glob("exercises/*.ipynb"))


def blank(number):
    return next(path for path in BLANKS if path.name.startswith(number))


def runnable():
    """The blanks whose pages run something."""
    return [
        path
        for path in BLANKS
        if any(cell.exercise for cell in plan_cells(read_notebook(path)).values())
    ]


def pyodide():
    return cached(f"pyodide-{runtime.VERSION}", runtime.download_pyodide)


def build(out, notebooks, copy):
    """A site of these exercise notebooks, and one lesson with no code."""
    with tempfile.TemporaryDirectory() as directory:
        write(Path(directory), {f"exercises/{path.name}": path for path in notebooks})
        write_notebook(Path(directory, "lesson.ipynb"), new_markdown_cell("# Lesson"))
        build_site(out, Path(directory), SiteOptions(pyodide_directory=copy))


def write_notebook(path, *cells):
    """A string is a code cell."""
    path.parent.mkdir(exist_ok=True, parents=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)
    return path


def write(out, files):
    for name, content in files.items():
        content = content if isinstance(content, bytes) else content.read_bytes()
        write_file_atomically(out / name, content)


class Handler(http.server.SimpleHTTPRequestHandler):
    """A careless host, which knows neither of these types."""

    extensions_map = dict.fromkeys([".mjs", ".wasm"], "application/octet-stream")

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(Handler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


class Tab:
    def __init__(self, context, url):
        self.page, self.errors = context.new_page(), []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(url)
        self.gesture = "tap" if self.page.evaluate("navigator.maxTouchPoints") else "click"

    def part(self, name, part):
        return self.page.locator(f'.tk-exercise[data-name="{name}"] .tk-{part}')

    def write(self, name, text):
        """Select everything, and paste over it."""
        if self.gesture == "tap":
            self.page.wait_for_timeout(500)  # two taps in less time select a word
        getattr(self.part(name, "editor"), self.gesture)()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def text(self, name):
        return self.part(name, "editor").evaluate("(box) => ace.edit(box).getValue()")

    def press(self, name, button):
        getattr(self.part(name, button), self.gesture)()
        self.settle()

    def settle(self):
        busy = "document.querySelector('.tk-stop:not([hidden])')"
        self.page.wait_for_function(f"!{busy}", polling=100, timeout=120_000)

    def check(self, name, text=None):
        if text is not None:
            self.write(name, text)
        self.press(name, "check")
        return self.part(name, "verdict").inner_text()

    @property
    def points(self):
        return int(self.page.locator(".tk-points").inner_text())

    def open_notebook(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Open a notebook").click()
        self.page.locator(".tk-open-status").evaluate("(element) => element.replaceChildren()")
        chooser.value.set_files(path)
        self.page.wait_for_selector(".tk-open-status:not(:empty)")
        self.settle()
        return self.page.locator(".tk-open-status").inner_text()

    def download(self, folder):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name="Download my notebook").click()
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path


def data_of(text):
    """What a page hands to its script."""
    return json.loads(re.search(r'id="tk-practice">(.*?)</script>', text)[1])


def solutions(path):
    """The published source of each cell."""
    return [cell.source for cell in read_notebook(course.source() / "solutions" / path.name).cells]
