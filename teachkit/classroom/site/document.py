"""A notebook or a Markdown file, rendered once for its page, its deck and the search index."""

import hashlib
import html
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from teachkit import questions
from teachkit.classroom.site.blocks import Block, split_blocks
from teachkit.classroom.site.links import LinkResolver
from teachkit.classroom.site.outputs import OutputRenderer, RenderedOutput
from teachkit.classroom.site.renderer import (
    HEADING_TAGS,
    ROOT,
    NodeProcess,
    Renderer,
    create_anchor,
    parse_html,
)


@dataclass(frozen=True)
class RenderedCell:
    source: str
    fragment: BeautifulSoup | None = None  # None for a code cell
    outputs: list[RenderedOutput] = field(default_factory=list)
    question: questions.Question | None = None
    blocks: list[Block] = field(default_factory=list)

    @property
    def question_id(self) -> str:
        """An id that changes with the question, so that no stored pick passes to another."""
        if not self.question:
            return ""
        text = "".join([self.question.prompt, *(option.text for option in self.question.options)])
        return f"question-{hashlib.sha256(text.encode()).hexdigest()[:8]}"


@dataclass(frozen=True, eq=False)
class Document:
    path: Path
    page: str  # its path in the site, without ".html"
    title: str  # plain text
    title_html: str
    cells: dict[int, RenderedCell]  # by their index in the notebook; empty ones are left out
    formulas: list[str]
    style: str  # of the formulas


class DocumentRenderer:
    """Renders documents. `problems` lists whatever a page does not show as Jupyter does."""

    def __init__(self, node: NodeProcess, links: LinkResolver) -> None:
        self.node, self.links = node, links
        self.problems: list[str] = []

    def render_notebook(self, notebook: NotebookNode, path: Path, page: str) -> Document:
        renderer, cells = Renderer(self.node), {}

        def resolve_links(fragment: BeautifulSoup) -> BeautifulSoup:
            renderer.problems += self.links.resolve_links(fragment, path)
            return fragment

        def render_inline(source: str) -> str:
            fragment = resolve_links(renderer.render_markdown(source))
            return fragment.p.decode_contents() if fragment.p else str(fragment)

        notebook_url = ROOT + quote(f"{page}.ipynb")
        outputs = OutputRenderer(renderer, self.links.files, resolve_links, notebook_url)
        asked = questions.in_notebook(notebook)
        for index, cell in enumerate(notebook.cells):
            if not cell.source.strip():
                continue
            if cell.cell_type == "code":
                cells[index] = RenderedCell(
                    cell.source, None, [*map(outputs.render_output, cell.outputs)]
                )
            elif cell.cell_type == "markdown":
                fragment = renderer.render_markdown(cell.source)
                _insert_attachments(fragment, cell.get("attachments", {}))
                blocks = split_blocks(resolve_links(fragment), render_inline)
                cells[index] = RenderedCell(cell.source, fragment, [], asked.get(index), blocks)
            else:
                cells[index] = RenderedCell(
                    cell.source, parse_html(f"<pre>{html.escape(cell.source)}</pre>")
                )
            name = path.relative_to(self.links.contents.directory).as_posix()
            self.problems += [f"{name}, cell {index + 1}: {each}." for each in renderer.problems]
            renderer.problems.clear()
        return _build_document(path, page, cells, renderer)

    def render_markdown(self, source: str, path: Path, page: str) -> Document:
        renderer = Renderer(self.node)
        fragment = renderer.render_markdown(source, has_math=False)
        self.links.resolve_links(fragment, path)
        return _build_document(path, page, {0: RenderedCell(source, fragment)}, renderer)


def _insert_attachments(fragment: BeautifulSoup, attachments: dict[str, dict[str, str]]) -> None:
    bundles = {unquote(name): bundle for name, bundle in attachments.items()}
    for attribute in ("src", "href"):
        for tag in fragment.select(f'[{attribute}^="attachment:"]'):
            if bundle := bundles.get(unquote(str(tag[attribute]).removeprefix("attachment:"))):
                mime_type, content = next(iter(bundle.items()))
                is_text = content.lstrip().startswith("<")
                data = f",{quote(content)}" if is_text else f";base64,{''.join(content.split())}"
                tag[attribute] = f"data:{mime_type}{data}"


def _build_document(
    path: Path, page: str, cells: dict[int, RenderedCell], renderer: Renderer
) -> Document:
    """Take the title out of the first cell, and give every other heading and block an id."""
    title, title_html = path.stem, html.escape(path.stem)
    fragments = [cell.fragment for cell in cells.values() if cell.fragment is not None]
    first = next(iter(cells.values())).fragment if cells else None
    if first and (heading := first.find("h1")) and not heading.find_previous(["p", *HEADING_TAGS]):
        title, title_html = (
            " ".join(heading.get_text().split()) or title,
            heading.extract().decode_contents(),
        )
    counts = Counter([create_anchor(title)])
    for fragment in fragments:
        for tag in fragment.find_all(True, recursive=False) + fragment.select(
            f":is({','.join(HEADING_TAGS)})"
        ):
            if not tag.get("id"):
                anchor = create_anchor(tag.get_text()) if tag.name in HEADING_TAGS else ""
                counts[anchor := anchor or "text"] += 1
                tag["id"] = anchor if counts[anchor] == 1 else f"{anchor}-{counts[anchor]}"
    return Document(path, page, title, title_html, cells, renderer.formulas, renderer.get_style())
