"""The exercise pages' static files: their scripts, and where Python comes from."""

import json
from pathlib import Path

from teachkit.classroom.site.assets import SiteFiles
from teachkit.classroom.site.practice import runtime

SITE_DIRECTORY = "_static/practice"


def list_files(pyodide_directory: Path | None) -> SiteFiles:
    """Without `pyodide_directory`, pages get Pyodide from its own CDN."""
    static_paths = Path(__file__).with_name("static").iterdir()
    files: SiteFiles = {f"{SITE_DIRECTORY}/{path.name}": path for path in static_paths}
    source = {"directory": runtime.CDN, "suffix": ".mjs", "wheel": ""}
    if pyodide_directory is not None:
        *core, wheel = runtime.list_local_files(pyodide_directory)
        # Some hosts serve .mjs with a type that browsers refuse to run.
        files |= {f"pyodide/{path.name.replace('.mjs', '.js')}": path for path in [*core, wheel]}
        source = {"directory": "../../pyodide/", "suffix": ".js", "wheel": wheel.name}
    files[f"{SITE_DIRECTORY}/runtime.js"] = f"export default {json.dumps(source)};\n".encode()
    return files
