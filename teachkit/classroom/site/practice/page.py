"""The body of an exercise page, and the data that its script needs."""

import base64
import copy
import json
import re
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from teachkit.classroom.site.contents import read_notebook
from teachkit.classroom.site.document import Document
from teachkit.classroom.site.pages import TEMPLATES
from teachkit.classroom.site.practice.bundle import build_bundle
from teachkit.classroom.site.practice.plan import CellRole, plan_cells
from teachkit.classroom.site.renderer import ROOT, highlight_code
from teachkit.exercises.evaluator import render_html
from teachkit.exercises.notebook import format_hints

# Sentences about cells, buttons and libraries that a page does not have.
NOTEBOOK_ONLY_PATTERN = re.compile(
    r'<span class="tk-notebook-only">(?s:.*?)</span>'
    r"| ?Write each answer where the cell tells you to.*|.*To hand in, press its button.*"
)


class ExercisePage:
    """`notebook` is what the page shows of the blank notebook at `path`."""

    def __init__(self, path: Path) -> None:
        self.path, self.blank = path, read_notebook(path)
        self.cells, self.notebook = plan_cells(self.blank), copy.deepcopy(self.blank)
        self.answers = {i: cell for i, cell in self.cells.items() if cell.role is CellRole.ANSWER}
        self.is_live = any(cell.exercise for cell in self.answers.values())
        for index, cell in enumerate(self.notebook.cells):
            if index in self.cells:
                cell.outputs = self.cells[index].outputs
            elif self.is_live:
                cell.source = NOTEBOOK_ONLY_PATTERN.sub("", cell.source)

    def render_body(self, document: Document) -> str:
        """Return the page's HTML. `document` is `self.notebook`, rendered."""
        elsewhere = [cell for cell in self.answers.values() if not cell.exercise]
        return TEMPLATES.get_template("exercises.html").render(
            root=ROOT,
            page=self,
            document=document,
            notebook_url=quote(self.path.name),
            indices=sorted(document.cells.keys() | self.answers.keys()),
            highlight_code=highlight_code,
            max_points=sum(cell.max_points for cell in self.answers.values()),
            elsewhere_points=sum(cell.max_points for cell in elsewhere),
            data=Markup(self._build_data() if self.is_live else ""),
        )

    def _build_data(self) -> str:
        """Return the script's data, as JSON that cannot close its own tag."""
        modules = {cell.module for cell in self.answers.values() if cell.exercise}
        check_indices = {c.name: i for i, c in self.cells.items() if c.role is CellRole.CHECK}
        answers = [
            {
                "name": cell.name,
                "variable": cell.variable,
                "index": index,
                "checkIndex": check_indices[cell.name],
                "maxPoints": cell.max_points,
                "runsOnPage": cell.exercise is not None,
                "hints": [*map(render_html, format_hints(cell.exercise))] if cell.exercise else [],
            }
            for index, cell in self.answers.items()
        ]
        code = {
            self.blank.cells[index].source: cell.code if cell.role is CellRole.GIVEN else ""
            for index, cell in self.cells.items()
        }
        data = {
            "filename": self.path.name,
            "notebook": self.blank,
            "answers": answers,
            "code": [*code.items()],
            "python": base64.b64encode(build_bundle(modules)).decode(),
        }
        return json.dumps(data).replace("<", r"\u003c")
