"""Rendering Markdown and math as JupyterLab does, through `node/render.js`."""

import html
import json
import re
import subprocess
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from bs4 import BeautifulSoup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_alias
from pygments.util import ClassNotFound

from teachkit.classroom.site.assets import SITE_FONT_DIRECTORY, find_node

ROOT = "tk-site-root/"  # in a URL, stands for the relative path to the site's root
FORMULA_PATTERN = re.compile(r'(?s)<tk-math data-index="(\d+)"( display="")?>.*?</tk-math>')
HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class NodeProcess:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.input, self.output = cast(IO[str], process.stdin), cast(IO[str], process.stdout)

    def call(self, method: str, **parameters: object) -> dict[str, Any]:
        print(json.dumps({"method": method, **parameters}), file=self.input, flush=True)
        if not (line := self.output.readline()):
            raise OSError(f"Node.js stopped during {method}. Its error is above.")
        return json.loads(line)


@contextmanager
def start_node(packages: Path) -> Iterator[NodeProcess]:
    command, pipe = [find_node(), str(packages / "render.js")], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        yield NodeProcess(process)


class Renderer:
    """Renders the cells of one page, in order. Only one renderer may use `node` at a time.

    A formula is a `<tk-math>` that holds its TeX, until `insert_formulas` replaces it.
    """

    def __init__(self, node: NodeProcess) -> None:
        self.node, self.formulas = node, list[str]()
        self.problems: list[str] = []  # since the caller last cleared them
        node.call("startPage", fontUrl=ROOT + SITE_FONT_DIRECTORY)

    def render_markdown(self, source: str, has_math: bool = True) -> BeautifulSoup:
        markup = self.node.call("parseMarkdown", source=source, hasMath=has_math)["html"]
        fragment = self.render_html(markup) if has_math else parse_html(markup)
        _remove_scripts(fragment)
        for code in fragment.select("pre > code"):
            language = "".join(code.get_attribute_list("class")).removeprefix("language-")
            if language == "mermaid":
                self.problems.append("a Mermaid diagram is shown as its code")
            if code.parent:
                code.parent.replace_with(parse_html(highlight_code(code.get_text(), language)))
        for table in fragment.find_all("table"):
            table.wrap(fragment.new_tag("div", attrs={"class": "tk-table", "tabindex": "0"}))
        for tag in fragment.select("[id], a[name]"):
            tag["id"] = create_anchor(str(tag.get("id") or tag["name"]))
        return fragment

    def render_html(self, markup: str) -> BeautifulSoup:
        """Parse `markup`, and typeset the math in its text."""
        if not re.search(r"[$\\]", markup):
            return parse_html(markup)
        reply = self.node.call("typeset", html=str(parse_html(markup)))
        fragment = parse_html(reply["html"])
        for tag in fragment.find_all("tk-math"):
            tag["data-index"] = str(len(self.formulas) + int(str(tag["data-index"])))
        self.formulas += reply["formulas"]
        self.problems += [f"a formula has an error: {message}" for message in reply["errors"]]
        return fragment

    def get_style(self) -> str:
        """Return the CSS that the formulas so far need."""
        return re.sub(r"\s*\n\s*", "", self.node.call("getStyle")["css"])


def insert_formulas(markup: str, formulas: list[str]) -> str:
    def get_formula(match: re.Match[str]) -> str:
        formula = formulas[int(match[1])]
        return f'<span class="tk-formula" tabindex="0">{formula}</span>' if match[2] else formula

    return FORMULA_PATTERN.sub(get_formula, markup)


def parse_html(markup: str) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore"):  # about text that resembles a URL or XML
        return BeautifulSoup(markup, "html.parser")


def highlight_code(code: str, language: str) -> str:
    try:
        lexer = get_lexer_by_alias(language, stripnl=False)
        markup = highlight(code, lexer, HtmlFormatter(nowrap=True))
    except ClassNotFound:
        markup = html.escape(code)
    return f'<div class="highlight"><pre tabindex="0">{markup.rstrip()}</pre></div>'


def create_anchor(text: str) -> str:
    """Return the id for a heading's text, or for a link's fragment in any spelling.

    >>> create_anchor("2. Über λ, again"), create_anchor("A-part")
    ('uber-λ-again', 'a-part')
    """
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)
    )
    anchor = "-".join(re.findall(r"[^\W_]+", letters.lower()))
    return anchor.lstrip("0123456789-") or anchor


def _remove_scripts(fragment: BeautifulSoup) -> None:
    """JupyterLab runs no script and applies no style sheet from Markdown."""
    for tag in fragment.find_all(["script", "style"]):
        tag.decompose()
    for tag in fragment.find_all():
        tag.attrs = {
            name: value
            for name, value in tag.attrs.items()
            if not name.startswith("on") and not re.match(r"(?i)\s*javascript:", str(value))
        }
