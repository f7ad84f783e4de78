"""Runs inside a lesson's kernel. It writes each explorer's frames, and records the files read."""

import copy
import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

FRAMES_MIME_TYPE = "application/vnd.teachkit.frames+json"  # the output that stands for an explorer
INPUTS_FILE = "inputs.json"
DPI = 160  # sharp on a phone, and across a slide
PATH_EVENTS = ("open", "os.listdir", "os.scandir", "sqlite3.connect")
UNTRACKED_EVENTS = (
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "pty.spawn",
    "os.forkpty",
    "urllib.Request",
    "http.client.connect",
)
# These list directories, start programs or download for ends of their own, which change no output.
SILENT_PACKAGES = {
    "importlib",
    "joblib",
    "matplotlib",
    "threadpoolctl",
    "platform",
    "ctypes",
    "pooch",
}

_paths: set[str] = set()
_untracked_events: set[str] = set()


def start(directory: str, is_draft: bool) -> None:
    """From now on, write frames into `directory`, in a subdirectory for each explorer."""
    import matplotlib
    from IPython import get_ipython

    from teachkit.explore.engine.explorer import Explorer
    from teachkit.explore.engine.page.frames import files, get_first_file
    from teachkit.explore.engine.points import PointsExplorer

    def format_explorer(explorer: Explorer) -> tuple[dict[str, Any], dict[str, Any]]:
        if isinstance(explorer, PointsExplorer):  # it stays a picture, which nothing can uncover
            uncovered = copy.copy(explorer)
            uncovered._cover = None
            return uncovered._repr_mimebundle_()
        contents = dict(files(explorer, is_draft))
        # Named after its content, so that no browser mixes an old build's frames with new ones.
        subdirectory = Path(directory, hashlib.sha256(b"".join(contents.values())).hexdigest()[:12])
        subdirectory.mkdir(exist_ok=True)
        for name, content in contents.items():
            (subdirectory / f"{name}.bin").write_bytes(content)
        module = getattr(explorer.draw, "__module__", "")
        frames = {
            "name": module.rpartition(".")[2] if module.startswith("teachkit.") else "explorer",
            "directory": subdirectory.name,
            "first_file": get_first_file(contents["setup"]),
        }
        data = {FRAMES_MIME_TYPE: frames, "image/png": explorer.still()}
        return data, {"image/png": {"alt": explorer.about}}

    shell: Any = get_ipython()
    shell.display_formatter.mimebundle_formatter.for_type(Explorer, format_explorer)
    matplotlib.rcParams["savefig.dpi"] = DPI
    sys.addaudithook(_record_event)


def finish(directory: str) -> None:
    """Write the paths that the lesson used, and whether it had inputs that cannot be tracked."""
    module_paths = {
        getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]
    }
    paths = sorted(path for path in _paths | module_paths if isinstance(path, str))
    Path(directory, INPUTS_FILE).write_text(json.dumps([paths, bool(_untracked_events)]))


def _record_event(event: str, arguments: tuple[Any, ...]) -> None:
    if event in PATH_EVENTS and isinstance(path := arguments[0] or ".", str | os.PathLike):
        if event == "open" or sys._getframe(1).f_globals.get("__package__") != "importlib":
            _paths.add(os.path.abspath(path))
    elif event in UNTRACKED_EVENTS:
        frame, packages = sys._getframe().f_back, set()
        while frame:
            packages.add(str(frame.f_globals.get("__name__")).partition(".")[0])
            frame = frame.f_back
        if not packages & SILENT_PACKAGES:
            _untracked_events.add(event)
