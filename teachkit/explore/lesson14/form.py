"""The workbench's widgets. Whatever comes from a file is escaped, and so stays text."""

import asyncio
import html
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from teachkit.explore.engine import live
from teachkit.explore.engine.explorer import Explorer
from teachkit.explore.lesson14.fields import Fields
from teachkit.explore.lesson14.study_explorer import study_explorer
from teachkit.selection.diagnose import diagnose
from teachkit.tables.study.choosing import lambdas

# What was chosen for one target, task or model need not suit the next.
OUTDATED = {"target": ["task", "log", "metric", "lam"], "task": ["log", "metric", "lam"]}
OUTDATED |= {"log": ["lam"], "model": ["lam"], "names": ["target"], "header": ["target"]}


class Source(anywidget.AnyWidget):
    """The upload button and the box for a path."""

    _esm = Path(__file__).with_name("source.js").read_text(encoding="utf-8")
    most = traitlets.Int(100_000_000).tag(sync=True)  # bytes


class Words(widgets.HTML):
    """Plain text. Unlike a Label, it is not searched for formulas."""

    def say(self, text: str = "") -> None:
        look = "white-space: pre-wrap; word-break: normal; line-height: 1.4; margin: 6px 0"
        self.value = f'<pre style="{look}">{html.escape(text)}</pre>' if text else ""

    def write(self, text: str) -> None:  # so that it can show a progress bar
        self.say(f"Working… {text.strip()}")

    def flush(self) -> None: ...


class Form:
    """Choices at the top, then the findings, the picture, the checks and the test."""

    def __init__(self, bench: Any, explorer: Explorer | None) -> None:
        self.bench, self._loop, self._pieces = bench, asyncio.get_running_loop(), bytearray()
        self.source, self.picture = Source(), widgets.VBox()
        self.fields = Fields(lambda name, value: self._later(self._choose, name, value))
        self.test = widgets.Button(description="Score the best on the test set")
        self.test.button_style, self.test.layout.width = "warning", "260px"
        self.status, self.findings, self.checks, self.score = (Words() for _ in range(4))
        top = [self.source, self.fields.box, self.status, self.findings, self.picture]
        self.box = widgets.VBox([*top, self.checks, self.test, self.score])
        self.box.add_class("tk-workbench")
        self.source.on_msg(self._received)
        self.test.on_click(lambda _: self._later(lambda: self.score.say(bench.look())))
        self._show(explorer)
        self._loop.run_in_executor(None, self._check_aside, bench.study)

    def _check_aside(self, study: Any) -> None:
        """Do the slow part on another thread, so that neither the picture nor a cell waits."""
        with suppress(Exception):  # it recurs in `_check`, which shows it
            _ = study.trees, study.diagnosis
        # By then there may be another study, whose messages must stay.
        self._loop.call_soon_threadsafe(
            lambda: self._work(self._check) if study is self.bench.study else None
        )

    def _received(self, _: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        if path := message.get("path", "").strip().strip("\"'"):
            self._later(self._study, self.bench.open, path)
        elif "refused" in message:
            self._later(self._study, self._refuse, message["name"], message["size"])
        elif "start" in message:
            self._pieces[message["start"] :] = b"".join(buffers)
            if len(self._pieces) == message["size"]:
                content, self._pieces = self._pieces, bytearray()
                self._later(self._study, self.bench.upload, message["name"], content)

    def _refuse(self, name: str, size: int) -> None:
        raise ValueError(
            f"{name!r} is too large to upload: {size / 1e6:,.0f} MB, and the limit is "
            f"{self.source.most / 1e6:.0f}. Drag it into JupyterLab's file list, and type its path."
        )

    def _later(self, job: Callable[..., None], *arguments: Any) -> None:
        # Widget messages may arrive on another thread, and matplotlib must stay on the main one.
        self._loop.call_soon_threadsafe(self._work, job, *arguments)

    def _work(self, job: Callable[..., None], *arguments: Any) -> None:
        """Do a job, with its progress, its warnings and any error shown in the form."""
        status: Any = self.status
        status.say("Working…")
        self.test.disabled = True
        with warnings.catch_warnings(record=True) as caught, redirect_stderr(status):
            try:
                job(*arguments)
                said = "\n".join([*dict.fromkeys(str(each.message) for each in caught)][:3])
            except Exception as error:
                said = f"Stopped. {str(error) or type(error).__name__}"
        status.say(said)
        self.test.disabled = self.bench.study is None

    def _choose(self, name: str, value: Any) -> None:
        if name == "goal":
            return self._check()
        if name == "lam" and value:
            value = lambdas(value[0], value[-1])
        outdated = OUTDATED.get(name, [])
        if "lam" in outdated:  # and so is any other hyperparameter, which was given in code
            outdated = [*outdated, *self.bench.options.keys() - {*self.fields.by_name, "seed"}]
        self._study(lambda: self.bench.run(**dict.fromkeys(outdated) | {name: value}))

    def _study(self, change: Callable[..., None], *arguments: Any) -> None:
        """Take the last study off the screen, make the change, and show the new one."""
        old, self.picture.children, self.bench.study = self.picture.children, [], None
        for widget in old:
            live.close(widget)
        for words in (self.findings, self.checks, self.score):
            words.say()
        try:
            change(*arguments)
        finally:
            self._show(self.bench.study and study_explorer(self.bench.study))
        self._check()

    def _show(self, explorer: Explorer | None) -> None:
        study, columns = self.bench.study, [*self.bench.read.table] if self.bench.read else []
        self.fields.show(columns, {"target": [None, *columns][-1]} | self.bench.options)
        if study:
            unwrapped = study.summary.replace("\n  ", " ")  # the browser knows the width
            self.findings.say(f"Table: {self.bench.name}\n{unwrapped}")
            self.picture.children = [live.explorer_widget(explorer)] if explorer else []

    def _check(self) -> None:
        if study := self.bench.study:
            goal, model = self.fields.by_name["goal"].value.strip(), study.curve.best_model
            aimed = goal and diagnose(model, study.search.parts, target=float(goal))
            diagnosis = aimed or study.diagnosis
            audit = replace(study.audit, skipped={})  # what those checks need, no field can give
            self.checks.say(f"{study.trees}\n\n{audit!r}\n\n{diagnosis!r}".strip())
