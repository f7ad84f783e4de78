"""Pyodide and its NumPy: where a page gets them, and how to make a copy that a site can serve."""

import sys
import tempfile
import zipfile
from pathlib import Path

from teachkit.classroom.site.assets import extract_package, run_program

VERSION, PYTHON, PLATFORM = "314.0.8", "3.14", "pyemscripten_2026_0_wasm32"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
CORE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
CORE += ["pyodide-lock.json", "python_stdlib.zip"]


def download_pyodide(directory: Path) -> None:
    """Put Pyodide into a directory with npm, and NumPy's wheel for it with pip."""
    extract_package(f"pyodide@{VERSION}", CORE, directory)
    target = ["--platform", PLATFORM, "--python-version", PYTHON, "--only-binary", ":all:"]
    with tempfile.TemporaryDirectory() as temporary_directory:
        run_program(
            sys.executable, "-m", "pip", "download", "numpy", *target, "--dest", temporary_directory
        )
        wheel = next(Path(temporary_directory).glob("*.whl"))
        _copy_without_tests(wheel, directory / wheel.name)


def list_local_files(directory: Path) -> list[Path]:
    """The files that a site needs from a copy, with NumPy's wheel last."""
    advice = f"Make a copy with: teachkit pyodide {directory}"
    if not directory.is_dir():
        raise ValueError(f"there is no directory {directory}. {advice}")
    paths = [directory / name for name in CORE]
    missing = [path.name for path in paths if not (path.is_file() and path.stat().st_size)]
    wheels = sorted(filter(zipfile.is_zipfile, directory.glob(f"numpy-*-{PLATFORM}.whl")))
    if missing := missing + [f"NumPy's wheel for {PLATFORM}"] * (not wheels):
        raise ValueError(f"the Pyodide in {directory} lacks {', '.join(missing)}. {advice}")
    return [*paths, wheels[-1]]


def _copy_without_tests(wheel: Path, target: Path) -> None:
    """NumPy's own tests are half of its files, which every learner would wait for."""
    with zipfile.ZipFile(wheel) as whole, zipfile.ZipFile(target, "w") as slim:
        for member in whole.infolist():
            if "/tests/" not in member.filename:
                slim.writestr(member, whole.read(member))
