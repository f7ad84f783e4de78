"""Packing this copy of teachkit as a wheel for learners, since it is not on PyPI."""

import base64
import hashlib
from importlib import metadata

from teachkit.classroom.execution.sandboxes import PACKAGE_DIRECTORY
from teachkit.classroom.zips import build_zip

# The solutions and the template's hidden checks are among these.
EXCLUDED_NAMES = {"__pycache__", "notebooks", "examples", "docs", "README.md", "CHANGELOG.md"}
SERVER_CONFIGS = {
    "teachkit.json": "saving.json",
    "teachkit-nodelay.json": "explore/engine/nodelay.json",
}
WHEEL_METADATA = (
    "Wheel-Version: 1.0\nGenerator: teachkit\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
)


def get_wheel_name() -> str:
    return f"teachkit-{metadata.version('teachkit')}-py3-none-any.whl"


def build_wheel() -> bytes:
    """Return the package without its notebooks. Equal sources give equal bytes."""
    distribution, files = metadata.distribution("teachkit"), {}
    for path in PACKAGE_DIRECTORY.rglob("*"):
        relative_path = path.relative_to(PACKAGE_DIRECTORY)
        if path.is_file() and not EXCLUDED_NAMES & set(relative_path.parts):
            files[f"teachkit/{relative_path.as_posix()}"] = path.read_bytes()
    prefix = f"teachkit-{distribution.version}"
    for name, source in SERVER_CONFIGS.items():
        files[f"{prefix}.data/data/etc/jupyter/jupyter_server_config.d/{name}"] = files[
            f"teachkit/{source}"
        ]
    files[f"{prefix}.dist-info/WHEEL"] = WHEEL_METADATA.encode()
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        files[f"{prefix}.dist-info/{name}"] = (distribution.read_text(name) or "").encode()
    lines = []
    for name, content in sorted(files.items()):
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    record_name = f"{prefix}.dist-info/RECORD"
    return build_zip(files | {record_name: "".join([*lines, f"{record_name},,\n"]).encode()})
