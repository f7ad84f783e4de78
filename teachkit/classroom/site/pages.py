"""Filling the templates: a page for each document, the decks, and the site's own pages."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup
from pygments.formatters import HtmlFormatter

from teachkit.classroom.site.assets import STATIC_DIRECTORY
from teachkit.classroom.site.blocks import BlockKind
from teachkit.classroom.site.contents import Contents
from teachkit.classroom.site.document import Document
from teachkit.classroom.site.launchers import Launchers
from teachkit.classroom.site.links import get_page_url
from teachkit.classroom.site.outputs import ExplorerFiles
from teachkit.classroom.site.renderer import ROOT, create_anchor, highlight_code, insert_formulas
from teachkit.classroom.site.slides import build_slides
from teachkit.classroom.site.wheel import get_wheel_name
from teachkit.explore.engine import page as explorer_page

HEADLINE_EXPLORER = "regularization"
EXPLORER_CALL_PATTERN = re.compile(r"\s*tk\.explore\..*\s*")  # one line, which teaches nothing
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Link(NamedTuple):
    text: str
    url: str
    is_download: bool = False


@dataclass(frozen=True)
class LessonRow:
    """A lesson in the landing page's table."""

    document: Document
    question: str  # HTML
    links: list[Link]
    question_ids: list[str]
    exercise_file: str


@dataclass
class PageWriter:
    title: str
    contents: Contents
    documents: dict[Path, Document]
    launchers: Launchers | None = None
    pages: dict[str, bytes] = field(default_factory=dict)  # the output, by path in the site

    def __post_init__(self) -> None:
        contents = self.contents
        groups = {
            "Lessons": contents.lessons,
            "Exercises": contents.exercises,
            "Solutions": contents.solutions,
            "Manual": contents.manual,
        }
        self.navigation = {
            name: [self.documents[path] for path in group]
            for name, group in groups.items()
            if group
        }
        self.exercises_by_lesson = {contents.find_lesson(path): path for path in contents.exercises}
        # Inline, so that a slider works after two requests: the page, and then its frames.
        self.shared = {
            "site_title": self.title,
            "navigation": self.navigation,
            "root": ROOT,
            "wheel_name": get_wheel_name(),
            "get_page_url": get_page_url,
            "site_style": Markup(
                (STATIC_DIRECTORY / "site.css").read_text("utf-8") + _build_code_style()
            ),
            "explorer_style": Markup(explorer_page.style()),
            "explorer_script": Markup(explorer_page.script()),
        }

    def write_document(self, document: Document, body: str, has_stills: bool = False) -> None:
        """Write the page of `document`. `has_stills` says that its explorers could not be drawn."""
        siblings = next((group for group in self.navigation.values() if document in group), [])
        index = siblings.index(document) if siblings else 0
        fragments = [cell.fragment for cell in document.cells.values() if cell.fragment]
        self._write_page(
            "document.html",
            document.page,
            document,
            title=document.title,
            anchor=create_anchor(document.title),
            links=self._list_links(document.path)
            if document.path in self.contents.notebooks
            else [],
            body=Markup(body),
            has_stills=has_stills,
            is_tracked=document.path in self.contents.notebooks,
            sections=[tag for fragment in fragments for tag in fragment.select("h1, h2, h3")],
            explorers=_list_explorers(document),
            previous=siblings[index - 1] if index else None,
            next=siblings[index + 1] if index + 1 < len(siblings) else None,
        )

    def write_deck(self, document: Document) -> None:
        slides = build_slides(document)
        self._write_page("deck.html", f"slides/{document.page}", document, slides=slides)

    def write_source(self, name: str, page: str, code: str) -> None:
        body = Markup(highlight_code(code, "python"))
        self._write_page("document.html", page, None, title=name, body=body)

    def write_site_pages(self) -> None:
        lessons = self.navigation["Lessons"]
        outputs = [
            (d, o) for d in lessons for cell in d.cells.values() for o in cell.outputs if o.explorer
        ]
        is_headline = [
            output.explorer and output.explorer.name == HEADLINE_EXPLORER for _, output in outputs
        ]
        lesson, output = (
            outputs[is_headline.index(True) if any(is_headline) else 0] if outputs else (None, None)
        )
        self._write_page(
            "index.html",
            "index",
            None,
            rows=[self._build_row(document) for document in lessons],
            headline=output and Markup(output.to_html()),
            headline_lesson=lesson,
            explorers=[output.explorer] if output else [],
        )
        self._write_page("search.html", "search", None, title="Search")
        self._write_page("run.html", "run", None, title="How to run it", launchers=self.launchers)

    def _build_row(self, document: Document) -> LessonRow:
        cells = [*document.cells.values()]
        blocks = [b for cell in cells[:1] for b in cell.blocks if b.kind is BlockKind.PARAGRAPH]
        question = next((block.markup for block in blocks if block.is_bold), "")
        exercises = self.exercises_by_lesson.get(document.path)
        return LessonRow(
            document,
            Markup(question).striptags(),
            self._list_companions(document.path),
            [cell.question_id for cell in cells if cell.question],
            exercises.name if exercises else "",
        )

    def _list_companions(self, lesson: Path) -> list[Link]:
        links = [Link("Slides", get_page_url(f"slides/{self.contents.lessons[lesson]}"))]
        if exercises := self.exercises_by_lesson.get(lesson):
            links.append(Link("Exercises", get_page_url(self.contents.exercises[exercises])))
        return links

    def _list_links(self, path: Path) -> list[Link]:
        contents, links = self.contents, []
        if path in contents.lessons:
            links += self._list_companions(path)
        elif lesson_page := contents.lessons.get(contents.find_lesson(path)):
            links.append(Link("Lesson", get_page_url(lesson_page)))
        text = (
            "Download the blank notebook" if path in contents.exercises else "Download the notebook"
        )
        links.append(
            Link(text, ROOT + quote(f"{contents.notebooks[path]}.ipynb"), is_download=True)
        )
        if self.launchers:
            links += [Link(*each) for each in self.launchers.list_links(path).items()]
        return [*links, Link("How to run it", get_page_url("run"))]

    def _write_page(
        self, template: str, page: str, document: Document | None, **values: object
    ) -> None:
        markup = TEMPLATES.get_template(template).render(
            self.shared, page=page, document=document, **values
        )
        markup = insert_formulas(markup, document.formulas) if document else markup
        self.pages[f"{page}.html"] = markup.replace(ROOT, "../" * page.count("/")).encode(
            errors="replace"
        )


