"""Explorers on a web page: the notebook's view, with plain sliders, and frames from files."""

import base64
import html
import json
import os
from pathlib import Path

from teachkit.explore.engine.explorer import Explorer
from teachkit.explore.engine.page.frames import files

HERE = Path(__file__).parent
VIEW = HERE.with_name("view")
PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>html {{ font-family: system-ui, sans-serif; color: black; background: white; }}
{style}</style>
<main>
<div class="tk-explorer" id="explorer" data-name="explorer">
<script type="application/json">{files}</script></div>
<noscript>{title} The sliders need JavaScript.</noscript>
</main>
<script>{script}</script>
</html>
"""


def script() -> str:
    """What brings every `.tk-explorer` on a page to life."""
    shared = [path for path in sorted(VIEW.glob("*.js")) if path.name != "jupyter.js"]
    parts = [path.read_text("utf-8") for path in [*shared, *sorted(HERE.glob("*.js"))]]
    return '(() => {\n"use strict";\n' + "\n".join(parts) + "\nstartExplorers();\n})();\n"


def style() -> str:
    return (VIEW / "view.css").read_text("utf-8") + (HERE / "page.css").read_text("utf-8")


def save(explorer: Explorer, path: str | os.PathLike[str]) -> None:
    """Write one page that holds the script, the style and every frame."""
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f'The name must end in .html, as in save("{path.stem}.html").')
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}.")
    packed = {name: base64.b64encode(data).decode() for name, data in files(explorer)}
    title = html.escape(explorer.about)
    page = PAGE.format(title=title, style=style(), files=json.dumps(packed), script=script())
    path.write_text(page, encoding="utf-8")
