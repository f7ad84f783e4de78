"""Rendering a code cell's outputs, each in the representation that JupyterLab would choose."""

import base64
import hashlib
import html
import io
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from PIL import Image

from teachkit.classroom.site.assets import SiteFiles
from teachkit.classroom.site.kernel import FRAMES_MIME_TYPE
from teachkit.classroom.site.renderer import ROOT, Renderer
from teachkit.saving import WIDGET_VIEW

IMAGE_TYPES = {
    "image/svg+xml": "svg",
    **{f"image/{extension}": extension for extension in ("png", "jpeg", "gif", "webp", "bmp")},
}
ANSI_PATTERN = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class OutputKind(StrEnum):
    EXPLORER = "explorer"
    FIGURE = "figure"
    PRINTED = "printed"


@dataclass(frozen=True)
class ExplorerFiles:
    name: str  # unique on its page
    directory: str  # in the site
    first_file: str  # the frames around the initial position


@dataclass(frozen=True)
class RenderedOutput:
    kind: OutputKind
    markup: str  # for an explorer, its still picture
    explorer: ExplorerFiles | None = None

    def to_html(self, question_id: str = "", suffix: str = "") -> str:
        """An explorer stays covered until `question_id` has a pick. `suffix` tells copies apart."""
        if not self.explorer:
            return self.markup
        name = self.explorer.name + suffix
        return (
            f'<div class="tk-explorer" id="tk-{name}" data-name="{name}" '
            f'data-frames="{ROOT}{self.explorer.directory}" data-question="{question_id}">'
            f"<noscript>{self.markup}</noscript></div>"
        )


class OutputRenderer:
    """Adds images to `files`, and what cannot be shown to `renderer.problems`."""

    def __init__(
        self,
        renderer: Renderer,
        files: SiteFiles,
        resolve_links: Callable[[BeautifulSoup], BeautifulSoup],
        notebook_url: str,
    ) -> None:
        self.renderer, self.files, self.resolve_links = renderer, files, resolve_links
        self.notebook_url = notebook_url
        self._name_counts: Counter[str] = Counter()

    def render_output(self, output: NotebookNode) -> RenderedOutput:
        data = output.get("data", {})
        if frames := data.get(FRAMES_MIME_TYPE):
            self._name_counts[name := frames["name"]] += 1
            name += str(self._name_counts[name]) if self._name_counts[name] > 1 else ""
            explorer = ExplorerFiles(name, f"frames/{frames['directory']}", frames["first_file"])
            return RenderedOutput(OutputKind.EXPLORER, self._render_image(output), explorer)
        if WIDGET_VIEW in data:
            note = (
                '<p class="tk-needs-python">This one needs Python. To use it, '
                f'<a href="{self.notebook_url}" download>download the notebook</a> and run it.</p>'
            )
            return RenderedOutput(OutputKind.FIGURE, self._render_image(output) + note)

        if "text/html" in data:
            return self._wrap_fragment(self.renderer.render_html(data["text/html"]))
        if "text/markdown" in data:
            return self._wrap_fragment(self.renderer.render_markdown(data["text/markdown"]))
        if "text/latex" in data:
            return self._wrap_fragment(self.renderer.render_html(html.escape(data["text/latex"])))
        if image := self._render_image(output):
            return RenderedOutput(OutputKind.FIGURE, image)
        for mime_type in sorted(data.keys() - {"text/plain"}):
            self.renderer.problems.append(f"an output of type {mime_type} cannot be shown")
        text = output.get("text") or data.get("text/plain") or ""
        text = f"{output.ename}: {output.evalue}" if output.output_type == "error" else text
        return RenderedOutput(OutputKind.PRINTED, _render_text(text))

    def _wrap_fragment(self, fragment: BeautifulSoup) -> RenderedOutput:
        if fragment.find("script"):
            self.renderer.problems.append("an output needs a script of its own, and may not work")
        kind = OutputKind.FIGURE if fragment.find(["img", "svg"]) else OutputKind.PRINTED
        markup = f'<div class="tk-output" tabindex="0">{self.resolve_links(fragment)}</div>'
        return RenderedOutput(kind, markup)

    def _render_image(self, output: NotebookNode) -> str:
        if not (
            mime_type := next((each for each in IMAGE_TYPES if each in output.get("data", {})), "")
        ):
            return ""
        data, metadata = output.data[mime_type], output.metadata.get(mime_type, {})
        size = {name: metadata[name] for name in ("width", "height") if name in metadata}
        if mime_type == "image/svg+xml":
            content = data.encode() if "xmlns" in data else _add_svg_namespace(data).encode()
        else:
            image = Image.open(io.BytesIO(content := base64.b64decode(data)))
            scale = 100 / max(image.info.get("dpi", [100])[0], 100)
            size = size or {
                "width": round(scale * image.width),
                "height": round(scale * image.height),
            }
        name = f"figures/{hashlib.sha256(content).hexdigest()[:12]}.{IMAGE_TYPES[mime_type]}"
        self.files[name] = content
        attributes = size | {"alt": metadata.get("alt", "A figure with no description")}
        text = " ".join(f'{key}="{html.escape(str(value))}"' for key, value in attributes.items())
        return f'<img class="tk-figure" src="{ROOT}{name}" {text} loading="lazy">'


def _add_svg_namespace(svg: str) -> str:
    return svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)


def _render_text(text: str) -> str:
    if not (plain := ANSI_PATTERN.sub("", text).rstrip()):
        return ""
    lines = [line.rstrip("\r").rpartition("\r")[2] for line in plain.split("\n")]
    size = f"--lines: {len(lines)}; --columns: {max(map(len, lines))}"  # for a slide to fit it
    content = html.escape("\n".join(lines))
    return f'<pre class="tk-output" tabindex="0" style="{size}">\n{content}</pre>'