def render_cells(document: Document) -> str:
    """Return the body of a lesson, a solution notebook or a page of the manual."""
    parts = []
    for index, cell in document.cells.items():
        if cell.question:
            parts.append(f'<div class="tk-question" id="{cell.question_id}">{cell.fragment}</div>')
        elif cell.fragment is not None:
            parts.append(str(cell.fragment))
        else:
            if not EXPLORER_CALL_PATTERN.fullmatch(cell.source):
                parts.append(highlight_code(cell.source, "python"))
            question_id = (
                document.cells[index - 1].question_id if index - 1 in document.cells else ""
            )
            parts += [output.to_html(question_id) for output in cell.outputs]
    return "\n".join(parts)


def _list_explorers(document: Document) -> list[ExplorerFiles]:
    return [o.explorer for cell in document.cells.values() for o in cell.outputs if o.explorer]


def _build_code_style() -> str:
    """Return the colors of highlighted code, for the light and the dark theme."""
    light, dark = (
        HtmlFormatter(style=f"a11y-high-contrast-{name}").get_token_style_defs(".highlight")
        for name in ("light", "dark")
    )
    light_rules, dark_rules = (re.sub(r"/\*.*?\*/", "", "".join(each)) for each in (light, dark))
    return f'{light_rules} body[data-theme="dark"] {{ {dark_rules} }}'
